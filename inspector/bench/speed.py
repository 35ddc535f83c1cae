"""The speed figures. Each is a median of several runs, unless the work can only be done once."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from inspector.bench.page_speed import in_browser
from inspector.bench.timing import Timing, milliseconds
from inspector.core.conversation import Conversation, Message, Span
from inspector.core.taxonomy import Level
from inspector.detect import load_detector
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.formats.samples import sample_conversations
from inspector.labels.editing import Annotator, relabel
from inspector.masking.mask import Mode
from inspector.service.analysis import analyse
from inspector.service.edits import apply
from inspector.service.ingest import store
from inspector.service.workspaces import open_workspace
from inspector.workspace import Workspace

LONG_CONVERSATION = 2000
LONG_MESSAGE = 25_000
LARGE_MEMORY = 30_000


def timings(given: Sequence[Conversation], size: int, say: Callable[[str], None]) -> Iterator[Timing]:
    """`given` are read by the rules. The workspace of `size` messages is made of the samples, with other numbers."""
    yield from _rules(given)
    yield from _tagger(given)
    said = [message for conversation in sample_conversations() for message in conversation.messages]
    with TemporaryDirectory() as folder, ExitStack() as stack:
        workspace = stack.enter_context(open_workspace(Path(folder), create=True))
        dense = [message for message in said if len(message.labels or ()) > 1]  # Over 5,000 spans in all.
        long = Conversation(tuple(islice(cycle(dense), LONG_CONVERSATION)), "Long", "Long", "long")
        wordy = Conversation((Message("user", _text(said, LONG_MESSAGE)),), "Wordy", "Wordy", "wordy")
        long_id, wordy_id = _import(workspace, [long, wordy])
        request = _commonest(workspace, long_id)
        yield Timing(
            "forgetting plan on 2,000 messages", milliseconds(partial(plan_forgetting, workspace, request)), 1000
        )

        say(f"Building a workspace of {size:,} messages.")
        others = [_variant(said, number) for number in range(size // len(said) + 1)]
        for part in others[: len(others) // 10], others[len(others) // 10 :]:
            count = len(part) * len(said)
            yield Timing(
                f"import with rules, a message of {count:,}", milliseconds(partial(_import, workspace, part), 1) / count
            )

        last_id = workspace.store.conversations.infos()[-1].id

        say("Timing edits, forgetting and the page.")
        yield from _editing(workspace, long_id)
        yield from _forgetting(workspace, last_id, size)
        talk = tuple(islice((message for each in others for message in each.messages), min(size, LARGE_MEMORY)))
        [talkative_id] = _import(workspace, [Conversation(talk, "Talkative", "Talkative", "talkative")])
        stack.close()
        yield from in_browser(Path(folder), long_id, wordy_id, (talkative_id, len(talk)))


def _rules(given: Sequence[Conversation]) -> Iterator[Timing]:
    rules = load_detector("rules")
    messages = [message for conversation in given for message in conversation.messages]
    yield Timing("rules, a message", milliseconds(lambda: [rules(each) for each in given], 3) / len(messages), 2)
    for length in 10_000, 100_000:
        one = Conversation((Message("user", _text(messages, length)),))
        yield Timing(f"rules, one message of {length:,} characters", milliseconds(partial(rules, one), 3))


def _tagger(given: Sequence[Conversation]) -> Iterator[Timing]:
    default = load_detector()
    messages = [message for conversation in given for message in conversation.messages]
    for count in LONG_CONVERSATION // 10, LONG_CONVERSATION:
        # Both are spread evenly over the messages, so that they are of the same kind.
        spread = Conversation(tuple(messages[place * len(messages) // count] for place in range(count)))
        yield Timing(f"default detector, a message of {count:,}", milliseconds(partial(default, spread), 1) / count, 50)


def _text(messages: Sequence[Message], length: int) -> str:
    text = "\n".join(message.content for message in messages)
    return (text * (length // len(text) + 1))[:length]


def _variant(said: Sequence[Message], number: int) -> Conversation:
    """Somebody else's conversation, in which the longer numbers differ."""

    def shifted(digits: re.Match[str]) -> str:
        return f"{(int(digits[0]) + number + 1) % 10_000:04}"

    messages = tuple(replace(m, content=re.sub(r"[0-9]{4}\b", shifted, m.content), labels=None) for m in said)
    return Conversation(messages, f"Owner {number}", uuid=f"variant {number}")


def _import(workspace: Workspace, conversations: Sequence[Conversation]) -> list[int]:
    ids = store(workspace, conversations, "bench").ids
    for waiting in workspace.store.conversations.unanalysed("rules").values():
        analyse(workspace, load_detector("rules"), waiting)
    return ids


def _commonest(workspace: Workspace, conversation_id: int, type: str | None = None) -> Request:
    values = workspace.store.labels.values(workspace.store.conversations.info(conversation_id).owner_id)
    value, *_ = max((row for row in values if type in (None, row[1])), key=lambda row: row[3])
    return Request(values=(value,))


def _editing(workspace: Workspace, conversation_id: int) -> Iterator[Timing]:
    stored = workspace.store.conversations
    owner_id, ids = stored.info(conversation_id).owner_id, stored.message_ids([conversation_id])
    waiting = iter(stored.messages(ids[-20:]))

    def show(ids: Sequence[int]) -> None:
        workspace.mask(owner_id, stored.messages(ids), workspace.policy, Mode.TYPED)

    def open_cold() -> None:
        workspace.invalidate()
        stored.sizes(conversation_id)
        show(ids[:20])

    def edit() -> None:
        message = next(waiting)
        change = relabel(message.id, len(message.content), [], [Span(0, 4, "Real Name", Level.PL2)])
        apply(workspace, Annotator("bench"), [change], "add")
        show([message.id])

    yield Timing("server: open 2,000 messages", milliseconds(open_cold))
    yield Timing("server: save an edit and mask its message", milliseconds(edit, 15))


def _forgetting(workspace: Workspace, conversation_id: int, size: int) -> Iterator[Timing]:
    request = _commonest(workspace, conversation_id, "Phone Number")
    plan = plan_forgetting(workspace, request)
    yield Timing(
        f"forgetting plan among {size:,} messages", milliseconds(partial(plan_forgetting, workspace, request)), 1000
    )
    yield Timing("applying it, with erasure", milliseconds(partial(forget, workspace, request, plan.digest), 1), 10_000)
