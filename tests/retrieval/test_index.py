from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.core.errors import ModelError
from inspector.retrieval.encoder import load_encoder
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Backend, Passage
from inspector.retrieval.periods import Period, periods
from inspector.retrieval.reranker import load_reranker
from inspector.retrieval.terms import terms


def apart(*texts):
    """Passages that are nobody's neighbours."""
    return [Passage(id, text, conversation=id) for id, text in enumerate(texts)]


def ids(index, question, *options):
    return [hit.passage.id for hit in index.search(question, *options)]


def test_terms():
    assert terms("She BOUGHT Zoë's ｂｉｋｅｓ") == ["buy", "zoe", "bike"]
    assert terms("过敏药") == ["过", "敏", "药", "过敏", "敏药"]
    assert terms("<Phone_Number_2>") == ["<phone_number_2>"]
    assert terms("<Phone_Number_2>", types=True) == ["phone", "number", "<phone_number_2>"]


def test_words_rank_english_and_chinese():
    index = Index(
        apart("We went hiking.", "我对青霉素过敏。", "明天去北京开会。", "Mail <Email_1>.", "Mail <Email_2>.")
    )
    assert ids(index, "Where did they hike?") == [0]
    assert ids(index, "他对什么过敏？") == [1]
    assert ids(index, "<Email_1>") == [3]
    assert ids(index, "volcano") == ids(index, "") == ids(Index(), "hike") == []


def test_the_encoder_finds_other_words_and_another_language():
    index = Index(apart("The rent is due on Friday.", "我对青霉素过敏。", "Our puppy chewed the sofa."), load_encoder())
    assert ids(index, "Who has a dog?")[0] == 2
    assert ids(index, "Which antibiotic causes an allergy?")[0] == 1


def test_a_reply_is_found_by_its_question_but_not_across_conversations():
    turns = [Passage(0, "Which gym do you use?"), Passage(1, "Ironworks."), Passage(2, "Hello.", conversation=1)]
    assert ids(Index(turns), "gym") == [0, 1]


@pytest.mark.parametrize(
    ("vague", "telling", "question"),
    [
        ("We went sailing, all day.", "We went sailing yesterday.", "When did they go sailing?"),
        ("我们去划船，很好", "我们上周去划船了", "他们什么时候去划船？"),
        ("We went sailing near land.", "We went sailing near Bled.", "Where did they go sailing?"),
        ("Shall we go sailing?", "We shall go sailing.", "sailing"),
    ],
)
def test_of_turns_that_fit_alike_the_one_that_tells_more_comes_first(vague, telling, question):
    assert ids(Index(apart(telling, vague)), question) == [0, 1]
    assert ids(Index(apart(vague, telling)), question) == [1, 0]


