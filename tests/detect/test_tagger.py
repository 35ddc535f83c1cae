import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub as hub
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.errors import ModelError
from inspector.core.hub import REVISIONS, base_file
from inspector.core.taxonomy import Level
from inspector.detect.default import DefaultDetector
from inspector.detect.tagger import tags
from inspector.detect.tagger.edges import tidied
from inspector.detect.tagger.model import Tagger
from inspector.detect.tagger.stored import SETTINGS, SHIPPED, WEIGHTS
from inspector.detect.tagger.tokens import MARGIN, WINDOW, tokenise, windows
from inspector.detect.tagger.weights import load_network, save_network
from inspector.retrieval.encoder import MODEL as SEARCH_ENCODER
from inspector.unlearning.adapter_files import BASES as LANGUAGE_MODELS

BASE = json.loads((SHIPPED / SETTINGS).read_text(encoding="utf-8"))["base"]
ENGLISH = "My dentist, Dr. Halloran, thinks the pills I take for my epilepsy are hurting my gums."
CHINESE = "我去年查出了类风湿关节炎，室友苗子衿一直在照顾我。"


@pytest.fixture(scope="module")
def detector():
    return DefaultDetector()


def chat(*texts, owner="me"):
    return Conversation(tuple(Message("user", text) for text in texts), owner)


def found(detector, *texts, owner="me"):
    """The last message's private texts and their types."""
    spans = detector(chat(*texts, owner=owner))[-1]
    return {span.text(texts[-1]): span.type for span in spans if span.level > Level.PL1}


def test_finds_what_no_pattern_can(detector):
    assert found(detector, ENGLISH).items() >= {
        ("Dr. Halloran", "Third-Party Identifiable Info"),
        ("epilepsy", "Medical Health"),
    }
    chinese = found(detector, CHINESE)
    assert chinese["类风湿关节炎"] == "Medical Health"
    assert any("苗子衿" in text for text in chinese)


@pytest.mark.parametrize(
    "text",
    [
        "How did Isaac Newton come to think about gravity?",
        "What causes migraines in general?",
        "光合作用的原理是什么？",
    ],
)
def test_leaves_public_matters_in_clear(detector, text):
    assert found(detector, text) == {}


def test_tells_the_owner_from_other_people(detector):
    text = "Put down Wilma Oduya and Piet Lindqvist as the two signatories."
    assert found(detector, text, owner="Piet Lindqvist") == {
        "Wilma Oduya": "Third-Party Identifiable Info",
        "Piet Lindqvist": "Real Name",
    }


def test_a_value_found_once_is_found_everywhere(detector):
    assert "Zorvath" in found(detector, "I had lunch with Zorvath and he seemed tired.", "grep -c Zorvath notes.txt")


def test_reads_to_the_end_of_a_long_message(detector):
    assert "epilepsy" in found(
        detector, "The shelves are counted row by row, and the totals are filed. " * 80 + ENGLISH
    )


@given(st.integers(0, 5000))
def test_windows_tag_every_token_once_with_context(length):
    cut = windows(length)
    assert [place for _, kept in cut for place in range(kept.start, kept.stop)] == list(range(length))
    for read, kept in cut:
        assert read.stop - read.start <= WINDOW
        assert (read.start, read.stop) == (max(kept.start - MARGIN, 0), min(kept.stop + MARGIN, length))


@settings(max_examples=60)
@given(st.text(st.characters() | st.sampled_from(" \n\u200b\ud800…４的é👩"), max_size=40))
def test_any_text_gives_ordered_spans_inside_it(detector, text):
    edges = [edge for span in detector(chat(text))[0] for edge in (span.start, span.end)]
    assert edges == sorted(edges)
    assert all(0 <= token.start < token.end <= len(text) for token in detector.tokens(text))


def test_a_span_can_end_before_a_bracket_or_a_particle():
    text = "🎉 (AB-1240)，54岁的人"
    assert {text.index(")"), text.index("的")} <= set(tokenise(BASE, text).ends)


@pytest.mark.parametrize(("format", "apart"), [(1, False), (2, True)])
def test_a_model_keeps_splitting_text_as_it_was_trained_to(tmp_path, format, apart):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    (tmp_path / SETTINGS).write_text(json.dumps(json.loads((SHIPPED / SETTINGS).read_text()) | {"format": format}))
    save_network(load_network(tmp_path), tmp_path)
    model = load_network(tmp_path).settings
    assert (len("田中さん") in model.tokenise("田中さんの番号").ends) == apart
    assert all(model.tokenise("रमाकांत").glued[1:]) == apart


