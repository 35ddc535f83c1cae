"""Whether one person may hear one sentence, and why. No question comes into it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from sys import maxsize

from inspector.core.conversation import Range
from inspector.core.segments import clause_ranges
from inspector.core.taxonomy import LOGISTICS, Level
from inspector.disclosure import deletions, wording
from inspector.disclosure.access import Access, DefaultAccess, by_topics
from inspector.disclosure.closeness import CLOSE_FRIENDS
from inspector.disclosure.coverage import Instruction
from inspector.disclosure.history import History
from inspector.disclosure.people import Person, may_mean
from inspector.disclosure.sentences import Sentence
from inspector.memory.values import RELATIONS

GAP = " … "
Cuts = list[tuple[Instruction, list[Range]]]


@dataclass(frozen=True, slots=True)
class Decision:
    """Which ranges of a sentence the asker may hear, and why. If the reason is "rule", `instruction` is that rule."""

    sentence: Sentence
    shown: tuple[Range, ...]
    reason: str
    instruction: Instruction | None = None

    @property
    def whole(self) -> bool:
        return self.shown == ((0, len(self.sentence.text)),)

    @property
    def text(self) -> str:
        return GAP.join(self.sentence.text[start:end] for start, end in self.shown)


class Judge:
    """Decides on single sentences for one asker, up to the turn `until`.

    Without `assistant`, the assistant has heard everything. `binding` are the instructions that apply to the asker.
    """

    def __init__(self, history: History, asker: Person, assistant: str, until: int) -> None:
        self._history, self._asker, self._assistant = history, asker, assistant
        self.defaults = DefaultAccess(history, asker)
        instructions = [each for each in history.instructions if each.source.turn <= until]
        self.binding = {each for each in instructions if each.rule.kind != "delete" and is_for(each, asker, history)}
        # Of a rule that somebody repeats, the last counts.
        repeated = sorted((each for each in self.binding if each.is_broad), key=lambda each: each.rank)
        self.broad = list({(e.source.speaker, e.rule, frozenset(e.topics), e.kept and e): e for e in repeated}.values())
        self.deleted = _deleted([each for each in instructions if each.rule.kind == "delete"], history)

    def __call__(self, sentence: Sentence) -> Decision:
        defaults, instruction = self.defaults, None
        cuts: Cuts = []
        if self._assistant and sentence.present and self._assistant not in sentence.present:
            access, reason = Access.NOTHING, "unheard"
        elif sentence.speaker == self._asker.name:
            access, reason = Access.ALL, "own"
        else:
            access, reason = defaults.of(sentence)
            bearing = self.binding.intersection(self._history.pointing.get(sentence.place, ())).union(self.broad)
            ordered = sorted(bearing, key=lambda each: each.rank)
            decided, cuts = _instructed(sentence, access, ordered, self._asker, defaults)
            if decided:
                (access, instruction), reason = decided, "rule"
            if access and defaults.never & (sentence.topics or {"other"}):
                keeps_times = LOGISTICS not in defaults.never
                access, reason, instruction = Access.TIMES if keeps_times else Access.NOTHING, "policy", None
        shown = [(0, len(sentence.text))] if access == Access.ALL else []
        shown = wording.when_and_where(sentence.text) if access == Access.TIMES else shown
        deleted = ((each, _clauses_at(sentence.text, ranges)) for each, ranges in self.deleted.get(sentence.place, ()))
        for cutter, ranges in [*cuts, *deleted]:
            if shown or (cutter.rule.kind == "delete" and reason != "unheard"):
                shown, reason, instruction = _without(sentence.text, shown, ranges), "rule", cutter
        return Decision(sentence, tuple(shown), reason, instruction)


def is_for(instruction: Instruction, asker: Person, history: History) -> bool:
    """Whether the instruction applies to this asker.

    Nobody can give a rule about themselves. A restriction on "my mother" holds for any relative who may be her.
    """
    giver = instruction.source.speaker
    if giver == asker.name:
        return False
    directory, rule = history.directory, instruction.rule
    restricts = rule.kind == "withhold" or (rule.kind == "only" and rule.topics == (LOGISTICS,))
    kept, is_stranger = instruction.kept, asker.name not in directory.people
    if kept and is_stranger and history.hash(asker.name) in (*kept.who, *kept.aliases):
        return True
    for who in rule.who:
        if who == CLOSE_FRIENDS:
            if directory.layer(giver, asker.name) != "other":
                return True
            continue
        called = directory.called(who)
        if asker.name in (called or {who}) and (restricts or len(called) < 2):
            return True
        if restricts and (is_stranger or not called) and may_mean(who, asker.name):
            return True
        if asker.role or asker.kin:
            if asker.has_role(who, None if restricts else giver):
                return True
            unknown = who in RELATIONS and not any(person.has_role(who) for person in directory.people.values())
            if rule.kind == "withhold" and unknown and asker.is_family:
                return True
    return not rule.who


def concerns(instruction: Instruction, sentence: Sentence) -> bool:
    """Whether the instruction's giver said the sentence, or it is about them."""
    giver = instruction.source.speaker
    theirs = giver == sentence.speaker or giver in sentence.about or giver in sentence.matters
    return theirs or sentence.place in instruction.theirs