def test_an_exchange_with_all_the_words_beats_a_turn_that_repeats_one():
    said = ["Hi.", "The violin is lovely.", "It came from Porto.", "Hi.", "Violin, violin, violin!", "Violin, violin!"]
    index = Index(Passage(id, text, conversation=id // 3) for id, text in enumerate(said))
    assert ids(index, "violin from Porto")[:2] == [2, 1]
    assert ids(index, "violin")[:2] == [4, 5]


def test_placeholders_are_matched_as_words_and_kept_from_the_encoder(embed):
    seen = []
    turns = [Passage(0, "Mail <Email_1b> now.", "<Real_Name_1>"), Passage(1, "Mail  <b>.", conversation=1)]
    index = Index(turns, lambda texts: seen.extend(texts) or embed(texts))
    assert ids(index, "<Email_1>") == [0]
    assert seen == ["Mail now.", "Mail  <b>."]


def test_the_reranker_reads_only_allowed_text_and_a_reply_with_its_question():
    turns = ["Hello. Which gym do you use?", "Ironworks, the gym.", "Is the gym code 7731?", "The gym is shut."]
    seen = []
    index = Index(Passage(id, text, "Bo") for id, text in enumerate(turns)).only([0, 1, 3])
    hits = index.search(
        "gym", rerank=lambda _, texts: seen.extend(texts) or np.array([9.0 * ("shut" in t) for t in texts])
    )
    assert hits[0].passage.id == 3
    assert set(seen) == {f"Bo: {turns[0]}", f"Which gym do you use? Bo: {turns[1]}", f"Bo: {turns[3]}"}


def test_the_reranker_tells_an_answer_from_a_mention_in_both_languages():
    try:
        rerank = load_reranker()
    except ModelError:
        pytest.skip("The reranker is an optional model, and could not be downloaded.")
    texts = ["Do you like dogs? " * 500, "My dog is called Biscuit.", "我的狗叫饼干。", ""]
    for question in "What is the name of the dog?", "那只狗叫什么名字？" * 3:
        mention, english, chinese, empty = rerank(question, texts)
        assert min(english, chinese) > max(mention, empty)


def test_a_named_speaker_and_a_named_day_come_first():
    said = [("李明", "2024-03-02"), ("Ana", "2024-06-09T10:00:00"), ("Bo", "")]
    index = Index(Passage(id, "I had soup.", *rest, conversation=id) for id, rest in enumerate(said))
    questions = {"Ana's soup": 1, "李明 soup": 0, "明天 soup": 2, "soup on March 1st": 0, "2024年6月 soup": 1}
    assert {question: ids(index, question)[0] for question in questions} == questions


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("on 8 May, 2023", [(2023, 5, 8)]),
        ("in october 2021", [(2021, 10, 0)]),
        ("on Sept 3rd", [(0, 9, 3)]),
        ("2024年3月5日 or 2024-12-31", [(2024, 3, 5), (2024, 12, 31)]),
        ("May I see what Mark may say in 13月?", []),
    ],
)
def test_periods(question, expected):
    assert list(periods(question)) == [Period(*each) for each in expected]


@pytest.mark.parametrize(
    ("first", "later", "question"),
    [
        (
            "The dentist appointment is on Tuesday.",
            "Correction: the dentist appointment is Friday, at the new clinic across town.",
            "dentist appointment",
        ),
        ("牙医预约在周二。", "牙医预约改到周五下午了，在城东的新诊所。", "牙医预约"),
    ],
)
def test_a_correction_ranks_above_what_it_corrects(first, later, question):
    index = Index(apart(first, later, "Actually, I like tea.", "Good night."))
    assert [(hit.passage.id, hit.corrected_by) for hit in index.search(question)] == [(1, None), (0, 1)]
    assert [(hit.passage.id, hit.corrected_by) for hit in index.only([0, 2]).search(question)] == [(0, None)]


def test_vanilla_is_the_latest_and_the_profile_needs_two_visible_sources():
    days = ["2024-01-03", "2024-01-01", "2024-01-02"]
    index = Index(Passage(id, "flu", time=day, reflections=("r",) * (id > 0)) for id, day in enumerate(days))
    assert ids(index, "anything", Backend.VANILLA, 2) == [0, 2]
    assert ids(index, "flu", Backend.PROFILE) == [2, 1]
    assert ids(index.only([0, 1]), "flu", Backend.PROFILE) == []


WORDS = ["flu", "rent", "Ana", "gym", "moved to", "?", "过敏", "June", "code", "7731"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)
turns = st.tuples(
    texts, st.sampled_from(["Ana", "Bo"]), st.sampled_from(["", "2024-06-01"]), st.sampled_from([True, False]) | texts
)


@settings(max_examples=60)
@given(st.lists(turns, max_size=8), texts)
def test_hidden_text_moves_no_score(embed, rows, question):
    every = [Passage(id, *row[:3], reflections=("r",)) for id, row in enumerate(rows)]
    whole = [id for id, row in enumerate(rows) if row[3] is True]
    parts = {id: row[3] for id, row in enumerate(rows) if isinstance(row[3], str) and row[3] != row[0]}
    alone = [every[id] for id in whole] + [replace(every[id], text=parts[id], reflections=()) for id in parts]
    for backend in Backend:
        narrowed = Index(every, embed).only(whole, parts)
        assert narrowed.search(question, backend) == Index(alone, embed).search(question, backend)
