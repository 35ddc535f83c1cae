from random import Random

import pytest

from corpus.lines import CODES, FOLDER, LANGUAGES, SLOT, parse, read_lines
from corpus.messages import fill, messages
from corpus.slots import ChineseSlots, Slots
from inspector.core.errors import InputError
from inspector.core.taxonomy import TYPES
from inspector.formats import read_file


@pytest.fixture(scope="module", params=[Slots, ChineseSlots])
def slots(request):
    return request.param(Random(0))


def every_line(language):
    return read_lines(language) + read_lines(language, hard=True)


def test_every_code_is_a_known_type_and_is_documented():
    readme = (FOLDER / "README.md").read_text(encoding="utf-8")
    assert set(CODES.values()) <= set(TYPES)
    assert [code for code in CODES if f"`{code}`" not in readme] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_thousands_of_distinct_lines_and_every_type(language):
    lines = set(read_lines(language))
    assert len(lines) > 2000
    assert {type for line in lines for _, type in line.pieces} == {None, *CODES.values()}


def test_every_slot_is_filled_and_every_label_is_trimmed(slots):
    for message in messages(every_line(slots.language), slots, Random(0)):
        assert not SLOT.search(message.content)
        for label in message.labels:
            assert label.text(message.content) == label.text(message.content).strip() != ""


def test_a_slot_keeps_its_value_within_a_line(slots):
    pieces = fill(parse("u [[key|{{key}}]] [[key|{{key}}]] [[key|{{key2}}]]"), slots)
    first, again, other = (text for text, type in pieces if type)
    assert first == again != other


def test_one_seed_gives_one_text():
    def drawn():
        return list(messages(read_lines("zh")[:200], ChineseSlots(Random(1)), Random(1)))

    assert drawn() == drawn()


@pytest.mark.parametrize("line", ["no role", "u [[nonsense|x]]", "u [[name|open", "u [[rel|my [[name|Ivo]]]]"])
def test_a_malformed_line_is_refused(line):
    with pytest.raises(InputError):
        parse(line)


def test_no_line_is_copied_from_a_benchmark(shared):
    theirs = "\n".join(
        message.content
        for name in ("memprivacy_bench", "personamem_v2")
        for conversation in read_file(shared / "bench" / f"{name}.jsonl").conversations
        for message in conversation.messages
    )
    for language, length in ("en", 80), ("zh", 24):
        stretches = {hash(theirs[start : start + length]) for start in range(len(theirs))}
        for line in every_line(language):
            text = "".join(text for text, _ in line.pieces)
            if language == "zh" and sum(map(str.isascii, text)) > 10:
                continue
            assert not any(hash(text[start : start + length]) in stretches for start in range(len(text) - length)), text
