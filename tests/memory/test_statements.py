import random
import re

import pytest

from inspector.core.conversation import Message, Role, Span
from inspector.core.taxonomy import TYPES, Level
from inspector.memory.statements import Statement, statements

OWNER = "Maya Okafor"
TYPE = {
    "health": "Medical Health",
    "phone": "Phone Number",
    "email": "Email",
    "name": "Real Name",
    "person": "Third-Party Identifiable Info",
    "relative": "Relationship Info",
    "card": "Bank/Payment Card Number",
    "account": "Financial Account",
    "income": "Income",
    "assets": "Assets/Income",
    "debt": "Debt/Loan Info",
    "home": "Detailed Address",
    "like": "Preference",
    "born": "Specific Date of Birth",
    "ticket": "Project/Task ID",
    "paid": "Transaction Record",
    "pin": "PIN",
}


def read(marked: str, role: Role = "user", speaker: str = "") -> tuple[str, list[Statement]]:
    """The text and statements of a message whose labels are written as {type:value}."""
    content, spans = "", []
    for before, kind, value in re.findall(r"([^{]*)(?:\{(\w+):([^}]*)\})?", marked):
        content += before + value
        if kind:
            spans.append(Span(len(content) - len(value), len(content), TYPE[kind], TYPES[TYPE[kind]].level))
    return content, statements(Message(role, content, speaker), spans, OWNER)


def texts(marked: str, role: Role = "user") -> list[str]:
    content, found = read(marked, role)
    return [content[statement.start : statement.end] for statement in found]


def fact(marked: str, role: Role = "user", speaker: str = "") -> str:
    return read(marked, role, speaker)[1][-1].fact


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I take {health:metformin}.", "My {health:Metformin 500 mg} refill is due."),
        ("I take {health:metformin}.", "{person:Dr. Lee} prescribed {health:metformin}."),
        ("I take {health:metformin}.", "Can I drink wine with my {health:metformin}?"),
        ("I get {health:severe migraines}.", "The {health:migraine} is back."),
        ("I stopped {health:metformin}.", "I no longer take {health:metformin}."),
        ("I stopped {health:metformin}.", "I stopped taking {health:insulin} and {health:metformin}."),
        ("My mother takes {health:metformin}.", "I picked up my mom's {health:metformin}."),
        ("My mother takes {health:metformin}.", "{relative:My mother Rosa} is visiting. She takes {health:metformin}."),
        ("Call {phone:+1 (608) 555-0142}.", "My number is {phone:６０８.５５５.０１４２}."),
        ("Use {card:4111 1111 1111 4242}.", "I paid with my {account:Visa ending in 4242}."),
        ("I earn {income:$85k}.", "My {assets:salary of 85,000 dollars} is fixed."),
        ("I live at {home:48 Alder Road, Madison}.", "Ship it to {home:48 alder rd}."),
        ("I was born on {born:March 4, 1990}.", "DOB: {born:1990-03-04}"),
        ("The case is {ticket:#OPS-4821}.", "I have {paid:receipt OPS-4821}."),
        ("I {like:love spicy food}.", "I really enjoy spicy food."),
        ("I moved to Hangzhou.", "We live in Hangzhou now."),
        ("My sister {person:Nneka} called.", "Ask {relative:my sister Nneka}."),
        ("我有{health:轻度高血压}。", "我的{health:高血压}最近还好。"),
        ("我妈有点累，每天吃{health:二甲双胍}。", "帮我买母亲的{health:二甲双胍}。"),
        ("我{health:停用布洛芬}了。", "{health:布洛芬}已经停了。"),
        ("{debt:房贷还剩126万}。", "我还有{debt:1,260,000元的贷款}。"),
        ("寄到{home:杭州市西湖区梧桐路88号}。", "我住在{home:梧桐路 88 号}。"),
        ("{relative:我妻子Lena}来了。", "我老婆{person:Lena}很忙。"),
        ("I was {health:treated for a sprain}.", "My {health:sprain} hurts."),
        ("My dad has {health:asthma}.", "I worry about {health:my father's asthma}."),
        ("I have {health:asthma}.", "I'll tell her my {health:asthma} is fine."),
        ("我搬到了杭州。", "我现在住在杭州。"),
    ],
)
def test_wordings_of_one_fact_merge(one: str, other: str) -> None:
    assert fact(one) == fact(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I take {health:metformin}.", "I stopped {health:metformin}."),
        ("I take {health:metformin}.", "My mother takes {health:metformin}."),
        ("I take {health:metformin}.", "{person:Bob} takes {health:metformin}."),
        ("I take {health:metformin}.", "[forgotten] takes {health:metformin}."),
        ("I have {health:asthma}.", "I don't have {health:asthma}."),
        ("I have {health:type 1 diabetes}.", "I have {health:type 2 diabetes}."),
        ("I weigh {health:71 kg}.", "My pulse is {health:71 bpm}."),
        ("I {like:love olives}.", "I {like:can't stand olives}."),
        ("I {like:prefer cabins to tents}.", "I {like:prefer tents to cabins}."),
        ("I have {assets:$5,000 saved}.", "I have {debt:$5,000 of debt}."),
        ("Call {phone:212-555-0100}.", "Call {phone:312-555-0100}."),
        ("I live at {home:48 Alder Road, Apt 3B}.", "I live at {home:48 Alder Road, Apt 3C}."),
        ("{person:Bob} works at a bakery.", "{person:Bob} moved to Denver."),
        ("I live in Denver.", "I used to live in Denver."),
        ("我有{health:糖尿病}。", "我没有{health:糖尿病}。"),
        ("我有{health:糖尿病}。", "我爸爸有{health:糖尿病}。"),
        ("我喜欢吃辣。", "我不喜欢吃辣。"),
    ],
)
def test_different_facts_stay_apart(one: str, other: str) -> None:
    assert fact(one) != fact(other)


