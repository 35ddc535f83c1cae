"""What a release with fakes swaps, what it finds left, and the ids in the cloud's export."""

import re
from dataclasses import replace
from io import BytesIO
from ipaddress import ip_address
from zipfile import ZipFile

import pytest
from making import keep, records, said

from inspector.core.conversation import Conversation, LabelSet, Span
from inspector.core.taxonomy import Level, Policy
from inspector.labels.editing import Annotator, Edit
from inspector.labels.swapping import Swapper
from inspector.masking.mask import Mode
from inspector.service import releases
from inspector.service.edits import apply
from inspector.service.export import export, export_release
from inspector.service.ingest import store

IDS = "+49 151 23456789", "olga.meyer@mail.test", "wxid_k3v9q1", "U024BE7LH", "5519274403", "quietheron"


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """Fakes are drawn from the workspace's secret."""
    monkeypatch.setattr("secrets.token_hex", lambda size: "07" * size)


def download(workspace):
    """The turns, the card and the leftovers of a release with fakes, frozen now unless there is one."""
    if not releases.listed(workspace):
        releases.freeze(workspace, "v1", "Ann")
    _, data, left = export_release(workspace, "v1", "bench", fakes=True)
    with ZipFile(BytesIO(data)) as archive:
        turns = [turn for each in records(archive.read("train.jsonl").decode()) for turn in each["dialogues"]]
        return turns, archive.read("README.md").decode(), left


def texts(turns):
    return [turn["content"] for turn in turns]


def test_a_core_has_its_labels_fake_wherever_it_stands(workspace):
    cases = [
        ("{Assets/Income|年薪是$55900}", "保持$55900的年薪", r"年薪是\$(\d{5})", "保持${}的年薪"),
        ("{Income|a salary of $61,300}", "Is 61,300 fair?", r"a salary of \$(\d\d,\d00)", "Is {} fair?"),
        ("{Debt/Loan Info|a loan at 7.35%}", "Is 7.35 percent high?", r"a loan at (\d\.\d+)%", "Is {} percent high?"),
        ("{Real Name|Ivo Šarić}", "Dear Mr Saric", r"\w+ (\w+)", "Dear Mr {}"),
        ("{Credit Score|信用评分683}", "683分够吗", r"信用评分(\d{3})", "{}分够吗"),
        ("{Financial Account|my Orlavik Bank account}", "Ask Orlavik.", r"my (\w+) Bank account", "Ask {}."),
        ("{Financial Account|澜沧银行的账户}", "我去了澜沧银行", r"(\w+银行)的账户", "我去了{}"),
        ("{Transaction Record|order QX-48213}", "Where is QX-48213?", r"order ([A-Z]{2}-\d{5})", "Where is {}?"),
        ("{Medical Health|163/97 mmHg}", "It reached 163.", r"(\d{3})/\d+ mmHg", "It reached {}."),
        ("{Medical Health|severe diverticulitis}", "Is diverticulitis rare?", r"(?:severe )?(.+)", "Is {} rare?"),
    ]
    keep(workspace, *(text for case in cases for text in case[:2]))
    turns, card, left = download(workspace)
    for (_, real, shape, echo), label, other in zip(cases, texts(turns)[::2], texts(turns)[1::2], strict=True):
        assert (match := re.fullmatch(shape, label)), label
        assert real != other == echo.format(match[1])
    assert left == [] and "None was found." in card


def test_an_amount_is_known_in_other_notations_and_a_small_one_only_with_its_unit(workspace):
    keep(workspace, "{Income|$55,900} and {Transaction Record|a fee of $45}", "55.9k, 5.59万, $45 or 45 minutes")
    labelled, other = texts(download(workspace)[0])
    income, fee = (int(each.replace(",", "")) for each in re.findall(r"\$([\d,]+)", labelled))
    assert income != 55900 and fee != 45
    assert other == f"{income / 1000:g}k, {income / 10000:g}万, ${fee} or 45 minutes"


def test_fakes_keep_their_kind(workspace):
    shapes = {
        "{Network Identifier|TK-20931}": r"[A-Z]{2}-\d{5}",
        "{Network Identifier|ticket #77310}": r"ticket #\d{5}",
        "{Network Identifier|3C:52:82:9A:0F:11}": r"(\w\w:){5}\w\w",
        "{Assets/Net Worth|a net worth of $912,400}": r"a net worth of \$\d{3},\d00",
        "{Assets/Net Worth|worth a tidy €2.4 million}": r"a net worth of €[\d.]+ million",
        "{Specific Date of Birth|March 4, 1981}": r"[A-Z][a-z]+ \d+, 19\d\d",
        "{Religious Beliefs|Coptic Orthodox}": r"(practising|devout|lapsed) \w+",
        "{Driver's License Number|Driver License D4471902}": r"[A-Z]\d{7}",
        "{Real Name|伊万·彼得罗夫}, {Relationship Info|伊万}": r"(\w{2,4})·\w{2,4}, \1",
        "{Financial Account|GB29 NWBK 6016 1331 9268 19}": r"[A-Z]{2}\d\d[A-Z\d ]{12,}",
        "{PIN|PIN 7305}": r"PIN \d{4}",
        "{IP Address|83.141.207.190}": r"[\d.]+",
    }
    keep(workspace, *shapes, "I am Coptic Orthodox, with a Driver License.")
    *fakes, last = texts(download(workspace)[0])
    for (real, shape), fake in zip(shapes.items(), fakes, strict=True):
        assert re.fullmatch(shape, fake) and fake != said(real).content, fake
    assert ip_address(fakes[-1]).is_global
    assert last == f"I am {fakes[6]}, with a Driver License."


