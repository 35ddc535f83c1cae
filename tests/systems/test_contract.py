"""The one contract, against every system. Mem0, LangMem and MemSearch are real; Memobase's server is a stand-in."""

import pytest

from inspector.core.errors import InputError
from inspector.systems import adapter
from inspector.systems.adapter import Config, OutgoingMessage, user_of
from inspector.systems.registry import SYSTEMS
from inspector.systems.settings import with_keys

TURNS = [
    "I row a skiff on the river every Sunday.",
    "# Not a heading\n<!-- nor a comment --> My quince tree flowered & 梨树也开花了?",
    "The boiler in the cellar is leaking again.",
]


def opened(theirs, **how):
    return SYSTEMS[theirs.system].open(Config(with_keys(theirs.settings), **how))


def texts(items):
    return "\n".join(each.words for each in items)


def test_write_search_list_erase_and_verify(theirs):
    theirs.put("bo", "Bo keeps a quince tree too.")
    with opened(theirs) as store:
        for number, text in enumerate(TURNS, 1):
            store.add(OutgoingMessage(1, 7, number, "user", text), None)
        store.add(OutgoingMessage(10, 8, 4, "assistant", "Another owner's boiler is leaking in the cellar."), None)
        store.flush()

    with opened(theirs) as store:
        assert len(store.users()) == 3 and theirs.user("bo") in store.users()
        [best, *rest] = store.search(user_of(1), 'What about the "boiler" & its leak? #cellar', 5)
        assert TURNS[2] in best.text and "Another owner" not in texts(rest)
        assert store.search(user_of(2), "boiler") == []
        assert {each.text for each in store.held([user_of(1)])} >= set(TURNS)
        if SYSTEMS[theirs.system].model != "own":
            assert (best.conversation, best.sources) == (7, (3,))
        doomed = [each for each in store.items([user_of(1)]) if "flowered" in each.words]
        store.remove(doomed)

    with opened(theirs, read_only=True) as store:
        left, verifiable = texts(store.items()), store.verifiable()
    assert "flowered" not in left and not theirs.has_bytes("flowered")
    assert all(text in left for text in (TURNS[0], TURNS[2], "Bo keeps a quince", "Another owner"))
    assert any(path.exists() for path in verifiable.files) or verifiable.unchecked


def test_pages_hold_every_item_once_and_reading_changes_nothing(theirs, monkeypatch):
    notes = [f"Note {number} " + "of many words " * 15 for number in range(25)]
    theirs.put("ana", *notes)
    theirs.put("ana2", "Somebody else's note.")
    before = theirs.files()
    for module in adapter, SYSTEMS[theirs.system].adapter():
        monkeypatch.setattr(module, "PAGE", 1, raising=False)  # So that the store is asked for several pages too.
    with opened(theirs, read_only=True) as store:
        assert store.users() == sorted(map(theirs.user, ["ana", "ana2"]))
        pages = list(store.pages(theirs.user("ana"), 10))
    items = [each for page in pages for each in page]
    assert max(map(len, pages)) == 10 and len(set(items)) == len(items)
    assert {each.text.strip() for each in items} == {note.strip() for note in notes}
    assert theirs.files() == before


@pytest.mark.parametrize("name", ["mem0", "langmem", "memsearch"])
def test_a_temporary_instance_says_which_turns_are_behind_a_result(name):
    if SYSTEMS[name].missing:
        pytest.skip(SYSTEMS[name].missing)
    with SYSTEMS[name].temporary() as store:
        assert store.search(user_of(1), "boat") == []
        for number, text in enumerate(TURNS, 1):
            store.add(OutgoingMessage(1, 1, number, "user", text), None)
        store.flush()
        assert store.search(user_of(1), "Who goes rowing?", 1)[0].sources == (1,)
        files = store.verifiable().files
    assert not any(path.exists() for path in files)


def test_a_served_system_has_no_temporary_instance():
    with pytest.raises(InputError, match="only as a server"), SYSTEMS["memobase"].temporary():
        pass
