"""Seeded properties of masking a request and restoring its reply, in each provider's format."""

import asyncio
import html
import json
from copy import deepcopy
from urllib.parse import quote

import clouds
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage

from inspector import InputError, Shield, Span, WorkspaceError
from inspector.core.matcher import letters, spellings, telltales
from inspector.core.taxonomy import Level
from inspector.masking.restore import joined
from inspector.masking.vault import Vault
from inspector.masking.wire.reply import Reply, Sent
from inspector.masking.wire.request import Request
from inspector.masking.wire.streams import stream_of
from inspector.proxy.events import Events

VALUES = {"Real Name": "José O'Neil", "Password": 'p"w\\9\n<x>😀', "PIN": "48213", "Medical Health": "糖尿病"}
PLACEHOLDERS = {f"<{type.replace(' ', '_')}_1>": value for type, value in VALUES.items()}
FILLER = st.sampled_from(
    [" ", ", ", "\n", ' "', "\\ ", " é😀 ", " <b> ", " I ", " Real ", " <PIN_9> ", " " + "long " * 20]
)
WORDS = st.lists(st.tuples(FILLER, st.sampled_from(["", *PLACEHOLDERS])).map("".join), max_size=3).map("".join)
KEYS = st.sampled_from(["a", "<PIN_1>"])
DATA = st.dictionaries(
    KEYS, st.recursive(WORDS | st.integers(0, 9), lambda inner: st.lists(inner, max_size=2), max_leaves=3), max_size=2
)


def meant(value):
    if isinstance(value, str):
        for placeholder, real in PLACEHOLDERS.items():
            value = value.replace(placeholder, real)
        return value
    if isinstance(value, dict):
        return {meant(key): meant(each) for key, each in value.items()}
    return list(map(meant, value)) if isinstance(value, list) else value


def reply_to(api):
    vault = Vault()
    entries = [vault.issue(value, type, Level.PL3) for type, value in VALUES.items()]
    return Reply(Request(api, {"messages": []}), Sent(vault.scanner, {e.placeholder.key: e for e in entries}))


def gathered(api, stream):
    """The text and the arguments, from the deltas alone."""
    text, arguments = "", ""
    for event in (json.loads(line[5:]) for line in stream.split(b"\n") if line.startswith(b"data: {")):
        if api == "chat":
            delta = event["choices"][0]["delta"]
            text += delta.get("content") or ""
            arguments += "".join(call["function"]["arguments"] for call in delta.get("tool_calls", ()))
        elif api == "responses":
            text += event["delta"] if event["type"] == "response.output_text.delta" else ""
            arguments += event["delta"] if event["type"] == "response.function_call_arguments.delta" else ""
        elif event["type"] == "content_block_delta":
            text, arguments = text + event["delta"].get("text", ""), arguments + event["delta"].get("partial_json", "")
    return text, json.loads(arguments)


@pytest.mark.parametrize(
    ("api", "kind"), [("chat", "completions"), ("responses", "responses"), ("messages", "messages")]
)
@settings(max_examples=15)
@given(text=WORDS, data=DATA, in_ascii=st.booleans())
def test_a_stream_restores_the_same_wherever_its_text_or_its_bytes_are_split(api, kind, text, data, in_ascii):
    def streamed(split, size=10**6):
        events = clouds.STREAMED[kind](text, [("tool", arguments)], split)
        raw, restoring = "".join(clouds.sse(events, api != "chat")).encode(), Events(stream_of(reply_to(api)))
        return gathered(api, b"".join(restoring.feed(raw[at : at + size]) for at in range(0, len(raw), size)))

    arguments = json.dumps(data, ensure_ascii=in_ascii)
    assert streamed(list) == streamed(clouds.in_threes, 1) == (meant(text), meant(data))
    for cut in range(max(len(text), len(arguments))):
        assert streamed(lambda whole, cut=cut: [whole[:cut], whole[cut:]]) == (meant(text), meant(data))


