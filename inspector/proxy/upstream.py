"""The cloud behind the proxy, and which of a client's headers travel there and back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import httpx

from inspector.core.endpoint import is_loopback
from inspector.core.errors import InputError

Provider = Literal["openai", "anthropic"]
Pairs = list[tuple[bytes, bytes]]
FLAGS: dict[Provider, str] = {"openai": "--upstream", "anthropic": "--anthropic-upstream"}

# Any other header or parameter may hold a user's name, a cookie or this server's token.
_FORWARDED = re.compile(
    rb"authorization|x-api-key|api-key|accept|user-agent|idempotency-key|x-app|(?:anthropic|openai|x-stainless)-[\w-]+"
)
_PARAMETERS = frozenset({"beta", "api-version", "limit", "after", "after_id", "before_id"})
_NOT_RETURNED = re.compile(
    rb"content-(?:length|encoding|md5)|transfer-encoding|connection|keep-alive|date|server|etag|alt-svc|set-cookie"
    rb"|strict-transport-security|access-control-[\w-]+"
)


@dataclass(frozen=True)
class Upstream:
    """`url` is what the provider's own SDK takes as its base: OpenAI's ends in /v1, and Anthropic's does not."""

    provider: Provider
    url: httpx.URL

    @classmethod
    def parse(cls, provider: Provider, address: str) -> "Upstream":
        try:
            url = httpx.URL(address.strip())
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            example = "https://api.openai.com/v1" if provider == "openai" else "https://api.anthropic.com"
            raise InputError(f"{FLAGS[provider]} is not a URL; write it as {example}.")
        return cls(provider, url)

    def request(self, path: str, query: Iterable[tuple[str, str]], headers: Pairs, body: bytes | None) -> httpx.Request:
        """`path` is what follows /v1."""
        base = self.url.path.rstrip("/")
        base = base if self.provider == "openai" else f"{base.removesuffix('/v1')}/v1"
        url = self.url.copy_with(path=base + path).copy_merge_params({k: v for k, v in query if k in _PARAMETERS})
        kept = [(name, value) for name, value in headers if _FORWARDED.fullmatch(name)]
        kept += [(b"accept-encoding", b"gzip"), *[(b"content-type", b"application/json")] * (body is not None)]
        return httpx.Request("GET" if body is None else "POST", url, headers=kept, content=body)


def returned_headers(response: httpx.Response) -> Pairs:
    lowered = ((name.lower(), value) for name, value in response.headers.raw)
    return [(name, value) for name, value in lowered if not _NOT_RETURNED.fullmatch(name)]


def upstreams_of(openai: str, anthropic: str, own_port: int) -> list[Upstream]:
    """Those whose address is given."""
    addresses: dict[Provider, str] = {"openai": openai, "anthropic": anthropic}
    upstreams = [Upstream.parse(provider, address) for provider, address in addresses.items() if address]
    if any(is_loopback(each.url.host) and each.url.port == own_port for each in upstreams):
        raise InputError("The upstream is this server itself; name the model's address, or choose another --port.")
    return upstreams
