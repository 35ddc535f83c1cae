"""Which items of a store that is not ours a request means: by its text in a preview, and by its hashes afterwards."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from inspector.core.conversation import Range
from inspector.core.cutting import outside_marks
from inspector.core.matcher import is_everyday, is_very_short, matcher_of
from inspector.core.segments import sentence_ranges
from inspector.core.taxonomy import Level
from inspector.core.text import finder, fold
from inspector.forgetting.matches import DOUBTS, near_matcher
from inspector.forgetting.plan import Plan
from inspector.forgetting.system_checks import without_placeholders
from inspector.forgetting.targets import is_distinctive
from inspector.memory.names import short_forms
from inspector.systems.adapter import NOBODY, StoredMemory, is_orphan
from inspector.workspace.blocklist import Blocklist

Reason = Literal[
    "value",
    "said",
    "masked",
    "person",
    "ours",
    "with",
    "word",
    "short",
    "shared",
    "inside",
    "copy",
    "related",
    "other",
    "nobody",
]
_CERTAIN: dict[Reason, str] = {
    "value": "It holds what is forgotten.",
    "said": "It repeats a sentence that is forgotten.",
    "masked": "It holds what is forgotten, as a placeholder.",
    "person": "All of this user goes, with their account if the system has one.",
    "ours": "It rests on what is forgotten; what survives is written again.",
    "with": "It goes with its memory.",
}
REASONS: dict[Reason, str] = _CERTAIN | {
    "word": DOUBTS["word"],
    "short": DOUBTS["short"],
    "shared": DOUBTS["shared"],
    "inside": DOUBTS["inside"],
    "copy": DOUBTS["copy"],
    "related": "It holds a private value of a message that goes.",
    "other": "This user is not tied to that owner.",
    "nobody": "The store ties it to no user, so it may be somebody else's.",
}
"""Why an item is listed. The certain reasons come first, and the strongest one is given."""
_MARKUP = re.compile(r"^\W+|\W+$")


class Hit(NamedTuple):
    """`range` is where in the item's words, if that can be said."""

    reason: Reason
    range: Range = (0, 0)


Seek = Callable[[str, int], Iterable[Hit]]
"""Looks through the words of an item of the user who is tied to that owner, or with 0 to none."""


@dataclass(frozen=True)
class Listed:
    """An item in a preview. Its tick can be changed by its `key`, unless it is `fixed`."""

    item: StoredMemory
    key: str
    reason: Reason
    range: Range = (0, 0)
    ticked: bool = True

    @property
    def fixed(self) -> bool:
        return self.reason in ("ours", "with")

    @property
    def doubtful(self) -> bool:
        return self.reason not in _CERTAIN


@dataclass(frozen=True)
class Reach:
    """The users whom a request searches, each with their owner or 0. Of the `whole` ones, everything goes.

    `restore` gives a text with the values of that owner's vault in the place of their placeholders.
    """

    owners: Mapping[str, int]
    whole: Collection[str]
    scope: int
    restore: Callable[[str, int], str]


def _sentences(text: str) -> Iterator[tuple[str, Range]]:
    """The distinctive ones, folded and without a bullet or a full stop."""
    for start, end in sentence_ranges(text):
        if is_distinctive(sentence := fold(_MARKUP.sub("", text[start:end]))):
            yield sentence, (start, end)


def _taken(plan: Plan) -> Iterator[tuple[str, list[str], bool]]:
    """Each deleted message and each cut, with the private values in it and whether the request singles it out."""
    for id, message in plan.before.items():
        deleted = plan.after[id] is None
        for start, end in [(0, len(message.content))] if deleted else plan.cuts.get(id, ()):
            spans = (span for span in message.in_force or () if span.level > Level.PL1 and span.overlaps(start, end))
            named = not deleted or id in plan.request.messages or f"m{id}" in plan.request.nodes
            yield message.content[start:end], [span.text(message.content) for span in spans], named


def forgotten_sentences(plan: Plan) -> dict[str, bool]:
    """Each with whether it is certain. One that only went with its conversation may be an assistant's stock phrase."""
    found: dict[str, bool] = {}
    for text, values, named in _taken(plan):
        for sentence, (start, end) in _sentences(text):
            found[sentence] = found.get(sentence) or named or any(value in text[start:end] for value in values)
    return found


def _value_hit(value: str, written: str, named: bool) -> Reason:
    if is_very_short(value):
        return "short"
    return "word" if is_everyday(value) and not (named and written == value) else "value"


