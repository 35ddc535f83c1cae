"""Finding the texts in a request or a reply, so that they can be changed in place and everything else stays.

Every string is a text unless it is known to be structure, such as an id or a tool's name. So a field that a provider
adds tomorrow is masked today.
"""

import json
import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from inspector.core.conversation import ROLES, Role, is_name
from inspector.core.cutting import MARK
from inspector.core.errors import InputError
from inspector.core.taxonomy import Policy
from inspector.core.text import well_formed

Kind = Literal["turn", "aside", "schema", "name"]
"""A turn is what somebody said. A schema describes a tool or a format, a name is a user's, and the rest are asides."""

_SAID = re.compile("content|text|refusal|arguments|input|output|data|instructions|system|code|commands?|diff|result")
_IN_A_TURN = re.compile(
    r"type|role|id|\w+_ids?|status|detail|format|media_type|phase|namespace|server_label|(?:server|tool|toolset)_name"
    r"|execution|error_code|model|fingerprint|obfuscation|\w*signature|encrypted_\w+"
)
_IN_A_TOOL = re.compile(r"type|name|id|\w+_ids?|namespace|server_label|server_url|authorization|allowed_tools|syntax")
_IN_A_SCHEMA = re.compile(r"type|required|format|\$ref|\$schema")
_ELSEWHERE = re.compile("type")
_NEVER_READ = frozenset({"cache_control", "caller", "logprobs", "reasoning_details"})
_SCHEMAS = frozenset({"parameters", "input_schema", "schema"})
_CALLS = frozenset({"tool_calls", "function_call"})
_REASONING = frozenset({"thinking", "reasoning"})
_SIGNED = _REASONING | {"compaction", "program", "web_search_result", "web_search_result_location"}
_SEALS = "encrypted_content", "signature", "encrypted_index", "fingerprint"
_BINARY = re.compile(
    r"(?:input_)?(?:image|audio|video|file)(?:_url)?|computer_screenshot|container_upload|image_generation_call"
)
_BESIDE_BINARY = "filename", "title", "context"
_BASE64 = re.compile(r"data:[\w.+-]+/[\w.+-]+(?:;[\w=-]+)*;base64,|[A-Za-z0-9+/]{1000,}+={0,2}\Z")
JSON_STRING = r'"(?P<string>(?:[^"\\]|\\.)*+)"'
_BARE_MARK = re.compile(rf"{JSON_STRING}|(?P<cut>[0-9.-]*{re.escape(MARK)}[0-9.]*)")
_DEEPEST = 100
_MOST_TEXTS = 100_000


class Place(NamedTuple):
    """Where a text stands. `by_cloud` marks an assistant's turn or its call to a `tool`.

    Placeholders in `inert` text stay as they are, and make no value restorable. The `fixed` keys are structure.
    """

    role: Role = "user"
    kind: Kind = "turn"
    by_cloud: bool = False
    tool: str = ""
    inert: bool = False
    fixed: re.Pattern[str] = _IN_A_TURN

    def keeps_placeholders(self, roles: Container[str]) -> bool:
        """Whether those in the text stay as they are, given the roles that may use them. Else they are literals."""
        return self.inert or (self.kind == "turn" and self.role in roles)


ASIDE, SCHEMA = Place("user", "aside", fixed=_ELSEWHERE), Place("tool", "schema", fixed=_IN_A_TOOL)
_TURNS = {role: Place(role, by_cloud=role == "assistant") for role in ROLES.values()}
_PLAIN_TURN = {"role", "content"}


@dataclass(slots=True)
class Text:
    """`holder[key]`, a string or an object.

    `content` is that without the space around it. If it `is_json`, it is written in one way whatever the client's is.
    """

    holder: Any
    key: Any
    place: Place
    content: str
    is_json: bool = False

    @property
    def given(self) -> str:
        value = self.holder[self.key]
        return value if isinstance(value, str) else self.content

    def set(self, text: str) -> None:
        """Put this in the place of `given`."""
        if text != self.given:
            self.holder[self.key] = text if isinstance(self.holder[self.key], str) else json.loads(text)

    def set_content(self, content: str) -> None:
        if content == self.content:
            return
        if self.place.kind == "name":  # Providers take no brackets there.
            content = re.sub(r"[<>\[\]#]", "", content)
        elif self.is_json and MARK in content:  # Something forgotten was cut from it, perhaps a number or a quote.
            content = _BARE_MARK.sub(lambda part: f'"{part[0]}"' if part["cut"] else part[0], content)
            content = content if parsed_json(content) is not None else "{}"
        given = self.given
        self.set(given[: len(given) - len(given.lstrip())] + content + given[len(given.rstrip()) :])


