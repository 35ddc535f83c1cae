"""A table of messages, from CSV, Parquet or JSON. WeChat's exporters write one with their own column names."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import StringIO
from typing import Any

from inspector.core.conversation import DEFAULT_OWNER, ROLES, Message
from inspector.core.words import Phrase
from inspector.formats import chat_page, labels, transcript
from inspector.formats.audience import with_audience
from inspector.formats.names import key
from inspector.formats.reading import MAX_MESSAGE_CHARACTERS, Reading, Unreadable
from inspector.formats.rows import Row, add_rows, message_of

# Where a table has two names of one column, the earlier one here is taken.
_COLUMNS = {
    "text": "text content strcontent message msg messagetext body utterance 内容 消息 消息内容",
    "role": "role 角色",
    "speaker": "speaker sendername sender from author username user name nickname 发送人 发送者 说话人",
    "time": "timestamp datetime createdat createtime sentat time strtime 时间",
    "day": "date day 日期",
    "conversation": (
        "conversation conversationid chatid chat threadid sessionid session channel roomname strtalker talker"
    ),
    "title": "title",
    "owner": "owner",
    "audience": "audience",
    "sent": "issender issend",
    "type": "type typename",
    "id": "id",
}
_WECHAT_TEXT = {"", "1", "text", "文本", "引用回复", "带有引用的文本消息"}
_WECHAT_NOTICE = {"10000", "系统消息", "系统通知"}
_CLOCK = re.compile(r"\d{1,2}:\d\d\S{0,12}(?:\s\S{2})?")
_HEADER_WITHIN = 20
csv.field_size_limit(MAX_MESSAGE_CHARACTERS)


def _columns(header: Iterable[str]) -> dict[str, str]:
    """The header's name for each column that is understood."""
    given = {key(name): name for name in header}
    found = {column: [given[name] for name in names.split() if name in given] for column, names in _COLUMNS.items()}
    if "roomname" in given and "talker" in given:  # Where there is no room, WeChat calls the chat "talker".
        found["speaker"].append(given["talker"])
    return {column: names[0] for column, names in found.items() if names}


def recognises(record: dict[str, Any]) -> bool:
    return "text" in _columns(record)


def csv_records(text: str, reading: Reading) -> Iterator[tuple[str, dict[str, Any]]] | None:
    """None if none of the first lines is a header. Below a title it takes two known columns to be one."""
    lines = text[:20_000].split("\n")[:_HEADER_WITHIN]
    for number, line in enumerate(lines):
        if transcript.opens_with_role(line) or chat_page.HEADING.match(line):  # Any table below is part of a message.
            return None
        for delimiter in ",;\t|":
            cells = [cell.strip('" ') for cell in line.split(delimiter)]
            columns = _columns(cell for cell in cells if not cell.endswith((":", ".", "?", "!")))
            opens = not "".join(lines[:number]).strip(",;\t| ") and not re.search("[:：]", line)
            if "text" in columns and (len(columns) > 1 or (opens and (len(cells) > 1 or delimiter == "|"))):
                reading.note(
                    "Lines above the header, skipped", sum(bool(each.strip(",;\t| ")) for each in lines[:number])
                )
                return _csv(text.split("\n", number)[-1], delimiter if len(cells) > 1 else "\0", number, reading)
    return None


def _csv(text: str, delimiter: str, above: int, reading: Reading) -> Iterator[tuple[str, dict[str, Any]]]:
    rows = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    reading.record = Phrase("line {number}", number=str(above + 1))
    try:
        header = [name.strip() for name in next(rows)]
        reading.record = Phrase("line {number}", number=str(above + rows.line_num + 1))
        for cells in rows:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise Unreadable("the row has more cells than the header; put quotation marks around its text")
            if any(map(str.strip, cells)) and cells != header:
                if len(cells) < len(header):
                    reading.note("Rows with fewer cells than the header", placed=True)
                yield reading.record, dict(zip(header, cells, strict=False))
            reading.record = Phrase("line {number}", number=str(above + rows.line_num + 1))
    except csv.Error:
        raise Unreadable(
            Phrase(
                "a quotation mark is out of place or a cell is over {n} characters; repair the row",
                n=MAX_MESSAGE_CHARACTERS,
            )
        ) from None


