import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector import InputError
from inspector.formats import read_file, read_text

TURNS = [{"role": "user", "content": "I am 安娜."}, {"role": "assistant", "content": "Hello."}]
CLEAN = {
    "bench": json.dumps({"uuid": "u", "metadata": {"user_name": "Ana"}, "dialogues": TURNS}, ensure_ascii=False),
    "openai": json.dumps({"messages": TURNS}, indent=1),
    "list": json.dumps(TURNS),
    "lines": "\n".join(map(json.dumps, TURNS)),
    "transcript": "Ana: I am 安娜.\nAssistant: Hello.",
}


def turns(loaded):
    return [{"role": m.role, "content": m.content} for each in loaded.conversations for m in each.messages]


@pytest.mark.parametrize("format", CLEAN)
@pytest.mark.parametrize(
    "saved", [str, "\ufeff{}".format, "\n\n{}\n\n".format, lambda text: text.replace("\n", "\r\n")]
)
def test_every_format_reads_the_same_however_it_was_saved(tmp_path, format, saved):
    (tmp_path / "chat").write_bytes(saved(CLEAN[format]).encode())
    assert turns(read_file(tmp_path / "chat")) == TURNS


@settings(max_examples=300)
@given(
    st.sampled_from(list(CLEAN.values())),
    st.integers(0, 150),
    st.integers(0, 20),
    st.text('{}[]":,\\\n0a\ud83d', max_size=4),
)
def test_damaged_input_loads_or_raises_our_error(text, place, length, junk):
    with suppress(InputError):
        assert read_text(text[:place] + junk + text[place + length :], "chat").conversations


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (CLEAN["bench"] + '\n{"dialogues": [{"role": "user", "content": "hunter2', "line 2"),
        ('{"messages": [{"role": "hunter2", "content": "x"}]}', "message 1"),
        (CLEAN["bench"] + '\n{"hunter2": 1}', "line 2"),
        ("", "no messages"),
    ],
)
def test_an_error_names_the_place_and_the_remedy_and_quotes_nothing(text, place):
    with pytest.raises(InputError, match=f"^chat.json.*{place}.*; ") as error:
        read_text(text, "chat.json")
    assert "hunter2" not in str(error.value)


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "chat").write_text(CLEAN["transcript"], encoding="gbk")
    with pytest.raises(InputError, match="save the file as UTF-8"):
        read_file(tmp_path / "chat")


def test_a_label_stands_for_every_occurrence_and_an_unknown_type_is_kept():
    label = {"original_text": "Rex", "privacy_type": "Pet", "privacy_level": "PL3"}
    dialogues = [
        {"role": "user", "content": "Rex, Rex", "privacy_info": [label]},
        TURNS[1] | {"privacy_info": []},
        TURNS[1],
    ]
    loaded = read_text(json.dumps({"dialogues": dialogues}), "chat")
    first, empty, missing = loaded.conversations[0].messages
    assert [span.label for span in first.labels] == [(0, 3, "Pet", "PL3"), (5, 8, "Pet", "PL3")]
    assert (empty.labels, missing.labels) == ((), None)
    assert "unknown type" in loaded.notes[0]


def test_the_owner_is_the_files_then_the_chosen_one_then_me():
    owners = [
        read_text(CLEAN[f], "chat", owner).conversations[0].owner
        for f, owner in [("bench", "Bo"), ("list", "Bo"), ("list", "")]
    ]
    assert owners == ["Ana", "Bo", "me"]


def test_json_in_a_markdown_fence_reads_as_without():
    assert turns(read_text(f"```json\n{CLEAN['openai']}\n```\n", "chat")) == TURNS
