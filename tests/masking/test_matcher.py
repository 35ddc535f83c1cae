import json
import re

import pytest
from making import cloud, keep, said

from inspector import Shield
from inspector.core.conversation import Message, Span
from inspector.core.matcher import searchable, sieves, spellings
from inspector.core.taxonomy import Level

# In each text, what stands between ⟦ and ⟧ is the value, and nothing else is.
FORMS = [
    ("608-555-0142", "⟦(608) 555-0142⟧, ⟦608.555.0142⟧, ⟦+16085550142⟧, ⟦+1 (608) 555 0142⟧ or ⟦1-608-555-0142⟧"),
    ("608-555-0142", "tel%3A⟦%2B16085550142⟧ ID⟦6085550142⟧ ⟦٦٠٨٥٥٥٠١٤٢⟧, not 608-555-0199 or 9996085550142"),
    ("+44 7700 900123", "⟦07700 900123⟧, ⟦+44 (0)7700 900123⟧ and ⟦00447700900123⟧"),
    ("13800138000", "电话⟦+86 138 0013 8000⟧或⟦8613800138000⟧@example.net"),
    ("8 916 123-45-67", "⟦+7 (916) 123-45-67⟧"),
    ("4111111111111111", "⟦4111 1111 1111 1111⟧ ⟦4111-1111-1111-1111⟧"),
    ("GB29 NWBK 6016 1331 9268 19", "⟦gb29-nwbk-6016-1331-9268-19⟧ ⟦GB29NWBK60161331926819⟧"),
    ("SSN: 078-05-1120", "it is ⟦078051120⟧"),
    ("433-21-9087", "608-555-0111,⟦433-21-9087⟧"),
    ("192.168.1.10", "⟦192.168.1.10⟧ and 192.168.11.0"),
    ("1/12/1990", "⟦1/12/1990⟧ and 11/2/1990"),
    (
        "Zelda Quimby",
        "⟦Zelda_Quimby⟧.pdf ?n=⟦Zelda%20Quimby⟧&m=⟦zelda+quimby⟧ ⟦Zelda&nbsp;Quimby⟧ ⟦zelda.quimby⟧@x.org",
    ),
    (
        "Zelda Quimby",
        "\x1b[1m⟦Zelda\x1b[0m Quimby⟧ \\u001b[31m⟦Zélda Quimby⟧ ⟦Zelda%2520Quimby⟧; ask Zelda. Quimby left",
    ),
    (
        "王小明",
        r"是⟦\u738b\u5c0f\u660e⟧的 ⟦\\\\u738b\\\\u5c0f\\\\u660e⟧ ⟦%E7%8E%8B%E5%B0%8F%E6%98%8E⟧ ⟦&#29579;&#x5c0f;明⟧",
    ),
    ("José Søren", "⟦Jose\u0301 Soren⟧ and ⟦JOSÉ SØREN⟧"),
    ('p"a\\ss%41', r'"x\n⟦p\"a\\ss%41⟧\n"'),
    ("nancy", r"C:\Users\⟦nancy⟧ and pregnancy"),
    ("20", "a%20b, \\u0020 and ⟦20⟧"),
    ("C++", "C and ⟦C++⟧"),
    ("pass_", "pass and ⟦pass_⟧word"),
    ("Goodman", "a good man, ⟦GOODMAN⟧"),
    ("Lan Wu", "⟦LanWu⟧, ⟦ＬＡＮ  wu⟧, a plan Wu"),
]


@pytest.mark.parametrize(("value", "marked"), FORMS)
def test_a_value_is_found_in_each_form_and_nothing_else_is(workspace, value, marked):
    text = re.sub("[⟦⟧]", "", marked)
    assert [text[start:end] for start, end in spellings(value, text)] == re.findall("⟦(.*?)⟧", marked)
    [pattern] = sieves([value])
    for form in re.findall("⟦(.*?)⟧", marked):
        assert workspace.store.db.value("SELECT regexp_matches(?, ?)", searchable(form), pattern), form


@pytest.mark.parametrize("depth", range(1, 6))
def test_a_known_password_is_masked_at_any_depth_of_json_and_restores_exactly(depth):
    shield, text = Shield(detector="rules"), "Try this:\nXk9#mQ2$vL7p\nthanks"
    shield.mask("My password is Xk9#mQ2$vL7p")
    for _ in range(depth):
        text = json.dumps({"body": text})
    masked = body = shield.mask(text)
    for _ in range(depth):
        body = json.loads(body)["body"]
    assert re.fullmatch(r"Try this:\n<Password_\d>\nthanks", body)
    assert shield.restore(masked) == text


def test_a_known_number_is_masked_under_other_separators(workspace):
    chat = keep(workspace, "Call {Phone Number|608-555-0142}", said("Dialling +16085550142", "assistant"))
    assert cloud(workspace, chat.id)[1] == "Dialling <Phone_Number_1b>"


def test_a_label_that_splits_an_escape_is_hidden_with_all_of_it(workspace):
    text = r'{"name": "Jos\u00e9"}'
    chat = keep(workspace, Message("tool", text, labels=(Span(10, 16, "Real Name", Level.PL2),)))
    assert re.fullmatch(r"<Real_Name_\d>", json.loads(cloud(workspace, chat.id)[0])["name"])
