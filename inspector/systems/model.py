"""The language model that a memory system may use: the user's endpoint, if one is set."""

import os
from functools import partial

from inspector.systems.adapter import Complete


def is_configured() -> bool:
    return bool(os.environ.get("INSPECTOR_ENDPOINT"))


def configured_model() -> Complete | None:
    if not is_configured():
        return None
    from inspector.core.endpoint import Endpoint

    return partial(Endpoint.configured().with_model().complete, temperature=0, response_format={"type": "json_object"})
