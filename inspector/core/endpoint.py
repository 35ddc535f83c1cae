"""A client for a language model behind an OpenAI-compatible endpoint (vLLM, llama.cpp, Ollama)."""

import json
import os
import socket
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from ipaddress import ip_address
from math import inf
from ssl import SSLContext
from typing import Any

import httpx

from inspector.core.errors import InputError, ModelError
from inspector.core.progress import interruptible, pause
from inspector.core.thoughts import after_thoughts, without_thoughts
from inspector.core.words import Phrase

Chat = Sequence[Mapping[str, str]]
"""Messages with a "role" and a "content"."""

_LONGEST_REPLY = 2**24
_LONGEST_PAUSE = 20
_BROKEN = "The endpoint's reply is not a whole chat completion; check its address and its log."
_CUT_SHORT = "The endpoint cut its reply short; give the model a longer context or output limit."
_FAILED = "The endpoint reported an error instead of a reply; its log may say why, such as a context that is too short."
# OpenAI's reasoning models take no temperature, and call the output limit by another name.
_REFUSABLE = {"temperature": "", "max_tokens": "max_completion_tokens"}
_SETUP_FAULTS = {
    401: "The endpoint refused the key (401); put a valid one in INSPECTOR_API_KEY.",
    403: "The endpoint does not allow this request (403); check INSPECTOR_API_KEY and what it may use.",
    404: "The endpoint knows no such path or model (404); check the model's name, and that the address ends in /v1.",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class ReplyError(ModelError):
    """One request failed, and the next may not. A plain `ModelError` means that the set-up has to change."""


class BusyError(ReplyError):
    """The endpoint asks for a pause of `seconds`."""

    def __init__(self, seconds: float) -> None:
        super().__init__("The endpoint is getting too many requests (429); wait a while, or raise its limit.")
        self.seconds = seconds


class _OptionRefused(ReplyError):
    """The endpoint takes the request only without one of its options, which is left out from now on."""


@dataclass(frozen=True)
class Endpoint:
    """`url` is the base address, such as http://127.0.0.1:8000/v1. `timeout` is in seconds.

    One that is not on this machine needs `allow_remote`. Requests follow no redirect and use no proxy.
    """

    url: str
    model: str = ""
    key: str = field(default="", repr=False)
    timeout: float = 60
    allow_remote: bool = False
    _refused: set[str] = field(default_factory=set, repr=False, compare=False)

    def __post_init__(self) -> None:
        try:
            url = httpx.URL(self.url)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise InputError("The endpoint's address is not a URL; write it as http://127.0.0.1:8000/v1.")
        if not (self.is_local or self.allow_remote):
            raise InputError(
                Phrase(
                    "{host} is not this machine, and would receive the text; to consent, add --allow-remote or set "
                    "INSPECTOR_ALLOW_REMOTE=1.",
                    host=url.host,
                )
            )
        if not 0 < self.timeout < inf:
            raise InputError("The timeout is not a positive number; give seconds in INSPECTOR_TIMEOUT.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("The key holds characters that no key has; check INSPECTOR_API_KEY.")

    @staticmethod
    def is_configured() -> bool:
        return bool(os.environ.get("INSPECTOR_ENDPOINT"))

    @classmethod
    def configured(cls, url: str = "", model: str = "", allow_remote: bool = False) -> "Endpoint":
        """What is not given comes from the INSPECTOR_* environment variables."""
        setting = os.environ.get
        if not (url := url or setting("INSPECTOR_ENDPOINT", "")):
            raise InputError("No endpoint is set; give its address with --endpoint or in INSPECTOR_ENDPOINT.")
        try:
            timeout = float(setting("INSPECTOR_TIMEOUT") or cls.timeout)
        except ValueError:
            timeout = 0
        allow_remote = allow_remote or setting("INSPECTOR_ALLOW_REMOTE", "").lower() in ("1", "true", "yes")
        model = model or setting("INSPECTOR_ENDPOINT_MODEL", "")
        return cls(url.strip(), model, setting("INSPECTOR_API_KEY", "").strip(), timeout, allow_remote)

    @property
    def host(self) -> str:
        return httpx.URL(self.url).host

    @property
    def is_local(self) -> bool:
        return is_loopback(self.host)

    def with_model(self) -> "Endpoint":
        """This endpoint, naming its only model if none was chosen."""
        if self.model:
            return self
        with self._response("models") as chunks:
            names = [str(each["id"]) for each in json.loads(self._body(chunks))["data"]]
        if len(names) != 1:
            raise InputError(
                Phrase("The endpoint serves {n} models; name one in INSPECTOR_ENDPOINT_MODEL.", n=len(names))
            )
        return replace(self, model=names[0])

    def complete(self, chat: Chat, retries: int = 0, **options: object) -> str:
        """The model's whole answer, without its thoughts. `options`, such as temperature, go into the request.

        An answer that is cut short is an error, unless `max_tokens` asked for that.
        An endpoint that is busy is asked again up to `retries` times, after the pause that it asks for.
        """
        try:
            with self._response("chat/completions", self._request(chat, options)) as chunks:
                choice = json.loads(self._body(chunks))["choices"][0]
                _refuse_cut(choice, options)
                return without_thoughts(_text(choice["message"]["content"]))
        except _OptionRefused:
            return self.complete(chat, retries, **options)
        except BusyError as busy:
            if not retries:
                raise
            pause(min(busy.seconds, _LONGEST_PAUSE))
        return self.complete(chat, retries - 1, **options)

    def stream(self, chat: Chat, **options: object) -> Iterator[str]:
        """The answer as it is written. The timeout then applies to each pause."""
        is_blank = True
        try:
            with self._response("chat/completions", self._request(chat, options | {"stream": True})) as chunks:
                for piece in after_thoughts(_deltas(_lines(chunks), options)):
                    is_blank = is_blank and piece.isspace()
                    yield piece
        except _OptionRefused:
            yield from self.stream(chat, **options)
        else:
            if is_blank and "max_tokens" not in options:
                raise ReplyError("The model gave no answer; ask again, or serve another model.")

    def _request(self, chat: Chat, options: Mapping[str, object]) -> dict[str, object]:
        renamed = ((_REFUSABLE[name] if name in self._refused else name, value) for name, value in options.items())
        taken = {name: value for name, value in renamed if name}
        return {"model": self.with_model().model, "messages": list(map(dict, chat)), **taken}

    def _body(self, chunks: Iterable[bytes]) -> bytearray:
        body, deadline = bytearray(), time.monotonic() + self.timeout
        for chunk in chunks:
            body += chunk
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("The reply trickles.")
            if len(body) > _LONGEST_REPLY:
                raise ReplyError(_BROKEN)
        return body

    @contextmanager
    def _response(self, path: str, request: Mapping[str, object] | None = None) -> Iterator[Iterable[bytes]]:
        """The reply's body as it arrives. A job that waits for it can be cancelled.

        A reply of the wrong shape becomes an error too. No error passes on the server's words, which may quote.
        """
        url = httpx.URL(self.url)
        base = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        try:
            with (
                httpx.Client(timeout=self.timeout, verify=_certificates(), trust_env=False) as client,
                closing(_Line()) as line,
            ):
                sent = client.build_request(
                    "POST" if request else "GET",
                    url.copy_with(path=f"{base}/{path}"),
                    content=json.dumps(request) if request else None,
                    headers=headers,
                    extensions={"trace": line.trace},
                )
                response = interruptible(partial(client.send, sent, stream=True, follow_redirects=False))
                chunks = iter(partial(interruptible, partial(next, response.iter_bytes(), b"")), b"")
                if response.status_code == 400 and (doubted := _REFUSABLE.keys() & (request or {}).keys()):
                    complaint = self._body(chunks).lower()
                    named = {option for option in doubted if option.encode() in complaint and b"support" in complaint}
                    if named:
                        self._refused.update(named)
                        raise _OptionRefused
                _check(response)
                yield chunks
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise ModelError(
                Phrase("The endpoint on {host} cannot be reached; start it, or check its address.", host=self.host)
            ) from None
        except httpx.TimeoutException:
            raise ReplyError(
                Phrase(
                    "The endpoint did not answer within {seconds} seconds; try again, or raise INSPECTOR_TIMEOUT.",
                    seconds=f"{self.timeout:g}",
                )
            ) from None
        except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ReplyError(_BROKEN) from None


class _Line:
    """A request's connection, to hang up. Closing a socket tells the server nothing while a thread still reads it."""

    def __init__(self) -> None:
        self._socket: socket.socket | None = None
        self._closed = False

    def trace(self, event: str, details: Mapping[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            self._socket = details["return_value"].get_extra_info("socket").dup()
            if self._closed:
                self.close()

    def close(self) -> None:
        self._closed = True
        if self._socket:
            with self._socket, suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


def _check(response: httpx.Response) -> None:
    status = response.status_code
    if status in _SETUP_FAULTS:
        raise ModelError(_SETUP_FAULTS[status])
    if 300 <= status < 400:
        raise ModelError("The endpoint redirects elsewhere, and the text does not follow; give its final address.")
    if status == 429:
        pause = response.headers.get("Retry-After", "")
        raise BusyError(int(pause) if pause.isdecimal() else 1)
    if status != 200:
        raise ReplyError(Phrase("The endpoint answered with error {status}; its log may say why.", status=str(status)))


def _refuse_cut(choice: Mapping[str, Any], options: Mapping[str, object]) -> None:
    reason = choice.get("finish_reason")
    if reason == "content_filter" or (reason == "length" and "max_tokens" not in options):
        raise ReplyError(_CUT_SHORT)


def _deltas(lines: Iterable[str], options: Mapping[str, object]) -> Iterator[str]:
    """llama.cpp reports a fault on a line of its own kind, and other servers in an event's data."""
    finished = False
    for name, _, data in (line.strip().partition(":") for line in lines):
        if name == "data" and data.strip() == "[DONE]":
            return
        event = json.loads(data) if name == "data" and data else {"choices": []}
        if name == "error" or event.get("error"):
            raise ReplyError(_FAILED)
        for choice in event["choices"][:1]:
            finished = finished or bool(choice.get("finish_reason"))
            if piece := choice.get("delta", {}).get("content"):
                yield _text(piece)
            _refuse_cut(choice, options)
    if not finished:
        raise ReplyError(_BROKEN)


def _lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """httpx's own `iter_lines` also breaks at U+2028 and its kin, which JSON text may hold."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from map(bytes.decode, lines)
    yield rest.decode()


def _text(content: object) -> str:
    if not isinstance(content, str):
        raise ReplyError(_BROKEN)
    return content


@cache
def _certificates() -> SSLContext:
    """Loading them takes longer than a request to a local server."""
    return httpx.create_ssl_context()
