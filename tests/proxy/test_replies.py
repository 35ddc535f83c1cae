"""What comes back: errors as they came, and streams event by event."""

import gzip
import json
import socket
import threading
import zlib

import openai
import pytest
from clouds import chunk, sse
from making import forgotten, until

CHAT = "/v1/chat/completions"
MAIL = {"model": "m", "messages": [{"role": "user", "content": "I am ana@example.com"}]}
EVENTS = {"Content-Type": "text/event-stream"}


def deltas(proxy, **options):
    return (
        each.choices[0].delta.content for each in proxy.openai.chat.completions.create(**MAIL, stream=True, **options)
    )


def statuses(proxy):
    proxy.recorded()
    return [row.status for row, _ in proxy.session.workspace.store.traffic.newest(9)]


def test_an_upstream_error_comes_as_it_is(proxy, cloud):
    body = '{ "error": {"message": "Slow down, <Email_1>"} }'
    cloud.raw = 429, {"Retry-After": "7", "Content-Type": "application/json", "Set-Cookie": "a=b"}, [body]
    answer = proxy.http.post(CHAT, json=MAIL | {"stream": True})
    assert (answer.status_code, answer.headers["Retry-After"], answer.text) == (429, "7", body)
    assert "set-cookie" not in answer.headers
    assert statuses(proxy) == [429]


@pytest.mark.parametrize("raw", [(307, {"Location": "/elsewhere"}, []), (None, {}, [])])
def test_a_redirect_or_a_dead_upstream_is_a_bad_gateway(proxy, cloud, raw):
    cloud.raw = raw
    answer = proxy.http.post(CHAT, json=MAIL)
    assert (answer.status_code, "location" in answer.headers, len(cloud.requests)) == (502, False, 1)


def test_a_gzipped_stream_is_restored_as_it_arrives_and_keeps_its_other_lines(proxy, cloud):
    seen, packer = threading.Event(), zlib.compressobj(wbits=31)
    first, second = sse([chunk({"content": "I"}), chunk({"content": " <Email_1>"})])
    events = f": ping\r\n\r\n{first}", f"id: 2\n{second}", 'error: {"code": 500}\n\n'
    packed = [packer.compress(each.encode()) + packer.flush(zlib.Z_SYNC_FLUSH) for each in events]
    cloud.raw = (
        200,
        EVENTS | {"Content-Encoding": "gzip"},
        [packed[0], lambda: seen.wait(60), *packed[1:], packer.flush()],
    )
    with proxy.http.stream("POST", CHAT, json=MAIL) as answer:
        chunks = answer.iter_text()
        assert next(chunks) == events[0]
        seen.set()
        assert "".join(chunks) == "".join(events[1:]).replace("<Email_1>", "ana@example.com")
    cloud.raw = (
        200,
        {"Content-Encoding": "gzip"},
        [gzip.compress(b'{"choices": [{"message": {"content": "<Email_1>"}}]}')],
    )
    assert proxy.say("I am ana@example.com").content == "ana@example.com"


def test_each_choice_has_its_own_buffer_and_held_text_comes_before_the_end(proxy, cloud):
    pieces = [(0, "<Ema"), (1, "To <Em"), (0, "il_1>"), (1, "ail_1> or <Email")]
    cloud.raw = 200, EVENTS, [*sse(chunk({"content": text}, index=n) for n, text in pieces), "data: [DONE]\n\n"]
    texts = ["", ""]
    for each in proxy.openai.chat.completions.create(**MAIL, stream=True, n=2):
        texts[each.choices[0].index] += each.choices[0].delta.content
    assert texts == ["ana@example.com", "To ana@example.com or <Email"]


def test_a_stream_that_breaks_off_ends_in_an_error(proxy, cloud):
    cloud.raw = 200, EVENTS | {"Content-Length": "9999"}, sse([chunk({"content": "Your dose is 2"})])
    with pytest.raises(openai.APIError, match="broke off"):
        list(deltas(proxy))
    assert statuses(proxy) == [502]


def test_an_answer_in_json_stays_json(proxy, cloud):
    cloud.text = '{"password": "<Password_1>"}'
    asked = {"model": "m", "messages": [{"role": "user", "content": r"My password is Zq7\x9-v2"}]}
    asked["response_format"] = {"type": "json_object"}
    whole = proxy.openai.chat.completions.create(**asked).choices[0].message.content
    streamed = [
        each.choices[0].delta.content or "" for each in proxy.openai.chat.completions.create(**asked, stream=True)
    ]
    assert json.loads(whole) == json.loads("".join(streamed)) == {"password": r"Zq7\x9-v2"}


@pytest.mark.parametrize("has_begun", [True, False])
def test_a_client_that_hangs_up_ends_the_upstream_call(proxy, cloud, has_begun):
    begun = sse([chunk({"content": "Hello"})]) * has_begun
    cloud.raw = 200 if has_begun else None, EVENTS, [*begun, "wait for the hang-up"]
    body = json.dumps(MAIL)
    head = f"POST {CHAT} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    with socket.create_connection(("127.0.0.1", proxy.http.base_url.port)) as client:
        client.sendall(f"{head}\r\n\r\n{body}".encode())
        until(lambda: statuses(proxy) == [0] and cloud.requests)
    assert cloud.hung_up.wait(60)
    until(lambda: statuses(proxy) == [499])


def test_an_owner_who_is_forgotten_during_a_reply_is_neither_restored_nor_recorded(proxy, cloud, workspace):
    done = threading.Event()
    first, second = sse([chunk({"content": "Hi <Email_1>,"}), chunk({"content": " <Email_1>"}, "stop")])
    cloud.raw = 200, EVENTS, [first, lambda: done.wait(60), second]
    stream = deltas(proxy, user="cust_1")
    assert next(stream) == "Hi ana@example.com,"
    proxy.recorded()
    forgotten(workspace, people=("cust_1",), owner_id=workspace.owner_id("cust_1"))
    done.set()
    assert list(stream) == [" <Email_1>"]
    assert (proxy.recorded(), statuses(proxy), workspace.store.erasure.vault_values()) == ([], [], [])