def by_text(plan: Plan) -> Seek:
    sentences, named = forgotten_sentences(plan), set(plan.request.values)
    values, find_sentences = matcher_of(plan.values), finder(sentences, words=False)
    shorter = (form.text for name in plan.request.people for form in short_forms(name))
    names = matcher_of({*plan.request.people, *shorter, *(name for each in plan.called.values() for name in each)})
    near, _ = near_matcher(plan.values)
    related = matcher_of(value for _, values, _ in _taken(plan) for value in values)

    def seek(text: str, owner: int) -> Iterator[Hit]:
        for start, end, value in values.find(text):
            yield Hit(_value_hit(value, text[start:end], value in named), (start, end))
        for start, end, name in names.find_certain(text):
            is_theirs = name in plan.called.get(owner, ())
            yield Hit(_value_hit(name, "", named=False) if is_theirs else "shared", (start, end))
        yield from (Hit("inside", (start, end)) for start, end, _ in near.find(text))
        folded = fold(text)
        yield from (Hit("said" if sentences[folded[start:end]] else "copy") for start, end in find_sentences(folded))
        yield from (Hit("related", (start, end)) for start, end, _ in related.find_certain(text))

    return seek


def sentence_digest(blocklist: Blocklist, sentence: str) -> str:
    return blocklist.digest("sentence", sentence)


def by_hashes(blocklist: Blocklist, scope: int, families: Collection[str], sentences: Collection[str]) -> Seek:
    """Once the text is gone: the `families` of the request's blocks, and its certain sentences' digests."""

    def seek(text: str, owner: int) -> Iterator[Hit]:
        for family, written in blocklist.values_in(text, scope):
            if family in families:
                start = text.index(written)
                yield Hit(_value_hit(written, written, named=True), (start, start + len(written)))
        # A store may put "User said:" before a sentence.
        for part in (text, *text.split(": ")[1:]) if sentences else ():
            if any(sentence_digest(blocklist, sentence) in sentences for sentence, _ in _sentences(part)):
                yield Hit("said")

    return seek


def _hit(item: StoredMemory, reach: Reach, seek: Seek) -> Hit | None:
    if item.user in reach.whole:
        return Hit("person")
    text, owner = without_placeholders(item.words), reach.owners.get(item.user, 0)
    hits = [each for each in seek(text, owner) if each.range == (0, 0) or outside_marks(text, [each.range])]
    if owner and text != item.words:
        restored = seek(without_placeholders(reach.restore(item.words, owner)), owner)
        hits += [Hit("masked") for each in restored if each.reason in _CERTAIN]
    if not (hit := min(hits, key=lambda each: [*REASONS].index(each.reason), default=None)):
        # Mem0 keeps the history of a deleted memory without its user, so it may be that of the person who goes.
        return Hit("nobody") if item.user == NOBODY and reach.whole else None
    if item.user == NOBODY and NOBODY not in reach.owners:
        return hit._replace(reason="nobody")
    return hit if reach.scope in (0, owner) else hit._replace(reason="other")


def listed(
    items: Sequence[StoredMemory],
    key: Callable[[StoredMemory], str],
    reach: Reach,
    seek: Seek,
    ticks: Mapping[str, bool],
) -> list[Listed]:
    """What the request finds among the items, the memories first. `ticks` are those that somebody has decided."""
    found: dict[StoredMemory, Listed] = {}
    for item in items:
        if hit := _hit(item, reach, seek) or (Hit("value") if ticks.get(key(item)) else None):
            each = Listed(item, key(item), *hit)
            found[item] = replace(each, ticked=ticks.get(each.key, not each.doubtful))
    going = {item.id for item, each in found.items() if each.ticked and not item.place}
    staying = {item.id: item.text for item in items if not item.place and item.id not in going}
    spared = {item.id for item in found if not item.place} - going
    for trace in (item for item in items if item.links):
        if not going.isdisjoint(trace.links) and is_orphan(trace, staying):
            found[trace] = Listed(trace, key(trace), "with", found[trace].range if trace in found else (0, 0))
        elif trace in found and not spared.isdisjoint(trace.links):
            found[trace] = replace(found[trace], ticked=ticks.get(key(trace), False))
    return sorted(found.values(), key=lambda each: (each.item.user == NOBODY, each.item.user, bool(each.item.place)))
