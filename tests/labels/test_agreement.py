from dataclasses import replace

import pytest
from making import cloud, keep, said

from inspector import InputError
from inspector.core.conversation import LabelSet
from inspector.labels.adjudication import is_open, sides, stamp
from inspector.labels.agreement import agreement, alpha, kappa
from inspector.labels.editing import Annotator, relabel
from inspector.labels.gold import gold
from inspector.service.edits import adjudicate, apply


def labelled(**marked):
    """A message with each annotator's marked text."""
    versions = [LabelSet("person", name, said(text).labels, reviewed=True) for name, text in marked.items()]
    return said(next(iter(marked.values()))).with_versions(versions)


def disputed():
    return labelled(
        Ann="{Real Name|Lan} has {Medical Health|mild asthma} in {Precise Location|Oslo}",
        Ben="{Real Name|Lan} has mild {Medical Record|asthma} in Oslo",
    )


def reread(workspace, message):
    return workspace.store.conversations.messages([message.id])[0]


def test_alpha_matches_krippendorffs_example():
    """Four observers, twelve units and missing values, from "Computing Krippendorff's Alpha-Reliability" (2011)."""
    rows = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
    units = [{who: row[unit] for who, row in rows.items() if row[unit] != "."} for unit in range(12)]
    assert alpha(units) == pytest.approx(0.743, abs=5e-4)


def test_kappa_matches_cohens_example():
    """Two judges and 200 cases, from "A Coefficient of Agreement for Nominal Scales" (1960)."""
    table = [[88, 14, 18], [10, 40, 10], [2, 6, 12]]
    cases = [{"A": str(a), "B": str(b)} for a in range(3) for b in range(3) for _ in range(table[a][b])]
    assert kappa(cases) == pytest.approx(0.492, abs=5e-4)


def test_agreement_counts_labels_and_places():
    found = agreement([disputed(), labelled(Ann="{Email|a@b.c}"), said("{Email|a@b.c}")])
    assert (found.messages, found.span_f1) == (1, pytest.approx(2 / 5))
    # Types: one of three places agrees, and chance gives 1/9. Levels: two agree, and chance gives 3/9.
    assert (found.kappa_type, found.kappa_level) == (pytest.approx(1 / 4), pytest.approx(1 / 2))
    assert found.alpha_type == pytest.approx(1 - (4 / 6) / (28 / 30))
    assert {each.type: each.span_f1 for each in found.types if each.agreed} == {"Real Name": 1}


def test_each_pair_is_measured_on_the_messages_that_it_shares():
    same = "{Real Name|Lan} at {Password|hunter2}"
    found = agreement([disputed(), labelled(Ann=same, Cy=same), labelled(Ben="Hi", Cy="Hi")])
    assert [(p.first, p.second, p.span_f1, p.kappa_type) for p in found.pairs[1:]] == [
        ("Ann", "Cy", 1, 1),
        ("Ben", "Cy", None, None),
    ]
    assert agreement([]).alpha_level is None


def test_a_ruling_is_gold_and_what_the_cloud_gets(workspace):
    chat = keep(workspace, disputed(), "Back to {Precise Location|Oslo}")
    message = chat.messages[0]
    assert is_open(message) and gold(message) is None
    adjudicate(workspace, "Cy", message.id, stamp(message), [0, None])
    message = reread(workspace, message)
    assert [span.text(message.content) for span in gold(message).spans] == ["Lan", "mild asthma"]
    assert cloud(workspace, chat.id)[0] == "<Real_Name_1> has <Medical_Health_1> in Oslo"
    assert not is_open(message)
    assert agreement([message]) == agreement([disputed()])


def test_an_edit_after_a_ruling_reopens_it_and_changes_nothing_until_the_next(workspace):
    chat = keep(workspace, disputed())
    [message] = chat.messages
    adjudicate(workspace, "Cy", message.id, stamp(message), [0, None])
    ruled = cloud(workspace, chat.id)
    name, _, oslo = message.version("person", "Ann").spans
    apply(workspace, Annotator("Di"), [relabel(message.id, 27, [name], [replace(name, type="School"), oslo])], "add")
    message = reread(workspace, message)
    assert is_open(message) and gold(message).author == "Cy" and cloud(workspace, chat.id) == ruled
    assert [side.author for side in sides(message)] == ["Di", "Cy"]
    adjudicate(workspace, "Cy", message.id, stamp(message), [1, 0])
    assert cloud(workspace, chat.id) == ["<Real_Name_1> has <Medical_Health_1> in <Precise_Location_1>"]
    assert not is_open(reread(workspace, message))


@pytest.mark.parametrize(("stale", "choices"), [(1, [0, 0]), (0, [0]), (0, [0, 2]), (0, [0, -1])])
def test_a_ruling_that_does_not_fit_is_refused(workspace, stale, choices):
    [message] = keep(workspace, disputed()).messages
    with pytest.raises(InputError):
        adjudicate(workspace, "Cy", message.id, stamp(message) + stale, choices)
    assert reread(workspace, message) == message