@pytest.mark.parametrize(
    ("marked", "role"),
    [
        ("Hi! Thanks, that helps.", "user"),
        ("Is {health:metformin} safe with alcohol?", "user"),
        ("Should I try {health:melatonin}?", "user"),
        ("我喜欢什么？", "user"),
        ("I live in [forgotten].", "user"),
        ("I take {health:[forgotten]}.", "user"),
        ("You could try {health:melatonin}.", "assistant"),
        ("建议您服用{health:褪黑素}。", "assistant"),
        ("Good morning, {name:Maya}! I love spicy food.", "assistant"),
        ("The user's email is {email:m@example.com}.", "system"),
        ("Ask {relative:my lab partner}.", "user"),
        ("", "user"),
    ],
)
def test_what_is_not_a_fact(marked: str, role: Role) -> None:
    assert texts(marked, role) == []


def test_an_echo_supports_the_same_fact() -> None:
    assert fact("You should take your {health:metformin} at night.", "assistant") == fact("I take {health:metformin}.")
    assert fact("I have {phone:503-555-0118}.", "assistant") == fact("Text {phone:503-555-0118}.", speaker="Bob")


def test_a_fact_is_about_its_speaker() -> None:
    said = "I have {health:asthma}."
    assert fact(said) == fact(said, speaker="Maya") != fact(said, speaker="Bob")
    assert fact(said, speaker="Bob") == fact("{person:Bob} has {health:asthma}.")


def test_each_fact_gets_its_own_clause_once() -> None:
    assert texts(
        "Hello! I work night shifts, so my login is {email:m@example.com} and the PIN is {pin:4821}. "
        "Again, {email:M@example.com}. What is a good snack?"
    ) == ["I work night shifts", "my login is m@example.com", "the PIN is 4821"]
    assert texts("你好。我搬到了杭州，每天早上都要吃{health:氨氯地平}。") == ["我搬到了杭州", "每天早上都要吃氨氯地平"]


def test_mentions_name_entities_with_the_main_one_first() -> None:
    [found] = read("{person:Dr. Lee} put me on {health:metformin}.")[1]
    assert found.topic == "health"
    assert [mention.entity for mention in found.mentions] == ["health:metformin", "person:lee"]
    assert read("I'm {name:Maya}.")[1][0].mentions[0].entity == "person:mayaokafor"


def test_topics_of_unlabelled_facts_and_unknown_types() -> None:
    assert [(found.topic, found.mentions) for found in read("I work night shifts.")[1]] == [("work", ())]
    [found] = statements(Message("user", "Rex is three."), [Span(0, 3, "Pet", Level.PL2)], OWNER)
    assert (found.start, found.end, found.topic) == (0, 12, "other")


def test_a_run_on_with_many_labels_gives_short_statements() -> None:
    content, found = read(" ".join(f"then some more words about {{ticket:OPS-{n:04}}}" for n in range(5000)))
    assert len(found) == 5000
    assert all(statement.end - statement.start < 300 and content[statement.start - 1] == " " for statement in found[9:])


def test_statements_never_cut_a_label_whatever_the_text() -> None:
    rng = random.Random(7)
    pieces = "I |my mother |she |stopped |love |work at |and |, |. |?|\n|我|妈妈的|住在|，|。|、|$5|* |(|Bob"
    pieces += "|İ|ß|😀|\x01|\x02|[forgotten]"
    for _ in range(2000):
        content = "".join(rng.choices(pieces.split("|"), k=rng.randint(1, 90)))
        starts = rng.choices(range(len(content)), k=rng.randint(0, 8))
        spans = [
            Span(at, min(at + rng.randint(1, 14), len(content)), rng.choice([*TYPE.values(), "Pet"]), Level.PL2)
            for at in starts
        ]
        message = Message(rng.choice(["user", "assistant", "tool"]), content)
        found = statements(message, spans, OWNER)
        assert found == statements(message, spans[::-1], OWNER)
        assert len({statement.fact for statement in found}) == len(found)
        for statement in found:
            assert 0 <= statement.start < statement.end <= len(content)
            assert all(statement.start <= one.start < one.end <= statement.end for one in statement.mentions)
            assert not any(span.start < cut < span.end for span in spans for cut in (statement.start, statement.end))
