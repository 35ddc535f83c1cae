"""Restoring a streamed reply event by event. Each choice, call or block has its own buffer, emptied before its end."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from inspector.masking.restore import Restorer, joined
from inspector.masking.wire.json_restorer import JsonRestorer
from inspector.masking.wire.reply import Reply
from inspector.masking.wire.request import Json


@dataclass
class _Channel:
    """One text that grows. `key` is its field in a whole turn, and `event` the last event that added to it."""

    restorer: Restorer | JsonRestorer
    key: str
    tool: str | None
    chunks: list[str] = field(default_factory=list)
    event: Json = field(default_factory=dict)

    def feed(self, chunk: str) -> str:
        self.chunks.append(chunk)
        return joined(self.restorer.feed(chunk))

    def rest(self) -> str:
        return joined(self.restorer.feed("", last=True))

    def turn(self) -> Json:
        about = {} if self.tool is None else {"type": "function_call", "name": self.tool}
        return about | {self.key: "".join(self.chunks)}


class Stream(ABC):
    """`has_ended` once the event that closes a whole reply has passed."""

    def __init__(self, reply: Reply) -> None:
        self._reply = reply
        self._channels: dict[Any, _Channel] = {}
        self._tools: dict[Hashable, str] = {}
        self.has_ended = False

    @abstractmethod
    def events(self, event: Json) -> Iterator[Json]:
        """What the client gets for an event: any that carry held text, and then that one, changed in place."""

    @abstractmethod
    def rest(self) -> Iterator[Json]:
        """Events for the text that is still held, when the stream stops."""

    def close(self) -> None:
        """Give the reply its turns, as far as they came."""
        self._reply.turns = self._reply.turns or [channel.turn() for channel in self._channels.values()]

    def _feed(self, id: Hashable, key: str, tool: str | None, event: Json, chunk: str) -> str:
        if id not in self._channels:
            is_json = key == "arguments" or (key == "content" and self._reply.request.wants_json)
            self._channels[id] = _Channel(self._reply.restorer(tool or "", is_json), key, tool)
        self._channels[id].event = event
        return self._channels[id].feed(chunk)


class ChatStream(Stream):
    """A channel's id is the choice's index and the path to its text in a delta."""

    def events(self, event: Json) -> Iterator[Json]:
        for choice in event.get("choices") or ():
            index, delta = choice.get("index", 0), choice.get("delta") or {}
            for key in "reasoning_content", "reasoning", "content", "refusal":
                if isinstance(delta.get(key), str):
                    delta[key] = self._feed((index, key), key, None, event, delta[key])
            self._call((index, "function_call", "arguments"), delta.get("function_call"), event)
            for place, call in enumerate(delta.get("tool_calls") or ()):
                for kind, key in ("function", "arguments"), ("custom", "input"):
                    self._call((index, "tool_calls", call.get("index", place), kind, key), call.get(kind), event)
            for id, rest in self._held(index) if choice.get("finish_reason") else ():
                choice["delta"] = delta
                _append(delta, id[1:], rest)
        yield event

    def _call(self, id: tuple[Any, ...], call: Json | None, event: Json) -> None:
        if call and call.get("name"):
            self._tools[id] = call["name"]
        if call and isinstance(call.get(id[-1]), str):
            call[id[-1]] = self._feed(id, id[-1], self._tools.get(id, ""), event, call[id[-1]])

    def _held(self, index: int | None) -> Iterator[tuple[Any, str]]:
        return ((id, rest) for id, each in self._channels.items() if index in (None, id[0]) and (rest := each.rest()))

    def rest(self) -> Iterator[Json]:
        for id, rest in self._held(None):
            _append(delta := dict[str, Any](), id[1:], rest)
            like = {key: value for key, value in self._channels[id].event.items() if key != "usage"}
            yield like | {"choices": [{"index": id[0], "delta": delta, "finish_reason": None}]}


def _append(delta: Json, path: tuple[Any, ...], text: str) -> None:
    if path[0] == "tool_calls":
        calls = delta["tool_calls"] = delta.get("tool_calls") or []
        calls.append({"index": path[1], path[2]: {path[3]: text}})
    elif len(path) > 1:
        delta[path[0]] = delta.get(path[0]) or {}
        _append(delta[path[0]], path[1:], text)
    else:
        delta[path[0]] = (delta.get(path[0]) or "") + text


class ResponsesStream(Stream):
    """A channel's id is its item's index, the kind of its events, and its place in the item."""

    _KEYS = (
        ("output_text", "content"),
        ("refusal", "refusal"),
        ("function_call_arguments", "arguments"),
        ("mcp_call_arguments", "arguments"),
        ("custom_tool_call_input", "input"),
        ("code_interpreter_call_code", "code"),
        ("shell_call_command", "command"),
    )
    _added, _last = 0, -1

    def events(self, event: Json) -> Iterator[Json]:
        kind, _, step = str(event.get("type")).removeprefix("response.").rpartition(".")
        item = event.get("output_index", event.get("item_id"))
        id, key = (item, kind, event.get("content_index", event.get("command_index"))), dict(self._KEYS).get(kind)
        if step == "delta" and key and isinstance(event.get("delta"), str):
            tool = None if key in ("content", "refusal") else self._tools.get(item, "")
            event["delta"] = self._feed(id, key, tool, event, event["delta"])
        elif step in ("completed", "incomplete", "failed", "error") and not kind:
            yield from self._held(())
            self.has_ended = True
        elif step == "done":
            yield from self._held(id[:1] if kind == "output_item" else id)
        if kind == "output_item" and isinstance(event.get("item"), dict):
            self._tools[item] = event["item"].get("name", "")
        if isinstance(response := event.get("response"), dict):
            self._reply.restore_whole(response, deepcopy(response))
        elif step != "delta" and kind and not kind.startswith(("reasoning", "image_generation", "audio")):
            self._restore_parts(event, self._tools.get(item, ""))
        yield self._numbered(event)

    def _restore_parts(self, event: Json, tool: str) -> None:
        part = event.get("part")
        if isinstance(part, dict) and part.get("type") == "reasoning_text":
            return
        if "arguments" in event:
            call = {"type": "function_call", "name": tool, "arguments": event["arguments"]}
            self._reply.restore([call])
            event["arguments"] = call["arguments"]
        else:
            self._reply.restore([event.get("item", event)])

    def _held(self, within: tuple[Any, ...]) -> Iterator[Json]:
        for id, channel in self._channels.items():
            if id[: len(within)] == within and (rest := channel.rest()):
                self._added += 1
                extra: Json = (
                    channel.event | {"delta": rest} | ({"logprobs": []} if "logprobs" in channel.event else {})
                )
                self._last += 1
                yield extra | ({"sequence_number": self._last} if "sequence_number" in extra else {})

    def _numbered(self, event: Json) -> Json:
        """The events that were added push the later ones' numbers up."""
        if isinstance(event.get("sequence_number"), int):
            self._last = event["sequence_number"] = event["sequence_number"] + self._added
        return event

    def rest(self) -> Iterator[Json]:
        return self._held(())


