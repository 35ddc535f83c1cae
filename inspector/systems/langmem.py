"""The adapter for LangMem, over a LangGraph store.

The settings are `path` (SQLite) or `url` (PostgreSQL), and `namespace`, the template that the assistant gives LangMem.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from langgraph.store.base import PutOp

from inspector.core.errors import InputError
from inspector.core.fields import langmem_text
from inspector.systems import langgraph_stores
from inspector.systems.adapter import (
    PAGE,
    WRITER,
    Complete,
    Config,
    Connection,
    OutgoingMessage,
    StoredMemory,
    Verifiable,
    all_of,
    as_ours,
    in_pages,
)
from inspector.systems.isolation import silence
from inspector.systems.vectors import nearest

Namespace = tuple[str, ...]
_PLAIN_KEY = re.compile(r"[0-9a-f-]{32,36}|[a-z]?[-_]?[0-9]{0,4}")
_SHOWN_TO_MODEL = 5  # As many as LangMem's own store manager shows it.


def embedded(folder: Path) -> dict[str, Any]:
    return {"path": str(folder / "store.sqlite"), "namespace": ["memories", "{langgraph_user_id}"]}


@contextmanager
def connect(config: Config) -> Iterator["LangMem"]:
    silence("langgraph", "langmem", "extraction", "trustcall", "psycopg")
    template = config.settings.get("namespace", [])
    if not isinstance(template, list) or not all(
        isinstance(each, str) and each and "." not in each for each in template
    ):
        raise InputError('The setting namespace is not a list of labels; write it as ["memories", "{user_id}"].')
    with langgraph_stores.opened(config) as opened:
        yield LangMem(opened, tuple(template))


class LangMem(Connection):
    """The labels in the place of the template's `{variables}` name a user, who also has the namespaces below theirs.

    Without a variable, each namespace is a user of its own.
    """

    def __init__(self, opened: langgraph_stores.OpenStore, template: Namespace) -> None:
        self.store, self._opened, self._template = opened.store, opened, template
        self._variables = [place for place, label in enumerate(template) if label.startswith("{")]

    def _user_in(self, namespace: Namespace) -> str | None:
        """None if the namespace lies outside the template."""
        fixed = [(place, label) for place, label in enumerate(self._template) if place not in self._variables]
        if len(namespace) < len(self._template) or any(namespace[place] != label for place, label in fixed):
            return None
        return ".".join([namespace[place] for place in self._variables] or namespace)

    def _namespace(self, user: str) -> Namespace:
        labels = user.split(".")
        if not self._variables:
            return tuple(labels)
        given = dict(zip(self._variables, labels, strict=False))
        return tuple(given.get(place, label) for place, label in enumerate(self._template))

    def add(self, entry: OutgoingMessage, model: Complete | None) -> None:
        namespace = self._namespace(entry.user)
        if self._user_in(namespace) != entry.user:
            raise InputError("To write there, the namespace needs exactly one {variable}; change it and connect again.")
        if not self._opened.tables:
            self.store.setup()
            self._opened.tables = True
        known: dict[str, StoredMemory] = {}
        drawn = {str(uuid4()): entry.text}
        if model:
            from inspector.systems.langmem_manager import draw

            related = self._ranked(entry.user, entry.text, _SHOWN_TO_MODEL, {"conversation": entry.conversation})
            known = {each.id: each for each in related}
            drawn = draw(entry, {key: each.text for key, each in known.items()}, model)
        puts = []
        for key, text in drawn.items():
            sources = [*(known[key].sources if key in known else ()), entry.message]
            ours = {"writer": WRITER, "conversation": entry.conversation, "sources": sources, "inferred": bool(model)}
            puts.append(
                PutOp(namespace, key, {"kind": "Memory", "content": {"content": text}} | ours, ["content.content"])
            )
        self.store.batch(puts)

    def search(self, user: str, query: str, limit: int = 10) -> list[StoredMemory]:
        return self._ranked(user, query, limit, None) if query.strip() else []

    def _ranked(self, user: str, query: str, limit: int, wanted: dict[str, int] | None) -> list[StoredMemory]:
        """A store that is not ours was indexed by a model that we do not have, so our encoder ranks its items."""
        if not self.store.index_config:
            return nearest(self._listed(user, wanted), query, limit)
        return self._of(user, self.store.search(self._namespace(user), query=query, filter=wanted, limit=limit))

    def users(self) -> list[str]:
        namespaces = all_of(lambda most: self.store.list_namespaces(limit=most)) if self._opened.tables else []
        return sorted({user for each in namespaces if (user := self._user_in(each))})

    def pages(self, user: str, size: int = PAGE) -> Iterator[Sequence[StoredMemory]]:
        return in_pages(self._listed(user, None), size)

    def _listed(self, user: str, wanted: dict[str, int] | None) -> list[StoredMemory]:
        if not (user and self._opened.tables):
            return []
        prefix = self._namespace(user)
        return self._of(
            user, all_of(lambda most: self.store.search(prefix, filter=wanted, limit=most, refresh_ttl=False))
        )

    def _of(self, user: str, items: Sequence[Any]) -> list[StoredMemory]:
        """A search by prefix also finds the namespaces below it, which may be another user's."""
        return [_memory(item, user) for item in items if self._user_in(item.namespace) == user]

    def remove(self, items: Collection[StoredMemory]) -> None:
        for some in in_pages(items, PAGE):
            self.store.batch([PutOp(tuple(each.at.split(".")), each.id, None) for each in some])
        self._opened.compact()

    def verifiable(self) -> Verifiable:
        return self._opened.verifiable


def _memory(item: Any, user: str) -> StoredMemory:
    ours = item.value.get("writer") == WRITER
    text = item.value["content"]["content"] if ours else langmem_text(item.value)
    notes = "" if _PLAIN_KEY.fullmatch(item.key) else f"({item.key})"  # An assistant may key an item by a name.
    memory = StoredMemory(
        item.key, text, notes=notes, user=user, at=".".join(item.namespace), time=str(item.created_at)
    )
    return as_ours(memory, item.value) if ours else memory
