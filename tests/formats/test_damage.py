"""For every reader: damaged input either loads as something that can be stored, or raises our own input error."""

import json
import random
import zipfile
from contextlib import suppress
from io import BytesIO

import pytest
from making import said

from inspector import InputError
from inspector.core.conversation import Conversation, LabelSet
from inspector.formats import read_file
from inspector.formats.bench import record_of
from inspector.formats.json_records import json_lines
from inspector.service.export import EXPORT_FORMATS

_MESSAGE = said("Mail {Email|a@b.co}", speaker="Ana", audience=("Ana", "Bo"))
_OURS = [Conversation((_MESSAGE.with_versions([LabelSet("person", "Ann", _MESSAGE.labels, ((0, 1),), True)]),))]
_TIME = "2026-03-02T10:00:00Z"
_BLOCKS = [{"type": "text", "text": "Hi"}, {"type": "tool_result", "content": [{"type": "text", "text": "x"}]}]
_GPT = {"author": {"role": "user"}, "create_time": 1767261600.5, "content": {"content_type": "text", "parts": ["Hi"]}}
_SLACK = [
    {"type": "message", "subtype": "channel_join", "ts": "1700000000.1", "user": "U1", "text": "<@U1> joined"},
    {
        "type": "message",
        "ts": "1700000001.1",
        "user": "U2",
        "text": "Hi",
        "user_profile": {"name": "bo"},
        "files": [{}],
    },
]
RECORDS = {
    "chatgpt": [{"current_node": "b", "mapping": {"a": {"children": ["b"]}, "b": {"parent": "a", "message": _GPT}}}],
    "claude": [
        {
            "chat_messages": [
                {"uuid": "a", "sender": "human", "text": "Hi", "attachments": [{"extracted_content": "x"}]},
                {
                    "uuid": "b",
                    "parent_message_uuid": "a",
                    "sender": "assistant",
                    "content": _BLOCKS,
                    "created_at": _TIME,
                },
            ]
        }
    ],
    "openai": {
        "messages": [{"role": "assistant", "content": _BLOCKS, "tool_calls": [{"function": {"arguments": "{}"}}]}]
    },
    "sharegpt": [
        {"system": "Be kind", "conversations": [{"from": "human", "value": "Hi"}, {"from": "Bo", "value": "x"}]}
    ],
    "telegram": {
        "chats": {
            "list": [
                {
                    "messages": [
                        {"type": "service", "action": "invite_members", "actor": "Ana", "members": ["Bo"]},
                        {"type": "message", "from": "Ana", "date": _TIME, "text": ["Hi", {"text": "x", "href": "y"}]},
                    ]
                }
            ]
        }
    },
    "slack day": _SLACK,
    "locomo": [
        {
            "qa": [{}],
            "conversation": {
                "speaker_a": "A",
                "session_1": [{"speaker": "B", "text": "Hi"}],
                "session_1_date_time": _TIME,
            },
        }
    ],
    "presidio": [{"full_text": "Ana", "spans": [{"entity_type": "PERSON", "start_position": 0, "end_position": 3}]}],
    "old doccano": {"text": "Ana", "annotations": [{"label": 1, "start_offset": 0, "end_offset": 3, "user": 2}]},
    "mem0": {
        "results": [{"id": "a", "memory": "Hi", "created_at": _TIME}],
        "relations": [{"source": "a", "target": "b"}],
    },
    "graphiti": {
        "edges": [{"fact": "Ana is", "source_node_uuid": "a", "episodes": ["e"]}],
        "nodes": [{"uuid": "a", "name": "Ana"}],
        "episodes": [{"uuid": "e", "content": "Hi", "valid_at": _TIME}],
    },
    "discord": {
        "guild": {"name": "a"},
        "channel": {"id": "1"},
        "messages": [{"content": "Hi", "timestamp": _TIME, "author": {"id": "1"}, "embeds": [{"fields": [{}]}]}],
    },
    "gemini": [{"header": "Gemini", "title": "Prompted Hi", "time": _TIME, "safeHtmlItem": [{"html": "<p>Hi</p>"}]}],
    "flat label studio": [
        {"text": "Ana", "annotator": 1, "annotation_id": 1, "label": [{"start": 0, "end": 3, "labels": ["PER"]}]}
    ],
    "doccano with an emoji": {"id": 1, "text": "🙂 Ana", "label": [[3, 6, "PER"]]},
    "json table": [{"text": "Hi", "speaker": "Ana", "date": _TIME, "audience": ["Bo"], "chat": 1}],
} | {name: json.loads(EXPORT_FORMATS[name].write(_OURS)) for name in ("bench", "label-studio", "doccano")}


