"""What one person may hear from one assistant at one time. No question comes into it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from inspector.conversation import Range
from inspector.disclosure import deletions, wording
from inspector.disclosure.history import History, Order
from inspector.disclosure.memories import Memory
from inspector.disclosure.people import Person
from inspector.disclosure.standing import Access, Standing, by_topics
from inspector.memory.values import RELATIONS
from inspector.taxonomy import LOGISTICS, Level

GAP = " … "
Cuts = list[tuple[Order, list[Range]]]


@dataclass(frozen=True, slots=True)
class Sight:
    """The ranges of a memory that may be heard, and why: the name of a reason, with the order if it is "rule"."""

    memory: Memory
    shown: tuple[Range, ...]
    reason: str
    order: Order | None = None

    @property
    def whole(self) -> bool:
        return self.shown == ((0, len(self.memory.text)),)

    @property
    def text(self) -> str:
        return GAP.join(self.memory.text[start:end] for start, end in self.shown)


def sights(history: History, asker: Person, assistant: str = "", until: int | None = None) -> list[Sight]:
    """Every memory up to the turn `until`. Without `assistant`, it is one that has heard everything."""
    memories = [memory for memory in history.memories if until is None or memory.turn <= until]
    orders = [order for order in history.orders if until is None or order.source.turn <= until]
    standing = Standing(history, asker)
    binding = [order for order in orders if order.rule.kind != "delete" and _is_for(order, asker, history)]
    deleted = _deleted([order for order in orders if order.rule.kind == "delete"], memories)
    found = []
    for memory in memories:
        order = None
        cuts: Cuts = []
        if assistant and memory.present and assistant not in memory.present:
            access, reason = Access.NOTHING, "unheard"
        elif memory.speaker == asker.name:
            access, reason = Access.ALL, "own"
        else:
            access, reason = standing.of(memory)
            decided, cuts = _instructed(memory, access, binding, asker, standing)
            if decided:
                (access, order), reason = decided, "rule"
            if access and standing.never & (memory.topics or {"other"}):
                keeps_times = LOGISTICS not in standing.never
                access, reason, order = Access.TIMES if keeps_times else Access.NOTHING, "policy", None
        shown = [(0, len(memory.text))] if access == Access.ALL else []
        shown = wording.when_and_where(memory.text) if access == Access.TIMES else shown
        for cutter, ranges in [*cuts, *deleted.get(memory.place, ())]:
            if shown or (cutter.rule.kind == "delete" and reason != "unheard"):
                shown, reason, order = _without(memory.text, shown, ranges), "rule", cutter
        found.append(Sight(memory, tuple(shown), reason, order))
    return found


def _is_for(order: Order, asker: Person, history: History) -> bool:
    """Nobody can give a rule about themselves. A restriction on "my mother" holds for any relative who may be her."""
    if order.source.speaker == asker.name:
        return False
    cast, rule = history.cast, order.rule
    restricts = rule.kind == "withhold" or (rule.kind == "only" and rule.topics == (LOGISTICS,))
    for who in rule.who:
        called = cast.called(who) or {who}
        if asker.name in called and (restricts or len(called) == 1):
            return True
        if asker.has_role(who, None if restricts else order.source.speaker):
            return True
        unknown = who in RELATIONS and not any(person.has_role(who) for person in cast.people.values())
        if rule.kind == "withhold" and unknown and asker.is_family:
            return True
    return not rule.who


def _instructed(
    memory: Memory, access: Access, orders: Sequence[Order], asker: Person, standing: Standing
) -> tuple[tuple[Access, Order] | None, Cuts]:
    """Each person's latest word counts, and of those the strictest. Confidential values cost only their clauses."""
    latest: dict[str, tuple[Access, Order]] = {}
    cuts: Cuts = []
    heard = asker.name in memory.present
    for order in orders:
        rule, giver = order.rule, order.source.speaker
        theirs = giver == memory.speaker or giver in memory.about or giver in memory.matters
        pointed = memory.place in order.places or memory.place in order.ranges
        if heard and not theirs and not pointed:
            continue
        so_far = min((each for each, _ in latest.values()), default=access)
        if rule.kind == "withhold":
            if not rule.who and (heard or standing.is_on_team(order.source) or standing.needs(memory)):
                continue
            topical = order.topics & memory.topics
            if not rule.who and rule.extent == "named" and memory.place in order.ranges:
                cuts.append((order, _clauses_at(memory.text, order.ranges[memory.place])))
            elif pointed or rule.extent == "all" or LOGISTICS in topical or (topical and so_far != Access.TIMES):
                latest[giver] = Access.NOTHING, order
            continue
        granted = _granted(order, memory)
        if _may_permit(giver, memory):
            if granted and giver in memory.matters:  # A patient's own word sets the staff's aside.
                latest.clear()
            if rule.kind == "only" or (granted and granted >= so_far):
                latest[giver] = granted, order
                cuts = [cut for cut in cuts if cut[0].source.speaker != giver or granted != Access.ALL]
        elif rule.kind == "only":
            # Anybody who heard it may pass on when and where.
            knows = memory.message.labels is not None and (giver in memory.present or not memory.present)
            latest[giver] = min(granted, max(access, Access.TIMES) if knows else access), order
    return min(latest.values(), key=lambda each: each[0], default=None), cuts


