"""WhatsApp's exported chat: "[date, time] Name: text" from iOS, and "date, time - Name: text" from Android."""

import re

from inspector.core.conversation import ROLES, Message
from inspector.formats.audience import with_audience
from inspector.formats.reading import Reading
from inspector.formats.transcript import MOMENT

_MARK = "\u200e"  # iOS puts it before whatever the app wrote.
_ENTRY = re.compile(
    rf"^[\u200e\u200f\ufeff]* (?: \[(?P<ios>{MOMENT})\]\s | (?P<android>{MOMENT})\s[-–]\s )",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_SENDER = re.compile(r'([^:"“\n]{1,80}):(?: |$|(?=\n))')
_DIRECTION = re.compile("[\u200e\u200f\u202a-\u202e]")
_EDITED = re.compile(r" ?\u200e?<This message was edited>$")
_MEDIA = re.compile(
    r"<[^<>\n]{0,20}(?:omit|omis|ausgeschlossen|oculta|省略|忽略)[^<>\n]{0,20}>|<attached: [^<>\n]{1,200}>"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|\S{1,200} \(file attached\)"
)
_DELETED = re.compile(r"(?:This message was deleted|You deleted this message)\.?")
_MOVE = re.compile(r"(.{1,80}?) (?:(added|removed) (.{1,2000}?)|(left)|joined(?: .{0,80})?)\.?")
_SAMPLE = 20_000


def recognises(text: str) -> bool:
    """A typed transcript can look the same, but it has an assistant in it, or ISO dates in brackets."""
    opening = text[:_SAMPLE]
    first = _ENTRY.search(opening)
    if not first or re.search(r"\w: \S", opening[: first.start()]) or opening[: first.start()].strip().count("\n") > 4:
        return False
    names = (_SENDER.match(_ENTRY.sub("", line)) for line in opening.split("\n") if _ENTRY.match(line))
    if any(name and name[1].lower() in ROLES for name in names):
        return False
    return not re.match(r"\d{4}-\d\d-\d\d ", first["ios"] or "") or _MARK in opening


def read(text: str, reading: Reading) -> None:
    entries = list(_ENTRY.finditer(text))
    reading.note("Texts above the first message, skipped", bool(text[: entries[0].start()].strip("\ufeff \n")))
    dates = reading.dates(entry["ios"] or entry["android"] for entry in entries)
    messages: list[Message] = []
    moves = {}
    line, done = 1, 0
    for entry, end in zip(entries, [*(entry.start() for entry in entries[1:]), len(text)], strict=True):
        line, done = line + text.count("\n", done, entry.start()), entry.start()
        reading.record = f"line {line}"
        time, body = (
            reading.iso(dates, entry["ios"] or entry["android"]),
            reading.clean(text[entry.end() : end].rstrip()),
        )
        sender = _SENDER.match(body)
        said = _EDITED.sub("", body[sender.end() :] if sender else body)
        plain = _DIRECTION.sub("", said).strip()
        if not plain or _MEDIA.fullmatch(plain):
            reading.note("Pictures and other media, skipped")
        elif _DELETED.fullmatch(plain):
            reading.note("Deleted messages, skipped")
        elif sender and not said.startswith(_MARK):
            messages.append(Message("user", said, _DIRECTION.sub("", sender[1]).strip("~\u202f "), time))
        else:
            if move := _MOVE.fullmatch(plain):
                names = [name.strip("~\u202f ") for name in re.split(",? and |, ", move[3] or move[1])]
                moves[len(messages)] = {n: not move[4] and move[2] != "removed" for n in names if n.lower() != "you"}
            messages.append(Message("system", plain, time=time))
    reading.record = ""
    reading.add(with_audience(messages, reading, moves=moves))