@settings(max_examples=40)
@given(data=DATA)
def test_json_inside_a_string_stays_json(data):
    restorer = reply_to("chat").restorer(is_json=True)
    restored = joined(piece for char in json.dumps({"body": json.dumps(data)}) for piece in restorer.feed(char))
    assert json.loads(json.loads(restored)["body"]) == meant(data)


@pytest.mark.parametrize(
    ("written", "restored"),
    [
        ('{"a": <PIN_1>, "b": [<Real_Name_1>, <PIN_9>]}', '{"a": 48213, "b": ["José O\'Neil", "<PIN_9>"]}'),
        ('{"a": "<PIN_1> \\u12', '{"a": "48213 \\u12'),
        ('{"a": "cut <PIN_', '{"a": "cut <PIN_'),
    ],
)
def test_bare_placeholders_are_mended_and_broken_json_passes(written, restored):
    assert joined(reply_to("chat").restorer(is_json=True).feed(written, last=True)) == restored


class Knowing:
    """It finds the values only where they stand plainly, so every other form has to be found as an echo."""

    name = "knowing"

    def __call__(self, conversation, advance=None):
        return [
            tuple(
                Span(at, at + len(v), type, Level.PL3) for type, v in VALUES.items() if (at := m.content.find(v)) >= 0
            )
            for m in conversation.messages
        ]


FORMS = [str, str.upper, quote, html.escape, lambda text: json.dumps(text)[1:-1]]
DISGUISED = st.builds(
    lambda value, form: f"see {form(value)} here", st.sampled_from(list(VALUES.values())), st.sampled_from(FORMS)
)


@settings(max_examples=40)
@given(texts=st.lists(DISGUISED, min_size=4, max_size=4))
def test_no_hidden_value_is_left_in_any_form_or_place(texts):
    arguments = json.dumps({"a": [texts[0], 48213], "nested": json.dumps({"b": texts[1]})})
    messages = [
        {"role": "system", "content": [{"type": "text", "text": texts[2]}]},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "1", "function": {"name": "f", "arguments": arguments}}],
        },
        {"role": "tool", "tool_call_id": "1", "content": json.dumps([texts[3]])},
        {"role": "user", "content": " and ".join(VALUES.values())},
    ]
    before = deepcopy(messages)
    masked = Shield(detector=Knowing()).mask_messages(messages)
    assert messages == before
    assert [value for value in VALUES.values() if spellings(value, json.dumps(masked))] == []
    call = json.loads(masked[1]["tool_calls"][0]["function"]["arguments"])
    assert (call["a"][1], list(json.loads(call["nested"])), len(json.loads(masked[2]["content"]))) == (
        "<PIN_1>",
        ["b"],
        1,
    )


@given(
    value=st.sampled_from([*VALUES.values(), "+1 608-555-0142", "Straße 5", "ＡＮＡ_ruiz", "İpek"]),
    form=st.sampled_from(FORMS),
)
def test_the_quick_test_misses_no_text_that_holds_a_value(value, form):
    text = f"see {form(value)} here"
    assert not spellings(value, text) or any(each in letters(text) for each in telltales(value))


def test_a_shield_takes_an_sdks_messages_streams_asynchronously_and_closes(tmp_path):
    async def deltas():
        for each in None, "To <Em", None, "ail_1>, I":
            yield each

    async def restored():
        return "".join([each async for each in shield.arestore_stream(deltas())])

    with Shield(detector="rules", workspace=tmp_path) as shield:
        messages = [
            ChatCompletionMessage(role="assistant", content="ana@example.com"),
            {"role": "system", "content": "<Email_1>"},
        ]
        assert shield.mask_messages(messages) == [{"role": "assistant", "content": "<Email_1>"}, messages[1]]
        assert shield.mask_messages([{"role": "tool", "content": "<Email_1>"}])[0]["content"] == "<Literal_1>"
        assert asyncio.run(restored()) == "To ana@example.com, I"
        for wrong in "Hello", [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "a"}}]}]:
            with pytest.raises(InputError):
                shield.mask_messages(wrong)
    with pytest.raises(WorkspaceError, match="closed"):
        shield.mask_messages([])