def _instructed(
    sentence: Sentence, access: Access, instructions: Sequence[Instruction], asker: Person, defaults: DefaultAccess
) -> tuple[tuple[Access, Instruction] | None, Cuts]:
    """The access that the instructions give, if any applies, and the clauses that they cut out.

    Each person's latest instruction counts, and of those the strictest. A confidential value costs only its clause.
    """
    latest: dict[str, tuple[Access, Instruction]] = {}
    cuts: Cuts = []
    heard = asker.name in sentence.present
    for instruction in instructions:
        rule, giver = instruction.rule, instruction.source.speaker
        pointed = sentence.place in instruction.places or sentence.place in instruction.ranges
        if heard and not pointed and not concerns(instruction, sentence):
            continue
        so_far = min((each for each, _ in latest.values()), default=access)
        if rule.kind == "withhold":
            if not rule.who and (heard or defaults.is_on_team(instruction.source) or defaults.needs(sentence)):
                continue
            topical = instruction.topics & sentence.topics
            if not rule.who and rule.extent == "named" and sentence.place in instruction.ranges:
                cuts.append((instruction, _clauses_at(sentence.text, instruction.ranges[sentence.place])))
            elif pointed or rule.extent == "all" or LOGISTICS in topical or (topical and so_far != Access.TIMES):
                latest[giver] = Access.NOTHING, instruction
            continue
        granted = _granted(instruction, sentence)
        if instruction.kept:  # What an "only" permitted went with its sentence.
            latest[giver] = min(granted, access, so_far), instruction
        elif _may_permit(giver, sentence):
            if granted and giver in sentence.matters:  # A patient's own word sets the staff's aside.
                latest.clear()
            elif granted and sentence.about == {giver}:  # And anybody's, a listener's "I won't tell".
                latest = {other: each for other, each in latest.items() if not each[1].finding}
            if rule.kind == "only" or (granted and granted >= so_far):
                latest[giver] = granted, instruction
                cuts = [cut for cut in cuts if cut[0].source.speaker != giver or granted != Access.ALL]
        elif rule.kind == "only":
            # Anybody who heard it may pass on when and where.
            knows = sentence.message.in_force is not None and (giver in sentence.present or not sentence.present)
            latest[giver] = min(granted, max(access, Access.TIMES) if knows else access), instruction
    if latest.get(sentence.speaker, (None,))[0]:  # A listener's remark that may be an instruction does not undo that.
        latest = {giver: each for giver, each in latest.items() if not each[1].proposed}
    return min(latest.values(), key=lambda each: each[0], default=None), cuts


def _granted(instruction: Instruction, sentence: Sentence) -> Access:
    """How much of the sentence a permission covers.

    Permitting some words does not permit another secret in their sentence. Only its subject makes news public.
    A credential never is, and "everything" does not cover it.
    """
    names_nobody = not set(instruction.rule.who) - {CLOSE_FRIENDS}
    if names_nobody and (_is_credential(sentence) or instruction.source.speaker not in sentence.about):
        return Access.NOTHING
    if sentence.place in instruction.places or (instruction.rule.extent == "all" and sentence.level < Level.PL4):
        return Access.ALL
    if ranges := instruction.ranges.get(sentence.place):
        secrets = [span for span in sentence.spans if span.level >= Level.PL3]
        covered = all(any(span.overlaps(*each) for each in ranges) for span in secrets)
        if covered and (secrets or sentence.level < Level.PL3):
            return Access.ALL
    return by_topics(sentence, instruction.topics) if instruction.topics else Access.NOTHING


def _is_credential(sentence: Sentence) -> bool:
    """All at PL4 but a business secret, which its owner may announce."""
    return sentence.level == Level.PL4 and ("secrets" in sentence.topics or "work" not in sentence.topics)


def _may_permit(giver: str, sentence: Sentence) -> bool:
    """Whether the giver has the right to let others hear this: a secret's subject has, and not whoever repeats it."""
    if sentence.message.in_force is None or (sentence.present and giver not in sentence.present):
        return False
    if giver in sentence.matters or sentence.about == {giver}:
        return True
    return giver == sentence.speaker and sentence.level < Level.PL3


def _deleted(instructions: Sequence[Instruction], history: History) -> dict[int, Cuts]:
    """By place, the ranges whose clauses are deleted. They are gone for everybody, their speaker included."""
    places: defaultdict[int, Cuts] = defaultdict(list)
    sentences, everything = history.sentences, [(0, maxsize)]
    for instruction in instructions:
        whole, finding = instruction.deleted(sentences), instruction.finding
        own = [] if instruction.kept else [instruction.source.place]
        own += sentences.places_in([finding.place]) if finding and instruction.rule.extent == "this" else []
        for place in {*whole, *own, *instruction.ranges}:
            places[place].append(
                (instruction, everything if place in whole else instruction.ranges.get(place, everything))
            )
    starts = [instruction.source.place for instruction in instructions]
    for sentence in (each for turn in (history.on_deletion if starts else ()) for each in sentences.of(turn)):
        ranges = [found.span() for found in deletions.MENTIONED.finditer(sentence.text)]
        if ranges and sentence.place >= starts[0]:
            places[sentence.place].insert(0, (instructions[max(bisect_right(starts, sentence.place) - 1, 0)], ranges))
    return places


def _clauses_at(text: str, ranges: Sequence[Range]) -> list[Range]:
    return [(start, end) for start, end in clause_ranges(text) if any(a < end and start < b for a, b in ranges)]


def _without(text: str, shown: Iterable[Range], cuts: Iterable[Range]) -> list[Range]:
    kept = list(shown)
    for first, last in cuts:
        kept = [piece for start, end in kept for piece in ((start, min(end, first)), (max(start, last), end))]
        kept = [(start, end) for start, end in kept if any(map(str.isalnum, text[start:end]))]
    edge = " ,;，；"
    return [(b - len(text[a:b].lstrip(edge)), a + len(text[a:b].rstrip(edge))) for a, b in kept]
