"""A detector, a file format and a memory system, as docs/plugins.md describes them."""

import json
import re
from contextlib import contextmanager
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
