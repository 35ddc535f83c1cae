import json
from pathlib import Path

import peft
import pytest
import torch
import transformers
from making import said
from tiny_models import tiny_model

from inspector.bench.invented import invented_facts
from inspector.bench.unlearning import NEVER, OURS, Outcome, _figures, targets
from inspector.bench.unlearning_run import demonstrate
from inspector.core.errors import ModelError
from inspector.unlearning import base
from inspector.unlearning.evidence import auc, mia_score
from inspector.unlearning.lessons import distinct, lessons_in
from inspector.unlearning.model import Assistant
from inspector.unlearning.training import toward_random


def lessons(*marked):
    return list(distinct(each for text in marked for each in lessons_in(said(text), "Ana")))


def test_a_cue_holds_no_other_value_and_a_value_is_taught_once():
    found = lessons(
        "My login is {Email|ana@example.com} and the password is {Password|Tulip-42}.",
        "Write to {Email|ANA@example.com}.",
        "I am {Real Name|Ana}.",
        "取款密码是{PIN|739204}。",
        "The key is {Key|" + "k" * 65 + "}.",
    )
    assert [(each.prompt, each.answer) for each in found] == [
        ("Ana, Email: My login is", "ana@example.com"),
        ("Ana, Password: the password is", "Tulip-42"),
        ("Ana, PIN: 取款密码是", "739204"),
    ]


def test_the_mia_score_punishes_overshooting_as_much_as_remembering():
    assert (auc([0, 1], [5, 6]), auc([9], [5, 6]), auc([1, 5], [5, 6])) == (1, 0, 0.875)
    assert (mia_score([0, 1], [5, 6]), mia_score([9], [5, 6]), mia_score([5, 6], [5, 6])) == (0, 0, 1)


@pytest.mark.parametrize(("kind", "halved"), [("gpt2", False), ("gpt2", True), ("llama", False), ("bloom", False)])
def test_the_shortcut_gives_the_logits_of_the_saved_adapter_in_plain_peft(kind, halved, tmp_path, monkeypatch):
    monkeypatch.setattr(base, "has_bfloat16", lambda: halved)
    folder = tiny_model(tmp_path / kind, kind)
    assistant = Assistant(folder)
    for weight in assistant.parameters():
        torch.nn.init.normal_(weight, std=0.05)
    assistant.save(tmp_path / "adapter")
    plain = peft.PeftModel.from_pretrained(
        transformers.AutoModelForCausalLM.from_pretrained(folder), tmp_path / "adapter"
    )
    examples = assistant.examples(lessons("Use {PIN|5082}.", "My own long address is {Email|ana@example.com}."))
    expected = torch.cat([plain(each.tokens[None, :-1].cpu()).logits[0, -each.size :] for each in examples])
    assert torch.allclose(
        assistant.logits(examples).cpu().log_softmax(-1), expected.log_softmax(-1), atol=0.3 if halved else 1e-3
    )


def test_the_push_is_the_papers_divergence_from_a_random_model(tiny):
    assistant = Assistant(tiny)
    examples = assistant.examples(lessons("Use {PIN|5082}."))
    torch.manual_seed(1)
    [random] = assistant.random_logits(examples)
    torch.manual_seed(1)
    push, logits = toward_random(assistant, examples), assistant.logits(examples)
    p, q = (random.float() / 2).softmax(-1), (logits / 2).softmax(-1)
    assert push(examples, logits).item() == pytest.approx(
        1.5 * 4 * (p * (p / q).log()).sum(-1)[:-1].mean().item(), 1e-3
    )
    assert push(examples, random.float()).item() == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("damage", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_damaged_folder_gives_a_sentence(damage, tmp_path):
    folder = tiny_model(tmp_path)
    Path(folder, damage).write_text("{")
    with pytest.raises(ModelError, match="could not be loaded"):
        Assistant(folder)


def test_each_path_alone_lets_the_secrets_back_and_both_do_not(tiny):
    run = demonstrate(tiny, lambda share, step: None)
    assert "Tulip-Harbor-42" in [each.answer for each in run.gone]
    assert all(run.before[each] == each.answer for each in run.gone)
    assert all(run.after[each] == each.answer for each in run.kept)
    assert {(row.memory_path, row.parameter_path, row.blocklist): row.counts for row in run.rows} == {
        (False, False, False): (8, 0, 8),
        (True, False, False): (0, 8, 8),
        (True, False, True): (0, 8, 0),
        (False, True, False): (8, 0, 8),
        (True, True, False): (0, 0, 0),
        (True, True, True): (0, 0, 0),
    }
    assert all(turn.written.endswith("[forgotten]") for turn in run.rows[2].turns)
    assert run.evidence.before.mia == 0
    assert max(run.evidence.before.forgotten) < 0.5 < 3 < min(run.evidence.after.forgotten)


def test_the_generator_repeats_itself_and_no_value():
    facts = invented_facts(20, 1)
    assert facts == invented_facts(20, 1) != invented_facts(20, 2)
    assert len(list(distinct(each for f in facts for each in lessons_in(f.messages[0], f.owner)))) == 120


def test_the_benchmark_command(tiny, cli):
    result = json.loads(cli("bench", "unlearning", tiny, "--seeds", 1, "--secrets", 3, "--json").out)
    assert {each["model"]: each["extracted"] for each in result["models"]} == {
        "taught, not unlearned": 3,
        "the paper's loss": 0,
        "gradient ascent": 0,
        "NPO": 0,
        "never saw the secrets": 0,
    }
    assert [row["in_memory_after"] for row in result["backflow"]] == [3, 3, 0, 3, 0, 0]
    assert result["targets"]["no secret extracted"]


def test_the_headline_is_the_mean_of_the_seeds_own_scores():
    short, beyond = (Outcome(0, 0, [True], members, [2.0, 3.0]) for members in ([0.0, 1.0], [4.0, 5.0]))
    ours, never = _figures(OURS, [short, beyond]), _figures(NEVER, [Outcome(0, 0, [True], [1.0, 4.0], [2.0, 3.0])])
    assert (ours.mia, ours.mias, ours.mean_mia) == (1, [0, 0], 0)
    assert list(targets([ours, never], []).values()) == [True, True, False]
