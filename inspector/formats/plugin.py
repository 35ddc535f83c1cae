"""File formats from other packages."""

import json
from collections.abc import Iterable
from typing import Any, Protocol

from inspector.core.errors import ModelError
from inspector.core.plugins import Registry, plugin_errors


class PluginFormat(Protocol):
    def recognises(self, data: bytes) -> bool: ...

    def read(self, data: bytes) -> Iterable[dict[str, Any]]:
        """One record for each conversation, in any JSON layout that is read here."""


def plugin_records(formats: Registry[Any], data: bytes) -> str | None:
    """The file as JSON, if a plugin recognises it. One that cannot be imported recognises nothing."""
    for name in formats.plugins:
        try:
            format: PluginFormat = formats[name]
        except ModelError:
            continue
        with plugin_errors(name):
            if format.recognises(data):
                return json.dumps(list(format.read(data)))
    return None
