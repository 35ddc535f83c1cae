import pytest

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.taxonomy import TYPES
from inspector.detect import rules
from inspector.detect.combine import TAGGER, combine
from inspector.detect.merge import settle

OTHER = "Third-Party Identifiable Info"


def decided(*messages, owner="me", role="user"):
    """Each message is a text followed by the tagger's (value, type, score) in it."""
    conversation = Conversation(tuple(Message(role, text) for text, *_ in messages), owner)
    candidates = rules.candidates(conversation)
    for (text, *tagged), spans in zip(messages, candidates, strict=True):
        for value, type, score in tagged:
            start = text.index(value)
            spans.append(Span(start, start + len(value), type, TYPES[type].level, score, TAGGER))
    found = settle(conversation, combine(conversation, candidates, 0.5))
    return [{span.text(text): span.type for span in spans} for (text, *_), spans in zip(messages, found, strict=True)]


def test_a_doubtful_value_that_is_mostly_read_as_harmless_is_dropped():
    elsewhere = [("The rower is loud.",), ("Oil the rower.",)]
    assert decided(("My rower broke.", ("rower", "Medical Health", 0.6)), *elsewhere) == [{}] * 3
    assert decided(("My rower broke.", ("rower", "Medical Health", 0.6))) == [{"rower": "Medical Health"}]
    assert decided(("Try rower.", ("rower", "Password", 0.95)), *elsewhere) == [{"rower": "Password"}] * 3


def test_a_value_takes_the_type_it_is_most_often_read_as():
    readings = [("Ask Ivo.", ("Ivo", type, 0.9)) for type in (OTHER, "Medical Health", OTHER)]
    assert decided(*readings) == [{"Ivo": OTHER}] * 3


def test_only_the_owner_has_a_real_name():
    message = "Dr. Ada Quill met Bo Reyes.", ("Dr. Ada Quill", OTHER, 0.9), ("Bo Reyes", "Real Name", 0.9)
    assert decided(message, owner="Ada Quill") == [{"Ada Quill": "Real Name", "Bo Reyes": OTHER}]
    assert decided(message)[0]["Bo Reyes"] == "Real Name"


def test_a_relative_who_shares_the_family_name_is_somebody_else():
    assert decided(("Call Ivo Quill.", ("Ivo Quill", OTHER, 0.9)), owner="Ada Quill") == [{"Ivo Quill": OTHER}]


def test_a_sure_rule_overrules_the_tagger():
    assert decided(("Mail ada@example.com", ("ada@example.com", "Password", 0.99))) == [{"ada@example.com": "Email"}]


def test_the_tagger_overrules_an_unsure_rule_only_if_it_hides_as_much():
    text = "The ticket is KD-20417."
    assert decided((text,)) == [{"KD-20417": "Project/Task ID"}]
    assert decided((text, ("KD-20417", "Transaction Record", 0.8))) == [{"KD-20417": "Transaction Record"}]
    assert decided((text, ("20417", "Transaction Record", 0.8))) == [{"KD-20417": "Project/Task ID"}]


@pytest.mark.parametrize(
    ("text", "value", "hidden"),
    [
        ("It logged started_at=1700000123456 twice.", "1700000123456", False),
        ("Revert commit 9fceb02d please.", "9fceb02d", False),
        ("从版本2.14.7升级到3.0.1以后很卡。", "3.0.1", False),
        ("Read it from STRIPE_API_KEY instead.", "STRIPE_API_KEY", False),
        ("They gave me 1700000123456 at the desk.", "1700000123456", True),
        ("I typed 9fceb02d to get in.", "9fceb02d", True),
    ],
)
def test_the_tagger_is_not_believed_inside_a_machine_value(text, value, hidden):
    assert (value in decided((text, (value, "Key", 0.99)))[0]) == hidden


def test_a_well_known_name_is_left_unless_the_tagger_or_a_key_is_certain():
    assert decided(("Was frida kahlo's art political?", ("frida kahlo", OTHER, 0.9))) == [{}]
    assert decided(("My plumber is Frida Kahlo.", ("Frida Kahlo", OTHER, 0.995))) == [{"Frida Kahlo": OTHER}]
    assert decided(('{"full_name": "Frida Kahlo"}',)) == [{"Frida Kahlo": OTHER}]
    assert decided(("It opens with Pikachu.", ("Pikachu", "Password", 0.6))) == [{"Pikachu": "Password"}]


def test_the_tagger_cannot_lower_a_password_that_is_named():
    assert decided(("Password: sunflower", ("sunflower", "Account ID/Username", 0.99))) == [{"sunflower": "Password"}]


def test_nor_a_column_and_it_hides_neither_a_header_nor_a_date_as_a_code():
    table = "name,salary\nLi Wei,88000", ("salary", OTHER, 0.9), ("88000", "Zip Code", 0.99)
    assert decided(table) == [{"Li Wei": OTHER, "88000": "Assets/Income"}]
    assert decided(("I forgot my PIN on 2026-12-25.", ("2026-12-25", "PIN", 0.99))) == [{}]


def test_only_a_short_value_is_harmless_by_its_key():
    text = '{"sku": "KD-204", "product": "a gift card for my neighbour Ivo"}'
    assert decided((text, ("KD-204", "Key", 0.9), ("Ivo", OTHER, 0.9))) == [{"Ivo": OTHER}]


@pytest.mark.parametrize(
    ("role", "text", "is_hidden"),
    [
        ("system", "You are Max, a friendly nurse.", False),
        ("system", "你是仁济的nurse。", False),
        ("system", "Be brief. As a nurse, be kind.", False),
        ("system", "She works as a nurse.", True),
        ("user", "Act as a nurse and check this.", False),
        ("system", "You are an assistant for a nurse.", True),
        ("system", "You are an assistant. She is a nurse.", True),
        ("system", "You are the assistant of Ana, a nurse.", True),
        ("user", "You are a nurse, Ana.", True),
    ],
)
def test_the_role_that_a_prompt_gives_the_assistant_is_nobodys_job(role, text, is_hidden):
    assert decided((text, ("nurse", "Job Title/Rank", 0.95)), role=role) == [
        {"nurse": "Job Title/Rank"} if is_hidden else {}
    ]


def test_an_owner_who_goes_by_a_given_name_keeps_their_full_one():
    assert decided(("I'm Dana Whitlock.", ("Dana Whitlock", "Real Name", 0.95)), owner="dana") == [
        {"Dana Whitlock": "Real Name"}
    ]
