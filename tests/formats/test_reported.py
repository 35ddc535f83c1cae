"""Exports in the shapes that their programs really write, and the neighbours of those shapes."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from making import records, said

from inspector import InputError
from inspector.core.conversation import Conversation, LabelSet
from inspector.formats import Choices, doccano, label_studio, read_file, read_text, read_upload
from inspector.formats.json_records import json_lines

EMAIL, CARD = "ana.gil@example.com", "4111 1111 1111 1111"


@pytest.fixture
def reported(shared):
    return lambda name: read_file(shared / "formats/reported" / name).conversations


def zipped(members):
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def uploaded(data, name="file", limit=2**20):
    return read_upload(data, name, "", limit=limit, choices=Choices())


def hidden(message):
    return [span.text(message.content) for span in message.in_force]


def test_reported_doccano_files(reported):
    [chat] = reported("doccano_two_members.zip")
    assert list(map(hidden, chat.messages)) == [[EMAIL, CARD], []]
    assert not any(version.reviewed for message in chat.messages for version in message.versions)
    assert list(map(hidden, reported("doccano_emoji.jsonl")[0].messages)) == [[EMAIL], ["Tulip-4471"]]


@pytest.mark.parametrize("name", ["label_studio_export.json", "label_studio_export_min.json"])
def test_reported_label_studio_files(reported, name):
    [chat] = reported(name)
    [message] = chat.messages
    assert (chat.title, hidden(message), message.version("person").reviewed) == ("chat", [EMAIL, CARD], True)


@pytest.mark.parametrize(
    ("name", "speakers", "start"),
    [
        ("wechat_pywxdump.csv", ["wxid_lin", "me", "wxid_chen", "wxid_chen"], "2025-12-24T18:05:03"),
        ("whatsapp_dotted_ios.txt", ["Freja Holm", "Emil Dahl"], "2025-12-24T18:05:03"),
        ("whatsapp_arabic.txt", ["سلمى الحداد", "كريم ناصر", "سلمى الحداد"], "2026-04-23T21:15:00"),
        ("whatsapp_finnish.txt", ["Aino Virta", "Eero Laine"], "2025-12-24T18:05:00"),
        ("discord_exporter.json", ["wrenna", "tobiah_k", "wrenna"], "2026-02-15T19:04:00+00:00"),
    ],
)
def test_reported_chats(reported, name, speakers, start):
    [chat] = reported(name)
    assert ([message.speaker for message in chat.messages], chat.messages[0].time) == (speakers, start)


def test_reported_zips(reported):
    [channel] = reported("slack_chinese_channel.zip")
    assert (channel.title, channel.messages[0].audience) == ("#财务", ("Chen Shan", "Lin Yu", "Wu Mei"))
    assert [chat.title for chat in reported("chatgpt_privacy_portal.zip")] == ["a", "b"]
    assert [[message.content for message in chat.messages] for chat in reported("gemini_takeout.zip")] == [
        ["Remind me to ring the vet on 608-555-0131", "I can't set reminders here."],
        ["What goes with leeks?", "Potatoes and thyme."],
    ]


def test_one_zip_inside_is_read_under_the_same_limit():
    inner = zipped({"chat.txt": "Ana: " + "hi " * 1000})
    assert len(uploaded(zipped({"a.zip": inner})).conversations) == 1
    with pytest.raises(InputError, match="unpacks to over"):
        uploaded(zipped({"a.zip": inner}), limit=5000)
    with pytest.raises(InputError, match="no messages"):
        uploaded(zipped({"b.zip": zipped({"a.zip": inner})}))
    with pytest.raises(InputError, match="a zip inside it is damaged"):
        uploaded(zipped({"a.zip": inner[:-30]}))
    assert uploaded(zipped({"a.zip": inner[:-30], "chat.txt": "Ana: hi"})).notes == [
        "Zips inside that are damaged or have a password, skipped: 1 (see a.zip)."
    ]


def test_geminis_html_becomes_text_and_its_html_export_is_named():
    html = '<p>See <a href="https://a.example/u/7">this</a>:</p><ul><li>a &lt; b</li><li>c</li></ul>'
    used = {"header": "Gemini Apps", "title": "Used Gemini Apps", "time": "2026-06-21T15:40:00Z"}
    [chat] = read_text(
        json.dumps([used, used | {"title": "Prompted Hi", "safeHtmlItem": [{"html": html}]}]), "g"
    ).conversations
    assert [message.content for message in chat.messages] == ["Hi", "See this (https://a.example/u/7):\n\na < b\nc"]
    with pytest.raises(InputError, match="with JSON as the format"):
        uploaded(zipped({"Takeout/My Activity/Gemini Apps/MyActivity.html": "<html>"}))


def test_discord_keeps_namesakes_apart_and_reads_embeds():
    turns = [
        {"content": "Hi", "author": {"id": "1", "name": "sam_a", "nickname": "Sam"}},
        {"content": "", "author": {"id": "2", "name": "sam_b", "nickname": "Sam"}, "embeds": [{"title": "PIN 1234"}]},
        {"content": "Done", "author": {"id": "3", "name": "helper", "nickname": "Helper", "isBot": True}},
    ]
    [chat] = read_text(json.dumps({"guild": {}, "channel": {}, "messages": turns}), "d").conversations
    assert [(m.role, m.speaker, m.content) for m in chat.messages] == [
        ("user", "sam_a", "Hi"),
        ("tool", "", "PIN 1234"),
        ("assistant", "Helper", "Done"),
    ]


_FOUND = said("🎉🎉 Ask Bo for {Email|a@b.co} now")
EXPORTED = [Conversation((_FOUND.with_versions([LabelSet("detector", "rules", _FOUND.labels)]),), uuid="u")]
[RECORD] = records(json_lines(doccano.records(EXPORTED)).decode())
BACK, BO = RECORD | {"id": 1, "Comments": []}, [9, 11, "Real Name"]
FORMAT_1 = {key: value for key, value in RECORD.items() if key != "offsets"} | {"label": [[14, 20, "Email"]]}


@pytest.mark.parametrize(
    ("record", "labelled"),
    [
        (RECORD, ["a@b.co"]),
        (BACK | {"label": [BO, [16, 22, "Email"]]}, ["Bo", "a@b.co"]),
        (FORMAT_1, ["a@b.co"]),
        (FORMAT_1 | {"label": [BO, [14, 20, "Email"]], "Comments": []}, ["Bo", "a@b.co"]),
        ({"text": _FOUND.content, "label": [[16, 22, "Email"]]}, ["a@b.co"]),
        ({"text": _FOUND.content, "label": [[14, 20, "Email"]]}, ["a@b.co"]),
    ],
)
def test_doccanos_offsets_count_an_emoji_twice(record, labelled):
    assert RECORD["label"] == [[16, 22, "Email"]]
    assert hidden(read_text(json.dumps(record), "d").conversations[0].messages[0]) == labelled


def test_a_doccano_member_who_never_saw_a_label_does_not_remove_it():
    files = {"ann.jsonl": BACK, "bo.jsonl": BACK | {"label": [BO]}, "cy.jsonl": BACK | {"label": []}}
    [chat] = uploaded(zipped({name: json.dumps(record) for name, record in files.items()})).conversations
    [message] = chat.messages
    assert (hidden(message), [v.author for v in message.versions if v.reviewed]) == (["Bo", "a@b.co"], ["bo"])
    emptied = json.dumps(files["cy.jsonl"]).encode()
    alone = [uploaded(emptied, name).conversations[0].messages[0] for name in ("cy.jsonl", "all.jsonl")]
    assert list(map(hidden, alone)) == [["a@b.co"], []]


def test_label_studio_gives_back_only_the_ids_of_predictions():
    [task] = json.loads(label_studio.write(EXPORTED))
    [message] = read_text(json.dumps([task | {"predictions": [7]}]), "l").conversations[0].messages
    assert (hidden(message), [version.kind for version in message.versions]) == (["a@b.co"], ["detector"])


@pytest.mark.parametrize("header", ["annotation_id,annotator,id,label,text", "Annotation ID,Annotator,ID,Label,Text"])
def test_label_studios_csv_keeps_every_annotation_of_one_account(header):
    rows = '2,1,7,"[{""start"":0,""end"":3,""labels"":[""PER""]}]",Ana\n1,1,7,,Ana\n,,8,,Bo\n'
    first, second = read_text(f"{header}\n{rows}", "l").conversations[0].messages
    assert [version.author for version in first.versions] == ["annotator 1", "annotator 1 (2)"]
    assert (hidden(first), second.labels) == (["Ana"], None)


@pytest.mark.parametrize("position", [0.0, "0"])
def test_a_position_that_a_data_frame_rewrote_still_finds_its_conversation(position):
    assert read_text(json.dumps(RECORD | {"position": position}), "d").conversations[0].uuid == "u"
