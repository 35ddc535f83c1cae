import json

import huggingface_hub
import pytest
import torch
from making import records
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import BertConfig, BertForTokenClassification, PreTrainedTokenizerFast

LABELS = ["O", "B-PER", "I-PER", "B-MISC"]
WORDS = {"[UNK]": "O", "Ada": "B-PER", "King": "I-PER", "Tuesday": "B-MISC"}


@pytest.fixture
def folder(tmp_path):
    """A model without layers, in which each word's embedding is its label. It reads 14 tokens at a time."""
    words = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "[UNK]"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    sizes = {"vocab_size": 4, "hidden_size": 4, "num_hidden_layers": 0, "num_attention_heads": 1}
    model = BertForTokenClassification(
        BertConfig(max_position_embeddings=16, id2label=dict(enumerate(LABELS)), **sizes)
    )
    with torch.no_grad():
        model.bert.embeddings.word_embeddings.weight.copy_(10 * torch.eye(4))
        model.classifier.weight.copy_(5 * torch.eye(4))
    model.save_pretrained(tmp_path / "ner")
    PreTrainedTokenizerFast(tokenizer_object=words, unk_token="[UNK]").save_pretrained(tmp_path / "ner")
    return tmp_path / "ner"


def test_a_model_with_a_label_map_runs_beside_the_rules_over_long_text(cli, folder, tmp_path):
    file = tmp_path / "chat.json"
    text = "On Tuesday " + "and so on " * 20 + "ask Ada King at ada@corp.io"
    file.write_text(json.dumps([{"role": "user", "content": text}, {"role": "assistant", "content": " "}]))

    refused = cli("detect", file, "--model", folder)
    assert refused.code == 2
    assert "no type for the model's labels MISC, PER" in refused.err

    (tmp_path / "map.json").write_text('{"PER": "Third-Party Identifiable Info", "MISC": null}')
    done = cli("detect", file, "--model", folder, "--label-map", tmp_path / "map.json")
    items = records(done.out)[0]["dialogues"][0]["privacy_info"]
    assert [(item["original_text"], item["privacy_type"]) for item in items] == [
        ("Ada King", "Third-Party Identifiable Info"),
        ("ada@corp.io", "Email"),
    ]

    (folder / "label_map.json").write_text('{"PER": "Person", "MISC": null}')
    assert "not a map from labels to known types" in cli("detect", file, "--model", folder).err


def test_a_hub_name_is_downloaded_and_the_privacy_filters_labels_are_known(cli, folder, tmp_path, monkeypatch):
    config = json.loads((folder / "config.json").read_text())
    labels = ["O", "B-private_person", "E-private_person", "S-secret"]
    config |= {"id2label": dict(enumerate(labels)), "label2id": {label: at for at, label in enumerate(labels)}}
    (folder / "config.json").write_text(json.dumps(config))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda name, **_: {"team/filter": folder}[name])
    (tmp_path / "chat.json").write_text(json.dumps([{"role": "user", "content": "Ada King on Tuesday"}]))
    items = records(cli("detect", tmp_path / "chat.json", "--model", "team/filter").out)[0]["dialogues"][0][
        "privacy_info"
    ]
    assert [(item["original_text"], item["privacy_type"]) for item in items] == [
        ("Ada King", "Real Name"),
        ("Tuesday", "Password"),
    ]
    assert "could not be downloaded" in cli("detect", tmp_path / "chat.json", "--model", "team/other").err