class MessagesStream(Stream):
    """Anthropic's. A channel's id is its block's index."""

    _FIELDS = ("text", "content"), ("partial_json", "arguments")

    def events(self, event: Json) -> Iterator[Json]:
        kind, index = event.get("type"), event.get("index")
        if kind == "content_block_start":
            block = event["content_block"]
            if block.get("type") == "text" and block.get("text"):
                like = {"type": "content_block_delta", "index": index, "delta": {"type": "text_delta", "text": ""}}
                block["text"] = self._feed(index, "content", None, like, block["text"])
            else:
                self._tools[index] = block.get("name", "")
                self._reply.restore([block])
        elif kind == "content_block_delta":
            delta = event["delta"]
            for name, key in self._FIELDS:
                if isinstance(delta.get(name), str):
                    tool = self._tools.get(index, "") if key == "arguments" else None
                    delta[name] = self._feed(index, key, tool, event, delta[name])
            self._reply.restore([delta.get("citation")])
            self._reply.handles += filter(None, map(delta.get, ("signature", "encrypted_content")))
        elif kind in ("content_block_stop", "message_delta", "message_stop", "error"):
            yield from self._held(index)
            self.has_ended = kind in ("message_stop", "error")
        yield event

    def _held(self, index: int | None) -> Iterator[Json]:
        for id, channel in self._channels.items():
            if index in (None, id) and (rest := channel.rest()):
                name = "text" if channel.tool is None else "partial_json"
                yield channel.event | {"delta": {"type": channel.event["delta"]["type"], name: rest}}

    def rest(self) -> Iterator[Json]:
        return self._held(None)


def stream_of(reply: Reply) -> Stream:
    kinds: dict[str, type[Stream]] = {"responses": ResponsesStream, "messages": MessagesStream}
    return kinds.get(reply.request.api, ChatStream)(reply)
