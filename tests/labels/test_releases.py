import hashlib
import re
import zipfile
from io import BytesIO

import pytest
from making import keep, records, said
from stdnum import luhn

from inspector import InputError
from inspector.core.conversation import Conversation, LabelSet, Message, Span
from inspector.core.matcher import spellings
from inspector.core.taxonomy import TYPES, Level
from inspector.core.text import language
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.formats.samples import sample_conversations
from inspector.labels.card import difference
from inspector.labels.editing import Annotator, Edit
from inspector.labels.notes import Note
from inspector.labels.releases import SPLITS
from inspector.service import releases
from inspector.service.edits import apply
from inspector.service.export import export_release
from inspector.service.ingest import store, store_samples


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """Fakes are drawn from the workspace's secret."""
    monkeypatch.setattr("secrets.token_hex", lambda size: "07" * size)


def files(workspace, name="v1", **options):
    with zipfile.ZipFile(BytesIO(export_release(workspace, name, "bench", **options)[1])) as archive:
        return {file: archive.read(file).decode() for file in archive.namelist()}


def turns(found):
    return [
        turn for file in found if file != "README.md" for each in records(found[file]) for turn in each["dialogues"]
    ]


def contents(workspace, name):
    return releases.contents(workspace, releases.find(workspace, name))


def test_only_gold_is_frozen_and_later_edits_leave_it_alone(workspace):
    store_samples(workspace)
    with pytest.raises(InputError, match="No message has gold"):
        releases.freeze(workspace, "v1", "Ann")
    found = said("I am {Real Name|Cy}")
    unreviewed = [found.with_versions([LabelSet(kind, "x", found.labels)]) for kind in ("detector", "person")]
    first = keep(workspace, "Mail {Email|ana@mail.test}", *unreviewed).messages[0]
    v1, same = (releases.freeze(workspace, name, "Ann") for name in ("v1", "same"))
    before = files(workspace)
    edit = Edit(first.id, len(first.content), (Span(5, 18, "Key", Level.PL4),), first.labels, reviewed=True)
    apply(workspace, Annotator("Ann"), [edit], "edit")
    v2 = releases.freeze(workspace, "v2", "Ann")

    [[frozen]] = [each.messages for each in contents(workspace, "v1").conversations]
    assert (frozen.id, frozen.labels, v1.figures["left_out"]) == (first.id, first.labels, 2)
    assert files(workspace) == before
    assert hashlib.sha256(before["train.jsonl"].encode()).hexdigest() in before["README.md"]
    assert v1.hash == same.hash != v2.hash
    assert difference(contents(workspace, "v1"), contents(workspace, "v2")).types == {"Key": 1, "Email": -1}
    for name in "V1", "../x":
        with pytest.raises(InputError, match="name"):
            releases.freeze(workspace, name, "Ann")


def test_a_person_stays_in_one_split_as_the_data_grows(workspace):
    def release(name, people):
        made = [Conversation((said(f"{name} {n}"),) * (1 + n % 3), f"P{n}") for n in people]
        store(workspace, made, "Ann")
        releases.freeze(workspace, name, "Ann")
        return {split: {each.owner for each in contents(workspace, name).of(split)} for split in SPLITS}

    small, large = release("v1", range(4)), release("v2", reversed(range(20)))
    assert [len(people) for people in (*small.values(), *large.values())] == [2, 1, 1, 16, 2, 2]
    assert all(small[split] <= large[split] for split in small)


def test_forgetting_removes_from_a_release_and_the_card_says_so(workspace):
    gone = keep(workspace, "My {Password|hunter22}", "Call {Phone Number|555 0100} or {Email|a@b.test}").messages[0]
    frozen = releases.freeze(workspace, "v1", "Ann")
    assert "Nothing has been forgotten" in files(workspace)["README.md"]
    request = Request(values=("555 0100",), messages=(gone.id,))
    forget(workspace, request, plan_forgetting(workspace, request).digest)

    found = files(workspace)
    [turn] = turns(found)
    assert turn["content"] == "Call [forgotten] or a@b.test"
    assert [item["original_text"] for item in turn["privacy_info"]] == ["a@b.test"]
    assert f"| Hash | {frozen.hash} | {releases.hash_of(workspace, contents(workspace, 'v1'))} |" in found["README.md"]
    assert "| Messages | 2 | 1 |\n| Spans | 3 | 1 |" in found["README.md"]