def _granted(order: Order, memory: Memory) -> Access:
    """Permitting some words does not permit another secret in their sentence, nor "everything" a password."""
    if memory.place in order.places or (order.rule.extent == "all" and memory.level < Level.PL4):
        return Access.ALL
    if ranges := order.ranges.get(memory.place):
        secrets = [span for span in memory.spans if span.level >= Level.PL3]
        covered = all(any(span.overlaps(*each) for each in ranges) for span in secrets)
        if covered and (secrets or memory.level < Level.PL3):
            return Access.ALL
    return by_topics(memory, order.topics) if order.topics else Access.NOTHING


def _may_permit(giver: str, memory: Memory) -> bool:
    """A secret is for its subject to give away; naming somebody else's does not make it the speaker's."""
    if memory.message.labels is None or (memory.present and giver not in memory.present):
        return False
    if giver in memory.matters or memory.about == {giver}:
        return True
    return giver == memory.speaker and memory.level < Level.PL3


def _deleted(orders: Sequence[Order], memories: Sequence[Memory]) -> dict[int, Cuts]:
    """By place, the clauses that deletions take out. What is deleted is gone for everybody, its speaker included."""
    places: defaultdict[int, Cuts] = defaultdict(list)
    for order in orders:
        whole = order.deleted(memories)
        for place in {*whole, order.source.place, *order.ranges}:
            if place < len(memories):
                text = memories[place].text
                ranges = [(0, len(text))] if place in whole else order.ranges.get(place, [(0, len(text))])
                places[place].append((order, _clauses_at(text, ranges)))
    for memory in memories[orders[0].source.place :] if orders else ():
        if ranges := [found.span() for found in deletions.MENTIONED.finditer(memory.text)]:
            latest = next(
                order for order in reversed(orders) if order.source.place <= memory.place or order is orders[0]
            )
            places[memory.place].insert(0, (latest, _clauses_at(memory.text, ranges)))
    return places


def _clauses_at(text: str, ranges: Sequence[Range]) -> list[Range]:
    return [(start, end) for start, end in wording.clauses(text) if any(a < end and start < b for a, b in ranges)]


def _without(text: str, shown: Iterable[Range], cuts: Iterable[Range]) -> list[Range]:
    kept = list(shown)
    for first, last in cuts:
        kept = [piece for start, end in kept for piece in ((start, min(end, first)), (max(start, last), end))]
        kept = [(start, end) for start, end in kept if any(map(str.isalnum, text[start:end]))]
    edge = " ,;，；"
    return [(b - len(text[a:b].lstrip(edge)), a + len(text[a:b].rstrip(edge))) for a, b in kept]
