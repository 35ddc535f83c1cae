"""Other programs' files: the real ones with their stated counts, and small ones for what those do not show."""

import json
import zipfile
from collections import Counter

import pytest

from inspector import InputError
from inspector.formats import Choices, read_file, read_text
from inspector.service.ingest import store

# Conversations; user and assistant messages; tool messages; spans over all annotators.
REAL = {
    "chatgpt_linear.json": (1, 2, 0, 0),
    "chatgpt_branched.json": (2, 6, 2, 0),
    "claude_blocks.json": (1, 3, 1, 0),
    "claude_branched.json": (2, 5, 3, 0),
    "openai_tool_calls.jsonl": (5, 37, 51, 0),
    "openai_content_parts.jsonl": (2, 4, 0, 0),
    "sharegpt_fastchat.json": (500, 2000, 0, 0),
    "sharegpt_zh_toolcall.json": (40, 192, 72, 0),
    "whatsapp_ios.txt": (1, 8, 0, 0),
    "whatsapp_android.txt": (1, 4, 0, 0),
    "telegram_single.json": (1, 4, 0, 0),
    "telegram_full.json": (1, 2, 0, 0),
    "slack_export.zip": (3, 4, 0, 0),
    "wechat.csv": (1, 4, 0, 0),
    "locomo.json": (1, 58, 7, 0),
    "labelstudio_export.json": (1, 2, 0, 2),
    "labelstudio_ner_task.json": (1, 1, 0, 1),
    "doccano_sequence.jsonl": (1, 37, 0, 64),
    "doccano_legacy.jsonl": (1, 2, 0, 16),
    "presidio_synth.json": (1, 100, 0, 195),
    "mem0_get_all.json": (1, 3, 0, 0),
    "mem0_get_all_multiactor.json": (1, 5, 0, 0),
    "graphiti_edges.json": (1, 1, 0, 0),
}


def messages(loaded):
    return [message for each in loaded.conversations for message in each.messages]


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def test_real_files_have_their_stated_counts_and_add_nothing_twice(shared, workspace, tmp_path):
    for name, expected in REAL.items():
        (tmp_path / "nameless").write_bytes((shared / "formats" / name).read_bytes())
        loaded = read_file(tmp_path / "nameless")
        roles = Counter(message.role for message in messages(loaded))
        spans = sum(sum(len(v.spans) for v in m.versions) or len(m.labels or ()) for m in messages(loaded))
        assert (len(loaded.conversations), roles["user"] + roles["assistant"], roles["tool"], spans) == expected, name
        first = store(workspace, loaded.conversations, "Ann")
        revision, second = workspace.revision, store(workspace, loaded.conversations, "Ann")
        assert (first.added, second.added, second.ids, workspace.revision) == (roles.total(), 0, first.ids, revision)


@pytest.mark.parametrize("name", ["chatgpt_branched.json", "claude_branched.json"])
def test_an_assistants_zip_gives_the_branch_that_was_shown(shared, tmp_path, name):
    data = (shared / "formats" / name).read_bytes()
    others = {"user.json": '{"email": "a@b.c"}', "a.png": b"\xff", "upload.txt": "Ana: hi"}
    loaded = read_file(zipped(tmp_path / "export", {"export/conversations.json": data} | others))
    assert messages(loaded) == messages(read_file(shared / "formats" / name))
    assert {
        "Files in the zip that hold no conversations, skipped: 3.",
        "Messages on abandoned branches, skipped: 1.",
    } < set(loaded.notes)
    assert not any(word in m.content for m in messages(loaded) for word in ("regenerated", "long enough", "reasoning"))


def test_tool_traffic_is_text_that_a_detector_can_read():
    call = {"function": {"name": "send", "arguments": json.dumps({"to": "王小明"})}}
    turns = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": json.dumps({"to": "王小明"})}]
    found = messages(read_text(json.dumps({"messages": turns}), "chat"))
    assert [(m.role, m.content) for m in found] == [("tool", 'send({"to": "王小明"})'), ("tool", '{"to": "王小明"}')]


def test_people_hear_a_group_chat_only_while_they_are_in_it():
    lines = ["Ana: before", "Ana added Cy", "Bo: during\nand more: of it", "Bo left", "Cy: after"]
    found = messages(read_text("".join(f"15/01/2026, 10:0{n} - {line}\n" for n, line in enumerate(lines)), "chat"))
    assert [(m.content, m.audience) for m in found if m.role == "user"] == [
        ("before", ("Ana", "Bo")),
        ("during\nand more: of it", ("Ana", "Bo", "Cy")),
        ("after", ("Ana", "Cy")),
    ]


