"""The statements in one message that are worth remembering, keyed so that those which say the same thing merge."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from inspector.core.conversation import Message, Span
from inspector.core.cutting import MARK
from inspector.core.segments import Clause, clauses, lowered
from inspector.core.taxonomy import Level
from inspector.memory import cues
from inspector.memory.excerpts import PERSON, VALUE, shown_range, trim
from inspector.memory.values import IDENTIFIERS, RELATIONS, UNIQUE, canonical, gist, liking, person, plain, topic

PEOPLE = frozenset({"Real Name", "Relationship Info", "Third-Party Identifiable Info"})
_ONLY_ONE = frozenset({"mother", "father", "wife", "husband", "partner"})
# Cues are looked for only this near a value, and only this much of a label is read, which keeps the time linear.
_NEAR, _LONGEST = 160, 4000
_WORDY = 12  # with more telling words than this, an assistant's phrase is its own and not an echo


@dataclass(frozen=True, slots=True)
class Mention:
    """A label in a statement. `entity` is a key that the spellings of one person, place or value share."""

    start: int
    end: int
    type: str
    level: Level
    entity: str


@dataclass(frozen=True, slots=True)
class Statement:
    """A clause and the labels in it, the main one first. Statements with one `fact` key say the same thing."""

    start: int
    end: int
    fact: str
    topic: str
    mentions: tuple[Mention, ...]


def statements(message: Message, spans: Sequence[Span], owner: str, *, repeats: bool = False) -> list[Statement]:
    """What a message says about whom, once for each fact unless with `repeats`. It depends on no other message."""
    if message.role == "system" or (message.role != "user" and not spans):
        return []
    found: dict[object, Statement] = {}
    for statement in _Reading(message, spans, owner).statements():
        found.setdefault(statement if repeats else statement.fact, statement)
    return list(found.values())


class _Reading:
    """One message, with its labels blanked so that cues are read only around them."""

    def __init__(self, message: Message, spans: Sequence[Span], owner: str) -> None:
        self.content, self.role = message.content, message.role
        self.owner = self.name = person(plain(owner))[1] or [plain(owner)]
        if message.role == "user" and (speaker := plain(message.speaker)) not in ("", "user", "me"):
            name = person(speaker)[1] or [speaker]
            self.name = self.owner if name == self.owner[:1] else name
        self.speaker = "".join(self.name)
        labels = sorted(
            {span.label for span in spans if span.start < span.end}, key=lambda label: (label[0], -label[1], label[2:])
        )
        labelled = [Mention(*label, self.entity(label[2], self.text(*label[:2]))) for label in labels]
        self.mentions = [mention for mention in labelled if mention.entity]
        self.starts = [mention.start for mention in self.mentions]
        # Labels that overlap are one block, for which the first and outermost speaks.
        self.blocks: list[tuple[Mention, int]] = []
        for mention in labelled:
            if self.blocks and mention.start < self.blocks[-1][1]:
                self.blocks[-1] = self.blocks[-1][0], max(mention.end, self.blocks[-1][1])
            else:
                self.blocks.append((mention, mention.end))
        pieces: list[str] = []
        at = 0
        for main, end in self.blocks:
            pieces += self.content[at : main.start], (PERSON if main.type in PEOPLE else VALUE) * (end - main.start)
            at = end
        self.blanked = lowered("".join([*pieces, self.content[at:]]))
        self.clauses = list(clauses(self.blanked))

    def text(self, start: int, end: int) -> str:
        return plain(self.content[start : min(end, start + _LONGEST)]).strip()

    def inside(self, start: int, end: int) -> tuple[Mention, ...]:
        return tuple(self.mentions[bisect_left(self.starts, start) : bisect_left(self.starts, end)])

    def entity(self, type: str, text: str) -> str:
        """Empty for a label that holds nothing, or nothing but the mark that forgetting leaves."""
        if not text or (MARK in text and not gist(text.replace(MARK, ""))):
            return ""
        if type not in PEOPLE:
            return ":".join(canonical(type, text))
        relation, name = person(text)
        for known in (self.name, self.owner):
            # A family name alone may be a relative's, unless the label says that it is a speaker's.
            if name and not relation and type == "Real Name" and set(name) <= set(known):
                return f"person:{''.join(known)}"
        return f"person:{''.join(name) or f'{self.speaker}/{relation or text}'}"

    def statements(self) -> Iterator[Statement]:
        places = [main.start for main, _ in self.blocks]
        stated = -1  # The sentence of the clause before, if that made a statement.
        for index, clause in enumerate(self.clauses):
            valued = False
            found: list[Statement] = []
            for main, end in self.blocks[bisect_left(places, clause.start) : bisect_left(places, clause.end)]:
                if not main.entity:
                    valued = True
                elif main.type in PEOPLE:
                    found += self.about_person(clause, main, end)
                else:
                    valued = True
                    found += self.about_value(index, main, end)
            if self.role == "user" and not valued:
                found += self.about_life(index)
                if not found and clause.sentence == stated:
                    found += self.about_somebody(index)
            stated = clause.sentence if found else -1
            yield from found

    def statement(self, start: int, end: int, fact: str, main: Mention) -> Statement:
        others = (mention for mention in self.inside(start, end) if mention is not main)
        return Statement(start, end, fact, topic(main.type), (main, *others))

    def is_idle(self, clause: Clause, main: Mention, before: str, subject: str) -> bool:
        """Whether a value stands in a general question, or in an assistant's advice, courtesy or own words."""
        kind, _, value = main.entity.partition(":")
        figure = kind != "health" and " " not in value and not value.isalpha()
        if kind in IDENTIFIERS or (figure if self.role == "assistant" else not clause.asks):
            return False
        around = self.blanked[max(clause.sentence, main.start - _NEAR) : min(clause.end, main.end + _NEAR)]
        personal = PERSON in around or cues.SPEAKER.search(around + self.text(main.start, main.end))
        if subject == self.speaker and not personal:
            return True
        supposed = bool(cues.SUPPOSED.search(before)) and not cues.OWNED.search(before[-50:])
        if self.role == "assistant":
            return supposed or value.count(" ") >= _WORDY or bool(cues.COURTESY.search(before))
        return supposed and kind in ("health", "travel")

    def about_value(self, index: int, main: Mention, end: int) -> Iterator[Statement]:
        """Whose a value is, and whether it still holds."""
        clause, kind = self.clauses[index], main.entity.partition(":")[0]
        before = self.blanked[max(clause.start, main.start - _NEAR) : main.start]
        text = self.text(main.start, main.end)
        subject = "" if kind in UNIQUE else self.subject(index, main.start)
        # A label may take in its own subject: "my father's asthma".
        if subject and (found := cues.NAMED.match(text)) and found["relation"] and not found["called"]:
            subject = self.who(found)
        if self.is_idle(clause, main, before, subject):
            return
        if kind == "preferences":
            stance = "dislikes" if cues.DISLIKE.search(before[-24:] + text) else ""
        elif (
            cues.ENDED_BEFORE.search(before[-40:])
            or cues.ENDED_INSIDE.match(text)
            or cues.ENDED_AFTER.match(self.blanked, end)
        ):
            stance = "ended"
        else:
            stance = "denied" if cues.DENIED.search(before[-32:]) else ""
        shown = shown_range(self.blanked, self.clauses, index, main.start, end)
        yield self.statement(*shown, f"{subject}|{main.entity}|{stance}", main)

    def about_person(self, clause: Clause, main: Mention, end: int) -> Iterator[Statement]:
        """Who somebody is: a name beside a relation, or the speaker's own."""
        relation, name = person(self.text(main.start, main.end))
        found = cues.INTRODUCTION.search(self.blanked, max(clause.sentence, main.start - 40), main.start)
        if found:
            relation = relation or RELATIONS.get(found["relation"], "name")
        written = self.content[main.start : main.end]
        # What is left of "my lab partner" (lower case) or of a whole sentence about a relative is no name.
        if relation and 0 < len(name) <= 6 and (relation == "name" or not written.isascii() or name[0] not in written):
            start = found.start() if found else main.start
            yield self.statement(start, end, f"{self.speaker}|{relation}|{main.entity}", main)

    def about_life(self, index: int) -> Iterator[Statement]:
        """What a clause plainly tells of somebody's life without a labelled value."""
        start, end, *_ = self.clauses[index]
        if end - start > _NEAR or not (found := cues.LIFE.match(self.blanked, start, end)):
            return
        for following in self.clauses[index + 1 : index + 4]:
            listed = self.blanked.startswith(", ", end) and end - start < 30 and following.end - start <= _NEAR
            if (
                not listed
                or VALUE in self.blanked[end : following.end]
                or cues.NEW_THOUGHT.match(self.blanked, end + 1)
            ):
                break
            end = following.end
        about, text = found.lastgroup or "other", self.blanked[start:end]
        if MARK in text or cues.COURTESY.search(text) or self.blanked.startswith(("?", "？"), end):
            return
        told = self.text(found.start(about), end)
        if about == "preferences":
            words, stance = liking(told), "dislikes" if cues.DISLIKE.search(found[0]) else ""
        else:
            words, stance = gist(told), "ended" if cues.NO_LONGER.search(found[0]) else ""
        if words:
            start, end = trim(self.blanked, start, end)
            yield Statement(start, end, f"{self.who(found)}|{about}:{words}|{stance}", about, self.inside(start, end))

    def about_somebody(self, index: int) -> Iterator[Statement]:
        """Who else a statement goes on to name: "prescribed by Dr. Lind"."""
        clause = self.clauses[index]
        speakers = {f"person:{''.join(name)}" for name in (self.name, self.owner)}
        named = (m for m in self.inside(clause.start, clause.end) if m.type in PEOPLE and m.entity not in speakers)
        if not clause.asks and (main := next(named, None)):
            start, end = shown_range(self.blanked, self.clauses, index, main.start, main.end)
            text = self.blanked[start:end]
            words = gist(text.replace(PERSON, " "))
            if words and MARK not in self.content[start:end] and not cues.COURTESY.search(text):
                yield self.statement(start, end, f"{self.speaker}|{main.entity}|{words}", main)

    def subject(self, index: int, at: int) -> str:
        """Whose the value at `at` is: its possessor's, else the nearest subject's, else the speaker's."""
        own = self.clauses[index]
        near = max(own.start, at - 50)
        if cues.POSSESSIVE.search(self.blanked, near, at):
            found = cues.POSSESSOR.search(self.blanked, near, at)
            if found and not cues.HANDOVER.search(self.blanked, found.end(), at):
                return self.who(found)
        for clause in reversed(self.clauses[max(index - 2, 0) : index + 1]):
            if clause.sentence != own.sentence or clause.start < at - _NEAR:
                break
            found = cues.SUBJECT.match(self.blanked, clause.start, at)
            if cues.HANDOVER.search(self.blanked, found.end() if found else clause.start, at):
                break
            if found:
                return self.who(found)
        return self.speaker

    def who(self, found: re.Match[str]) -> str:
        """The key of the person whom a cue matched; for a pronoun, of the last one named before it."""
        if unknown := found.groupdict().get("unknown"):
            earlier = list(cues.NAMED.finditer(self.blanked, max(found.start() - _NEAR, 0), found.start()))
            return self.who(earlier[-1]) if earlier and unknown != MARK else f"{self.speaker}/somebody"
        relation, name = RELATIONS.get(found["relation"], ""), ""
        at = max(found.start("name"), found.start("called"))
        if at >= 0 and (index := bisect_right(self.blocks, at, key=lambda block: block[0].start)):
            main = self.blocks[index - 1][0]
            relation = relation or person(self.text(main.start, main.end))[0]
            name = main.entity.removeprefix("person:") or f"{self.speaker}/somebody"
        if relation in _ONLY_ONE or (relation and not name):
            return f"{self.speaker}/{relation}"
        return name or self.speaker
