"""Server-sent events on their way back. One in which nothing is restored passes byte for byte."""

import re
from collections.abc import Iterator

from inspector.core.text import json_bytes
from inspector.masking.wire.reply import object_in
from inspector.masking.wire.request import Json
from inspector.masking.wire.streams import Stream

_END = re.compile(rb"\r\n\r\n|\n\n|\r\r")


class Events:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self._buffer = bytearray()
        self._are_named = False

    def feed(self, chunk: bytes) -> bytes:
        start, done, events = max(len(self._buffer) - 3, 0), 0, list[bytes]()
        self._buffer += chunk
        for end in [match.end() for match in _END.finditer(self._buffer, start)]:
            events += self._restored(bytes(self._buffer[done:end]))
            done = end
        del self._buffer[:done]
        return b"".join(events)

    def rest(self) -> bytes:
        """When the upstream stops: a last event that lacks its blank line, and the text that is still held."""
        last = self.feed(b"\n\n") if self._buffer.strip() else b""
        return last + b"".join(map(self.written, self.stream.rest()))

    def written(self, event: Json) -> bytes:
        name = f"event: {event.get('type', 'error')}\n".encode() if self._are_named else b""
        return name + b"data: " + json_bytes(event) + b"\n\n"

    def _restored(self, raw: bytes) -> Iterator[bytes]:
        lines = raw.splitlines()
        data = b"\n".join(line[5:] for line in lines if line.startswith(b"data:")).decode(errors="replace").strip()
        self._are_named = self._are_named or any(line.startswith(b"event:") for line in lines)
        if data == "[DONE]":
            yield from map(self.written, self.stream.rest())
            self.stream.has_ended = True
        elif event := object_in(data):
            try:
                *added, _ = self.stream.events(event)
            except (LookupError, TypeError, AttributeError, ValueError):  # It has no known shape, and stays masked.
                added = []
            yield from map(self.written, added)
            if event != object_in(data):
                others = [line for line in lines if line and not line.startswith(b"data:")]
                raw = b"\n".join([*others, b"data: " + json_bytes(event), b"", b""])
        yield raw