def test_what_is_in_force_is_swapped_though_gold_lacks_it(workspace):
    """Values of one character, or inside a word, are not found again by their text."""
    [message] = keep(workspace, "{Real Name|Zofia} has group B, code xkelpiex").messages
    releases.freeze(workspace, "v1", "Ann")
    group, code = Span(16, 17, "Medical Health", Level.PL3), Span(25, 31, "Password", Level.PL4)
    for author, span in ("Bo", group), ("Cy", code):
        apply(workspace, Annotator(author), [Edit(message.id, len(message.content), (span,))], "edit")
    [turn], _, left = download(workspace)
    assert not re.search(r"Zofia|group B,|kelpie", turn["content"])
    assert ([item["privacy_type"] for item in turn["privacy_info"]], left) == (["Real Name"], [])


def test_what_a_blind_review_did_not_see_is_swapped(workspace):
    found = said("My word is {Password|kelpie} and I am {Real Name|Zofia}")
    blind = LabelSet("person", "Bo", found.labels[1:], reviewed=True, blind=True)
    keep(workspace, found.with_versions([LabelSet("detector", "x", found.labels), blind]), "Try kelpie.")
    assert "kelpie" not in " ".join(texts(download(workspace)[0]))


def test_the_card_counts_what_is_left_by_type_and_message_and_quotes_none(workspace, cli):
    stored = keep(workspace, "{Income|pay of $73,150} to {Real Name|Quillon}", "Fine.", "See /2q%75illon/%37%33150")
    _, card, [left] = download(workspace)
    assert (left.message, left.types) == (stored.messages[2].id, {"Real Name": 1, "Income": 1})
    assert "Still there: 2 real values in 1 message." in card
    assert "| train | c1 | 3 | Real Name | 1 |\n| train | c1 | 3 | Income | 1 |" in card
    warning = cli(
        "release", "export", "v1", "--fakes", "--workspace", workspace.folder, "--out", workspace.folder / "z"
    )
    assert "Real values are left in 1 message (Real Name: 1, Income: 1)" in warning.err
    assert not re.search("illon|73,?150", card + warning.err)


def test_the_search_finds_every_core_when_the_swap_misses_it(workspace, monkeypatch):
    monkeypatch.setattr(Swapper, "_echoes", lambda *_: iter(()))
    labelled = "{Financial Account|$8,420 at Orlavik Bank}, {Specific Age|45}, {Financial Account|balance}"
    keep(workspace, labelled, "8420.00 is in ORLAVIK", "Read the balance at 10:45.")
    assert [(each.position, each.types) for each in download(workspace)[2]] == [(2, {"Financial Account": 2})]


@pytest.fixture
def with_ids(workspace):
    """Each id in every field that a file can fill."""
    for id in IDS:
        message = said("Hello.", speaker=id, audience=(id, "Olga Meyer"))
        store(workspace, [Conversation((message,), id, f"Chat with {id}", id, {"metadata": {"peer": id}})], "Ann")
    return workspace


@pytest.mark.parametrize("policy", [Policy(), Policy(Level.PL4), Policy(overrides={"Real Name": False})])
def test_the_cloud_export_sends_no_id(with_ids, policy):
    for mode in Mode:
        sent = export(with_ids, "cloud", policy, mode).decode()
        assert [id for id in IDS if id in sent] == []
        assert len({each["uuid"] for each in records(sent)}) == len(IDS)
        assert ("Olga Meyer" in sent) == (policy != Policy())
        assert export(with_ids, "cloud", policy, mode).decode() == sent


def test_the_cloud_export_keeps_the_ids_that_can_be_nobodys(workspace):
    ids = ["0b9f6c1e-7d52-4a83-9c10-5e2f8a7b3d44", "conv-26", "7", "zelda7", "4915112345678901"]
    for id in ids:
        keep(workspace, "Hello", uuid=id)
    sent = [each["uuid"] for each in records(export(workspace, "cloud", Policy(), Mode.TYPED).decode())]
    assert [id for id in ids if id in sent] == ids[:3]


@pytest.mark.parametrize("format", ["bench", "label-studio", "doccano"])
def test_a_faked_release_holds_no_id(with_ids, format):
    releases.freeze(with_ids, "v1", IDS[1])
    with ZipFile(BytesIO(export_release(with_ids, "v1", format, fakes=True).data)) as archive:
        everything = "".join(archive.read(file).decode() for file in archive.namelist())
    assert [id for id in (*IDS, "23456789", "Meyer") if id.lower() in everything.lower()] == []


def test_a_speaker_called_by_a_number_or_an_address_keeps_that_kind(workspace):
    keep(workspace, *(replace(said(f"I am {id}"), speaker=id) for id in IDS[:4]))
    shapes = r"\+49 \d{3} \d{8}", r"\w+@\w+\.com", r"\w+", r"[A-Z]\d{3}[A-Z]{2}\d[A-Z]{2}"
    for turn, shape in zip(download(workspace)[0], shapes, strict=True):
        assert re.fullmatch(shape, turn["speaker"]) and turn["content"] == f"I am {turn['speaker']}"
