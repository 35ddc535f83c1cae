"""One owner's sentences and instructions, as the store holds them."""

from inspector.disclosure.history import History
from inspector.workspace import Workspace


def read_history(workspace: Workspace, owner_id: int, sample: bool) -> History:
    """Of their samples, or of their other conversations. The last one that was read is cached."""
    store = workspace.store
    with workspace.lock:
        theirs = [each for each in store.conversations.of_owner(owner_id) if each.sample == sample]
        corrected, kept = store.corrections.all(), store.kept_rules.of(owner_id, sample)
        version = workspace.revision, theirs, corrected, kept, workspace.policy

    def hash(name: str) -> str:
        return workspace.blocklist.digest("rule name", *name.casefold().split())

    def read() -> History:
        conversations = list(store.conversations.read_all(each.id for each in theirs))
        return History(conversations, workspace.policy, corrected, kept, hash)

    return workspace.cache.get("history", read, version)
