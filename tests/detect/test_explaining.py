import pytest

from inspector.core.conversation import Conversation, LabelSet, Message
from inspector.detect import load_detector
from inspector.detect.explaining import explain


def asked(text, words, detector="rules", versions=()):
    message = Message("user", text).with_versions(versions)
    return explain(load_detector(detector), Conversation((message,)), text.index(words), text.index(words) + len(words))


@pytest.mark.parametrize(
    ("text", "words", "verdict"),
    [
        ("Mail ana@corp.io", "ana@corp.io", "found"),
        ("Mail ana@corp.io or shout", "ana@corp.io or shout", "part"),
        ("It is 4111 1111 1111 1112", "4111 1111 1111 1112", "rule"),
        ("Use postgres://ana:pw81x@10.2.3.4:5432/db", "10.2.3.4", "overlap"),
        ("It is endometriosis again", "endometriosis", "unseen"),
    ],
)
def test_the_verdict_names_the_cause(text, words, verdict):
    assert asked(text, words).verdict == verdict


def test_stored_results_are_told_from_what_the_detector_finds_now():
    assert asked("Mail ana@corp.io", "ana@corp.io", versions=[LabelSet("detector", "rules")]).verdict == "stale"
    lifted = LabelSet("detector", "rules", settled=((5, 16),))
    assert asked("Mail ana@corp.io", "ana@corp.io", versions=[lifted]).verdict == "never"


def test_the_tagger_gives_a_probability_for_each_token_around_the_words():
    text = "so " * 30 + "I was diagnosed with type 2 diabetes"
    tokens = asked(text, "diabetes", "default").tokens
    assert 6 < len(tokens) < 12
    assert tokens[-1].end == len(text)
    assert tokens[-1].private > tokens[0].private
