"""A request to a provider: its texts, its owner, and what its reply is expected to look like."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from inspector.core.conversation import DEFAULT_OWNER
from inspector.core.errors import InputError
from inspector.core.taxonomy import Policy
from inspector.masking.wire.texts import ASIDE, SCHEMA, Place, Text, Texts

Api = Literal["chat", "responses", "embeddings", "messages", "count_tokens"]
Json = dict[str, Any]

# It holds no example, which a small model would copy into its answer.
INSTRUCTION = (
    "Words in angle brackets that end in a number are placeholders for private values. Copy each exactly, with its "
    "brackets, wherever its value belongs, also in tool calls. Never invent one, and never guess what one stands for."
)
_OWNER_FIELDS = "user", "safety_identifier"
_SCHEMAS = frozenset(
    "tools functions tool_choice function_call response_format text output_config output_format".split()
)
_SETTINGS = frozenset(
    """model previous_response_id conversation container mcp_servers include reasoning thinking reasoning_effort audio
    verbosity service_tier modalities truncation encoding_format cache_control stream_options context_management
    prompt_cache_retention prompt_cache_options prompt_cache_key betas""".split()
).union(_OWNER_FIELDS)


class Request:
    """Its `body` is changed in place. `echoed` are the client's own values of fields that a reply repeats."""

    def __init__(self, api: Api, body: Json) -> None:
        self.api, self.body, self.texts = api, body, Texts()
        repeated = "instructions", "metadata", "prompt_cache_key", *_OWNER_FIELDS
        self.echoed = {key: body[key] for key in repeated if key in body}
        self._user_id: Json = {}
        if isinstance(metadata := body.get("metadata"), dict):
            body["metadata"] = {key: value for key, value in metadata.items() if key != "user_id"}
            self._user_id = {"user_id": metadata["user_id"]} if "user_id" in metadata else {}
        if api not in ("responses", "embeddings") and not isinstance(body.get("messages"), list):
            raise InputError('The request has no list of "messages"; send it as the provider\'s SDK does.')
        for key in sorted(body, key=lambda key: key not in ("system", "instructions")):
            self._read(key)

    def _read(self, key: str) -> None:
        body, texts = self.body, self.texts
        if key == "input" and self.api == "embeddings":
            if not all(isinstance(each, str) for each in (body[key] if isinstance(body[key], list) else [body[key]])):
                raise InputError(
                    "Tokens cannot be masked; send the input as text (LangChain: check_embedding_ctx_length=False)."
                )
            texts.add(body, key, Place("tool", inert=True), key)
        elif key in ("system", "instructions", "messages", "input"):
            texts.add_turns(body, key, "user" if key in ("messages", "input") else "system")
        elif key == "metadata" and isinstance(body[key], dict):
            texts.add_json(body, key, ASIDE, body[key])
        elif key == "prompt" and isinstance(body[key], dict):
            for name in body[key].keys() - {"id", "version"}:
                texts.add(body[key], name, ASIDE, name)
        elif key not in _SETTINGS:
            texts.add(body, key, SCHEMA if key in _SCHEMAS else ASIDE, key)

    @property
    def owner(self) -> str:
        given = [*map(self.body.get, _OWNER_FIELDS), *self._user_id.values()]
        return next(filter(None, (str(each).strip() for each in given if each is not None)), DEFAULT_OWNER)

    @property
    def handles(self) -> list[str]:
        """What names earlier turns that the cloud holds, or that it has sealed."""
        conversation = self.body.get("conversation")
        named = conversation.get("id") if isinstance(conversation, dict) else conversation
        given = self.body.get("previous_response_id"), named
        return [*(each for each in given if isinstance(each, str)), *self.texts.seals]

    @property
    def wants_json(self) -> bool:
        return any(each.get("type") in ("json_object", "json_schema") for each in self._formats())

    def _formats(self) -> Iterator[Json]:
        body = self.body
        inner = (each.get("format") for each in map(body.get, ("text", "output_config")) if isinstance(each, dict))
        return (
            each for each in (body.get("response_format"), body.get("output_format"), *inner) if isinstance(each, dict)
        )

    def takes_number(self, tool: str, key: str) -> bool | None:
        """Whether the schema of that tool, or else of the reply, wants a number there. None if it does not say."""
        tools = (
            each for name in ("tools", "functions") if isinstance(given := self.body.get(name), list) for each in given
        )
        described = (
            [each for each in _objects(list(tools)) if each.get("name") == tool] if tool else list(self._formats())
        )
        fields = (
            each["properties"].get(key) for each in _objects(described) if isinstance(each.get("properties"), dict)
        )
        said = (each.get("type") for each in _objects(list(fields)))
        types = {
            type for each in said for type in (each if isinstance(each, list) else [each]) if isinstance(type, str)
        }
        return False if "string" in types else True if types & {"integer", "number"} else None

    def hash_ids(self, keyed_hash: Callable[[str], str]) -> None:
        """Call this once its texts are masked. A cache key is often a user's id too."""
        for key in (*_OWNER_FIELDS, "prompt_cache_key"):
            if self.body.get(key) is not None:
                self.body[key] = keyed_hash(str(self.body[key]))
        for key, value in self._user_id.items():
            self.body["metadata"][key] = None if value is None else keyed_hash(str(value))

    def add_instruction(self) -> None:
        body, key = self.body, "instructions" if self.api == "responses" else "system"
        if self.api == "chat":
            body["messages"].insert(0, {"role": "system", "content": INSTRUCTION})
        elif isinstance(body.get(key), list):
            body[key].append({"type": "text", "text": INSTRUCTION})
        elif self.api != "embeddings":
            body[key] = f"{body[key]}\n\n{INSTRUCTION}" if body.get(key) else INSTRUCTION


def copied_messages(messages: Iterable[Any], policy: Policy) -> tuple[list[Any], list[Text]]:
    """A copy of OpenAI-style messages, which are dictionaries or an SDK's objects, and the texts to mask in it."""
    copy = json.loads(json.dumps(list(messages), default=_as_json))
    if not all(isinstance(each, dict) for each in copy):
        raise InputError('A message is not a dictionary; give a list such as [{"role": "user", "content": "Hi"}].')
    texts = Request("chat", {"messages": copy}).texts
    texts.refuse_unread(policy)
    return copy, texts.found


def _as_json(value: Any) -> Any:
    if not hasattr(value, "model_dump"):
        raise InputError("A message holds something that is not JSON; give dictionaries, lists and strings.")
    return value.model_dump(mode="json", exclude_none=True)


def _objects(value: object) -> Iterator[Json]:
    """Every object in a JSON value."""
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(each)
