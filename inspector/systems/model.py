"""The language model that a memory system may use: the user's endpoint, if one is set."""

from functools import partial

from inspector.core.endpoint import Endpoint
from inspector.systems.adapter import Complete


def configured_model() -> Complete | None:
    if not Endpoint.is_configured():
        return None

    return partial(Endpoint.configured().with_model().complete, temperature=0, response_format={"type": "json_object"})
