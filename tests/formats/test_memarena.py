import gzip
import json
import shutil

import pytest

from inspector.core.errors import InputError
from inspector.formats import read_file

SESSIONS = [
    ("late", 2.5, ["ana_ruiz", "bo_li"], [("bo_li", "See you."), ("ana_ruiz", "Ring 555-0100.")]),
    ("early", 0.25, ["bo_li ", "ana_ruiz"], [("ana_ruiz", "Morning.")]),
    ("alone", 1, ["bo_li", "assistant_bo_li"], [("bo_li", "Wake me."), ("assistant_bo_li", "At six.")]),
    ("others", 1, ["bo_li", "林悦"], [("林悦", "你好")]),
]


def write(path, records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records))


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "world").mkdir()
    sessions = [
        {
            "session_id": id,
            "participants": people,
            "start_time": day,
            "turns": [{"speaker_id": who, "text": text, "timestamp": day} for who, text in turns],
        }
        for id, day, people, turns in SESSIONS
    ]
    sessions[0]["turns"][1]["metadata"] = {"spans": [{"start": 5, "end": 13, "type": "Phone Number"}]}
    write(folder / "corpus_sessions.jsonl", sessions)
    write(folder / "graph_edges.jsonl", [{"source": "ana_ruiz", "target": "林悦", "weight": 0.4}])
    write(folder / "agents_personas.jsonl", [{"agent_id": "bo_li", "persona": {"name": "Bo O'Li"}}])
    return folder


def test_each_person_has_the_sessions_that_they_took_part_in(folder):
    conversations = read_file(folder).conversations
    assert [(each.owner, each.title, len(each.messages)) for each in conversations] == [
        ("Ana Ruiz", "Ana Ruiz, Bo O'Li", 3),
        ("Bo O'Li", "Ana Ruiz, Bo O'Li", 3),
        ("Bo O'Li", "Bo O'Li, 林悦", 1),
        ("Bo O'Li", "Bo O'Li, Assistant", 2),
        ("林悦", "Bo O'Li, 林悦", 1),
    ]
    first, _, last = conversations[0].messages
    assert (first.content, first.time, first.audience) == ("Morning.", "2025-01-01T06:00:00", ("Ana Ruiz", "Bo O'Li"))
    assert (first.labels, last.labels[0].text(last.content)) == (None, "555-0100")
    assert conversations[3].messages[1].role == "assistant"
    assert conversations[0].extra["metadata"]["closeness"] == [{"name": "Ana Ruiz", "to": "林悦", "layer": "close"}]


@pytest.mark.parametrize("owner", ["ana_ruiz", "Ana Ruiz", "ana"])
def test_an_owner_is_taken_alone(folder, owner):
    assert [each.owner for each in read_file(folder, owner).conversations] == ["Ana Ruiz"]


def test_a_zip_with_gzipped_sessions_gives_the_same(folder, tmp_path):
    expected, sessions = read_file(folder).conversations, folder / "corpus_sessions.jsonl"
    assert "nobody is close" in read_file(sessions).notes[0]
    sessions.with_suffix(".jsonl.gz").write_bytes(gzip.compress(sessions.read_bytes()))
    sessions.unlink()
    packed = tmp_path / shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "world")
    assert read_file(folder).conversations == read_file(packed).conversations == expected


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        (
            "graph_edges.jsonl",
            b'{"source": "a", "target": "b", "weight": "nan"}',
            'graph_edges.jsonl, line 1: "weight"',
        ),
        ("corpus_sessions.jsonl", b'{"turns": [{"text": "hi"}]}', 'message 1: "speaker_id" is missing'),
        ("corpus_sessions.jsonl", b'{"turns": [{"speaker_id": "a", "text": "hi"}]}', '"start_time" is missing'),
        ("corpus_sessions.jsonl.gz", b"plain", "gzip file is damaged"),
        ("corpus_sessions.jsonl.gz", gzip.compress(b" " * 10**6), "unpacks to over"),
    ],
    ids=range(5),
)
def test_a_fault_is_named_with_its_place(folder, name, data, said):
    (folder / name.removesuffix(".gz")).unlink()
    (folder / name).write_bytes(data)
    with pytest.raises(InputError, match=said):
        read_file(folder, limit=10**5)


def test_an_unknown_owner_is_refused(folder):
    with pytest.raises(InputError, match="nobody in this world"):
        read_file(folder, "Zed")
