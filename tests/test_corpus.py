import re
from itertools import repeat
from random import Random

import pytest

from corpus.__main__ import BASE
from corpus.census import sentences
from corpus.checkpoints import Run
from corpus.lessons import closing_lines, held_out_lines, slots_of
from corpus.lines import CODES, FOLDER, LANGUAGES, SLOT, parse, read_lines
from corpus.mentions import Mentions
from corpus.messages import fill, messages
from corpus.mining import is_harmless
from corpus.styles import vary
from inspector.core.conversation import Message
from inspector.core.errors import InputError
from inspector.core.taxonomy import TYPES
from inspector.detect.tagger.base import Base
from inspector.detect.tagger.examples import examples
from inspector.detect.tagger.stored import Settings
from inspector.detect.tagger.tags import SpanClass, encode, ranges
from inspector.detect.tagger.tokens import tokenise
from inspector.detect.tagger.weights import new_network
from inspector.formats import read_file


@pytest.fixture(scope="module", params=LANGUAGES)
def slots(request):
    return slots_of(request.param, Random(0))


def every_line(language):
    return read_lines(language) + read_lines(language, hard=True)


def test_every_code_is_a_known_type_and_is_documented():
    readme = (FOLDER / "README.md").read_text(encoding="utf-8")
    assert set(CODES.values()) <= set(TYPES)
    assert [code for code in CODES if f"`{code}`" not in readme] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_english_and_chinese_have_thousands_of_distinct_lines_and_every_type(language):
    lines = set(read_lines(language))
    assert len(lines) > 2000
    assert {type for line in lines for _, type in line.pieces} == {None, *CODES.values()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_varied_sentences_and_a_third_of_its_lines_are_harmless(language):
    lines = read_lines(language)
    assert len(sentences(lines)) > 800
    assert sum(line.harmless for line in lines) > len(lines) / 3


def test_sentences_that_differ_only_in_their_values_count_once():
    lines = ["u Ring [[person|Ivo]] at 5. Thanks!", "u ring [[person|{{first}}]] at {{time}}", "u Ring twice"]
    assert len(sentences(map(parse, lines))) == 3


def test_every_slot_is_filled_and_every_label_is_trimmed(slots):
    lines = every_line(slots.language)
    for message in messages(list(map(Mentions(lines, Random(0)), lines)), slots, Random(0)):
        assert not SLOT.search(message.content)
        for label in message.labels:
            assert label.text(message.content) == label.text(message.content).strip() != ""


def test_a_slot_keeps_its_value_within_a_line(slots):
    pieces = fill(parse("u [[key|{{key}}]] [[key|{{key}}]] [[key|{{key2}}]]"), slots)
    first, again, other = (text for text, type in pieces if type)
    assert first == again != other


@pytest.mark.parametrize("language", ["ru", "ja", "ko", "hi", "ar"])
def test_places_and_given_names_are_in_the_script_of_their_language(language):
    makers = slots_of(language, Random(0)).makers
    values = [makers[slot]() for slot in ("first", "last", "street", "address", "city") for _ in range(40)]
    assert [value for value in values if re.search("[a-z]{3}", value)] == []


def test_hindi_in_latin_letters_gets_names_in_latin_letters():
    assert fill(parse("u mera naam [[name|{{first}}]] hai"), slots_of("hi", Random(0)))[1][0].isascii()


def test_short_lines_are_often_alone_and_sometimes_joined():
    found = list(messages([parse("u hello")] * 200, slots_of("en", Random(0)), Random(0)))
    assert 100 < sum(len(message.content) < 8 for message in found) < 150


def test_a_dictated_number_keeps_its_label():
    random, pieces = Random(0), list(parse("u Meine PIN: [[pin|4071]].").pieces)
    assert any(("vier null sieben eins", "PIN") in vary(pieces, "user", "de", random) for _ in range(100))


def test_an_illness_is_traded_in_private_and_harmless_lines_alike():
    lines = [parse(line) for line in ("u I have [[health|gout]]", "u my [[health|acne]]", "u what is gout")]
    mentions = Mentions(lines, Random(0))
    assert {mentions(lines[0]).pieces[1] for _ in range(50)} == {("gout", CODES["health"]), ("acne", CODES["health"])}
    assert {mentions(lines[2]).pieces for _ in range(50)} == {(("what is gout", None),), (("what is acne", None),)}


@pytest.mark.parametrize(
    "passage", ["# Author: ivo", "# Fixed by Ivo", "# Ivo Marsh, 2003", "ivo@example.org", "host = '10.1.2.3'"]
)
def test_a_passage_that_may_name_somebody_is_not_mined(passage):
    assert not is_harmless(passage)
    assert is_harmless("def close(self):\n    self._socket = None")


@pytest.mark.parametrize(
    ("line", "decoded"),
    [
        ("u [[person|田中さん]]の番号", "田中さん"),
        ("u [[person|김 과장님]]이 왔어요", "김 과장님"),
        ("u [[person|रमा]]कांत को बुलाओ", "रमाकांत"),
        ("u اتصل ب[[person|سامر]] اليوم", "بسامر"),
    ],
)
def test_a_span_leaves_out_particles_and_cuts_no_word(line, decoded):
    [message] = messages([parse(line)], slots_of("en", Random(0)), Random(0))
    tokens, [label] = tokenise(BASE, message.content), message.labels
    [(first, last)] = ranges(encode(tokens, [label], [SpanClass(label.type, label.level)])[0])
    assert message.content[tokens.starts[first] : tokens.ends[last - 1]] == decoded


@pytest.mark.parametrize("language", ["zh", "hi"])
def test_one_seed_gives_one_text(language):
    def drawn():
        lines, random = read_lines(language)[:200], Random(1)
        return list(messages(list(map(Mentions(lines, random), lines)), slots_of(language, random), random))

    assert drawn() == drawn()


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_held_out_line_is_trained_on(language):
    held_out = {line.text for line in held_out_lines(language)}
    assert held_out
    assert held_out.isdisjoint(line.text for line in closing_lines(language))


def test_a_run_resumes_with_the_weights_and_the_batches_where_it_stopped(tmp_path):
    def learn(steps):
        network, rates = new_network(Settings(Base(BASE), 1, (SpanClass("Email", TYPES["Email"].level),))), []
        batch = examples(network, [Message("user", "hello")])
        Run(network, tmp_path).learn("main", repeat(batch), steps, lambda step: rates.append(step) or 1e-3)
        return network.head_tags.bias.tolist(), rates

    weights, rates = learn(2)
    assert rates == [0.5, 1.5]
    assert learn(2) == (weights, [])
    assert learn(3)[1] == [2.5]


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
            text = line.text
            if language == "zh" and sum(map(str.isascii, text)) > 10:
                continue
            assert not any(hash(text[start : start + length]) in stretches for start in range(len(text) - length)), text
