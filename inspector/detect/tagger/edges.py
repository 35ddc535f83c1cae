"""The edges of the tagger's spans, which the network places a token too far now and then."""

import re

from inspector.core.conversation import Range

_PAIRS = ("(", ")"), ("（", "）"), ("《", "》"), ("“", "”")
_POINTING = re.compile("(?:[这那]一?|一)?笔(?=[0-9$€£¥ ])|[我你您]的(?=..)")


def tidied(text: str, start: int, end: int) -> Range:
    """Without "your" or "that" in Chinese, and with both of a pair of brackets or neither."""
    if pointing := _POINTING.match(text, start, end - 1):
        start = end - len(text[pointing.end() : end].lstrip())
    for left, right in _PAIRS:
        unclosed = text.count(left, start, end) - text.count(right, start, end)
        if unclosed > 0 and text.startswith(right, end):
            end += 1
        elif unclosed < 0 and text.endswith(left, 0, start):
            start -= 1
        value = text[start:end]
        if value[1:-1].strip():
            start += value[0] == left and right not in value[:-1]
            end -= value[-1] == left or (value[-1] == right and left not in value[1:])
    return start, end
