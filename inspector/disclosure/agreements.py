"""A bare "yes" to an offer, which means what the offer said."""

import re

from inspector.core.segments import sentence_ranges

_YES = re.compile(
    r"(?:(?:yes|yeah|yep|yup|sure|please|pls|ok(?:ay)?|exactly|absolutely|definitely|of course|go ahead|do|that|thanks"
    r"|thank you|for now|[好嗯对是行的啊呀吧]|可以|必须|当然|谢谢|麻烦了)[^\w?？]*){1,5}",
    re.IGNORECASE,
)
_OFFERS = re.compile(
    r"(?:\w+,? )?(?:(?P<may>(?:can|may|could) i)|(?:shall|should) i|(?:do you |d?you |u )?want me to"
    r"|would you like me to) |(?P<可>我?(?:能不能|能|可以))|(?P<要>需?要(?:不要)?我?)",
    re.IGNORECASE,
)
_ASKING = re.compile(r"[吗么不]?[?？]*$")


def is_yes(text: str) -> bool:
    return bool(_YES.fullmatch(text))


def is_offer(text: str) -> bool:
    start, end = _last_sentence(text)
    return bool(re.search("[?？吗]", text[start:]) or _OFFERS.match(text, start, end))


def as_instruction(offer: str) -> tuple[str, int]:
    """Its last sentence as an order, "keep it quiet" for "Shall I keep it quiet?", and how far its words have moved."""
    start, end = _last_sentence(offer)
    frame = _OFFERS.match(offer, start, end)
    opening = (
        "" if not frame else "You can " if frame["may"] else "你可以" if frame["可"] else "你要" if frame["要"] else ""
    )
    start = frame.end() if frame else start
    return opening + _ASKING.sub("", offer[start:end]), start - len(opening)


def _last_sentence(text: str) -> tuple[int, int]:
    return next(reversed(sentence_ranges(text)), (0, 0))