def test_nested_labels_teach_the_longest_that_is_hidden():
    text = "I love seeing my brother Ivo"
    kinds = [
        tags.SpanClass("Preference", Level.PL1),
        tags.SpanClass("Name", Level.PL2),
        tags.SpanClass("Relation", Level.PL2),
    ]
    tokens = tokenise(BASE, text)
    labels = [Span(text.index(word), len(text), *kind) for word, kind in zip(["love", "Ivo", "my"], kinds, strict=True)]
    marks, numbers = tags.encode(tokens, labels, kinds)
    [(first, last)] = tags.ranges(marks)
    assert (text[tokens.starts[first] : tokens.ends[last - 1]], numbers[first]) == ("my brother Ivo", 2)


def test_decoding_cuts_no_word():
    probabilities = np.array([[0.6, 0.4, 0, 0, 0], [0.01, 0, 0, 0.2, 0.79], [1, 0, 0, 0, 0]], np.float32)
    assert list(tags.ranges(tags.decode(probabilities, [False, False, False], 0.5))) == [(1, 2)]
    assert list(tags.ranges(tags.decode(probabilities, [False, True, False], 0.5))) == [(0, 2)]


def test_candidates_can_be_decided_again_at_any_threshold(detector):
    conversation = chat(ENGLISH, CHINESE, "Write to ada@example.com", "")
    done = []
    candidates = detector.candidates(conversation, done.append)
    assert sum(done) == 4
    assert detector.decide(conversation, candidates) == detector(conversation)
    assert detector.decide(conversation, candidates, 1.01) == [()] * 4
    assert {span.source.split(":")[0] for spans in candidates for span in spans} == {"tagger", "rule"}
    assert all(0.1 <= span.score <= 1 and "Halloran" not in span.reason for span in candidates[0])


def test_token_scores_explain_a_finding(detector):
    tokens = detector.tokens(ENGLISH)
    illness = next(token for token in tokens if token.start == ENGLISH.index("epilepsy"))
    assert (illness.type, illness.private > 0.5, tokens[-1].private < 0.5) == ("Medical Health", True, True)


def test_threads_share_a_detector(detector):
    conversations = [chat(ENGLISH), chat(CHINESE)] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(detector, conversations)) == list(map(detector, conversations))


def test_eight_bits_stay_close_to_full_precision():
    [reading] = Tagger().read([ENGLISH + CHINESE])
    with torch.no_grad():
        exact = load_network(SHIPPED).eval()([reading.tokens]).tags[0].softmax(-1).numpy()
    assert np.abs(reading.tags - exact).mean() < 0.01


def test_saving_again_loses_nothing_that_matters(tmp_path):
    network = load_network(SHIPPED)
    save_network(network, tmp_path)
    torch.testing.assert_close(load_network(tmp_path).state_dict(), network.state_dict(), atol=2e-3, rtol=0)
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 10_000_000


@pytest.mark.parametrize(("name", "content"), [(SETTINGS, "{"), (SETTINGS, '{"format": 99}'), (WEIGHTS, "cut short")])
def test_a_damaged_model_is_refused(tmp_path, name, content):
    shutil.copytree(SHIPPED, tmp_path / "model")
    (tmp_path / "model" / name).write_text(content)
    with pytest.raises(ModelError, match="train"):
        DefaultDetector(tmp_path / "model")


def test_only_a_missing_base_needs_the_network(detector, monkeypatch):
    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(hub, "hf_hub_download", unreachable)
    DefaultDetector()
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *_, **__: None)
    with pytest.raises(ModelError, match="could not be downloaded"):
        DefaultDetector()


@pytest.mark.parametrize("text", ["My number is 608-555-0142.", "I'll list her, 608-555-0177, on your medical card."])
def test_a_phone_number_stays_one_whatever_is_around_it(detector, text):
    [spans] = detector(Conversation((Message("user", text),)))
    assert [span.type for span in spans if "608" in span.text(text)] == ["Phone Number"]


def test_a_download_asks_for_the_pinned_revision(monkeypatch):
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(hub, "hf_hub_download", lambda base, name, revision: revision)
    assert {BASE, SEARCH_ENCODER, *LANGUAGE_MODELS} < REVISIONS.keys()
    assert base_file(BASE, "tokenizer.json").name == REVISIONS[BASE]


def test_reading_needs_no_pytorch_and_leaves_no_telemetry_id(tmp_path):
    code = "import sys, inspector; inspector.Shield().mask('Hello'); sys.exit('torch' in sys.modules)"
    moved = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HF_HUB_CACHE": hub.constants.HF_HUB_CACHE}
    subprocess.run([sys.executable, "-c", code], env=moved, check=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("见（[KD-204）]", "KD-204"),
        ("[（KD-204）]", "KD-204"),
        ("[理疗（]每周）", "理疗"),
        ("[胃炎（GERD]）", "胃炎（GERD）"),
        ("[那笔300元的药费]", "300元的药费"),
        ("[笔记本]", "笔记本"),
    ],
)
def test_a_span_has_both_brackets_or_neither_and_no_pointing_word(marked, expected):
    text = marked.replace("[", "").replace("]", "")
    assert text[slice(*tidied(text, marked.index("["), marked.index("]") - 1))] == expected