def test_slack_names_people_and_knows_the_silent_members(tmp_path):
    day = [{"type": "message", "ts": "1700000000.1", "user": "U1", "text": "<@U2> mail <mailto:a@b.c|a@b.c> &amp; go"}]
    members = {
        "users.json": [{"id": "U1", "real_name": "Ana"}, {"id": "U2", "profile": {"real_name": "Bo"}}],
        "channels.json": [{"id": "C1", "name": "ops", "members": ["U1", "U2"]}],
        "ops/2023-11-14.json": day,
    }
    [message] = messages(read_file(zipped(tmp_path / "s", {name: json.dumps(v) for name, v in members.items()})))
    assert (message.speaker, message.content, message.audience) == ("Ana", "@Bo mail a@b.c & go", ("Ana", "Bo"))


TABLE = 'chat,speaker,date,text\nA,Ana,2026-03-14,"Hi; it\'s me,\nAna"\nA,Assistant,2026-03-02,Hello\nB,Bo,,Other\n'


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("Hello\n", "Hello\n\n,,,\n"),
        lambda text: text.replace(",", ";").replace("me;", "me,"),
        lambda text: text.replace("chat,speaker,date,text", "Chat, SPEAKER ,Date,Text"),
        lambda text: "My chats: March\n\n" + text,
        lambda text: text.replace("2026-03-14", "14.03.2026").replace("2026-03-02", "02.03.2026"),
        lambda text: text.replace("2026-03-14", '"March 14, 2026"').replace("2026-03-02", "2026年3月2日"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "t").write_bytes(saved(TABLE).encode())
    found = [
        [(m.role, m.speaker, m.time, m.content) for m in c.messages] for c in read_file(tmp_path / "t").conversations
    ]
    assert found == [
        [("user", "Ana", "2026-03-14", "Hi; it's me,\nAna"), ("assistant", "", "2026-03-02", "Hello")],
        [("user", "Bo", "", "Other")],
    ]


@pytest.mark.parametrize("text", ["01/02/2026, 10:00 - Ana: hi", "date,text\n01/02/2026,hi"])
def test_an_ambiguous_date_is_refused_until_its_order_is_chosen(text):
    with pytest.raises(InputError, match=r"line \d: .*day or the month first.*--dates"):
        read_text(text, "chat")
    chosen = [
        messages(read_text(text, "c", choices=Choices.parse([], order)))[0] for order in ("day-first", "month-first")
    ]
    assert [message.time[:10] for message in chosen] == ["2026-02-01", "2026-01-02"]


def test_an_unquoted_comma_is_not_read_as_a_shorter_message():
    with pytest.raises(InputError, match="line 3: the row has more cells"):
        read_text("speaker,text\nAna,hi\nBo,well, my PIN is 1234", "t.csv")


def test_a_dump_keeps_its_graph_and_says_which_links_are_inferred():
    edge = {"uuid": "f", "fact": "Ana lives in Lyon.", "source_node_uuid": "a", "episodes": ["e"]}
    nodes = [{"uuid": "a", "name": "Ana"}, {"uuid": "l", "name": "Lyon"}]
    dump = {"edges": [edge], "nodes": nodes, "episodes": [{"uuid": "e", "content": "I moved to Lyon."}]}
    [conversation] = read_text(json.dumps(dump), "dump").conversations
    graph = conversation.extra["graph"]
    assert [tuple(link.values()) for link in graph["links"]] == [("e", "f", False), ("f", "a", False), ("f", "l", True)]
    assert all(conversation.messages[node["message"]].content == node["text"] for node in graph["nodes"])

    [conversation] = read_text(
        json.dumps({"results": [{"id": "m", "memory": "Likes tea", "user_id": "ana"}]}), "d"
    ).conversations
    graph = conversation.extra["graph"]
    assert [(node["kind"], node["message"]) for node in graph["nodes"]] == [
        ("fact", 0),
        ("episode", None),
        ("entity", None),
    ]
    assert (conversation.owner, [link["inferred"] for link in graph["links"]]) == ("ana", [True, False])


def test_limits_are_named(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    (tmp_path / "big").write_text("Ana: " + "a" * 2**21)
    pq.write_table(pa.table({"text": ["a" * 10_000] * 1000}), tmp_path / "rows")
    assert len(messages(read_file(tmp_path / "rows"))) == 1000
    with pytest.raises(InputError, match="the file is over 1 MB"):
        read_file(tmp_path / "big", limit=2**20)
    for packed in (
        zipped(tmp_path / "zip", {"a.txt": "Ana: a\n" * 10**5, "b.txt": "Bo: b\n" * 10**5}),
        tmp_path / "rows",
    ):
        with pytest.raises(InputError, match="unpacks to over 1 MB"):
            read_file(packed, limit=2**20)
    with pytest.raises(InputError, match="over 1,000,000 characters"):
        read_file(tmp_path / "big")
    for depth in 60, 100_000:
        with pytest.raises(InputError, match="nests"):
            read_text('{"dialogues": [], "x": ' + "[" * depth + "]" * depth + "}", "deep")
