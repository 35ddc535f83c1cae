"""The audit's own search. It is cruder than the matcher and shares no code with it, so it has other blind spots."""

import html
import re
import unicodedata
from urllib.parse import unquote

_CODE_POINT = re.compile(r"\\{1,16}u([0-9a-fA-F]{4})")
_NOISE = re.compile(r"\x1b\[[0-9;]*m|\\{1,16}[nrt]|[\ud800-\udfff]")
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_ROUNDS = 4
SHORTEST_TRACE = 7
"""In bytes. Anything shorter would be found inside other words all the time."""


def crude_words(text: str) -> list[str]:
    """The runs of letters and digits, decoded and in lower case. A value is sought anywhere in them, joined."""
    for _ in range(_ROUNDS):
        text = html.unescape(unquote(_CODE_POINT.sub(lambda escape: chr(int(escape[1], 16)), text)))
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", _NOISE.sub(" ", text))).casefold())
