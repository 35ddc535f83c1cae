"""The client that Ask, the detector and the benchmarks share."""

import json

import pytest
from endpoints import completion, endpoint, events

from inspector.core.endpoint import Endpoint, ReplyError
from inspector.core.thoughts import after_thoughts, without_thoughts

CHAT = [{"role": "user", "content": "What is my dose?"}]
CUT = 'data: {"choices": [{"delta": {}, "finish_reason": "length"}]}\n\ndata: [DONE]\n\n'


def streamed(body, **options):
    with endpoint(lambda _: (200, body)) as server:
        return "".join(Endpoint(server.url, "m").stream(CHAT, **options))


def test_a_stream_that_is_cut_short_is_an_error_unless_the_caller_set_the_limit():
    body = events("Your dose is 2", done=False)[1] + CUT
    with pytest.raises(ReplyError, match="cut its reply short"):
        streamed(body)
    assert streamed(body, max_tokens=5) == "Your dose is 2"


@pytest.mark.parametrize("line", ['error: {"code": 400, "message": "Ana"}', 'data: {"error": {"message": "Ana"}}'])
def test_an_error_inside_a_stream_is_reported_without_its_words(line):
    with pytest.raises(ReplyError, match="reported an error") as raised:
        streamed(f"{line}\n\ndata: [DONE]\n\n")
    assert "Ana" not in str(raised.value)


@pytest.mark.parametrize("pieces", [(), (" ",), ("<think>Hm",), ("<think>Hm</think>", "\n")])
def test_a_stream_without_an_answer_is_an_error(pieces):
    with pytest.raises(ReplyError, match="no answer"):
        streamed(events(*pieces)[1])


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("\n<think>20 or 25?</think>\n\n25 mg.", "25 mg."),
        ("Write <think> and </think> around it.", "Write <think> and </think> around it."),
        ("<thing> is a tag.", "<thing> is a tag."),
        ("<th", "<th"),
    ],
)
def test_thoughts_are_left_out_wherever_the_stream_is_split(reply, answer):
    for cut in range(len(reply)):
        assert "".join(after_thoughts(iter([reply[:cut], reply[cut:]]))) == answer
    assert streamed(events(*reply)[1]) == answer
    with endpoint(lambda _: completion(reply)) as server:
        assert Endpoint(server.url, "m").complete(CHAT) == answer


def test_thoughts_whose_opening_tag_was_in_the_prompt_are_left_out():
    assert without_thoughts("20 or 25?\n</think>\n\n25 mg.") == "25 mg."


@pytest.mark.parametrize("is_streamed", [False, True])
def test_options_that_a_reasoning_model_refuses_are_left_out_from_then_on(is_streamed):
    def reply(_):
        for option in {"max_tokens", "temperature"} & server.requests[-1].body.keys():
            return 400, json.dumps({"error": {"message": f"Unsupported value: '{option}'", "param": option}})
        return events("25 mg.") if is_streamed else completion("25 mg.")

    with endpoint(reply) as server:
        client = Endpoint(server.url, "m")
        ask = client.stream if is_streamed else client.complete
        assert ["".join(ask(CHAT, temperature=0, max_tokens=9)) for _ in range(2)] == ["25 mg."] * 2
    assert len(server.requests) == 4
    assert server.requests[-1].body["max_completion_tokens"] == 9


def test_another_bad_request_is_not_sent_again():
    with endpoint(lambda _: (400, "{}")) as server, pytest.raises(ReplyError, match="400"):
        Endpoint(server.url, "m").complete(CHAT, temperature=0)
    assert len(server.requests) == 1
