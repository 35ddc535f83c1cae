"""A model folder that format 1's release trained still loads, and reads text as it did."""

import json
from pathlib import Path
from zipfile import ZipFile

FORMAT1 = Path(__file__).parent / "format1"


def tagged(record, lowest):
    return {
        (number, item["original_text"], item["privacy_type"], item["privacy_level"])
        for number, turn in enumerate(record["dialogues"])
        for item in turn["privacy_info"]
        if item["source"] == "tagger" and item["score"] >= lowest
    }


def test_a_trained_model_finds_what_it_was_sure_of_and_no_more(cli, tmp_path):
    then = json.loads((FORMAT1 / "model.json").read_text("utf-8"))
    with ZipFile(FORMAT1 / "model.zip") as archive:
        archive.extractall(tmp_path / "model")
    turns = [{"role": turn["role"], "content": turn["content"]} for turn in then["dialogues"]]
    (tmp_path / "chat.jsonl").write_text(json.dumps({"dialogues": turns}))
    result = cli("detect", tmp_path / "chat.jsonl", "--model", tmp_path / "model")
    assert result.code == 0, result.err
    assert {text for _, text, _, _ in tagged(then, 0.9)} == {"epilepsy", "Waffles", "Clover", "心脏手术"}
    assert tagged(then, 0.9) <= tagged(json.loads(result.out), 0) <= tagged(then, 0)
