from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.taxonomy import Level
from inspector.detect.merge import resolve, settle, spread

PL1, PL2, PL3, PL4 = Level
SPANS = st.lists(
    st.builds(
        lambda start, length, type, level, score: Span(start, start + length, type, level, score),
        st.integers(0, 30),
        st.integers(0, 12),
        st.sampled_from("AB"),
        st.sampled_from(Level),
        st.sampled_from([0.5, 0.9]),
    ),
    max_size=10,
)


def labels(*spans):
    return [span.label for span in resolve(spans)]


def chat(*contents):
    return Conversation(tuple(Message("user", content) for content in contents))


def levels(spans):
    return {at: span.level for span in sorted(spans, key=lambda span: span.level) for at in range(span.start, span.end)}


def test_one_level_joins_under_the_longest_then_the_surest():
    assert labels(Span(0, 4, "A", PL2, 1), Span(2, 9, "B", PL2, 0.5)) == [(0, 9, "B", PL2)]
    assert labels(Span(0, 4, "A", PL2, 0.9), Span(0, 4, "B", PL2, 0.5)) == [(0, 4, "A", PL2)]


def test_spans_that_only_touch_stay_apart():
    assert labels(Span(4, 8, "A", PL2), Span(0, 4, "A", PL2)) == [(0, 4, "A", PL2), (4, 8, "A", PL2)]


def test_a_higher_level_is_cut_out_of_a_lower_one():
    assert labels(Span(0, 9, "A", PL1), Span(3, 5, "B", PL4, 0.1)) == [
        (0, 3, "A", PL1),
        (3, 5, "B", PL4),
        (5, 9, "A", PL1),
    ]


@given(SPANS)
def test_every_character_keeps_its_highest_level(spans):
    resolved = resolve(spans)
    assert levels(resolved) == levels(spans)
    assert all(a.end <= b.start for a, b in pairwise(resolved))
    assert resolve(resolved) == resolve(reversed(spans)) == resolved


def test_a_private_value_spreads_as_a_word_and_a_preference_does_not():
    first = [Span(0, 4, "Real Name", PL2, 0.7), Span(11, 14, "Preference", PL1)]
    found = spread(chat("Oren likes tea", "问问OREN, not Lorenzo, about tea"), [first, []])
    assert found[0] == first
    assert [(span.label, span.source, span.score) for span in found[1]] == [((2, 6, "Real Name", PL2), "repeat", 0.7)]


def test_a_secret_is_raised_wherever_it_was_taken_for_less():
    found = settle(chat("73920", "73920"), [[Span(0, 5, "Zip Code", PL2)], [Span(0, 5, "PIN", PL4)]])
    assert [spans[0].type for spans in found] == ["PIN", "PIN"]


def test_what_a_cut_leaves_is_trimmed_and_not_spread():
    candidates = [Span(0, 12, "Transaction Record", PL3), Span(5, 9, "PIN", PL4)]
    found = settle(chat("paid 4471 in", "paid in full"), [candidates, []])
    assert [(span.start, span.end) for span in found[0]] == [(0, 4), (5, 9), (10, 12)]
    assert found[1] == ()
