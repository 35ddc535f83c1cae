"""Text copied from an assistant's web page, where "You said:" and "ChatGPT said:" head the turns."""

import re

from inspector.core.conversation import Message, Role
from inspector.formats import transcript
from inspector.formats.reading import Reading

HEADING = re.compile(
    r"""^[\ufeff#* ]* (?: (?P<user>You\ said|[你您]\ ?[说說]) | (?:ChatGPT|Claude|Copilot|Gemini)\ ?(?:said|[说說]) )
        (?: [:：]?[* ]*$ | (?<=said):[* ]+ )""",
    re.VERBOSE | re.MULTILINE,
)
_PAGE_TOP = re.compile(r"^(?:Skip to content|Chat history|跳至内容|历史聊天记录) *$", re.MULTILINE)
_PAGE_FOOT = re.compile(
    r"(?:^(?:No file chosen(?:No file chosen)?|ChatGPT can make mistakes\..{0,80})\s*)+\Z", re.MULTILINE
)
_FOOT_WITHIN = 300


def recognises(text: str) -> bool:
    """A heading that a transcript's speaker quotes does not count."""
    headings = list(HEADING.finditer(text))
    if not headings:
        return False
    above = text[: headings[0].start()].strip()
    return not above or (not all(heading["user"] for heading in headings) and not transcript.has_turns(above))


def read(text: str, reading: Reading) -> None:
    if foot := _PAGE_FOOT.search(text, max(0, len(text) - _FOOT_WITHIN)):
        text = text[: foot.start()]
    headings = list(HEADING.finditer(text))
    above, skipped = _PAGE_TOP.subn("", text[: headings[0].start()])
    reading.note("Texts of the page around the chat, skipped", skipped + bool(foot))
    # A selection often starts at the first question, below its heading.
    turns: list[tuple[Role, str]] = [("system" if headings[0]["user"] else "user", above)]
    for heading, end in zip(headings, [*(each.start() for each in headings[1:]), len(text)], strict=True):
        turns.append(("user" if heading["user"] else "assistant", text[heading.end() : end]))
    reading.add([Message(role, reading.clean(said.strip())) for role, said in turns if said.strip()])
