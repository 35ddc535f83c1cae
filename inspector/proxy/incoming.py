"""Reading a client's request, and refusing it in the error format of its provider."""

import zlib
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import JSONResponse

from inspector.core.errors import InputError, sentence_of, status_of
from inspector.masking.wire.reply import object_in
from inspector.masking.wire.request import Json
from inspector.proxy.upstream import Provider

MOST_BYTES = 32 * 2**20
_TOO_LARGE = "The request is over 32 MB; send less at once."
_ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 404: "not_found_error", 413: "request_too_large"}


class Refusal(InputError):
    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


def error_body(provider: Provider, status: int, sentence: str) -> Json:
    type = _ERROR_TYPES.get(status, "api_error" if status >= 500 else "invalid_request_error")
    error = {"type": type, "message": f"Memory Privacy Inspector: {sentence[:1].upper()}{sentence[1:]}"}
    return (
        {"type": "error", "error": error}
        if provider == "anthropic"
        else {"error": error | {"param": None, "code": None}}
    )


def error_response(provider: Provider, error: Exception) -> JSONResponse:
    status = error.status if isinstance(error, Refusal) else status_of(error)
    return JSONResponse(error_body(provider, status, sentence_of(error)), status)


def header(request: Request, name: str) -> str:
    """A header in UTF-8, percent-encoded or not."""
    try:
        return unquote(request.headers.get(name, "").encode("latin-1"), errors="strict").strip()
    except UnicodeError:
        raise InputError(f"The header {name} is not UTF-8; percent-encode it.") from None


async def body_of(request: Request) -> bytes:
    """As it came. A body that cannot be read is refused, and never passed on."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal(415, "Only JSON can be masked; send it with Content-Type: application/json.")
    if _encoding(request) not in ("identity", "gzip", "deflate"):
        raise Refusal(415, "That compression cannot be read; send the body plain, or with gzip.")
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise Refusal(413, _TOO_LARGE)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise Refusal(413, _TOO_LARGE)
    return bytes(body)


def _encoding(request: Request) -> str:
    return request.headers.get("content-encoding", "").strip().lower() or "identity"


def parsed(request: Request, body: bytes) -> Json:
    try:
        if _encoding(request) != "identity":
            body = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(body, MOST_BYTES + 1)
        if len(body) > MOST_BYTES:
            raise Refusal(413, _TOO_LARGE)
        if (found := object_in(body.decode("utf-8-sig"))) is not None:
            return found
    except (zlib.error, UnicodeError):
        pass
    raise InputError("The body is not a JSON object in UTF-8; send it as the provider's SDK does.")