def test_fakes_leave_no_value_anywhere(workspace):
    home = "I live at 12 Quillon Street 53703, fine."
    nested = Span(10, 33, "Detailed Address", Level.PL2), Span(28, 33, "Zip Code", Level.PL2)
    messages = (
        said("{Real Name|Zofia Wrzesniak} here, on {Phone Number|+1 608-555-0142}.", speaker="Zofia Wrzesniak"),
        said("Ms WRZESNIAK, is (608) 555 0142 right, Zofia?", "assistant", audience=("Thaddeus Okonkwo",)),
        said("12 Quillon Street 53703"),
        Message("user", home, labels=nested),
        said("Card {Bank/Payment Card Number|4111 1111 1111 1111}, ending 1111. I {Preference|love tea}."),
        said("我叫{Real Name|欧小蔓}，叫我小蔓，有{Medical Health|桥本氏甲状腺炎}。Write to unlabelled@quux.test"),
    )
    extra = {"questions": ["Where is Quillon?"]}
    [id] = store(workspace, [Conversation(messages, "Zofia Wrzesniak", "Quillon", "Zofia-1", extra)], "Ingeborg").ids
    workspace.store.labels.add_note(workspace.store.conversations.message_ids([id])[0], Note("comment", "A", "Quillon"))
    releases.freeze(workspace, "v1", "Ingeborg")

    found = files(workspace, fakes=True)
    everything = re.sub(r"\b[0-9a-f]{32,}", "", "".join(found.values())).lower()
    for real in "zofia wrzesniak thaddeus okonkwo quillon 53703 555 1111 ingeborg 小蔓 桥本 quux".split():
        assert not re.search(rf"(?<!\d){real}(?!\d)", everything), real
    texts = [turn["content"] for turn in turns(found)]
    (name, phone), _, _, (address, zip), (card, taste), (chinese, illness) = (
        [turn["content"][item["start"] : item["end"]] for item in turn["privacy_info"]] for turn in turns(found)
    )
    first, last = name.split()
    assert texts[1] == f"Ms {last.upper()}, is ({phone[3:6]}) {phone[7:10]} {phone[11:]} right, {first}?"
    assert (texts[2], texts[3]) == (address, f"I live at {address}, fine.")
    assert address.endswith(f" {zip}") and re.fullmatch(r"\d{5}", zip)
    assert luhn.is_valid(card.replace(" ", "")) and f"ending {card[-4:]}." in texts[4] and taste == "love tea"
    assert language(chinese) == language(illness) == "zh" and texts[5].count(chinese[-1]) >= 2
    assert records(found["train.jsonl"])[0]["metadata"]["user_name"] == turns(found)[0]["speaker"] == name
    assert files(workspace, fakes=True) == found


def test_every_type_has_a_fake_and_the_samples_keep_their_labels(workspace):
    odd = [f"{{{type}|{value}{n}}}" for n, type in enumerate(TYPES) for value in ("Xyzzy plugh ", "魑魅魍魉", "90817")]
    store(workspace, [*sample_conversations(), Conversation(tuple(map(said, odd)))], "Ann")
    releases.freeze(workspace, "v1", "Ann")
    real, fake = turns(files(workspace)), turns(files(workspace, fakes=True))
    assert [[i["privacy_type"] for i in t["privacy_info"]] for t in fake] == [
        [i["privacy_type"] for i in t["privacy_info"]] for t in real
    ]
    text = "\n|\n".join(turn["content"] for turn in fake)
    values = {i["original_text"] for t in real for i in t["privacy_info"] if i["privacy_level"] != "PL1"}
    assert [value for value in values if len(value) > 2 and any(spellings(value, text))] == []


def test_the_commands(cli, tmp_path):
    (tmp_path / "d").write_text('{"text": "I am Zofia", "label": [[5, 10, "PER"]]}')
    cli("import", tmp_path / "d", "--detector", "rules")
    assert "| Real Name | 1 |" in cli("release", "make", "v1").out
    assert cli("release", "list").out.splitlines()[1].split()[2:6] == ["1"] * 4
    assert cli("release", "diff", "v1").out == "Messages: 0 added, 0 removed, 0 relabelled.\n"
    assert cli("release", "export", "v1", "--format", "parquet", "--out", tmp_path / "r.zip").code == 0
    assert zipfile.ZipFile(tmp_path / "r.zip").namelist() == ["train.parquet", "README.md"]
    assert cli("release", "card", "v9").code == 2
