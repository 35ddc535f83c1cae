"""What is worked out from the store and kept in memory."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")


class Cache:
    """It may hold private text, so forgetting empties it. `generation` counts how often that has happened."""

    def __init__(self) -> None:
        self.generation = 0
        self._entries: dict[Hashable, tuple[object, Any]] = {}

    def get(self, name: Hashable, build: Callable[[], T], version: object = None) -> T:
        """What is kept under that name, which is built anew if it is missing or of another `version`."""
        entries = self._entries  # If the cache is emptied meanwhile, what is built goes into the discarded table.
        if not (kept := entries.get(name)) or kept[0] != version:
            kept = entries[name] = version, build()
        return cast(T, kept[1])

    def peek(self, name: Hashable) -> Any:
        """What is kept under that name, of whatever version; else None."""
        return self._entries.get(name, (None, None))[1]

    def drop(self, name: Hashable) -> None:
        self._entries.pop(name, None)

    def clear(self) -> None:
        self._entries = {}
        self.generation += 1
