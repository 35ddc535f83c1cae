"""What a server adds to an import: its limits, and the login's signature."""

import json
from dataclasses import replace

import pytest

from inspector import InputError
from inspector.service.session import Quota
from inspector.service.uploads import paste, upload


@pytest.fixture
def annotator(session):
    return replace(session, rights=frozenset({"label"}), login=True, quota=Quota(file_bytes=100, messages=3))


def test_a_quota_refuses_the_whole_import(annotator):
    paste(annotator, "User: one\nUser: two")
    with pytest.raises(InputError, match="up to 3 average messages"):
        paste(annotator, "User: three\nUser: four")
    with pytest.raises(InputError, match="the file is over"):
        upload(annotator, [("long", b"User: " + b"a" * 100)])
    assert [info.size for info in annotator.workspace.store.conversations.infos()] == [2]


def test_an_annotator_cannot_load_labels_under_another_name(annotator):
    task = {"data": {"text": "Hi"}, "annotations": [{"completed_by": {"email": "boss"}, "ground_truth": True}]}
    [id] = paste(annotator, json.dumps(task)).ids
    [version] = annotator.workspace.store.conversations.read(id).messages[0].versions
    assert (version.kind, version.author) == ("person", "Ann")