@dataclass
class Texts:
    """`unread` counts images, sound and files. `seals` are the signatures of what passes byte for byte."""

    found: list[Text] = field(default_factory=list)
    unread: int = 0
    seals: list[str] = field(default_factory=list)

    def refuse_unread(self, policy: Policy) -> None:
        if self.unread and not policy.proxy.binary:
            raise InputError(
                "An image, a sound or a file cannot be masked; leave it out, or let such parts pass with "
                "binary = true under [proxy] in the workspace's policy.toml."
            )

    def add_turns(self, holder: Any, key: Any, role: Role) -> None:
        """A string, a turn, or a list of either. Only here does "role" count: a tool's result cannot claim one."""
        value = holder[key]
        for inner, at in ((value, at) for at in range(len(value))) if isinstance(value, list) else [(holder, key)]:
            turn = inner[at]
            own = ROLES.get(str(turn["role"]).lower(), "user") if isinstance(turn, dict) and "role" in turn else role
            if isinstance(turn, dict) and turn.keys() == _PLAIN_TURN:  # Most are, and a long history has many.
                self.add(turn, "content", _TURNS[own], "content", 1)
            else:
                self.add(inner, at, _TURNS[own], key)

    def add(self, holder: Any, key: Any, place: Place, name: str, depth: int = 0) -> None:
        """All the texts in `holder[key]`, which is, or is in, the field `name`."""
        value = holder[key]
        if depth > _DEEPEST or len(self.found) > _MOST_TEXTS:
            raise InputError("The request has over 100,000 texts or nests over 100 levels deep; send less at once.")
        if isinstance(value, str):
            self._add_string(holder, key, place, name)
        elif isinstance(value, list):
            for at in range(len(value)):
                self.add(value, at, place, name, depth + 1)
        elif isinstance(value, dict) and depth and place.kind == "turn" and _is_data(value, name, place):
            self.add_json(holder, key, place, value)
        elif isinstance(value, dict):
            self._add_object(value, place, name, depth)

    def add_json(self, holder: Any, key: Any, place: Place, value: object) -> None:
        if value not in ({}, []):
            self.found.append(Text(holder, key, place, well_formed(json.dumps(value, ensure_ascii=False)), True))

    def _add_string(self, holder: Any, key: Any, place: Place, name: str) -> None:
        text, is_said = holder[key], _SAID.fullmatch(name)
        if name == "arguments" and isinstance(parsed := parsed_json(text), dict | list):
            self.add_json(holder, key, place, parsed)
        elif place.kind != "schema" and (name == "data" or not is_said) and _BASE64.match(text):
            self.unread += 1
        elif content := text.strip():
            is_aside = place.kind == "turn" and name != "messages" and not is_said
            self.found.append(
                Text(holder, key, place._replace(kind="aside") if is_aside else place, well_formed(content))
            )

    def _add_object(self, value: dict[str, Any], place: Place, name: str, depth: int) -> None:
        type = value["type"] if isinstance(value.get("type"), str) else ""
        keys: Iterable[str] = [key for key in value if key not in _NEVER_READ]
        if place.kind == "schema":
            place = place._replace(fixed=_IN_A_SCHEMA) if name in _SCHEMAS else place
            keys = (key for key in value if (type, key) != ("mcp", "headers"))  # The cloud logs in there with them.
        elif type == "redacted_thinking" or (type in _SIGNED and any(map(value.get, _SEALS))):
            self.seals += [str(value[seal]) for seal in _SEALS if value.get(seal)]
            return
        elif _BINARY.fullmatch(type) or (type == "document" and not _is_text(value.get("source"))):
            self.unread += 1
            for part in (each for each in (value, value.get(type)) if isinstance(each, dict)):
                for key in filter(part.__contains__, _BESIDE_BINARY):
                    self.add(part, key, ASIDE, key, depth + 1)
            return
        elif place.fixed is _IN_A_TURN:
            place = _within(value, type, name, place)
        for key in keys:
            if key == "name" and place.fixed is _IN_A_TURN and (place.by_cloud or not depth):
                if place.role == "user" and isinstance(value[key], str) and is_name(value[key]):
                    self.add(value, key, place._replace(kind="name"), key, depth + 1)
            elif key == "tools" and place.fixed is _IN_A_TURN:
                self.add(value, key, SCHEMA, key, depth + 1)
            elif not (place.fixed.fullmatch(key) and _is_plain(value[key])):
                self.add(value, key, place, key, depth + 1)


def _within(value: dict[str, Any], type: str, name: str, place: Place) -> Place:
    if type in _REASONING:
        return place._replace(kind="aside", inert=True)
    if name in ("annotations", "citations"):
        return place._replace(kind="aside")
    if type.endswith(("_output", "_result")) or type == "document":
        return place._replace(role="tool", by_cloud=False)
    if type.endswith(("_call", "tool_use")) or name in _CALLS or (place.by_cloud and name in ("function", "custom")):
        return place._replace(role="tool", by_cloud=True, tool=str(value.get("name", "")))
    return place


def _is_data(value: dict[str, Any], name: str, place: Place) -> bool:
    """Whether an object is a tool's own, in which no key is structure."""
    is_input = name in ("arguments", "input") and place.role == "tool"
    return is_input or (name in ("content", "output") and "type" not in value)


def _is_plain(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(each, str) for each in value))


def _is_text(source: object) -> bool:
    return isinstance(source, dict) and source.get("type") in ("text", "content")


def parsed_json(text: str) -> object:
    """The object or list that the text is, else None."""
    try:
        return json.loads(text) if text.lstrip()[:1] in ("{", "[") else None
    except (ValueError, RecursionError):
        return None
