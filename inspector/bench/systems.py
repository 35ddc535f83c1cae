"""Somebody else's memory system in the place of our search, in any benchmark."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from secrets import token_hex
from typing import Any

from inspector.core.errors import ModelError, foreign_errors_as
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Backend, Passage
from inspector.systems.adapter import Complete, Config, Connection, OutgoingMessage, user_of
from inspector.systems.registry import System

Search = Callable[[str, int], list[Passage]]
"""For a question, at most so many turns, the best first. Each has the text that the memory gives for it."""

_OWNER = 1


@dataclass(frozen=True)
class Rival:
    """`settings` lead to a system that has no embedded form. Without a `model`, it is given turns to keep verbatim."""

    name: str
    system: System
    settings: Mapping[str, Any] | None = None
    model: Complete | None = None

    @property
    def caveat(self) -> str:
        """What to say beside its figures."""
        if self.system.model != "own":
            return ""
        return f"{self.name} does not say which turns a memory rests on, so each counts as the turn most like it."

    @contextmanager
    def holding(self, turns: Sequence[Passage], advance: Callable[[], object] = lambda: None) -> Iterator[Search]:
        """A search of a store that holds these turns alone, and that is deleted afterwards."""
        # A server may have other users, so ours gets a name that nobody has.
        prefix = "" if self.settings is None else f"bench-{token_hex(8)}-"
        user = user_of(_OWNER, prefix)
        with foreign_errors_as(self._failed), ExitStack() as stack:
            if self.settings is None:
                store = stack.enter_context(self.system.temporary())
            else:
                store = stack.enter_context(self.system.open(Config(self.settings)))
                stack.callback(_remove, store, user)
            for number, turn in enumerate(turns, 1):
                if turn.text.strip():
                    entry = OutgoingMessage(_OWNER, turn.conversation + 1, number, "user", _dated(turn), prefix)
                    store.add(entry, self.model)
                advance()
            store.flush()
            closing = stack.pop_all()
        try:
            yield foreign_errors_as(self._failed)(_searching(store, user, turns))
        finally:
            with foreign_errors_as(self._failed):
                closing.close()

    def _failed(self, error: str) -> ModelError:
        return ModelError(f"{self.system.title} failed ({error}); check its installation, or that its server runs.")


def _dated(turn: Passage) -> str:
    """The contract has no field for a speaker or a time, and our own search knows both."""
    return f"[{turn.time[:10]}] {turn.said}" if turn.time else turn.said


def _searching(store: Connection, user: str, turns: Sequence[Passage]) -> Search:
    by_words = Index(replace(turn, id=place, conversation=place) for place, turn in enumerate(turns))

    def search(question: str, most: int) -> list[Passage]:
        texts: dict[int, list[str]] = {}
        for memory in store.search(user, question, most):
            places = [number - 1 for number in memory.sources if 0 < number <= len(turns)]
            for place in places or (hit.passage.id for hit in by_words.candidates(memory.text, Backend.BM25, 1)):
                texts.setdefault(place, []).append(memory.text)
        return [_as_turn(turns[place], said) for place, said in texts.items()][:most]

    return search


def _as_turn(turn: Passage, memories: list[str]) -> Passage:
    return turn if memories == [_dated(turn)] else replace(turn, text="\n".join(memories), speaker="")


def _remove(store: Connection, user: str) -> None:
    try:
        store.remove(store.items([user]))
    finally:
        store.remove_user(user)
