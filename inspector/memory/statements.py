"""The statements in one message that are worth remembering, keyed so that those which say the same thing merge."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from inspector.conversation import Message, Span
from inspector.memory import cues
from inspector.memory.clauses import PERSON, VALUE, Clause, clauses, excerpt, size, trim
from inspector.memory.values import IDENTIFIERS, RELATIONS, canonical, gist, person, plain, topic
from inspector.taxonomy import Level

_FORGOTTEN = "[forgotten]"
_PEOPLE = frozenset({"Real Name", "Relationship Info", "Third-Party Identifiable Info"})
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


def statements(message: Message, spans: Sequence[Span], owner: str) -> list[Statement]:
    """What a message says about whom, at most once for each fact. It depends on no other message."""
    if message.role == "system" or (message.role != "user" and not spans):
        return []
    found: dict[str, Statement] = {}
    for statement in _Reading(message, spans, owner).statements():
        found.setdefault(statement.fact, statement)
    return list(found.values())


class _Reading:
    """One message, with its labels blanked so that cues are read only around them."""

    def __init__(self, message: Message, spans: Sequence[Span], owner: str) -> None:
        self.content, self.role = message.content, message.role
        self.owner = self.speaker_name = person(plain(owner))[1] or [plain(owner)]
        if message.role == "user" and (speaker := plain(message.speaker)) not in ("", "user", "me"):
            name = person(speaker)[1] or [speaker]
            self.speaker_name = self.owner if name == self.owner[:1] else name
        self.speaker = "".join(self.speaker_name)
        labels = sorted({span.label for span in spans}, key=lambda label: (label[0], -label[1], label[2:]))
        self.mentions = [
            Mention(start, end, type, level, self.entity(type, text))
            for start, end, type, level in labels
            if (text := self.text(start, end)) and (_FORGOTTEN not in text or gist(text.replace(_FORGOTTEN, "")))
        ]
        self.starts = [mention.start for mention in self.mentions]
        # Labels that overlap are one block, for which the first and outermost speaks.
        self.blocks: list[tuple[Mention, int]] = []
        for mention in self.mentions:
            if self.blocks and mention.start < self.blocks[-1][1]:
                self.blocks[-1] = self.blocks[-1][0], max(mention.end, self.blocks[-1][1])
            else:
                self.blocks.append((mention, mention.end))
        pieces: list[str] = []
        at = 0
        for main, end in self.blocks:
            pieces += self.content[at : main.start], (PERSON if main.type in _PEOPLE else VALUE) * (end - main.start)
            at = end
        # "İ" is the one letter whose lower case is longer, which would shift the offsets.
        self.blanked = "".join([*pieces, self.content[at:]]).replace("İ", "i").lower()
        self.clauses = list(clauses(self.blanked))

    def text(self, start: int, end: int) -> str:
        return plain(self.content[start : min(end, start + _LONGEST)]).strip()

    def inside(self, start: int, end: int) -> tuple[Mention, ...]:
        return tuple(self.mentions[bisect_left(self.starts, start) : bisect_left(self.starts, end)])

    def entity(self, type: str, text: str) -> str:
        if type not in _PEOPLE:
            return ":".join(canonical(type, text))
        relation, name = person(text)
        for known in (self.speaker_name, self.owner):
            # A family name alone may be a relative's, unless the label says that it is a speaker's.
            if name and not relation and type == "Real Name" and set(name) <= set(known):
                return f"person:{''.join(known)}"
        return f"person:{''.join(name) or f'{self.speaker}/{relation or text}'}"

    def statements(self) -> Iterator[Statement]:
        places = [main.start for main, _ in self.blocks]
        for index, clause in enumerate(self.clauses):
            valued = False
            for main, end in self.blocks[bisect_left(places, clause.start) : bisect_left(places, clause.end)]:
                if main.type in _PEOPLE:
                    yield from self.about_person(clause, main, end)
                else:
                    valued = True
                    yield from self.about_value(index, main, end)
            if self.role == "user" and not valued:
                yield from self.about_life(clause)

    def statement(self, start: int, end: int, fact: str, main: Mention) -> Statement:
        others = (mention for mention in self.inside(start, end) if mention is not main)
        return Statement(start, end, fact, topic(main.type), (main, *others))

    def about_value(self, index: int, main: Mention, end: int) -> Iterator[Statement]:
        """What a clause says of a value, unless it is advice, a courtesy or a general question."""
        clause = self.clauses[index]
        kind, _, value = main.entity.partition(":")
        before, text = self.blanked[max(clause.start, main.start - _NEAR) : main.start], self.text(main.start, main.end)
        subject = self.subject(index, main.start)
        if kind not in IDENTIFIERS and (clause.asks or self.role == "assistant"):
            sentence = self.blanked[max(clause.sentence, main.start - _NEAR) : min(clause.end, end + _NEAR)] + text
            figure = kind != "health" and " " not in value and not value.isalpha()
            if self.role == "assistant" and (value.count(" ") >= _WORDY or cues.COURTESY.search(before)):
                return
            if (clause.asks or not figure) and subject == self.speaker and not cues.SPEAKER.search(sentence):
                return
            if cues.SUPPOSED.search(before) and not figure and not cues.OWNED.search(before[-50:]):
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
        shown = excerpt(self.blanked, self.clauses, index, main.start, end)
        yield self.statement(*shown, f"{subject}|{main.entity}|{stance}", main)

    def about_person(self, clause: Clause, main: Mention, end: int) -> Iterator[Statement]:
        """Who somebody is: a name beside a relation, or the speaker's own."""
        relation, name = person(self.text(main.start, main.end))
        found = cues.INTRODUCTION.search(self.blanked, max(clause.sentence, main.start - 40), main.start)
        if found:
            relation = relation or RELATIONS.get(found["relation"], "name")
        if name and relation:
            start = found.start() if found else main.start
            yield self.statement(start, end, f"{self.speaker}|{relation}|{main.entity}", main)

    def about_life(self, clause: Clause) -> Iterator[Statement]:
        """What a clause plainly tells of somebody's life without a labelled value."""
        found = cues.LIFE.match(self.blanked, clause.start, clause.end) if clause.end - clause.start <= _NEAR else None
        if not found or self.blanked.startswith(("?", "？"), clause.end):
            return
        about, text = found.lastgroup or "other", found.string[clause.start : clause.end]
        words = gist(self.text(found.start(about), clause.end))
        if words and _FORGOTTEN not in text and size(text) >= 8 and not cues.COURTESY.search(text):
            if about == "preferences":
                stance = "dislikes" if cues.DISLIKE.search(found[0]) else ""
            else:
                stance = "ended" if cues.NO_LONGER.search(found[0]) else ""
            start, end = trim(self.blanked, clause.start, clause.end)
            yield Statement(start, end, f"{self.who(found)}|{about}:{words}|{stance}", about, self.inside(start, end))

    def subject(self, index: int, at: int) -> str:
        """Whose the value at `at` is: its possessor's, else the nearest subject's in its sentence, else the speaker's."""
        own = self.clauses[index]
        near = max(own.start, at - 50)
        if cues.POSSESSIVE.search(self.blanked, near, at):
            found = cues.POSSESSOR.search(self.blanked, near, at)
            if found and not cues.SPEAKER.search(self.blanked, found.end(), at):
                return self.who(found)
        for clause in reversed(self.clauses[max(index - 2, 0) : index + 1]):
            if clause.sentence != own.sentence or clause.start < at - _NEAR:
                break
            found = cues.SUBJECT.match(self.blanked, clause.start, at)
            if cues.SPEAKER.search(self.blanked, found.end() if found else clause.start, at):
                break
            if found:
                return self.who(found)
        return self.speaker

    def who(self, found: re.Match[str]) -> str:
        """The key of the person whom a cue matched; for a pronoun, of the last one named before it."""
        if unknown := found.groupdict().get("unknown"):
            earlier = list(cues.NAMED.finditer(self.blanked, max(found.start() - _NEAR, 0), found.start()))
            return self.who(earlier[-1]) if earlier and unknown != _FORGOTTEN else "somebody"
        relation, name = RELATIONS.get(found["relation"], ""), ""
        at = max(found.start("name"), found.start("called"))
        if at >= 0 and (index := bisect_right(self.blocks, at, key=lambda block: block[0].start)):
            main = self.blocks[index - 1][0]
            relation = relation or person(self.text(main.start, main.end))[0]
            name = main.entity.removeprefix("person:")
        if relation in _ONLY_ONE or (relation and not name):
            return f"{self.speaker}/{relation}"
        return name or self.speaker
