"""The proxy's routes. Only those that are listed exist, and each request goes to the upstream that the server named."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import aclosing
from functools import cached_property

import anyio
import httpx
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from inspector.core.text import json_bytes
from inspector.masking.wire import request as wire
from inspector.masking.wire.reply import object_in
from inspector.masking.wire.streams import stream_of
from inspector.proxy.events import Events
from inspector.proxy.incoming import Refusal, body_of, error_body, error_response, header, parsed
from inspector.proxy.upstream import FLAGS, Provider, Upstream, returned_headers
from inspector.service.deployment import Deployment
from inspector.service.traffic.exchange import HUNG_UP, Exchange
from inspector.service.traffic.outbound import mask_request, policy_for

PREFIX = "/v1"
_APIS: dict[str, wire.Api] = {
    "/chat/completions": "chat",
    "/responses": "responses",
    "/embeddings": "embeddings",
    "/messages": "messages",
    "/messages/count_tokens": "count_tokens",
}
_MODELS = re.compile(r"/models(?:/\w[\w.:@-]*){0,4}", re.ASCII)
_THREADS = 16


class Proxy:
    """An ASGI app, to be mounted at `PREFIX`."""

    def __init__(self, deployment: Deployment, upstreams: Sequence[Upstream]) -> None:
        self._deployment = deployment
        self._upstreams = {each.provider: each for each in upstreams}
        deployment.runtime.upstreams = {each.provider: each.url.host for each in upstreams}
        # Its own threads, so that busy clients leave the page's alone.
        self._threads = anyio.CapacityLimiter(_THREADS)

    @cached_property
    def _transport(self) -> httpx.AsyncHTTPTransport:
        """A client would keep the upstream's cookies, and hand them from one caller to the next."""
        return httpx.AsyncHTTPTransport(limits=httpx.Limits(max_connections=None, max_keepalive_connections=20))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        client, path = Request(scope, receive), scope["path"].partition(PREFIX)[2].rstrip("/")
        is_anthropic = path.startswith("/messages") or (path not in _APIS and "anthropic-version" in client.headers)
        provider: Provider = "anthropic" if is_anthropic else "openai"
        try:
            self._deployment.for_program(header(client, "X-Inspector-Token"))
            upstream = self._upstream(client.method, path, provider)
            exchange = await self._masked(client, _APIS[path]) if path in _APIS else None
        except ClientDisconnect:
            return
        except Exception as error:
            await error_response(provider, error)(scope, receive, send)
            return
        body = exchange.bodies.request if exchange else None
        request = upstream.request(path, client.query_params.items(), client.headers.raw, body)
        request.extensions["timeout"] = httpx.Timeout(None, connect=30).as_dict()
        if not await client.is_disconnected():
            await _Call(self._deployment, upstream, exchange, client, send).run(self._transport, request)

    def _upstream(self, method: str, path: str, provider: Provider) -> Upstream:
        if not (path in _APIS if method == "POST" else method == "GET" and _MODELS.fullmatch(path)):
            routes = ", ".join(f"POST {PREFIX}{each}" for each in _APIS)
            raise Refusal(404, f"That route cannot be masked, so nothing was sent; use {routes} or GET /v1/models.")
        if provider not in self._upstreams:
            raise Refusal(404, f"No upstream is set for that route; start the server with {FLAGS[provider]} URL.")
        return self._upstreams[provider]

    async def _masked(self, client: Request, api: wire.Api) -> Exchange:
        body, runtime = await body_of(client), self._deployment.runtime

        def mask() -> Exchange:
            request = wire.Request(api, parsed(client, body))
            shown = [each.strip() for each in header(client, "X-Inspector-Show").split(",") if each.strip()]
            policy = policy_for(runtime.workspace, header(client, "X-Inspector-Level"), shown)
            owner = header(client, "X-Inspector-Owner") or request.owner
            return mask_request(runtime.workspace, runtime.detector, request, owner, policy)

        began = time.perf_counter()
        exchange = await anyio.to_thread.run_sync(mask, limiter=self._threads)
        exchange.added = time.perf_counter() - began
        return exchange


