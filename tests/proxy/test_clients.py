"""The providers' own SDKs, sync and async, whole and streamed, with tool calls."""

import asyncio
import json

import anthropic
import openai
import pytest

ASKED = "Mail ana@example.com that my PIN is 4821."
SAID = "I will write to <Email_1>"
MEANT = "I will write to ana@example.com"
CALLS = [("send", '{"to": "<Email_1>", "pin": "<PIN_1>"}'), ("note", '{"text": "\\u003cPIN_1\\u003e, <Email_7>"}')]
ARGUMENTS = [{"to": "ana@example.com", "pin": 4821}, {"text": "4821, <Email_7>"}]
SCHEMA = {"type": "object", "properties": {"to": {"type": "string"}, "pin": {"type": "integer"}}}
USER = [{"role": "user", "content": ASKED}]
CHAT = {
    "model": "m",
    "messages": USER,
    "tools": [{"type": "function", "function": {"name": "send", "parameters": SCHEMA}}],
}
RESPONSES = {"model": "m", "input": ASKED, "tools": [{"type": "function", "name": "send", "parameters": SCHEMA}]}
MESSAGES = {"model": "m", "max_tokens": 9, "messages": USER, "tools": [{"name": "send", "input_schema": SCHEMA}]}


@pytest.fixture(autouse=True)
def answering(cloud):
    cloud.text, cloud.calls = SAID, CALLS
    yield
    assert cloud.requests
    assert [each.text for each in cloud.requests if "ana@" in each.text or "4821" in each.text] == []


def claude(proxy, kind=anthropic.Anthropic):
    return kind(base_url=proxy.url, api_key="sk-ant-own", max_retries=0)


def of_chat(completion):
    message = completion.choices[0].message
    return message.content, [json.loads(call.function.arguments) for call in message.tool_calls]


def of_response(response):
    return response.output_text, [json.loads(item.arguments) for item in response.output[1:]]


def of_message(message):
    return message.content[0].text, [block.input for block in message.content[1:]]


def test_chat_whole_and_streamed_with_interleaved_calls(proxy, cloud):
    assert of_chat(proxy.openai.chat.completions.create(**CHAT)) == (MEANT, ARGUMENTS)
    with proxy.openai.chat.completions.stream(**CHAT) as stream:
        assert of_chat(stream.get_final_completion()) == (MEANT, ARGUMENTS)
    assert cloud.last.path == "/v1/chat/completions"
    assert cloud.last.headers["Authorization"] == "Bearer sk-own"
    assert cloud.last.body["messages"][-1]["content"] == "Mail <Email_1> that my PIN is <PIN_1>."


def test_responses_restore_deltas_and_final_events(proxy, cloud):
    assert of_response(proxy.openai.responses.create(**RESPONSES)) == (MEANT, ARGUMENTS)
    cloud.text = "I will write to Email_1"  # Held to the end, and then sent in an event of its own.
    events = list(proxy.openai.responses.create(**RESPONSES, instructions="Her PIN is 4821.", stream=True))

    def of(kind):
        return [each for each in events if each.type == f"response.{kind}"]

    assert "".join(each.delta for each in of("output_text.delta")) == of("output_text.done")[0].text == MEANT
    assert of("content_part.done")[0].part.text == of("output_item.done")[0].item.content[0].text == MEANT
    for n, done in enumerate(of("function_call_arguments.done"), 1):
        assert "".join(d.delta for d in of("function_call_arguments.delta") if d.output_index == n) == done.arguments
        assert json.loads(done.arguments) == json.loads(of("output_item.done")[n].item.arguments) == ARGUMENTS[n - 1]
    assert of_response(events[-1].response) == (MEANT, ARGUMENTS)
    assert [each.sequence_number for each in events] == list(range(len(events)))


