"""Gemini's activity from Google Takeout: a record for each prompt with its answer, the newest first."""

import re
from collections.abc import Iterable
from html.parser import HTMLParser
from typing import Any

from inspector.core.conversation import Message
from inspector.core.titles import first_words
from inspector.formats.reading import Reading, Unreadable

AS_HTML = re.compile(r".*/Gemini[^/]*/[^/]+\.html")
_PROMPTED = re.compile(r"\s*Prompted\s")
_BREAKS = {"blockquote", "br", "div", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "p", "pre", "tr"}


def is_activity(record: dict[str, Any]) -> bool:
    return record.keys() >= {"header", "title", "time"} and bool(re.search("Gemini|Bard", str(record["header"])))


def read(records: Iterable[dict[str, Any]], reading: Reading) -> None:
    """Takeout does not say which prompts belong together, so each is a conversation, known by its time."""
    exchanges = []
    for record in records:
        title, time = reading.text(record, "title"), reading.text(record, "time")
        answers = [_plain(reading.text(item, "html")) for item in reading.objects(record, "safeHtmlItem")]
        opening = _PROMPTED.match(title)
        if is_activity(record) and (opening or any(answers)):
            prompt = title[opening.end() :] if opening else title
            turns = [Message("user", prompt, time=time), *(Message("assistant", each, time=time) for each in answers)]
            exchanges.append((time, reading.record, [turn for turn in turns if turn.content.strip()], prompt))
        else:
            reading.note("Activity that is no prompt, skipped")
    for time, reading.record, messages, prompt in sorted(exchanges, key=lambda exchange: exchange[0]):
        reading.add(messages, title=first_words(prompt), uuid=time)


class _Text(HTMLParser):
    """A link's address is shown after its words, so that it is scanned."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._address = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self._address = dict(attrs).get("href") or ""
        elif tag in _BREAKS:
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and self._address and self.pieces[-1:] != [self._address]:
            self.pieces.append(f" ({self._address})")
        elif tag in ("td", "th"):
            self.pieces.append("\t")
        elif tag in _BREAKS - {"br", "li", "tr"}:
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)


def _plain(html: str) -> str:
    parser = _Text()
    try:
        parser.feed(html)
        parser.close()
    except AssertionError:  # HTMLParser's way to refuse a declaration that it does not know.
        raise Unreadable("an answer's HTML is broken; export the file again") from None
    return re.sub(r"\n{3,}", "\n\n", "".join(parser.pieces)).strip()
