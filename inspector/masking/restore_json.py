"""Restoring a reply that is JSON, such as a tool call's arguments, so that it stays JSON."""

import json
import re
from contextlib import suppress

from inspector.core.errors import InputError
from inspector.core.text import well_formed
from inspector.masking.restore import pieces, restore
from inspector.masking.vault import Vault

_PART = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*+")|[^"]+|"(?s:.*)')
_FROM_JSON = re.compile(r'\\u[0-9a-fA-F]{4}|\\"|\\n.*\\n')


def restore_json(text: str, vault: Vault) -> str:
    try:
        return _restored(text, vault)
    except (ValueError, RecursionError):
        raise InputError("The reply is not valid JSON; use restore for any other text.") from None


def _restored(text: str, vault: Vault) -> str:
    """A number that was masked left its placeholder outside any string, so only the result has to be valid."""
    parts = _PART.finditer(text)
    restored = "".join(_string(part[0], vault) if part["string"] else restore(part[0], vault) for part in parts)
    json.loads(restored)
    return restored


def _string(literal: str, vault: Vault) -> str:
    old = json.loads(literal)
    new = "".join(_as_meant(piece.text) if piece.entry else piece.text for piece in pieces(old, vault))
    if old.lstrip().startswith(("{", '["', "[{")):
        with suppress(ValueError):  # JSON inside a string needs its own escapes first.
            new = _restored(old, vault)
    return literal if new == old else json.dumps(new, ensure_ascii=new != well_formed(new))


def _as_meant(value: str) -> str:
    """A value that was masked inside JSON is stored with that text's escapes, and must not get them twice."""
    with suppress(ValueError):
        return str(json.loads(f'"{value}"')) if _FROM_JSON.search(value) else value
    return value
