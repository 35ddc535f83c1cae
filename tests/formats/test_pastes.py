"""Text that people type or copy, rather than export."""

import pytest

from inspector import InputError
from inspector.formats import read_text
from inspector.service.uploads import paste

FORM = "Please fill in this form.\nName: Olga Meyer\nInsurer: Aviva\nDiagnosis: multiple sclerosis"


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        (" My PIN is 1234.\n", [("user", "My PIN is 1234.")]),
        ("Message, please", [("user", "Message, please")]),
        ("Diagnosis: multiple sclerosis", [("user", "Diagnosis: multiple sclerosis")]),
        ("Reminder: my PIN is 4821", [("user", "Reminder: my PIN is 4821")]),
        (f"User: {FORM}", [("user", FORM)]),
        (f"User: {FORM}\nAssistant: {FORM}\nModel: Golf", [("user", FORM), ("assistant", f"{FORM}\nModel: Golf")]),
        (f"Ana: {FORM}\nAssistant: Done", [("Ana", FORM), ("assistant", "Done")]),
        ("用户：请填表\n保险：平安\n助手：好的", [("user", "请填表\n保险：平安"), ("assistant", "好的")]),
        ("User: Hi\nClaude: Hello", [("user", "Hi"), ("assistant", "Hello")]),
        ("Ana: Hi\nClaude: Hello\nAssistant: Hey", [("Ana", "Hi"), ("Claude", "Hello"), ("assistant", "Hey")]),
        ("User: Sort it\nname,message\nAna,hi", [("user", "Sort it\nname,message\nAna,hi")]),
        (
            f"Skip to content\nYou said:\n{FORM}\nChatGPT said:\n\nDone\n\nChatGPT can make mistakes. Check it.",
            [("user", FORM), ("assistant", "Done")],
        ),
        ("Hi\nChatGPT said:\nHello\nYou said: Bye", [("user", "Hi"), ("assistant", "Hello"), ("user", "Bye")]),
        ("你说：\n你好\nChatGPT 说：\n您好", [("user", "你好"), ("assistant", "您好")]),
        ("Ana: Look\nChatGPT said:\nno\nBo: Oh", [("Ana", "Look\nChatGPT said:\nno"), ("Bo", "Oh")]),
    ],
)
def test_who_says_what(text, turns):
    [chat] = read_text(text, "Pasted text").conversations
    assert [(message.speaker or message.role, message.content) for message in chat.messages] == turns


@pytest.mark.parametrize(
    ("text", "given", "title"),
    [
        ("System: Be brief\nUser: Hello, how are you?", "", "Hello, how are you"),
        ("What should I cook for my guests tonight?", "", "What should I cook for my…"),
        ("My password is Xk9#mQ2 now", "", "My password is…"),
        ("Mail ana@example.com", "", "Mail…"),
        ("我的电话是13855550142", "", "我的电话是…"),
        ("608-555-0142", "", "Pasted text"),
        ('{"title": "Own", "messages": [{"role": "user", "content": "Hi"}]}', "", "Own"),
        ('{"title": "Own", "messages": [{"role": "user", "content": "Hi"}]}', " Dr. Ruiz / May ", "Dr. Ruiz / May"),
    ],
)
def test_a_paste_gets_a_title(session, text, given, title):
    [id] = paste(session, text, title=given).ids
    assert session.workspace.store.conversations.info(id).title == title


def test_an_empty_paste_says_so(session):
    with pytest.raises(InputError, match="The box is empty"):
        paste(session, " \n")


def test_a_title_keeps_no_part_of_a_forgotten_value(session, cli):
    def titles():
        return [info.title for info in session.workspace.store.conversations.own()]

    paste(session, "Today I saw my doctor Hugo Brandt again.")
    assert titles() == ["Today I saw my doctor Hugo…"]
    assert cli("forget", "--value", "Hugo Brandt", "--apply", "--workspace", session.workspace.folder).code == 0
    paste(session, "Please write to my doctor Hugo Brandt.")
    assert titles() == ["Today I saw my doctor…", "Please write to my doctor…"]


def test_pasted_json_that_is_no_conversation_is_one_message():
    text = '{"user": {"name": "Tomas Berg", "pin": 4821}}'
    loaded = read_text(text, "Pasted text")
    assert [message.content for message in loaded.conversations[0].messages] == [text]
    assert "loaded as one message" in loaded.notes[0]
