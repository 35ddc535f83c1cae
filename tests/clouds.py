"""A stand-in for OpenAI and Anthropic on this machine. It records what it gets, and says what a test tells it to."""

import json
import select
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


def sse(events, named=False):
    return [(f"event: {e['type']}\n" * named if named else "") + f"data: {json.dumps(e)}\n\n" for e in events]


def chat(text, calls=()):
    tool_calls = [
        {"id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for n, (name, arguments) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text} | ({"tool_calls": tool_calls} if calls else {})
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return {"id": "c1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}


def chunk(delta, finish=None, index=0):
    choice = {"index": index, "delta": delta, "finish_reason": finish}
    return {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}


def chat_events(text, calls, split):
    """The calls' arguments are interleaved."""
    yield chunk({"role": "assistant", "content": None})
    yield from (chunk({"content": piece}) for piece in split(text))
    for n, (name, _) in enumerate(calls):
        call = {"index": n, "id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": ""}}
        yield chunk({"tool_calls": [call]})
    pieces = [(at, n, piece) for n, (_, arguments) in enumerate(calls) for at, piece in enumerate(split(arguments))]
    yield from (chunk({"tool_calls": [{"index": n, "function": {"arguments": p}}]}) for _, n, p in sorted(pieces))
    yield chunk({}, "tool_calls" if calls else "stop")


def response(text, calls=(), id="resp_1"):
    part = {"type": "output_text", "text": text, "annotations": []}
    output = [{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}]
    output += [
        {"type": "function_call", "id": f"fc_{n}", "call_id": f"call_{n}", "name": name, "arguments": arguments}
        for n, (name, arguments) in enumerate(calls)
    ]
    return {"id": id, "object": "response", "created_at": 1, "model": "m", "status": "completed", "output": output}


def response_events(text, calls, split):
    def events():
        whole = response(text, calls)
        yield "created", {"response": whole | {"output": [], "status": "in_progress"}}
        for n, item in enumerate(whole["output"]):
            at = {"output_index": n, "item_id": item["id"]}
            if n:
                yield "output_item.added", {"output_index": n, "item": item | {"arguments": ""}}
                yield from (("function_call_arguments.delta", at | {"delta": p}) for p in split(item["arguments"]))
                yield "function_call_arguments.done", at | {"arguments": item["arguments"]}
            else:
                at, [part] = at | {"content_index": 0}, item["content"]
                yield "output_item.added", {"output_index": n, "item": item | {"content": []}}
                yield "content_part.added", at | {"part": part | {"text": ""}}
                yield from (("output_text.delta", at | {"delta": piece, "logprobs": []}) for piece in split(text))
                yield "output_text.done", at | {"text": text, "logprobs": []}
                yield "content_part.done", at | {"part": part}
            yield "output_item.done", {"output_index": n, "item": item}
        yield "completed", {"response": whole}

    return ({"type": f"response.{kind}", "sequence_number": n} | rest for n, (kind, rest) in enumerate(events()))


def message(text, calls=()):
    content = [{"type": "text", "text": text}]
    content += [
        {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": json.loads(arguments)}
        for n, (name, arguments) in enumerate(calls)
    ]
    about = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "stop_reason": "end_turn"}
    return about | {"content": content, "usage": {"input_tokens": 1, "output_tokens": 1}}


def message_events(text, calls, split):
    yield {"type": "message_start", "message": message("") | {"content": []}}
    for n, block in enumerate(message(text, calls)["content"]):
        yield {
            "type": "content_block_start",
            "index": n,
            "content_block": block | ({"input": {}} if n else {"text": ""}),
        }
        for piece in split(calls[n - 1][1] if n else text):
            delta = {"type": "input_json_delta", "partial_json": piece} if n else {"type": "text_delta", "text": piece}
            yield {"type": "content_block_delta", "index": n, "delta": delta}
        yield {"type": "content_block_stop", "index": n}
    yield {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 1}}
    yield {"type": "message_stop"}


def in_threes(text):
    return [text[at : at + 3] for at in range(0, len(text), 3)]


WHOLE = {"completions": chat, "responses": response, "messages": message}
STREAMED = {"completions": chat_events, "responses": response_events, "messages": message_events}


class Cloud:
    """It says `text` and makes `calls`. `raw` replaces that with a status, headers and chunks, bytes or callables."""

    def __init__(self):
        self.requests, self.text, self.calls, self.raw = [], "Noted.", [], None
        self.hung_up = threading.Event()

    @property
    def last(self):
        return self.requests[-1]

    def answer(self, path, body):
        kind = path.partition("?")[0].rpartition("/")[2]
        if self.raw:
            return self.raw
        if body and body.get("stream"):
            events = sse(STREAMED[kind](self.text, self.calls, in_threes), kind != "completions")
            return 200, {"Content-Type": "text/event-stream"}, events + ["data: [DONE]\n\n"] * (kind == "completions")
        others = {
            "models": {"object": "list", "data": [{"id": "m", "object": "model", "type": "model"}], "has_more": False},
            "embeddings": {"object": "list", "model": "m", "data": [{"index": 0, "embedding": [0.5]}]},
            "count_tokens": {"input_tokens": 7},
        }
        whole = others.get(kind) or WHOLE[kind](self.text, self.calls)
        return 200, {"Content-Type": "application/json"}, [json.dumps(whole)]


@contextmanager
def cloud():
    state = Cloud()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            body = json.loads(raw) if raw else None
            state.requests.append(SimpleNamespace(path=self.path, headers=self.headers, text=raw.decode(), body=body))
            status, headers, chunks = state.answer(self.path, body)
            with suppress(OSError):
                if status:
                    self.send_response(status)
                    for each in headers.items():
                        self.send_header(*each)
                    self.end_headers()
                for each in chunks:
                    if each == "wait for the hang-up":
                        if select.select([self.connection], [], [], 60)[0]:
                            state.hung_up.set()
                    elif callable(each):
                        each()
                    else:
                        self.wfile.write(each.encode() if isinstance(each, str) else each)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield state
        finally:
            server.shutdown()
