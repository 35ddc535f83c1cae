import json

import pytest
from endpoints import completion, endpoint, events
from making import keep, records

from inspector import Shield
from inspector.core.conversation import Conversation, Message
from inspector.core.endpoint import Endpoint, ReplyError
from inspector.core.errors import InputError, ModelError
from inspector.detect import load_detector
from inspector.service.analysis import analyse, waiting

CHAT = [{"role": "user", "content": "hello"}]


def listing(*texts, type="Medical Health", level="PL3"):
    return json.dumps([{"original_text": text, "privacy_type": type, "privacy_level": level} for text in texts])


def found(server, *texts):
    detector = load_detector("llm", endpoint=Endpoint(server.url))
    findings = detector(Conversation(tuple(Message("user", text) for text in texts)))
    return [spans and [span.text(text) for span in spans] for text, spans in zip(texts, findings, strict=True)]


def test_detect_places_items_and_counts_those_that_are_not_there(cli, tmp_path, monkeypatch):
    file = tmp_path / "chat.json"
    file.write_text(
        json.dumps([{"role": "user", "content": "😀 My gout, yes gout."}, {"role": "user", "content": "Hi"}])
    )
    monkeypatch.setenv("INSPECTOR_API_KEY", "k-1")
    with endpoint(lambda text: completion(listing("gout", "asthma")) if "gout" in text else (500, "Hi")) as server:
        done = cli("detect", file, "--detector", "llm", "--endpoint", server.url)
    first, second = records(done.out)[0]["dialogues"]
    assert [(item["start"], item["end"], item["source"]) for item in first["privacy_info"]] == [
        (5, 9, "llm"),
        (15, 19, "llm"),
    ]
    assert "privacy_info" not in second
    assert done.code == 2
    assert "not in the message: 1." in done.err
    assert "error 500" in done.err
    request = server.requests[0]
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "served")
    assert request.headers["Authorization"] == "Bearer k-1"


@pytest.mark.parametrize(
    "reply",
    [
        "<think>[] or not?</think>\n{}",
        "```json\n{}\n```\nThat is all.",
        "Here they are: {}",
    ],
)
def test_an_array_is_read_out_of_its_wrapping(reply):
    with endpoint(lambda _: completion(reply.format(listing("GOUT")))) as server:
        assert found(server, "I have gout") == [["gout"]]


@pytest.mark.parametrize(
    "answer",
    [
        completion(""),
        completion(None),
        completion("I cannot help [] with that."),
        completion('{"error": "no", "items": []}'),
        completion("<think>Perhaps []"),
        completion(listing("gout")[:-1]),
        completion(listing("gout", level="high")),
        completion('["gout"]'),
        completion("[]", "length"),
        (200, "<html>"),
        (200, '{"choices": []}'),
        (429, "", {"Retry-After": "0"}),
    ],
)
def test_a_broken_reply_is_never_clean(answer):
    with endpoint(lambda text: answer if "gout" in text else completion("[]")) as server:
        assert found(server, "I have gout", "Hello") == [None, ()]


def test_a_long_message_is_read_in_overlapping_parts():
    text = "word " * 799 + "lupus nephritis" + " word" * 900
    with endpoint(lambda part: completion(listing(*["lupus nephritis"] * ("lupus nephritis" in part)))) as server:
        assert found(server, text) == [["lupus nephritis"]]
    assert len(server.requests) == 3


def test_after_a_timeout_the_message_still_waits_and_the_shield_refuses(workspace):
    chat = keep(workspace, Message("user", "I have gout"))
    with endpoint(lambda _: None) as server:
        detector = load_detector("llm", endpoint=Endpoint(server.url, "m", timeout=0.1))
        assert analyse(workspace, detector, [chat.messages[0].id]) == 1
        with pytest.raises(ModelError, match=r"within 0\.1 seconds"):
            Shield(detector=detector).mask("I have gout")
    assert waiting(workspace, "llm") == {chat.id: [chat.messages[0].id]}


@pytest.mark.parametrize(("status", "said"), [(401, "INSPECTOR_API_KEY"), (404, "/v1"), (429, "too many requests")])
def test_a_refusal_names_its_remedy_and_quotes_nothing(status, said):
    with endpoint(lambda text: (status, text)) as server, pytest.raises(ModelError, match=said) as raised:
        Endpoint(server.url, "m").complete(CHAT)
    assert "hello" not in str(raised.value)


def test_text_follows_no_redirect_and_takes_no_proxy(monkeypatch):
    with endpoint(lambda _: completion("[]")) as elsewhere:
        monkeypatch.setenv("http_proxy", elsewhere.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        moved = 307, "", {"Location": f"{elsewhere.url}/chat/completions"}
        with endpoint(lambda _: moved) as server, pytest.raises(ModelError, match="redirects"):
            Endpoint(server.url, "m").complete(CHAT)
    assert (len(server.requests), elsewhere.requests) == (1, [])


def test_another_machine_needs_consent(monkeypatch):
    """Making an endpoint sends nothing."""
    for url in "https://llm.invalid/v1", "http://localhost.invalid/v1", "http://127.0.0.1@llm.invalid/v1":
        with pytest.raises(InputError, match="--allow-remote"):
            Endpoint.configured(url)
    assert Endpoint.configured("http://[::1]:8000").is_local
    monkeypatch.setenv("INSPECTOR_ALLOW_REMOTE", "1")
    assert not Endpoint.configured("https://llm.invalid/v1").is_local
    with pytest.raises(InputError, match="not a URL"):
        Endpoint.configured("localhost:8000")


def test_a_stream_gives_its_pieces_and_reports_being_cut_off():
    with endpoint(lambda _: events("Hi ", "你\u2028好")) as server:
        assert list(Endpoint(server.url).stream(CHAT)) == ["Hi ", "你\u2028好"]
    assert server.requests[0].body["stream"] is True
    with endpoint(lambda _: events("Hi ", done=False)) as server, pytest.raises(ReplyError):
        list(Endpoint(server.url).stream(CHAT))
