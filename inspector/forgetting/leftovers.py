"""The audit's search of all stored text for what is blocked: with the matcher, and then in a cruder way of its own."""

from collections import defaultdict

from inspector.core.conversation import Message
from inspector.core.matcher import is_very_short
from inspector.core.words import Phrase, joined, tally
from inspector.forgetting.receipts import Check, counted_check
from inspector.workspace import Workspace

_LISTED = 10


class Leftovers:
    """A match that its request left unticked does not count. Nor does a very short one: format 1 noted none."""

    def __init__(self, workspace: Workspace) -> None:
        self._store, self._blocklist = workspace.store, workspace.blocklist
        self._kept: defaultdict[int, set[str]] = defaultdict(set)
        self._kept_by_owner: defaultdict[int, set[str]] = defaultdict(set)
        kept = self._store.blocks.kept()
        conversation_of = self._store.conversations.by_message(id for id, _ in kept)
        for id, family in kept:
            self._kept[id].add(family)
            self._kept_by_owner[conversation_of[id].owner_id if id in conversation_of else 0].add(family)
        self._messages = 0
        # The ids of the messages in which something was found, with 0 for each other text.
        self._held: list[int] = []
        self._sure: list[int] = []
        self._alike: list[int] = []

    def outside_messages(self) -> list[tuple[int, str]]:
        """The vaults' values and all other text, each with the owner whose blocks apply to it."""
        scopes = {0, *(block.owner_id for block in self._store.blocks.all() if block.length and not block.within)}
        texts = [(id, text) for id in scopes for text in self._store.erasure.free_text(id)]
        return [*self._store.erasure.vault_values(), *texts]

    def read(self, message: Message, owner_id: int, digest: str) -> None:
        self._messages += self._blocklist.has_message(digest, owner_id)
        self._search(message.content, owner_id, message.id, self._kept.get(message.id, set()))

    def read_other(self, owner_id: int, text: str) -> None:
        self._search(text, owner_id, 0, self._kept_by_owner.get(owner_id, set()) if owner_id else set())

    def _search(self, text: str, owner_id: int, id: int, kept: set[str]) -> None:
        found = self._blocklist.values_in(text, owner_id)
        if any(family not in kept and not is_very_short(written) for family, written in found):
            self._held.append(id)
        elif traces := [sure for family, sure in self._blocklist.traces_in(text, owner_id) if family not in kept]:
            (self._sure if id and any(traces) else self._alike).append(id)

    def checks(self) -> list[Check]:
        traces = self._sure + self._alike
        return [
            counted_check("No blocked message is stored", self._messages, "Messages that are"),
            Check("No blocked value is stored", not self._held, _where(self._held, "Texts that hold one")),
            Check(
                "A second, cruder search finds no blocked value either",
                not self._sure and (not self._alike or None),
                _where(traces, "Texts that have its letters or digits in a row, perhaps by chance"),
            ),
        ]


def _where(ids: list[int], noun: str) -> str:
    found = tally(noun, len(ids))
    if listed := ", ".join([str(id) for id in ids if id][:_LISTED]):
        found = Phrase("{what}: {n} (messages {ids}).", what=Phrase(noun), n=len(ids), ids=listed)
    return joined(" ", [found, Phrase("Forget the value again.")]) if ids else ""
