"""The role that a prompt gives the assistant, which is nobody's job: "You are a support agent for Acme Bank"."""

import re
from collections.abc import Sequence

from inspector.core.conversation import Message, Span

_OF_A_ROLE = frozenset({"Job Title/Rank", "Company Name", "Employer/Company Name", "Identity Background"})
_ACT = r"\b(?:act|acting|serve) as (?:an?|the|my) |(?:扮演|充当)"
_ARE = r"\b(?:you are|you['’]re|your role is) (?:[\w-]+, )?(?:an?|the) |(?:^|(?<=[.!\n])) ?as an? |你是"
# It ends where the sentence turns to anybody else: "... for a nurse at Mercy", "... helping Ana".
_TURN = (
    r" (?:who|whose|that|which|to|with|(?:for|of) (?:an?|the|my)"
    r"|(?:help|assist|serv|advis|support|talk|speak|chatt)ing)\b"
)
_ROLE = rf"(?:(?!{_TURN})[^.,;:!?\n。，；：！？])*"
_GIVEN = {"system": re.compile(f"(?:{_ACT}|{_ARE}){_ROLE}", re.I), "user": re.compile(f"(?:{_ACT}){_ROLE}", re.I)}


def beside_persona(message: Message, spans: Sequence[Span]) -> list[Span]:
    """The spans without the jobs and employers in such a phrase. Between people, "you are a nurse" is private."""
    pattern = _GIVEN.get(message.role) if any(span.type in _OF_A_ROLE for span in spans) else None
    roles = [match.span() for match in pattern.finditer(message.content)] if pattern else []
    return [s for s in spans if s.type not in _OF_A_ROLE or not any(a <= s.start and s.end <= b for a, b in roles)]
