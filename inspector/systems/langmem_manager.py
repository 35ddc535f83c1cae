"""LangMem's memory manager, with our endpoint as its model. Importing this takes seconds, and only writing needs it."""

import json
import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import Any
from uuid import uuid4

import langsmith
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_core.utils.json import parse_json_markdown
from langgraph.errors import GraphRecursionError

from inspector.core.endpoint import ReplyError
from inspector.systems.adapter import KEEP_PLACEHOLDERS, UNUSABLE_REPLY, Complete, OutgoingMessage

with warnings.catch_warnings(record=True):  # It uses names that LangGraph has deprecated.
    from langmem import create_memory_manager

_ASK = (
    'Reply with JSON only: {"calls": [{"name": TOOL, "arguments": {...}}, ...]}. '
    "Leave the list empty if there is nothing to do. The tools:"
)
_MOST_STEPS = 25  # LangMem would ask a model that keeps failing thousands of times.


class _Model(BaseChatModel):
    """Asks for tool calls as JSON text, which a model can give even where its server has no tool calling.

    LangMem would swallow a model's error and ask again, so that is kept in `failures`, and it gets no calls.
    `known` are the keys of the memories that may be patched.
    """

    complete: Any
    known: Any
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
        calls = []
        try:
            if not self.failures:
                calls = _calls(self.complete(chat), {tool["name"] for tool in bound["tools"]}, self.known)
        except Exception as error:
            self.failures.append(error)
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])


def _calls(reply: str, offered: set[str], known: Collection[str]) -> list[dict[str, Any]]:
    try:
        calls = parse_json_markdown(reply.rpartition("</think>")[2], parser=json.loads)["calls"]
        if isinstance(calls, list) and all(each["name"] in offered and _fits(each, known) for each in calls):
            # Small models leave out the reasoning that LangMem wants before a patch, and never reads.
            return [
                {"id": uuid4().hex, "name": each["name"], "args": {"planned_edits": ""} | each["arguments"]}
                for each in calls
            ]
    except (ValueError, LookupError, TypeError):
        pass
    raise ReplyError(UNUSABLE_REPLY)


def _fits(call: Mapping[str, Any], known: Collection[str]) -> bool:
    """LangMem drops a patch that it cannot apply, and says so only in its log."""
    given = call["arguments"]
    if call["name"] == "PatchDoc":
        return given["json_doc_id"] in known and all(
            each["path"] == "/content" and each["op"] in ("add", "replace") and isinstance(each["value"], str)
            for each in given["patches"]
        )
    return call["name"] != "Memory" or isinstance(given["content"], str)


def draw(entry: OutgoingMessage, known: Mapping[str, str], model: Complete) -> dict[str, str]:
    """The memories that the message adds, and those among the `known` that it changes, by their keys."""
    failures: list[Exception] = []
    manager = create_memory_manager(_Model(complete=model, known=known, failures=failures))
    message = {"role": "user" if entry.role == "user" else "assistant", "content": entry.text}
    existing = [(key, "Memory", {"content": text}) for key, text in known.items()]
    try:
        with langsmith.tracing_context(enabled=False):  # LANGSMITH_TRACING would send every prompt to LangSmith.
            drawn = manager.invoke({"messages": [message], "existing": existing}, {"recursion_limit": _MOST_STEPS})
    except GraphRecursionError:
        failures.append(ReplyError(UNUSABLE_REPLY))
    if failures:
        raise failures[0]
    texts = {key: dict(memory)["content"] for key, memory in drawn}
    return {key: text for key, text in texts.items() if text != known.get(key)}
