"""Another copy of a stored conversation is recognised, and a different one is not taken for it."""

import pytest

from inspector.core.conversation import Conversation, Message
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.service.ingest import store

CHAT = ["Hi", "Hi", "How are you?", "Tired", "ok", "Lunch at one?", "ok", "See you"]


def load(workspace, texts, people=("Ann", "Bob"), uuid="", day=""):
    """None stands for a deleted message."""
    messages = tuple(Message("user", text, people[n % 2], day) for n, text in enumerate(texts) if text)
    return store(workspace, [Conversation(messages, "Ann", uuid=uuid)], "tester")


def stored(workspace):
    conversations = workspace.store.conversations
    return [[m.content for m in conversations.messages_of([info.id])] for info in conversations.infos()]


@pytest.mark.parametrize("uuid", ["", "chat-1"])
@pytest.mark.parametrize("deleted", range(len(CHAT)))
def test_a_later_copy_with_a_message_deleted_continues_the_first(workspace, deleted, uuid):
    load(workspace, CHAT, uuid=uuid)
    later = load(workspace, [*(None if n == deleted else text for n, text in enumerate(CHAT)), "ok", "Here"], uuid=uuid)
    assert (later.added, stored(workspace)) == (2, [[*CHAT, "ok", "Here"]])


def test_a_message_that_the_first_copy_lacked_is_kept_and_reported(workspace):
    load(workspace, [None if text == "Tired" else text for text in CHAT])
    assert (load(workspace, CHAT).moved, len(stored(workspace)), stored(workspace)[0][-1]) == (1, 1, "Tired")
    assert load(workspace, CHAT).added == 0


@pytest.mark.parametrize("short", [1, 2, 3])
def test_a_longer_copy_of_a_short_paste_continues_it(workspace, short):
    for texts in CHAT[:short], CHAT, CHAT[:short], CHAT:
        load(workspace, texts)
    assert stored(workspace) == [CHAT]


@pytest.mark.parametrize(
    ("texts", "options"),
    [(CHAT[:3], {"people": ("Ann", "Cy")}), (CHAT, {"people": ("Ann", "Cy")}), (CHAT, {"day": "2026-02-01"})],
)
def test_other_people_or_another_day_make_another_conversation(workspace, texts, options):
    load(workspace, CHAT[:3], day="2026-01-01")
    for _ in range(2):
        load(workspace, texts, **options)
    assert stored(workspace) == [CHAT[:3], texts]


def test_chats_that_only_open_alike_stay_apart(workspace):
    other = [*CHAT[:3], "Fine", "Good"]
    for texts in CHAT, other, [*other, "Bye"]:
        load(workspace, texts)
    assert stored(workspace) == [CHAT, [*other, "Bye"]]


def test_no_copy_brings_a_forgotten_conversation_back(workspace):
    copies = [CHAT[:2], CHAT, [None, *CHAT[1:]]]
    for texts in copies:
        load(workspace, texts)
    request = Request(messages=tuple(workspace.store.conversations.message_ids(None)))
    forget(workspace, request, plan_forgetting(workspace, request).digest)
    assert [load(workspace, texts).added for texts in copies] == [0, 0, 0]
