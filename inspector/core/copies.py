"""Telling another copy of a conversation from a different one that merely opens the same way."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from inspector.core.conversation import Message
from inspector.core.cutting import MARK

OPENING = 3
"""So many messages can be alike in any two chats."""


def twins(kept: Sequence[Hashable], given: Sequence[Hashable]) -> dict[int, int]:
    """For each place in `given` whose item `kept` has too, in the same order, its place there."""
    alike = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(kept, given, strict=False)))
    blocks = SequenceMatcher(None, given[alike:], kept[alike:]).get_matching_blocks()
    later = {alike + a + step: alike + b + step for a, b, size in blocks for step in range(size)}
    return {place: place for place in range(alike)} | later


def displaced(kept: Sequence[Hashable], given: Sequence[Hashable], shared: dict[int, int]) -> dict[int, int]:
    """The same for items that `given` has among the `shared` ones, and that `kept` has somewhere else."""
    spare = defaultdict(list)
    for there in sorted(set(range(len(kept))).difference(shared.values()), reverse=True):
        spare[kept[there]].append(there)
    return {here: spare[given[here]].pop() for here in range(max(shared)) if here not in shared and spare[given[here]]}


def is_copy(kept: Sequence[Message], given: Sequence[Message], shared: dict[int, int]) -> bool:
    """Whether the same people say the `shared` messages, and those are nearly all of the stretch that both cover.

    Either may begin earlier or end later. Where each has messages that the other lacks, it takes more to be sure.
    """
    pairs = [(kept[there], given[here]) for here, there in shared.items()]
    if not pairs or any(_differ(old.speaker, new.speaker) for old, new in pairs):
        return False
    if len(pairs) <= OPENING and any(_differ(old.time[:10], new.time[:10]) for old, new in pairs):
        return len(kept) == len(given) == len(pairs)
    (first, first_there), (last, last_there) = min(shared.items()), max(shared.items())
    rival_ends = min(first, first_there) + min(len(given) - last, len(kept) - last_there) - 1
    added = last - first + 1 - len(pairs) + rival_ends
    deleted = last_there - first_there + 1 - len(pairs) + rival_ends
    if added and deleted:
        return len(pairs) >= 2 * OPENING and 5 * max(added, deleted) <= len(pairs)
    return (len(pairs) > 1 or first == first_there == 0) and added + deleted <= max(1, len(pairs) // 3)


def _differ(one: str, other: str) -> bool:
    """What is missing, or was forgotten, could be anything."""
    return bool(one and other) and one != other and MARK not in one + other