class _Call:
    """One call to the upstream. It ends when its client hangs up."""

    def __init__(
        self, deployment: Deployment, upstream: Upstream, exchange: Exchange | None, client: Request, send: Send
    ) -> None:
        self._recorder, self._upstream, self._exchange = deployment.runtime.recorder, upstream, exchange
        self._client, self._send = client, send
        self._events: Events | None = None

    async def run(self, transport: httpx.AsyncHTTPTransport, request: httpx.Request) -> None:
        async def until_hung_up() -> None:
            while (await self._client.receive())["type"] != "http.disconnect":
                pass
            tasks.cancel_scope.cancel()

        if self._exchange:
            self._recorder.add(self._exchange)
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(until_hung_up)
                await self._reply(transport, request)
                tasks.cancel_scope.cancel()
        finally:
            self._end(HUNG_UP)

    def _end(self, status: int) -> None:
        """Only the first call counts. It comes before the client has the end of the reply, and can send it back."""
        if self._exchange and not self._exchange.status:
            if self._events:
                self._events.stream.close()
            self._exchange.end(status)
            self._recorder.add(self._exchange)

    async def _reply(self, transport: httpx.AsyncHTTPTransport, request: httpx.Request) -> None:
        host = self._upstream.url.host
        try:
            async with aclosing(await transport.handle_async_request(request)) as response:
                if response.is_redirect:  # A client that followed it would send its clear text there.
                    raise Refusal(502, f"{host} redirects elsewhere; give the server its final address.")
                if self._exchange and "text/event-stream" in response.headers.get("content-type", ""):
                    await self._stream(response, self._exchange)
                    return
                body = await self._whole(await response.aread(), response.is_success)
                answer = Response(body, response.status_code)
                answer.raw_headers += returned_headers(response)
        except httpx.HTTPError:
            broken = Refusal(502, f"{host} cannot be reached, or broke off its reply; check it, and try again.")
            answer = error_response(self._upstream.provider, broken)
        except Exception as error:
            answer = error_response(self._upstream.provider, error)
        self._end(answer.status_code)
        if not self._events:
            await answer(self._client.scope, self._client.receive, self._send)

    async def _restored(self, exchange: Exchange, chunk: bytes, restore: Callable[[bytes], bytes]) -> bytes:
        if exchange.is_behind:
            await anyio.to_thread.run_sync(exchange.follow_forgetting)
        began = time.perf_counter()
        exchange.bodies.reply.extend(chunk)
        restored = restore(chunk)
        exchange.added += time.perf_counter() - began
        return restored

    async def _whole(self, body: bytes, is_success: bool) -> bytes:
        if not (exchange := self._exchange) or (is_success and exchange.reply.request.api == "embeddings"):
            return body

        def restore(body: bytes) -> bytes:
            text = body.decode(errors="replace")
            if not is_success or not (reply := object_in(text)) or not (copy := object_in(text)):
                return body
            exchange.reply.restore_whole(reply, copy)
            return body if reply == copy else json_bytes(reply)

        return await self._restored(exchange, body, restore)

    async def _stream(self, response: httpx.Response, exchange: Exchange) -> None:
        async def pass_on(body: bytes, more: bool) -> None:
            if body or not more:
                await self._send({"type": "http.response.body", "body": body, "more_body": more})

        events = self._events = Events(stream_of(exchange.reply))
        status, last = response.status_code, b""
        await self._send({"type": "http.response.start", "status": status, "headers": returned_headers(response)})
        try:
            async for chunk in response.aiter_bytes():
                restored = await self._restored(exchange, chunk, events.feed)
                if events.stream.has_ended:
                    self._end(status)
                await pass_on(restored, True)
            last = events.rest()
        except httpx.HTTPError:
            if not events.stream.has_ended:
                error = error_body(
                    self._upstream.provider, status := 502, "The upstream broke off its reply; try again."
                )
                last = b"".join(map(events.written, [*events.stream.rest(), {"type": "error"} | error]))
        self._end(status)
        await pass_on(last, False)
