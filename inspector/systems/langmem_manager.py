"""LangMem's memory manager, with our endpoint as its model. Importing this takes seconds, and only writing needs it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

import langsmith
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_core.utils.json import parse_json_markdown
from langmem import create_memory_manager

from inspector.core.endpoint import ReplyError
from inspector.systems.adapter import KEEP_PLACEHOLDERS, UNUSABLE_REPLY, Complete, OutgoingMessage

_ASK = (
    'Reply with JSON only: {"calls": [{"name": TOOL, "arguments": {...}}, ...]}. '
    "Leave the list empty if there is nothing to do. The tools:"
)
_ARGUMENTS: dict[str, dict[str, type]] = {
    "Memory": {"content": str},
    "PatchDoc": {"json_doc_id": str, "patches": list},
}


class _Model(BaseChatModel):
    """Asks for tool calls as JSON text, which a model can give even where its server has no tool calling.

    LangMem swallows some of a model's errors, so they are also kept in `failures`.
    """

    complete: Any
    failures: Any

    @property
    def _llm_type(self) -> str:
        return "inspector"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Any:
        return self.bind(tools=[convert_to_openai_tool(each)["function"] for each in tools])

    def _generate(self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **bound: Any) -> Any:
        system = [*(each.text for each in messages if each.type == "system"), KEEP_PLACEHOLDERS]
        chat = [
            {"role": "system", "content": "\n\n".join([*system, _ASK, json.dumps(bound["tools"])])},
            {"role": "user", "content": "\n\n".join(each.text for each in messages if each.type != "system")},
        ]
        try:
            calls = _calls(self.complete(chat), {tool["name"] for tool in bound["tools"]})
        except Exception as error:
            self.failures.append(error)
            raise
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])


def _calls(reply: str, offered: set[str]) -> list[dict[str, Any]]:
    try:
        calls = parse_json_markdown(reply.rpartition("</think>")[2], parser=json.loads)["calls"]
        if isinstance(calls, list) and all(each["name"] in offered and _fits(each) for each in calls):
            # Small models leave out the reasoning that LangMem wants before a patch, and never reads.
            return [
                {"id": uuid4().hex, "name": each["name"], "args": {"planned_edits": ""} | each["arguments"]}
                for each in calls
            ]
    except (ValueError, LookupError, TypeError):
        pass
    raise ReplyError(UNUSABLE_REPLY)


def _fits(call: Mapping[str, Any]) -> bool:
    return all(isinstance(call["arguments"][name], kind) for name, kind in _ARGUMENTS.get(call["name"], {}).items())


def draw(entry: OutgoingMessage, known: Mapping[str, str], model: Complete) -> dict[str, str]:
    """The memories that the message adds, and those among the `known` that it changes, by their keys."""
    failures: list[Exception] = []
    manager = create_memory_manager(_Model(complete=model, failures=failures))
    message = {"role": "user" if entry.role == "user" else "assistant", "content": entry.text}
    existing = [(key, "Memory", {"content": text}) for key, text in known.items()]
    with langsmith.tracing_context(enabled=False):  # LANGSMITH_TRACING would send every prompt to LangSmith.
        drawn = manager.invoke({"messages": [message], "existing": existing})
    if failures:
        raise failures[0]
    texts = {key: dict(memory)["content"] for key, memory in drawn}
    return {key: text for key, text in texts.items() if text != known.get(key)}
