import json
from collections import Counter
from dataclasses import replace
from itertools import chain

import pytest
import torch

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.detect.default import DefaultDetector
from inspector.detect.tagger import grpo, training
from inspector.detect.tagger.examples import examples
from inspector.detect.tagger.network import Logits
from inspector.detect.tagger.stored import SHIPPED
from inspector.detect.tagger.tags import TAGS
from inspector.detect.tagger.training import LEARNED, hold_out, train
from inspector.detect.tagger.weights import load_network


def labelled(text, value, type="Plant", level=Level.PL3, id=0):
    start = text.index(value)
    return Message("user", text, labels=(Span(start, start + len(value), type, level),), id=id)


GARDEN = Conversation(
    (
        labelled("How often should I water the fern?", "fern", id=11),
        Message("assistant", "Nobody has labelled this one.", id=12),
        labelled("Should I repot the cactus soon?", "cactus", id=13),
        Message("user", "Thanks, that helps.", labels=(), id=14),
    ),
    uuid="garden",
)
CHINESE = Conversation((labelled("窗台上的绿萝该浇水了。", "绿萝"),))
UNLABELLED = Conversation((Message("user", "Hello there."),))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    out, steps = tmp_path_factory.mktemp("training") / "model", []
    report = train([GARDEN, UNLABELLED, GARDEN], out, progress=lambda share, step: steps.append(share))
    return out, report, steps


def test_learns_a_new_type_from_a_few_corrections(trained):
    out, report, steps = trained
    assert report.held_out in ([0], [2])
    assert report.messages == 3
    assert report.after["f1_product"] == 100 > report.before["f1_product"]
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == (0, 1)
    assert [span.label for span in DefaultDetector(out)(GARDEN)[0]] == [GARDEN.messages[0].labels[0].label]


def test_a_few_corrections_do_not_erase_what_it_knew(trained):
    text = "I was diagnosed with epilepsy last spring."
    [spans] = DefaultDetector(trained[0])(Conversation((Message("user", text),)))
    assert [(span.text(text), span.type) for span in spans] == [("epilepsy", "Medical Health")]


def test_everyday_text_is_rehearsed_beside_the_labels(monkeypatch, tmp_path):
    stages = []
    monkeypatch.setattr(training, "fit", lambda network, stage, progress: stages.append(stage))
    report = train([Conversation(GARDEN.messages * 20)], tmp_path)
    own = {message.content for message in GARDEN.messages}
    tokens = Counter()
    for example in chain(*stages[0].batches):
        tokens[example.content in own] += len(example.tokens)
    assert tokens[False] / tokens[True] == pytest.approx(0.5, abs=0.05)
    assert not report.hides_less


def test_the_command_warns_of_a_model_that_hides_less_even_with_nothing_held_out(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(training, "fit", lambda network, stage, progress: network.caution.add_(20))
    label = {"original_text": "fern", "privacy_type": "Plant", "privacy_level": "PL3"}
    chat = {"dialogues": [{"role": "user", "content": "Water the fern.", "privacy_info": [label]}]}
    (tmp_path / "chat.jsonl").write_text(json.dumps(chat))
    done = cli("train", tmp_path / "chat.jsonl", "--out", tmp_path / "model")
    assert "leaves more private text in clear" in done.out


def test_records_the_messages_but_not_their_text(trained):
    out = trained[0]
    assert json.loads((out / LEARNED).read_text()) == [
        {"conversation": "garden", "position": position, "id": 11 + position} for position in (0, 2, 3)
    ]
    assert not any(b"cactus" in path.read_bytes() for path in out.iterdir())


def test_continues_from_another_model_and_keeps_its_record(trained, tmp_path):
    report = train([replace(CHINESE, uuid="sill")], tmp_path, start=trained[0], minutes=0, grpo_minutes=1)
    assert (report.before, report.after, report.held_out) == ({}, {}, [])
    assert {row["conversation"] for row in json.loads((tmp_path / LEARNED).read_text())} == {"garden", "sill"}


def test_holds_out_whole_conversations_of_each_language():
    english, chinese = hold_out([GARDEN, GARDEN, UNLABELLED, CHINESE, CHINESE, CHINESE])
    assert english in (0, 1)
    assert chinese in (3, 4, 5)
    assert hold_out([GARDEN, GARDEN, CHINESE]) in ([0], [1])
    assert len(hold_out([GARDEN, CHINESE])) == 1
    assert hold_out([GARDEN, UNLABELLED]) == []


def test_cancelling_leaves_nothing_behind(tmp_path):
    def cancel(share, step):
        if share > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train([GARDEN], tmp_path / "model", progress=cancel)
    assert list(tmp_path.iterdir()) == []


def test_refuses_what_it_cannot_use(tmp_path):
    with pytest.raises(InputError, match="No message has labels"):
        train([UNLABELLED], tmp_path / "model")
    with pytest.raises(InputError, match="minutes"):
        train([GARDEN], tmp_path / "model", minutes=-1)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="holds other files"):
        train([GARDEN], tmp_path)
    with pytest.raises(InputError, match="cannot be written"):
        train([GARDEN], tmp_path / "notes.txt")


def test_the_reward_alone_leads_to_the_labelled_tagging(monkeypatch):
    monkeypatch.setattr(grpo, "_ANCHOR", 0)
    torch.manual_seed(0)
    network = load_network(SHIPPED)
    network.settings = replace(network.settings, kinds=network.settings.kinds[:1])
    [example] = examples(network, [labelled("It is me", "me", *network.settings.kinds[0])])
    logits = Logits(torch.zeros(1, 3, TAGS, requires_grad=True), torch.zeros(1, 3, 1))
    optimiser = torch.optim.Adam([logits.tags], 0.2)
    for _ in range(60):
        optimiser.zero_grad()
        grpo.grpo_loss(network.settings.kinds, logits, [example]).backward()
        optimiser.step()
    assert (logits.tags[0].argmax(1) > 0).tolist() == [False, False, True]
