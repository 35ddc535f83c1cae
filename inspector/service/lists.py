"""Keeping the stored labels in step with the word lists, and with the words and patterns of the policy file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from inspector.core.progress import batched
from inspector.workspace import Workspace

_APPLIED = "policy entries"
_AT_ONCE = 1000


def apply_lists(workspace: Workspace, message_ids: Sequence[int]) -> None:
    stored, pins, changes = workspace.store.conversations, workspace.pins, defaultdict(list)
    conversation_of = stored.by_message(message_ids)
    for message in stored.messages(message_ids):
        if (found := message.version("detector")) and (ordered := pins.over(message.content, found)) != found:
            changes[conversation_of[message.id]].append((message, [replace(ordered, action="list", time="")]))
    for info, changed in changes.items():
        workspace.record(info, changed)


def follow_policy(workspace: Workspace) -> None:
    """New entries hold at once. If one has gone, only the detector can say what belongs there, so it reads again."""
    policy, store = workspace.policy, workspace.store
    entries = [("allow", word) for word in policy.allowed] + [
        (kind, repr((name, type.level.value, type.context, text)))
        for name, type in policy.types.items()
        for kind, texts in (("pattern", type.patterns), ("word", type.words))
        for text in texts
    ]
    with workspace.lock:
        now, then = {workspace.blocklist.digest(*entry) for entry in entries}, set(store.db.setting(_APPLIED) or ())
        if now != then:
            with workspace.writing():
                for ids in batched(store.conversations.message_ids(None), _AT_ONCE):
                    apply_lists(workspace, ids)
                if then - now:
                    store.detection.ask_again()
                store.db.set_setting(_APPLIED, sorted(now))