def read(records: Iterable[tuple[str, Any]], reading: Reading) -> None:
    chats: defaultdict[tuple[str, ...], list[tuple[str, Message]]] = defaultdict(list)
    exported: list[Row] = []
    headers: dict[tuple[str, ...], dict[str, str]] = {}
    for reading.record, record in records:
        if not isinstance(record, dict):
            raise Unreadable('this is not a message; write it as {"text": "..."}')
        if "versions" in record and "spans" in record:
            exported.append((record, _exported(record, reading)))
            continue
        if (header := tuple(record)) not in headers:
            headers[header] = _columns(header)
        row = {column: record[name] for column, name in headers[header].items()}
        if message := _message(row, reading):
            key = tuple(reading.text(row, column).strip() for column in ("conversation", "owner"))
            chats[*key, reading.text(row, "title") if key[0] else ""].append((reading.record, message))
    dates = reading.dates(message.time for chat in chats.values() for _, message in chat)
    for (name, owner, title), chat in chats.items():
        messages = [replace(message, time=reading.iso(dates, message.time)) for reading.record, message in chat]
        reading.add(with_audience(messages, reading), owner, title=title or name)
    add_rows(exported, reading)


def _exported(record: dict[str, Any], reading: Reading) -> Message:
    message = message_of(reading.text(record, "text"), record, reading)
    given = [
        (
            s.get("start"),
            s.get("end"),
            f"{reading.text(s, 'type')} ({reading.text(s, 'level')})",
            reading.text(s, "text"),
        )
        for s in reading.objects(record, "spans")
    ]
    spans = None if record["spans"] is None else labels.spans(message.content, given, reading)
    return labels.with_carried(replace(message, labels=spans), record, reading)


def _code(cell: object) -> str:
    """A word in lower case, or a number however a spreadsheet wrote it."""
    try:
        return f"{float(str(cell)):g}"
    except ValueError:
        return str(cell).strip().lower()


def _message(row: dict[str, Any], reading: Reading) -> Message | None:
    text, speaker = reading.text(row, "text"), reading.text(row, "speaker").strip()
    role = reading.role(row) if reading.text(row, "role").strip() else ROLES.get(speaker.lower(), "user")
    if speaker.lower() in ROLES:
        speaker = ""
    if "sent" in row:
        type = _code(row.get("type") or "")
        if type in _WECHAT_NOTICE:
            role = "system"
        elif type not in _WECHAT_TEXT:
            reading.note("Pictures and other media, skipped")
            return None
        sent = _code(row["sent"]) in ("1", "true")
        other = speaker or reading.text(row, "conversation").strip()
        # In a group, WeChat's database has the sender's id on the first line of the text.
        if not sent and other.endswith("@chatroom") and (signed := re.match(r"([\w-]+):\n", text)):
            other, text = signed[1], text[signed.end() :]
        speaker = reading.owner or DEFAULT_OWNER if sent else other
    if not text.strip():
        reading.note("Messages without text, skipped")
        return None
    day, time = reading.text(row, "day").strip(), reading.text(row, "time").strip()
    if _CLOCK.fullmatch(time):
        time = day and f"{day} {time}"
    if isinstance(row.get("audience"), str):
        row["audience"] = [name.strip() for name in re.split("[,;|]", row["audience"]) if name.strip()]
    return Message(role, text, speaker, time or day, reading.names(row, "audience"))


def is_table(record: dict[str, Any], tabular: bool) -> bool:
    """Whether it is a row rather than an OpenAI message, which can have a `role` and a `content` too."""
    plain = not isinstance(record.get("content"), list) and "tool_calls" not in record
    return recognises(record) and plain and (tabular or "content" not in record or "conversation" in _columns(record))
