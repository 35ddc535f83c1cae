"""WhatsApp's exported chat: "[date, time] Name: text" from iOS, and "date, time - Name: text" from Android."""

import re

from inspector.core.conversation import ROLES, Message
from inspector.core.words import Phrase
from inspector.formats.audience import with_audience
from inspector.formats.reading import Reading
from inspector.formats.stamps import MARKS, STAMP, Stamps, form
from inspector.formats.transcript import MOMENT

_MARK = "\u200e"  # iOS puts it before whatever the app wrote.
_ENTRY = re.compile(
    rf"^[{MARKS}\ufeff]* (?: \[(?P<ios>{STAMP})\][{MARKS}]*\s | (?P<android>{STAMP})\s[-–]\s )",
    re.VERBOSE | re.MULTILINE,
)
_TYPED = re.compile(MOMENT, re.VERBOSE | re.IGNORECASE)
_SENDER = re.compile(r'([^:："“\n]{1,80})(?::(?:[ \u00a0]|$|(?=\n))|： ?)')
_DIRECTION = re.compile(f"[{MARKS}]")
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
    entries = list(_ENTRY.finditer(opening))
    above = opening[: entries[0].start()] if entries else ""
    if not entries or re.search(r"\w: \S", above) or above.strip().count("\n") > 4:
        return False
    names = [name[1].lower() for entry in entries if (name := _SENDER.match(opening, entry.end()))]
    if not _TYPED.fullmatch(_stamp(entries[0])):
        return bool(names)
    is_iso = re.match(r"\d{4}-\d\d-\d\d ", entries[0]["ios"] or "")
    return not ROLES.keys() & names and (not is_iso or _MARK in opening)


def _stamp(entry: re.Match[str]) -> str:
    return entry["ios"] or entry["android"]


def _plain(text: str) -> str:
    return _DIRECTION.sub("", text).replace("\u00a0", " ").strip()


def _entries(text: str) -> list[re.Match[str]]:
    """A line of a message may open with a date too. It has no sender then, and the phone did not write that date."""
    found = list(_ENTRY.finditer(text))
    sent = [bool(_SENDER.match(text, entry.end())) for entry in found]
    forms = {form(_stamp(entry)) for entry, has_sender in zip(found, sent, strict=True) if has_sender}
    return [e for e, has_sender in zip(found, sent, strict=True) if has_sender or not forms or form(_stamp(e)) in forms]


def read(text: str, reading: Reading) -> None:
    entries = _entries(text)
    reading.note("Texts above the first message, skipped", bool(text[: entries[0].start()].strip("\ufeff \n")))
    stamps = Stamps(map(_stamp, entries), reading.choices.day_first)
    messages: list[Message] = []
    moves = {}
    line, done = 1, 0
    for entry, end in zip(entries, [*(entry.start() for entry in entries[1:]), len(text)], strict=True):
        line, done = line + text.count("\n", done, entry.start()), entry.start()
        reading.record = Phrase("line {number}", number=str(line))
        time, body = reading.iso(stamps, _stamp(entry)), reading.clean(text[entry.end() : end].rstrip())
        sender = _SENDER.match(body)
        said = _EDITED.sub("", body[sender.end() :] if sender else body)
        plain = _plain(said)
        if not plain or _MEDIA.fullmatch(plain):
            reading.note("Pictures and other media, skipped")
        elif _DELETED.fullmatch(plain):
            reading.note("Deleted messages, skipped")
        elif sender and not said.startswith(_MARK):
            messages.append(Message("user", said, _plain(sender[1]).strip("~\u202f "), time))
        else:
            if move := _MOVE.fullmatch(plain):
                names = [name.strip("~\u202f ") for name in re.split(",? and |, ", move[3] or move[1])]
                moves[len(messages)] = {n: not move[4] and move[2] != "removed" for n in names if n.lower() != "you"}
            messages.append(Message("system", plain, time=time))
    reading.record = ""
    reading.add(with_audience(messages, reading, moves=moves))
