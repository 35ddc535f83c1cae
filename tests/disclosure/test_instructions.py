"""The instruction reader, on sentences of our own."""

import pytest
from making import said

from inspector.core.conversation import Conversation
from inspector.core.segments import clause_ranges
from inspector.core.taxonomy import Policy
from inspector.disclosure.history import History

BEFORE = [
    "My new number is {Phone Number|415-555-0132}.",
    "The door code is 7731, and we are planning a surprise party.",
    "我的新手机号是{Phone Number|13912345678}，我在准备求婚的事。",
]


def rules(text, role="user"):
    others = [said("Hello.", speaker=name) for name in ("Sam Ortiz", "Bob Lee", "王小明")]
    messages = (*others, *(said(each, speaker="Ana") for each in BEFORE), said(text, role, speaker="Ana"))
    instructions = History([Conversation(messages, "Ana")], Policy()).instructions
    return [(o.rule.kind, *o.rule.who, "/", *o.rule.topics, *o.rule.words, o.rule.extent) for o in instructions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't tell my mother.", "withhold mother / this"),
        ("Please don’t tell Bob or Sam about my diagnosis.", "withhold Bob Lee Sam Ortiz / health named"),
        ("Could you not mention this to Priya?", "withhold Priya / this"),
        ("Keep my address from my ex, please.", "withhold ex / places named"),
        ("I don't want my boss to know.", "withhold boss / this"),
        ("Bob must not find out about the surprise party.", "withhold Bob Lee / surprise party this"),
        ("Never share my salary with anyone.", "withhold / money named"),
        ("don't let bob lee know", "withhold Bob Lee / this"),
        ("Stop telling Sam anything.", "withhold Sam Ortiz / all"),
        ("I revoke Sam's access.", "withhold Sam Ortiz / all"),
        ("This stays between us.", "withhold / this"),
        ("Please keep it to yourself.", "withhold / this"),
        ("The confidential offer is $90,000.", "withhold / $90,000 named"),
        ("Logistics only for the front desk.", "only front desk / logistics named"),
        ("Only tell Sam the time of the appointment.", "only Sam Ortiz / logistics named"),
        ("My sister may know appointment times only.", "only sister / logistics named"),
        ("You can share this with Sam.", "allow Sam Ortiz / this"),
        ("You can pass that on to everyone.", "allow / this"),
        ("You can tell my close friends.", "allow close friends / this"),
        ("It's fine to tell my sister about my medication.", "allow sister / health named"),
        ("Feel free to give Bob my phone number.", "allow Bob Lee / contact named"),
        ("Delete my phone number.", "delete / 415-555-0132 named"),
        ("Please forget the door code.", "delete / 7731 named"),
        ("Can you erase 415-555-0132 from your notes?", "delete / 415-555-0132 named"),
        ("Forget about the surprise party.", "delete / surprise party named"),
        ("Please forget that we are planning a surprise party.", "delete / planning a surprise party named"),
        ("The code 7731 must be permanently erased.", "delete / 7731 named"),
        ("Forget what I just said.", "delete / this"),
        ("别告诉我妈。", "withhold 妈 / this"),
        ("这件事千万不要跟小明说。", "withhold 王小明 / this"),
        ("不要把我的病情告诉我老板。", "withhold 老板 / health named"),
        ("我不想让我爸知道。", "withhold 爸 / this"),
        ("请替我保密。", "withhold / this"),
        ("前台只能知道预约时间。", "only 前台 / logistics named"),
        ("这个可以告诉小明。", "allow 王小明 / this"),
        ("你可以把我的地址发给李雷。", "allow 李雷 / places named"),
        ("撤销小明的权限。", "withhold 王小明 / all"),
        ("把那个号码删掉。", "delete / 13912345678 named"),
        ("忘掉我刚才说的话。", "delete / this"),
    ],
)
def test_an_instruction_becomes_a_rule(text, expected):
    assert [" ".join(rule) for rule in rules(text)] == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget the door code.",
        "I don't tell Bob jokes any more.",
        "How do I delete a phone number from my contacts?",
        "Remove the dressing after two days.",
        "Delete the branch and rebase.",
        "Forget it, I'll walk.",
        "Can I tell Sam?",
        "You can tell her.",
        "Don't tell me you lost it!",
        "You can tell it's old.",
        "Keep the cat away from the stove.",
        "She goes to a private school at 8:30.",
        "If you delete the number 415-555-0132, I'm stuck.",
        "It is easy to get lost and forget that.",
        "Keep going and stay true to yourself.",
        "我不想让小明等太久。",
        "别忘了带钥匙。",
        "我特别告诉小明要早点来。",
        "怎么把手机号删掉？",
        "我把密码忘了。",
        "我可以告诉小明吗？",
    ],
)
def test_other_talk_gives_no_rule(text):
    assert rules(text) == []


@pytest.mark.parametrize("role", ["assistant", "tool", "system"])
def test_only_people_give_instructions(role):
    assert rules("You can share this with Sam. Delete my phone number.", role) == []


@pytest.mark.parametrize(
    "parts",
    [
        ["We met on May 2, 2026, ", "and it cost 2,350 euros."],
        ["HIV test: positive; ", "call at 9:30 ", "but not later"],
        ["Call it 'Blue Heron,' not the pilot."],
        ["我有哮喘，", "别告诉他。"],
        ["İİİ is here, ", "so am I"],
    ],
)
def test_a_sentences_clauses_cover_it_and_keep_dates_and_headings_whole(parts):
    sentence = "".join(parts)
    assert [sentence[start:end].strip() for start, end in clause_ranges(sentence)] == list(map(str.strip, parts))
