"""Leaving out the `<think>` block that a reasoning model writes before its answer."""

import re
from collections.abc import Iterator

_OPEN, _CLOSE = "<think>", "</think>"
# Some chat templates put the opening tag in the prompt, and then only the closing one arrives, on a line of its own.
_THOUGHTS = re.compile(rf"\A(?:\s*{_OPEN}.*?(?:{_CLOSE}|\Z)|(?:(?!{_OPEN}).)*?^{_CLOSE}$)\s*", re.DOTALL | re.MULTILINE)


def without_thoughts(reply: str) -> str:
    return _THOUGHTS.sub("", reply)


def after_thoughts(chunks: Iterator[str]) -> Iterator[str]:
    """The same for a stream that has the opening tag. Without it, only the whole reply shows what was a thought."""
    head = ""
    for chunk in chunks:
        head += chunk
        is_thinking = _OPEN.startswith(head.lstrip()[: len(_OPEN)]) and _CLOSE not in head
        if not is_thinking and without_thoughts(head):
            break
    if answer := without_thoughts(head):
        yield answer
    yield from chunks