def test_anthropics_messages_and_token_counting(proxy, cloud):
    with claude(proxy) as client:
        assert of_message(client.messages.create(**MESSAGES)) == (MEANT, ARGUMENTS)
        cloud.text = "I will write to Email_1"
        with client.messages.stream(**MESSAGES) as stream:
            assert of_message(stream.get_final_message()) == (MEANT, ARGUMENTS)
        assert cloud.last.path == "/v1/messages"
        assert "sk-ant-own" in str(cloud.last.headers)
        assert client.messages.count_tokens(model="m", messages=USER, extra_query={"beta": "true"}).input_tokens == 7
        assert cloud.last.path == "/v1/messages/count_tokens?beta=true"
        assert [each.id for each in client.models.list()] == ["m"]
        assert cloud.last.headers["anthropic-version"]


def test_the_async_clients(proxy):
    async def run():
        async with (
            openai.AsyncOpenAI(base_url=f"{proxy.url}/v1", api_key="k") as gpt,
            claude(proxy, anthropic.AsyncAnthropic) as other,
            gpt.chat.completions.stream(**CHAT) as chat,
            gpt.responses.stream(**RESPONSES) as responses,
            other.messages.stream(**MESSAGES) as messages,
        ):
            return [
                of_chat(await chat.get_final_completion()),
                of_response(await responses.get_final_response()),
                of_message(await messages.get_final_message()),
                of_chat(await gpt.chat.completions.create(**CHAT)),
                of_response(await gpt.responses.create(**RESPONSES)),
                of_message(await other.messages.create(**MESSAGES)),
            ]

    assert asyncio.run(run()) == [(MEANT, ARGUMENTS)] * 6


def test_embeddings_share_the_vault_and_refuse_tokens(proxy, cloud):
    embed = proxy.openai.embeddings.create
    assert embed(model="m", input=["From ana@example.com", "To bo@example.com"]).data[0].embedding == [0.5]
    assert cloud.last.body["input"] == ["From <Email_1>", "To <Email_2>"]
    embed(model="m", input="bo@example.com or <Email_1>?")
    assert cloud.last.body["input"] == "<Email_2> or <Email_1>?"
    for tokens in [1, 2], [[1, 2]]:
        with pytest.raises(openai.BadRequestError, match="Tokens cannot be masked"):
            embed(model="m", input=tokens)
    assert [each.id for each in proxy.openai.models.list()] == ["m"]
    assert len(cloud.requests) == 3


@pytest.mark.parametrize("api", ["chat", "responses", "messages"])
def test_a_reply_returns_in_the_history_as_the_cloud_wrote_it_and_is_recorded_once(proxy, cloud, api):
    result = '{"sent_to": "ana@example.com", "code": 4821}'
    if api == "chat":
        reply = proxy.openai.chat.completions.create(**CHAT).choices[0].message
        history = [*USER, reply, {"role": "tool", "tool_call_id": "call_0", "content": result}]
        proxy.openai.chat.completions.create(**CHAT | {"messages": history})
        *_, turn, last = cloud.last.body["messages"]
        got = turn["content"], json.loads(turn["tool_calls"][0]["function"]["arguments"]), last["content"]
    elif api == "responses":
        output = proxy.openai.responses.create(**RESPONSES).output
        history = [*USER, *output, {"type": "function_call_output", "call_id": "call_0", "output": result}]
        proxy.openai.responses.create(**RESPONSES | {"input": history})
        _, turn, call, _, last = cloud.last.body["input"]
        got = turn["content"][0]["text"], json.loads(call["arguments"]), last["output"]
    else:
        with claude(proxy) as client:
            reply = {"role": "assistant", "content": client.messages.create(**MESSAGES).content}
            answer = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_0", "content": result}]}
            client.messages.create(**MESSAGES | {"messages": [*USER, reply, answer]})
        _, turn, last = cloud.last.body["messages"]
        got = turn["content"][0]["text"], turn["content"][1]["input"], last["content"][0]["content"]
    assert got == (SAID, {"to": "<Email_1>", "pin": "<PIN_1>"}, '{"sent_to": "<Email_1>", "code": "<PIN_1>"}')
    [conversation] = proxy.recorded()
    reply = [("assistant", MEANT), *(("tool", json.dumps(each)) for each in ARGUMENTS)]
    assert [(m.role, m.content) for m in conversation.messages] == [("user", ASKED), *reply, ("tool", result), *reply]