def _zip(members):
    with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
        for name, value in members.items():
            archive.writestr(zipfile.ZipInfo(name), json.dumps(value), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


_SLACK_ZIP = {
    "users.json": [{"id": "U1"}],
    "channels.json": [{"name": "a", "members": ["U1"]}],
    "a/2023-11-14.json": _SLACK,
}
BYTES = {name: json.dumps(record).encode() for name, record in RECORDS.items()} | {
    "whatsapp": "[15/1/26, 9:12:33 AM] Ana: \u200eAna added Bo\n15/1/26, 10:32 - Bo: Hi\nthere\n".encode(),
    "arabic whatsapp": "٢٣/٤/٢٠٢٦، ٢١:١٥ - سلمى: شكرا\n".encode(),
    "chat page": b"You said:\nHi\nChatGPT said:\nHello\n",
    "doccano project": _zip({f"{name}.jsonl": RECORDS["doccano"] | {"id": 1} for name in ("ann", "bo")}),
    "csv": b'role,date,time,text\nuser,2026-03-02,10:00,"Hi, you"\n',
    "wechat": b"StrTalker,StrContent,Type,CreateTime,IsSender\nbo,Hi,1,1696118400,0\n",
    "parquet": EXPORT_FORMATS["parquet"].write(_OURS),
    "zip": _zip({"conversations.json": RECORDS["claude"]}),
    "slack": _zip(_SLACK_ZIP),
}
_ODD = [None, True, -1, 10**30, 1e400, "", "a", "\ud83d", "9" * 12, [], [None], [[]], ["a"], [{}], {}, {"a": {}}]


def _altered(value, chance):
    """The value with one part replaced by something of another shape, or removed."""
    if not isinstance(value, dict | list) or not value or chance.random() < 0.12:
        return chance.choice(_ODD)
    copy = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = _altered(value[key], chance)
    if chance.random() < 0.05:
        del copy[key]
    return copy


@pytest.mark.parametrize("format", BYTES)
def test_damaged_input_loads_or_raises_our_error(format, tmp_path):
    chance, path, clean = random.Random(format), tmp_path / "file", BYTES[format]
    path.write_bytes(clean)
    assert read_file(path).conversations
    for round in range(400):
        at = chance.randrange(len(clean))
        junk = bytes(chance.choices(b'{}[]":,;\\\n\0/-019a\xff', k=chance.randrange(4)))
        data = clean[:at] + junk + clean[at + chance.choice([0, len(junk), len(junk), 9, len(clean)]) :]
        if format in RECORDS and round % 4:
            data = json.dumps(_altered(RECORDS[format], chance)).encode()
        elif format == "slack" and round % 2:
            name = chance.choice(list(_SLACK_ZIP))
            data = _zip(_SLACK_ZIP | {name: _altered(_SLACK_ZIP[name], chance)})
        path.write_bytes(data)
        with suppress(InputError):
            conversations = read_file(path).conversations
            assert json_lines(map(record_of, conversations))
            for message in (message for each in conversations for message in each.messages):
                assert all(0 <= span.start < span.end <= len(message.content) for span in message.labels or ())
