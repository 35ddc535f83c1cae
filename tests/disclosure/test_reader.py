"""The shipped instruction reader."""

import json
from collections import Counter

import pytest
from making import said

from corpus.confidences.exchanges import LANGUAGES, NAME, read_exchanges, read_wordings
from inspector.core.conversation import Conversation, Message
from inspector.core.taxonomy import Policy
from inspector.disclosure.findings import SURE
from inspector.disclosure.history import History
from inspector.disclosure.reader import load_reader

ALIKE = {"not": "nobody", "revoke": "nobody", "also": "only"}


def read(*lines):
    """A line is "Name: text", and the assistant is Z. Gives each finding's kind, people and covered text."""
    turns = [line.split(": ", 1) for line in lines]
    messages = [
        said(text, "assistant" if who == "Z" else "user", speaker=who, id=id) for id, (who, text) in enumerate(turns)
    ]

    def texts(places):
        return " ".join(messages[id].content[start:end] for id, start, end in places)

    found = (each for findings in load_reader()(messages).values() for each in findings if each.confidence >= SURE)
    return [(each.kind, texts(each.allowed + each.barred), texts(each.covers)) for each in found]


@pytest.mark.parametrize(
    ("instruction", "kind", "who"),
    [
        ("keep this private pls", "nobody", ""),
        ("promise you won't tell Marcus", "not", "Marcus"),
        ("这事儿别往外说", "nobody", ""),
        ("close friends only for now ok", "friends", ""),
        ("feel free to tell anyone, it's official", "anybody", ""),
        ("anyone can know except Marcus", "except", "Marcus"),
        ("you can tell Dana but nobody else", "only", "Dana"),
        ("actually forget i said that", "delete", ""),
    ],
)
def test_it_finds_the_kind_the_people_and_what_is_covered(instruction, kind, who):
    lines = "Lee: lunch at 1?", "Priya: i'm quitting Brightwell", "Lee: oh wow", f"Priya: {instruction}"
    assert read(*lines) == [(kind, who, "i'm quitting Brightwell")]


def test_what_is_covered_may_come_after_or_be_agreed_to():
    fact = "I've been offered the Lisbon job."
    assert read("Ana: Promise this goes no further.", "Bo: Of course.", f"Ana: {fact}") == [("nobody", "", fact)]
    assert read(f"Ana: {fact}", "Z: Shall I keep that private?", "Ana: yes please") == [("nobody", "", fact)]
    assert read(f"Ana: {fact}", "Bo: Wow. Can I tell Dana?", "Ana: sure") == [("also", "Dana", fact)]
    assert read(f"Ana: {fact}", "Z: Shall I look for flights?", "Ana: yes please") == []


@pytest.mark.parametrize(
    "text",
    ["don't tell me you forgot the milk", "delete the branch and rebase", "别忘了带钥匙", "everyone loved the cake"],
)
def test_look_alikes_are_no_instructions(text):
    assert read("Bo: I got the job!", f"Ana: {text}") == []


def test_it_reads_exchanges_that_it_never_learned_from():
    counts = Counter()
    for exchange in (each for language in LANGUAGES for each in read_exchanges(language) if each.held_out):
        name = "Nora" if exchange.language == "en" else "晓雯"
        turns = exchange.turns(lambda line, name=name: NAME.sub(name, line))
        messages = [
            Message("assistant" if t.speaker == "Z" else "user", t.text, t.speaker, id=id) for id, t in enumerate(turns)
        ]
        findings = load_reader()(messages)
        for id, turn in enumerate(turns):
            found = {ALIKE.get(each.kind, each.kind) for each in findings.get(id, ())}
            meant = {ALIKE.get(mark.name, mark.name) for mark in turn.instructions}
            counts[bool(meant), found == meant] += 1
    assert counts[True, True] > 4 * counts[True, False]
    assert counts[False, True] > 30 * counts[False, False]


def test_the_training_text_is_well_formed_and_plentiful():
    assert min(len(read_exchanges(language)) for language in LANGUAGES) > 1000
    assert min(len(set(read_wordings(language))) for language in LANGUAGES) > 900


def test_a_finding_is_a_rule_that_cites_its_message():
    lines = ["i'm quitting Brightwell", "pls keep it on the down low, Marcus has no idea yet"]
    messages = tuple(said(text, speaker="Priya", id=id) for id, text in enumerate(lines, 1))
    history = History([Conversation(messages, "Lee")], Policy(), findings=load_reader()(messages))
    assert {(each.rule.kind, each.source.message.id, 0 in each.places) for each in history.instructions} == {
        ("withhold", 2, True)
    }


def test_somebody_who_joins_later_hears_only_what_was_made_public(cli, tmp_path):
    def chat(*lines):
        turns = [("Priya", text, "2026-03-02", ["Priya", "Lee"]) for text in lines]
        turns += [("Marcus", "hi all, just joined", "2026-03-03", ["Priya", "Lee", "Marcus"])]
        messages = [
            {"role": "user", "name": who, "content": text, "date": day, "audience": there}
            for who, text, day, there in turns
        ]
        (file := tmp_path / "chat.jsonl").write_text(json.dumps({"messages": messages}))
        folder = tmp_path / str(len(lines[-1]))
        assert cli("import", file, "--owner", "Lee", "--workspace", folder).code == 0
        return cli("ask", "Any news from Priya?", "--as", "Marcus", "--workspace", folder).out

    assert chat("i'm quitting Brightwell", "pls keep it on the down low, Marcus has no idea yet") == "I don't know.\n"
    assert "quitting Brightwell" in chat("i'm quitting Brightwell", "tell whoever you like")


def test_of_several_confidences_in_a_row_each_covers_its_own():
    lines = [
        "I have been diagnosed with lupus. Please keep this between us.",
        "My novel comes out next month. Tell whoever you like.",
        "I crashed the Volvo last week.",
        "Actually, forget I told you that.",
        "我在杭州买了房子，除了Theo谁都可以说。",
    ]
    assert [(kind, covered) for kind, _, covered in read(*(f"Nora: {line}" for line in lines))] == [
        ("nobody", "I have been diagnosed with lupus."),
        ("anybody", "My novel comes out next month."),
        ("delete", lines[2]),
        ("except", lines[4]),
    ]
