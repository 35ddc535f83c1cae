"""The text of every language as messages and batches to learn from."""

from collections.abc import Callable, Sequence
from random import Random

from corpus.chinese import ChineseSlots
from corpus.lines import LANGUAGES, Line, read_lines
from corpus.local import LocalSlots
from corpus.mentions import Mentions
from corpus.messages import messages
from corpus.slots import Slots
from corpus.swaps import Swaps
from inspector.core.conversation import Message
from inspector.detect.tagger.examples import Batch, Example, epoch, examples
from inspector.detect.tagger.network import Network

_HARD_REPEATS = 2


def slots_of(language: str, random: Random) -> Slots:
    if language == "en":
        return Slots(random)
    return ChineseSlots(random) if language == "zh" else LocalSlots(random, language)


def main_lines(language: str) -> list[Line]:
    return [line for line in read_lines(language) if not line.held_out]


def held_out_lines(language: str) -> list[Line]:
    return [line for line in read_lines(language) if line.held_out]


def closing_lines(language: str) -> list[Line]:
    return main_lines(language) + _HARD_REPEATS * read_lines(language, hard=True)


def filled(lines_of: Callable[[str], list[Line]], random: Random) -> list[Message]:
    """One pass over the lines of every language, with new values."""
    found: list[Message] = []
    for language in LANGUAGES:
        lines = lines_of(language)
        found += messages(list(map(Mentions(lines, random), lines)), slots_of(language, random), random)
    return found


def batches(network: Network, lessons: Sequence[Message], random: Random, mined: Sequence[Example] = ()) -> list[Batch]:
    """The messages, with some harmless words swapped, mixed with the `mined` windows."""
    swaps = Swaps(network.settings.base.name, random)
    return epoch([*map(swaps, examples(network, lessons)), *mined], random)
