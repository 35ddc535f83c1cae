"""A detector, a file format and a memory system, as docs/plugins.md describes them."""

import json
import re
from contextlib import contextmanager, nullcontext
from pathlib import Path
from uuid import uuid4

from inspector import Span


class Badges:
    name = "badges"

    def __call__(self, conversation, advance=None):
        found = (re.finditer(r"BADGE-\d+", message.content) for message in conversation.messages)
        return [tuple(Span(*match.span(), "Badge", "PL3") for match in matches) for matches in found]


class Arrows:
    def recognises(self, data):
        return data.startswith(b"ARROWS")

    def read(self, data):
        turns = (line.split(" -> ", 1) for line in data.decode("utf-8-sig").splitlines()[1:])
        yield {"messages": [{"role": role, "content": text} for role, text in turns]}


arrows = Arrows()


class Notebook:
    def __init__(self, path):
        self.path = path

    def add(self, message, model):
        memory = {"id": uuid4().hex, "text": message.text, "conversation": message.conversation}
        self.path.write_text(json.dumps([*self.held(), memory | {"sources": [message.message], "user": message.user}]))

    def held(self):
        return json.loads(self.path.read_text()) if self.path.exists() else []

    def search(self, user, query, limit):
        theirs = [memory for memory in self.held() if memory["user"] == user]
        return sorted(theirs, key=lambda memory: -len(set(memory["text"].split()) & set(query.split())))[:limit]

    def traces(self):
        return {}

    def erase(self, ids, conversations, doomed):
        self.path.write_text(json.dumps([memory for memory in self.held() if memory["id"] not in ids]))


@contextmanager
def connect(folder):
    yield Notebook(folder / "notes.json")


class Shelf:
    def __init__(self, path):
        self.path = path
        self.books = json.loads(path.read_text()) if path.exists() else []

    def add(self, message, model):
        ours = {"conversation": message.conversation, "sources": [message.message]}
        self.books.append({"id": uuid4().hex, "text": message.text, "user": message.user} | ours)
        self.path.write_text(json.dumps(self.books))

    def search(self, user, query, limit):
        return [book for book in self.books if book["user"] == user and query in book["text"]][:limit]

    def users(self):
        return {book["user"] for book in self.books}

    def pages(self, user, size):
        theirs = [book for book in self.books if book["user"] == user]
        return (theirs[at : at + size] for at in range(0, len(theirs), size))

    def remove(self, items):
        self.books = [book for book in self.books if book["id"] not in {item["id"] for item in items}]
        self.path.write_text(json.dumps(self.books))

    def verifiable(self):
        return {"files": [self.path], "unchecked": []}


class Shelves:
    example = 'path = "/srv/shelf.json"'
    paths = ("path",)

    def embedded(self, folder):
        return {"path": folder / "shelf.json"}

    def open(self, settings, read_only):
        return nullcontext(Shelf(Path(settings["path"])))


shelves = Shelves()
