"""Running what a workspace deploys over a test file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from inspector.core.conversation import Conversation, Findings, Message, Span, labelled_count
from inspector.core.errors import InputError, at_place
from inspector.core.progress import Advance
from inspector.core.scores import Pair, figures
from inspector.core.taxonomy import POLICY_FILE, Policy, policy_in
from inspector.core.words import Phrase, joined
from inspector.detect import Detector
from inspector.detect.expectations import Expected, Fault, everyday_figures, faults, labelled, listed
from inspector.detect.pins import Pins
from inspector.formats import read_file
from inspector.service.batch import detected
from inspector.service.workspaces import default_folder, exists, open_workspace
from inspector.workspace.models import adopted


@dataclass(frozen=True)
class Cases:
    """Conversations with labels, or with lists of what to hide and to keep."""

    conversations: list[Conversation]
    expected: list[Expected]
    notes: list[str]

    @classmethod
    def read(cls, path: Path) -> "Cases":
        loaded = read_file(path)
        if not (loaded.records or labelled_count(loaded.conversations)):
            raise InputError(Phrase("{path} holds no labels to score against; name a labelled file.", path=path))
        expected = []
        for index, conversation in enumerate(loaded.conversations):
            place, record = loaded.records.get(index, (Phrase("record {number}", number=str(index + 1)), None))
            try:
                if loaded.records and record is None:
                    raise InputError('it lacks "hide", which the others have; write "hide": [] if nothing is private')
                expected.append(listed(conversation, record) if record else labelled(conversation))
            except InputError as error:
                raise at_place(joined(", ", [str(path), place]), error) from None
        return cls(loaded.conversations, expected, loaded.notes)

    @property
    def is_listed(self) -> bool:
        return self.expected[0].is_listed

    def figures(self, pairs: Sequence[Pair]) -> dict[str, float]:
        return everyday_figures(pairs, self.expected) if self.is_listed else figures(pairs)

    def faults(self, pairs: Sequence[Pair]) -> list[Fault]:
        return list({(fault.conversation, fault.place): fault for fault in faults(pairs, self.expected)}.values())


@dataclass(frozen=True)
class Deployed:
    """A workspace's policy, word lists and adopted model."""

    policy: Policy
    pins: Pins
    model: Path | None = None

    @classmethod
    def of(cls, folder: Path | None) -> "Deployed":
        """A folder with only a policy file will do, as in a team's repository."""
        home = folder or default_folder()
        if not exists(home) and (not folder or (home / POLICY_FILE).exists()):
            return cls(policy := policy_in(home), Pins([], policy))
        with open_workspace(home) as workspace:
            return cls(workspace.policy, workspace.pins, adopted(workspace))

    def hidden(self, detector: Detector, conversation: Conversation, advance: Advance) -> Findings:
        """Only the spans that the cloud would not get."""
        found = (message.labels for message in detected(detector, self.pins, conversation, advance).messages)
        return [spans and tuple(s for s in spans if self.policy.hides(s.type, s.level)) for spans in found]


def predictions(path: Path, conversations: Sequence[Conversation]) -> list[Findings]:
    """Another program's labels on the same messages, in the same order. A message without any has nothing found."""
    theirs = [message for conversation in read_file(path).conversations for message in conversation.messages]
    ours = [message for conversation in conversations for message in conversation.messages]
    texts = zip_longest(*([message.content.strip() for message in each] for each in (ours, theirs)))
    if number := next((number for number, (one, other) in enumerate(texts, 1) if one != other), 0):
        raise InputError(
            Phrase(
                "{path}: message {n} is not the labelled file's; give the same messages in order.", path=path, n=number
            )
        )
    found = map(_moved, theirs, ours)
    return [list(islice(found, len(conversation.messages))) for conversation in conversations]


def _moved(theirs: Message, ours: Message) -> tuple[Span, ...]:
    """Some formats strip a message's white space, and others keep it."""
    text = ours.content.strip()
    shift = ours.content.index(text) - theirs.content.index(text)
    spans = theirs.labels or ()
    return tuple(span.moved(max(span.start + shift, 0), min(span.end + shift, len(ours.content))) for span in spans)


def read_baseline(path: Path) -> set[str]:
    """The ids of the faults that an earlier check found."""
    try:
        return {str(fault["id"]) for fault in json.loads(path.read_bytes())["faults"]}
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(
            Phrase("{path} holds no baseline; write one with `inspector check FILE --save-baseline {path}`.", path=path)
        ) from None
