"""The API as an ASGI app: who may call it, and how it refuses."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from inspector.api.routes import TOKEN, router
from inspector.core.errors import sentence_of, status_of
from inspector.core.text import json_bytes
from inspector.service.deployment import Deployment

PREFIX = "/api/v1"


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json_bytes(content)


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer would quote the input."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"][:2]))
    return _Json({"detail": f"{place}: {fault['msg']}; send JSON as {PREFIX}/openapi.json describes it."}, 422)


def build(deployment: Deployment) -> FastAPI:
    # The pages that show an OpenAPI description load their scripts from another host.
    app = FastAPI(
        title="Memory Privacy Inspector",
        version="1",
        docs_url=None,
        redoc_url=None,
        default_response_class=_Json,
        exception_handlers={RequestValidationError: _invalid},
    )
    app.include_router(router)

    @app.middleware("http")
    async def guarded(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        """The token is checked before any body is read. No error is raised, as the server would log its words."""
        try:
            request.state.session = deployment.for_program(await TOKEN(request) or "")
            response = await answer(request)
        except Exception as error:
            response = _Json({"detail": sentence_of(error)}, status_of(error))
        response.headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"})
        return response

    return app
