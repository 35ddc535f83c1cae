from inspector.service.ingest import store_samples
from inspector.service.search import search_workspace
from inspector.service.uploads import paste


def test_a_level_gives_every_span_of_it(session):
    stored = session.workspace.store.conversations
    messages = stored.messages_of(store_samples(session.workspace))
    spans = sorted((m.id, span.start, span.end) for m in messages for span in m.labels if span.level == "PL4")
    count, holding, results = search_workspace(session, "", "", "PL4")
    assert [(each.message.id, each.start, each.end) for each in results] == spans
    assert count == len(spans) > holding == len({id for id, *_ in spans})


def test_pages_hold_every_occurrence_once(session):
    paste(session, "\n".join(f"User: Café {n}, CAFÉ and café" for n in range(70)))
    pages = [search_workspace(session, "café", "", "", page) for page in range(4)]
    assert [(count, holding, len(results)) for count, holding, results in pages] == [
        (210, 70, n) for n in (100, 100, 10, 0)
    ]
    found = {(r.message.id, r.start): r.message.content[r.start : r.end] for *_, results in pages for r in results}
    assert list(found.values()) == ["Café", "CAFÉ", "café"] * 70


def test_speakers_and_titles_are_searched(session):
    store_samples(session.workspace)
    spoken = [each.message for each in search_workspace(session, "bob whit", "", "")[2] if each.start == each.end]
    assert {message.speaker for message in spoken} == {"Bob Whitfield"}
    [titled] = search_workspace(session, "living WITH diabetes", "", "")[2]
    assert (titled.message.id, titled.title) == (1, "Living with diabetes")
    labelled = search_workspace(session, "living with diabetes", "", "PL4")[2]
    assert "Tulip-Harbor-42" in [each.message.content[each.start : each.end] for each in labelled]
