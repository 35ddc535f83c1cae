import json
from dataclasses import replace

import pytest
from making import keep, records, said

from inspector.core.conversation import LabelSet, Message, Span
from inspector.core.taxonomy import Level
from inspector.formats import read_file, read_text
from inspector.labels.gold import gold
from inspector.masking.mask import Mode
from inspector.service.export import export
from inspector.service.ingest import store
from inspector.service.workspaces import open_workspace

TEXT = "👩‍👩‍👧 Dr Ana Ruiz,\r\n12 Oak St 53703 has Rex"
NAME, ADDRESS = Span(9, 17, "Real Name", Level.PL2), Span(20, 35, "Detailed Address", Level.PL4)
ALL = (
    NAME,
    Span(10, 13, "Real Name", Level.PL2),
    ADDRESS,
    Span(30, 35, "Zip Code", Level.PL2),
    Span(40, 43, "PER", Level.PL3),
)


@pytest.fixture
def labelled(workspace):
    versions = [
        [LabelSet("imported", "tester", ALL)],
        [LabelSet("imported", "tester", ())],
        [],
        [LabelSet("detector", "rules", (NAME,))],
        [LabelSet("detector", "rules", ())],
        [LabelSet("detector", "rules", (NAME,)), LabelSet("person", "Ann", (NAME, ADDRESS), ((0, 1),))],
        [LabelSet("person", "Ann", (NAME,), reviewed=True), LabelSet("person", "Bo", (NAME,), reviewed=True)],
        [LabelSet("person", "Ann", ALL), LabelSet("person", "Bo", ()), LabelSet("adjudicated", "Cy", (ADDRESS,))],
    ]
    turn = Message("user", TEXT, "Ana", "2026-03-02T10:00:00", ("Ana", "Bo"))
    return [keep(workspace, *map(turn.with_versions, versions)), keep(workspace, said("Hi", "assistant"), owner="Bo")]


def exported(workspace, format):
    return export(workspace, format, workspace.policy, Mode.TYPED)


def essence(conversation):
    def labels(version):
        return version and {span.label for span in version.spans}

    turns = [
        (
            replace(m, id=0, versions=(), labels=m.labels and {span.label for span in m.labels}),
            [
                (v.kind, v.kind in ("detector", "imported") or v.author, v.reviewed, v.settled, labels(v))
                for v in m.versions
            ],
            labels(gold(m)),
        )
        for m in conversation.messages
    ]
    return conversation.owner, conversation.title, conversation.uuid, turns


@pytest.mark.parametrize("format", ["bench", "label-studio", "doccano", "parquet"])
def test_a_round_trip_loses_no_label_and_makes_no_gold(workspace, labelled, tmp_path, format):
    (tmp_path / "out").write_bytes(exported(workspace, format))
    back = read_file(tmp_path / "out").conversations
    with open_workspace(tmp_path / "other", create=True) as other:
        again = [other.store.conversations.read(id) for id in store(other, back, "Di").ids]
    assert list(map(essence, again)) == list(map(essence, labelled))
    revision = workspace.revision
    assert (store(workspace, back, "Di").added, workspace.revision) == (0, revision)


def test_a_docbin_holds_every_span(workspace, labelled):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    docs = list(DocBin().from_bytes(exported(workspace, "spacy")).get_docs(Vocab()))
    assert docs[0].text == TEXT
    assert [(span.text, span.label_) for span in docs[0].spans["sc"]] == [
        ("Ana Ruiz", "Real Name"),
        ("na ", "Real Name"),
        ("12 Oak St 53703", "Detailed Address (PL4)"),
        ("53703", "Zip Code"),
        ("Rex", "PER (PL3)"),
    ]
    assert [(doc.has_annotation("ENT_IOB"), doc.user_data["labelled_by"]) for doc in docs[1:4]] == [
        (True, "imported"),
        (False, None),
        (True, "detector"),
    ]


def test_work_done_in_another_tool_comes_back_as_a_review(workspace, labelled):
    lines = records(exported(workspace, "doccano").decode())
    lines[3]["label"].append([30, 35, "Zip Code"])
    changed = read_text("\n".join(map(json.dumps, lines[::-1])), "d").conversations[1].messages[3]
    assert (gold(changed).author, len(gold(changed).spans)) == ("doccano", 2)

    tasks = json.loads(exported(workspace, "label-studio"))
    tasks[3]["annotations"] = [{"completed_by": 7, "result": tasks[3]["predictions"][0]["result"]}]
    accepted = read_text(json.dumps(tasks), "l").conversations[0].messages[3]
    assert (gold(accepted).author, len(gold(accepted).spans)) == ("annotator 7", 1)


def test_wrong_offsets_are_repaired_only_where_the_text_occurs_once():
    values = [{"start": 1, "end": 3, "text": text, "labels": ["PERSON"]} for text in ("Ana", "Bo", "Cy")]
    task = {
        "data": {"text": "Bo, Bo and Ana"},
        "annotations": [{"result": [{"type": "labels", "value": v} for v in values]}],
    }
    loaded = read_text(json.dumps([task]), "tasks")
    assert [span.label for span in loaded.conversations[0].messages[0].labels] == [(11, 14, "Real Name", "PL2")]
    assert loaded.notes[1:] == [
        "Labels whose offsets missed their text, moved to it: 1 (see record 1).",
        "Labels whose offsets miss their text, which occurs several times, skipped: 1 (see record 1).",
        "Labels whose text is not in their message, skipped: 1 (see record 1).",
    ]


def test_foreign_names_are_mapped_on_the_command_line(cli, tmp_path):
    triples = [[0, 3, "PER"], [4, 7, "ANIMAL"], [8, 11, "MISC"], [12, 15, "code"]]
    (tmp_path / "d").write_text(json.dumps({"text": "Ana Rex the 123", "label": triples}))
    assert "unknown type “ANIMAL”" in cli("import", tmp_path / "d", "--detector", "rules").err
    assert cli("import", tmp_path / "d", "--label", "ANIMAL=Pet").code == 2
    mapped = ["--label", "ANIMAL=Pet (PL3)", "--label", "MISC=-", "--label", "CODE = pin"]
    assert cli("import", tmp_path / "d", "--detector", "rules", "--unhide", *mapped).code == 0
    assert records(cli("export", "--format", "doccano").out)[0]["label"] == [
        [0, 3, "Real Name"],
        [4, 7, "Pet (PL3)"],
        [12, 15, "PIN"],
    ]
