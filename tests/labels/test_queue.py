from dataclasses import replace

import pytest
from making import said

from inspector import InputError
from inspector.core.conversation import LabelSet
from inspector.core.taxonomy import TYPES, Level
from inspector.labels.queue import Split, rank

USUAL = [said("Ask {Real Name|Lan Wu} today"), said("{Real Name|Lan Wu} is here"), said("Nothing private")]


def first(message, others=USUAL):
    """The reasons of a message that has to lead the queue, though it came last."""
    ranked = rank([replace(each, id=id) for id, each in enumerate([*others, message])], TYPES)
    assert next(iter(ranked)) == len(others)
    return [(each.why, message.content[each.start : each.end], each.instead) for each in ranked[len(others)]]


def detected(marked, *versions, **fields):
    message = said(marked)
    spans = tuple(replace(span, **fields) for span in message.labels)
    return message.with_versions([LabelSet("detector", "default", spans), *versions])


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("I saw Lan Wu", ("missing", "Lan Wu", "Real Name")),
        ("I saw {School|Lan Wu}", ("type", "Lan Wu", "Real Name")),
        ("I {Real Name|saw Lan} Wu", ("edges", "Lan Wu", "Real Name")),
        ("I have {Medical Health|asth}ma", ("edges", "asth", "")),
    ],
)
def test_a_label_at_odds_with_the_others_comes_first(marked, reason):
    assert first(said(marked)) == [reason]


def test_a_level_that_contradicts_its_type_comes_first():
    message = said("It is {Password|hunter2}")
    low = replace(message, labels=(replace(message.labels[0], level=Level.PL2),))
    assert first(low) == [("level", "hunter2", "PL4")]


def test_the_detector_is_heard_when_unsure_divided_or_sure_of_a_mistake():
    assert first(detected("I have {Medical Health|gout}", source="tagger", score=0.55)) == [("unsure", "gout", "")]
    ruled = [detected("PIN {PIN|4821}", source="rule:pin")] * 2
    assert ("rules", "4821", "PIN") in first(detected("Try {Zip Code|4821}", source="tagger"), ruled)
    overlooked = detected("Mail {Email|a@b.org}", LabelSet("imported", "file"), source="rule:email", score=0.99)
    borne_out = [detected(m, LabelSet("imported", "", said(m).labels), source="rule:email") for m in ["{Email|c@d.e}"]]
    assert first(overlooked, borne_out * 9) == [("model", "a@b.org", "Email")]


def test_a_split_is_even_has_the_chosen_overlap_and_stays_as_messages_come():
    split = Split(("Ann", "Ben", "Cy"), 20)
    ann, ben, cy = split.shares(range(1, 301)).values()
    assert ann | ben | cy == set(range(1, 301))
    assert [len(share) for share in (ann, ben, cy)] == pytest.approx([120] * 3, abs=4)
    assert [len(both) for both in (ann & ben, ann & cy, ben & cy)] == pytest.approx([20] * 3, abs=4)
    assert split.shares(range(1, 101))["Ann"] == {id for id in ann if id <= 100}
    assert Split(("Ann", "Ben"), 100).shares([1, 2]) == {"Ann": {1, 2}, "Ben": {1, 2}}


@pytest.mark.parametrize("names", [("Ann",), ("Ann", "Ann"), ("Ann", " ")])
def test_a_split_takes_two_names(names):
    with pytest.raises(InputError):
        Split(names)


def test_the_queue_finds_spoiled_labels_even_with_the_rules_alone(cli, shared):
    result = cli("bench", "queue", shared / "bench/memprivacy_bench.jsonl", "--detector", "rules", "--seeds", 2)
    assert float(result.out.splitlines()[-1].split()[1].rstrip("%")) > 50
