from dataclasses import replace

import numpy as np
import pytest
from making import keep, said, until

from inspector.core.conversation import Message, Span
from inspector.core.errors import ModelError
from inspector.core.taxonomy import Level
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.labels.editing import Annotator, relabel
from inspector.retrieval.encoder import WIDTH
from inspector.retrieval.passage import Backend
from inspector.service import search
from inspector.service.edits import apply
from inspector.service.runtime import Runtime
from inspector.service.session import View
from inspector.ui.toolbar import status
from inspector.workspace import indexes
from inspector.workspace.indexes import embed_missing, index_of


@pytest.fixture
def embedded(monkeypatch, embed):
    """Every text that the stand-in for the encoder is given."""
    seen = []
    monkeypatch.setattr(indexes, "load_encoder", lambda: lambda texts: seen.extend(texts) or embed(texts))
    return seen


def owner(workspace, name="Ana Ruiz"):
    return workspace.owner_id(name)


def erase(workspace, **what):
    forget(workspace, Request(**what), plan_forgetting(workspace, Request(**what)).digest)


def vector_ids(workspace):
    return workspace.store.db.column("SELECT message_id FROM derived_vectors ORDER BY 1")


def test_an_index_is_one_owners_and_follows_imports_without_a_model(workspace, embedded):
    keep(workspace, "The boiler is broken.")
    keep(workspace, "My kayak is blue.", owner="Bo")
    assert index_of(workspace, owner(workspace)).search("kayak") == []
    [added] = keep(workspace, Message("user", "I sold the kayak."), uuid="second").messages
    assert [hit.passage.id for hit in index_of(workspace, owner(workspace)).search("kayak")] == [added.id]
    assert index_of(workspace, owner(workspace)) is index_of(workspace, owner(workspace))
    assert embedded == []


def test_a_corrected_label_changes_the_profile(workspace):
    first, second = keep(workspace, "I have {Medical Health|asthma}.", "The gout is back.").messages
    assert index_of(workspace, owner(workspace)).search("gout", Backend.PROFILE) == []
    edit = relabel(second.id, len(second.content), [], [Span(4, 8, "Medical Health", Level.PL3)])
    apply(workspace, Annotator("Ann"), [edit], "add")
    hits = index_of(workspace, owner(workspace)).search("gout", Backend.PROFILE)
    assert [hit.passage.id for hit in hits] == [second.id, first.id]


def test_vectors_are_stored_once_and_reach_an_index_that_exists(workspace, embedded):
    _, second = keep(workspace, "The boiler is broken.", said("My kayak is blue.", speaker="Bo")).messages
    index_of(workspace, owner(workspace))
    embed_missing(workspace)
    embed_missing(workspace)
    assert embedded == ["The boiler is broken.", "Bo: My kayak is blue."]
    best = index_of(workspace, owner(workspace)).search("Bo: My kayak is blue.", Backend.DENSE)[0]
    assert (best.passage.id, best.similarity) == (second.id, pytest.approx(1, abs=1e-3))


def test_forgetting_takes_the_text_and_its_vector(workspace, embedded):
    cut, kept, gone = keep(workspace, "Ring {Phone Number|555 0100} now.", "Lunch is at one.", "A kayak.").messages
    embed_missing(workspace)
    assert index_of(workspace, owner(workspace)).search("0100")[0].coverage == 1
    erase(workspace, values=("555 0100",))
    erase(workspace, messages=(gone.id,))
    assert vector_ids(workspace) == [kept.id]
    assert not any(hit.coverage for hit in index_of(workspace, owner(workspace)).search("0100 kayak"))
    embed_missing(workspace)
    assert vector_ids(workspace) == [cut.id, kept.id]
    assert "0100" not in embedded[-1]


def test_a_vector_of_text_that_was_forgotten_meanwhile_is_not_stored(workspace, monkeypatch):
    def embed(texts):
        if secret := "0100" in texts[0]:
            erase(workspace, values=("555 0100",))
        return np.full((1, WIDTH), secret, np.float32)

    keep(workspace, "Ring {Phone Number|555 0100} now.")
    monkeypatch.setattr(indexes, "load_encoder", lambda: embed)
    embed_missing(workspace)
    assert workspace.store.db.column("SELECT vector FROM derived_vectors") == [bytes(2 * WIDTH)]


def test_the_pages_search_uses_the_reranker_only_when_it_is_asked_for(workspace, session, embedded, monkeypatch):
    asked = []
    monkeypatch.setattr(search, "load_reranker", lambda: lambda text, texts: asked.append(text) or np.zeros(len(texts)))
    session = replace(session, view=View(keep(workspace, "The boiler is broken.").id))
    embed_missing(workspace)
    search.retrieve(session, "boiler")
    monkeypatch.setenv("INSPECTOR_RERANK", "1")
    assert [hit.passage.text for hit in search.retrieve(session, "broken")] == ["The boiler is broken."]
    assert asked == ["broken"]


def test_in_the_background_a_missing_model_is_reported_and_words_still_rank(workspace, session, monkeypatch):
    def refuse():
        raise ModelError("No model.")

    monkeypatch.setattr(indexes, "load_encoder", refuse)
    monkeypatch.setattr(Runtime, "uses_models", True)
    keep(workspace, "The boiler is broken.")
    session.runtime.index()
    until(lambda: status(session)["search_problem"] == "No model.")
    assert len(index_of(workspace, owner(workspace)).search("boiler")) == 1
