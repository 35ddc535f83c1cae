"""Exchanges as excerpts to learn from, with other names, neighbours and styles in every epoch."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from corpus.confidences.exchanges import LANGUAGES, NAME, Exchange, Mark, Turn, read_exchanges, read_wordings
from corpus.lessons import main_lines, slots_of
from corpus.messages import messages
from inspector.core.conversation import Message, Range
from inspector.core.segments import sentence_ranges
from inspector.detect.tagger.examples import Example
from inspector.detect.tagger.stored import Settings
from inspector.detect.tagger.tags import INSIDE, NO_KIND, OUTSIDE
from inspector.detect.tagger.tokens import WINDOW
from inspector.disclosure import deletions, instructions
from inspector.disclosure.excerpts import LONGEST_FOCUS, excerpt, size
from inspector.disclosure.reader import CLASSES

_BESIDE_ANOTHER = 0.3
_WHOLE, _WHOLE_WITHOUT_INSTRUCTION = 0.6, 0.1
_OF_SMALL_TALK, _OF_LOOK_ALIKES = 0.22, 0.6
_EVERYDAY = 450
_WHEN_CLOSING = 0.55
_ASKS_SECRECY = re.compile(r"(?i)\b(?:tell|share|private|secret|confiden|between us|forget|delete)|保密|告诉|删|忘|别")


class Lessons:
    def __init__(self, settings: Settings, random: Random) -> None:
        self._settings, self._random = settings, random
        self._slots = {language: slots_of(language, random) for language in LANGUAGES}
        self._exchanges = {each: [e for e in read_exchanges(each) if not e.held_out] for each in LANGUAGES}
        self._everyday = {each: [line for line in main_lines(each) if line.role == "user"] for each in LANGUAGES}

    def epoch(self, *, closing: bool = False) -> list[Example]:
        """A `closing` one has the hard cases twice, and a part of all else."""
        found: list[Example] = []
        random, share = self._random, _WHEN_CLOSING if closing else 1
        for language, exchanges in self._exchanges.items():
            hard = 2 * read_exchanges(language, hard=True) if closing else []
            for exchange in (*(each for each in exchanges if random.random() < share), *hard):
                found += self._of(exchange)
            hosts = [each for each in exchanges if each.takes_any_wording]
            found += [
                self._with(each, random.choice(hosts)) for each in read_wordings(language) if random.random() < share
            ]
            found += self._without_instruction(language)
        return found

    def _of(self, exchange: Exchange) -> Iterator[Example]:
        """Each of its instructions, and some of its other turns. Another exchange's facts are no part of it."""
        random, own = self._random, self._filled(exchange)
        before, after = (
            [turn._replace(marks=()) for turn in self._filled(random.choice(self._exchanges[exchange.language]))]
            if random.random() < share
            else []
            for share in (_BESIDE_ANOTHER, _BESIDE_ANOTHER / 2)
        )
        turns = [*before, *own, *after]
        share = _OF_SMALL_TALK if any(turn.instructions for turn in own) else _OF_LOOK_ALIKES
        for at, turn in enumerate(own, len(before)):
            sentences = sentence_ranges(turn.text)
            for mark in turn.instructions:
                whole = random.random() < _WHOLE
                alone = [(start, end) for start, end in sentences if start < mark.end and mark.start < end]
                focus = (alone[0][0], alone[-1][1]) if alone and whole else (0, len(turn.text))
                yield self._example(turns, at, focus, whole)
            if sentences and not turn.instructions and random.random() < share:
                whole = random.random() < _WHOLE_WITHOUT_INSTRUCTION
                yield self._example(turns, at, random.choice(sentences) if whole else (0, len(turn.text)), whole)

    def _with(self, wording: str, host: Exchange) -> Example:
        """The turn of the `host` that has this wording in place of its instruction."""
        at = next(at for at, turn in enumerate(host.turns()) if turn.instructions)
        turns = self._filled(host.worded(wording))
        return self._example(turns, at, (0, len(turns[at].text)), self._random.random() < _WHOLE / 3)

    def _without_instruction(self, language: str) -> Iterator[Example]:
        """What people write to an assistant, from the tagger's text, without what may be an instruction."""
        lines = self._random.sample(self._everyday[language], _EVERYDAY)
        for message in messages(lines, self._slots[language], self._random):
            text = message.content
            worded = instructions.has_wording(text) or deletions.has_wording(text) or _ASKS_SECRECY.search(text)
            if not worded and size(text) <= LONGEST_FOCUS:
                yield self._example([Turn("A", text)], 0, (0, len(text)), whole=False)

    def _filled(self, exchange: Exchange) -> list[Turn]:
        random, slots, names = self._random, self._slots[exchange.language], dict[str, str]()
        lower, bare = random.random() < 0.12, random.random() < 0.12

        def name(slot: re.Match[str]) -> str:
            if slot[0] not in names:
                full = random.random() < (0.5 if exchange.language == "zh" else 0.12)
                names[slot[0]] = slots.name() if full else slots.first()
            return names[slot[0]]

        def change(line: str) -> str:
            text = NAME.sub(name, line[3:])
            text = re.sub("[，。！]", " ", re.sub(r"[,.!](?= |\]|$)", "", text)) if bare else text
            return line[:3] + (text.lower() if lower else text)

        return exchange.turns(change)

    def _example(self, turns: Sequence[Turn], at: int, focus: Range, whole: bool) -> Example:
        said = [Message("assistant" if turn.speaker == "Z" else "user", turn.text, turn.speaker) for turn in turns]
        shown = excerpt(said, at, focus, "sitting" if whole else "glance")
        tokens = shown.tokens(self._settings)[:WINDOW]
        kinds = [NO_KIND] * len(tokens)
        for turn, mark in _meant(turns, at, focus):
            start, end = shown.range_of(turn, mark.start, mark.end) or (0, 0)
            for number, (first, last) in enumerate(zip(tokens.starts, tokens.ends, strict=True)):
                if first < end and start < last:
                    kinds[number] = CLASSES.index(mark.name)
        return Example(shown.text, tokens, [OUTSIDE if kind == NO_KIND else INSIDE for kind in kinds], kinds)


def _meant(turns: Sequence[Turn], at: int, focus: Range) -> Iterator[tuple[int, Mark]]:
    """The instructions in the focus with their facts and people, each with its turn. Inner marks come last."""
    given = [mark for mark in turns[at].instructions if mark.start < focus[1] and focus[0] < mark.end]
    matters = {mark.matter for mark in given}
    yield from ((at, mark) for mark in given)
    for number, turn in enumerate(turns):
        yield from ((number, mark) for mark in turn.marks if mark.name == "fact" and mark.matter in matters)
    for number, turn in enumerate(turns):
        for mark in (mark for mark in turn.marks if given and mark.name in ("allowed", "barred", "what")):
            around = [each for each in turn.instructions if each.start <= mark.start < each.end]
            if (number == at and around[0] in given) if around else abs(number - at) <= 2:
                yield number, mark
