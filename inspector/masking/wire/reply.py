"""Restoring a provider's reply, with only the placeholders that its request sent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from inspector.core.conversation import Message
from inspector.masking.mask import Masked, Swap
from inspector.masking.placeholders import LITERAL, Key, Placeholder, Scanner
from inspector.masking.restore import Restorer, joined
from inspector.masking.vault import Entry
from inspector.masking.wire.draft import restored_span
from inspector.masking.wire.json_restorer import JsonRestorer
from inspector.masking.wire.request import Json, Request
from inspector.masking.wire.texts import Text, Texts, parsed_json


@dataclass
class Sent:
    """The part of a vault that a request sent. `numbers` took the place of a number in JSON."""

    scanner: Scanner
    entries: dict[Key, Entry] = field(default_factory=dict)
    numbers: set[Key] = field(default_factory=set)

    def lookup(self, placeholder: Placeholder) -> Entry | None:
        return self.entries.get(placeholder.key)

    def settled(self, text: str, start: int) -> int:
        """A word that could only grow into a placeholder that was not sent, as "I" into `ID_Number_1`, is not held."""
        cut = self.scanner.settled(text, start)
        word = text[cut:].lower()
        return len(text) if word.isalpha() and not any(key[0].startswith(word) for key in self.entries) else cut


class Written(NamedTuple):
    """A text of a reply: `masked.message` is what the client got, and `masked.text()` what the cloud wrote."""

    masked: Masked
    is_turn: bool
    lost: list[str]


class Reply:
    """`turns` gathers the reply as the cloud wrote it, and `handles` what a later request can name it by."""

    def __init__(self, request: Request, sent: Sent) -> None:
        self.request, self.sent = request, sent
        self.turns: list[Any] = []
        self.handles: list[str] = []

    def restorer(self, tool: str = "", is_json: bool = False) -> Restorer | JsonRestorer:
        def is_number(key: str, entry: Entry) -> bool:
            wanted = self.request.takes_number(tool, key)
            return entry.placeholder.key in self.sent.numbers if wanted is None else wanted

        return JsonRestorer(lambda: self.sent, is_number) if is_json else Restorer(lambda: self.sent)

    def _restorer_of(self, text: Text) -> Restorer | JsonRestorer:
        is_answer = text.place.role == "assistant" and text.key in ("content", "text")
        is_json = text.is_json or text.key == "arguments" or (is_answer and self.request.wants_json)
        return self.restorer(text.place.tool, is_json)

    def restore(self, turns: Iterable[Any]) -> None:
        """Change these turns, or parts of turns, in place."""
        for text in _texts_of(turns).found:
            if not text.place.inert:
                restored = self._restorer_of(text).feed(text.given, last=True)
                if any(piece.written for piece in restored):
                    text.set(joined(restored))

    def restore_whole(self, body: Json, copy: Json) -> None:
        """Change the body of a reply that is not streamed. `copy` is another parse of it, which is kept."""
        self.turns = _turns_in(copy)
        self.restore(_turns_in(body))
        if self.request.api == "responses":
            body |= {key: value for key, value in self.request.echoed.items() if key in body}
            if "instructions" in body and "instructions" not in self.request.echoed:
                body["instructions"] = None
            conversation = body.get("conversation")
            named = body.get("id"), conversation.get("id") if isinstance(conversation, dict) else None
            self.handles = [each for each in named if isinstance(each, str)]

    def written(self) -> Iterator[Written]:
        """Each text as a client will send it back in the history."""
        texts = _texts_of(self.turns)
        self.handles += texts.seals
        for text in (each for each in texts.found if not each.place.inert):
            restored, swaps, length = self._restorer_of(text).feed(text.content, last=True), [], 0
            for piece in restored:
                if entry := piece.entry:
                    span = restored_span(length, length + len(piece.text), entry.type, entry.level)
                    swaps.append(Swap(span, piece.written))
                length += len(piece.text)
            spans = [swap.span for swap in swaps if swap.span.type != LITERAL]
            masked = Masked(Message(text.place.role, joined(restored)), spans, swaps)
            yield Written(masked, text.place.kind == "turn", [piece.text for piece in restored if piece.lost])


def _turns_in(body: Json) -> list[Any]:
    if isinstance(choices := body.get("choices"), list):
        return [each.get("message") for each in choices if isinstance(each, dict)]
    return next((list(each) for each in map(body.get, ("output", "content")) if isinstance(each, list)), [])


def _texts_of(turns: Iterable[Any]) -> Texts:
    texts = Texts()
    texts.add_turns({"messages": list(turns)}, "messages", "assistant")
    return texts


def object_in(data: str) -> Json | None:
    return parsed if isinstance(parsed := parsed_json(data), dict) else None
