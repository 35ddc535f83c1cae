"""A memory system's dump as a conversation, so that it is scanned, with the dump's graph in `extra["graph"]`."""

from collections import defaultdict
from hashlib import sha256
from typing import Any, Literal

from inspector.core.conversation import Message
from inspector.core.text import Lexicon
from inspector.formats.reading import Reading


class Dump:
    def __init__(self) -> None:
        self._messages: list[Message] = []
        self._nodes: dict[str, dict[str, Any]] = {}
        self._links: dict[tuple[str, str], bool] = {}

    def node(self, id: str, kind: Literal["episode", "fact", "entity"], text: str) -> str:
        """Add a node unless it is there. One that the dump names but does not hold has no text."""
        self._nodes.setdefault(id, {"id": id, "kind": kind, "text": text, "message": None})
        return id

    def said(self, id: str, kind: Literal["episode", "fact", "entity"], message: Message, name: str = "") -> str:
        """Add a node whose text is scanned."""
        id = id if id and id not in self._nodes else f"{kind} {len(self._nodes)}"
        self._nodes[id] = {"id": id, "kind": kind, "text": name or message.content, "message": len(self._messages)}
        self._messages.append(message)
        return id

    def link(self, source: str, target: str, *, inferred: bool = False) -> None:
        self._links.setdefault((source, target), inferred)

    def add_to(self, reading: Reading, owner: str, title: str) -> None:
        """A fact that names an entity is taken to be about it."""
        by_name = defaultdict(list)
        entities: Lexicon[list[str]] = Lexicon()
        for node in self._nodes.values():
            if node["kind"] == "entity":
                by_name[node["text"]].append(node["id"])
                entities.add(node["text"], by_name[node["text"]])
        for node in self._nodes.values():
            for _, _, ids in entities.find(node["text"]) if node["kind"] == "fact" else ():
                self.link(node["id"], ids[0], inferred=True)
        links = [{"source": a, "target": b, "inferred": inferred} for (a, b), inferred in self._links.items()]
        # A later dump with other nodes is another picture of the memory, and not more of this one.
        uuid = sha256(" ".join(sorted(self._nodes)).encode()).hexdigest()[:16]
        graph = {"nodes": list(self._nodes.values()), "links": links}
        reading.add(self._messages, owner, title=title, uuid=uuid, extra={"graph": graph})
