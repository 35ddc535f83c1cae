"""Recognising what a file or a zip's member holds, and handing it to its reader."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from inspector.core.conversation import Message
from inspector.core.plugins import Registry
from inspector.core.words import Phrase
from inspector.formats import (
    bench,
    chat_page,
    chatgpt,
    claude,
    discord,
    doccano,
    gemini,
    graphiti,
    json_records,
    label_studio,
    langgraph,
    locomo,
    mem0,
    memarena,
    openai,
    parquet,
    presidio,
    sharegpt,
    slack,
    table,
    telegram,
    transcript,
    whatsapp,
)
from inspector.formats.plugin import plugin_records
from inspector.formats.reading import Reading, Unreadable, Unrecognised
from inspector.formats.rows import add_rows

# A record is a conversation or more: `recognises` and `read`. The first format that recognises it reads it.
_CONVERSATIONS = [bench, chatgpt, claude, discord, telegram, openai, sharegpt, locomo, mem0, graphiti, langgraph]
# A record is a labelled message: `recognises` and `row`.
_LABELLED = [label_studio, doccano, presidio]
# These are no JSON records, or are known by a list of them: each has a branch of its own below.
_OTHERS = [slack, gemini, memarena, whatsapp, table, parquet, chat_page, transcript]
FORMATS: Registry[Any] = Registry(
    "format",
    {each.__name__.rpartition(".")[2].replace("_", "-"): each for each in (*_CONVERSATIONS, *_LABELLED, *_OTHERS)},
    lambda name, format: format,
)
# A bare list of what a format keeps under a key.
_BARE = {"results": mem0.is_memory, "edges": graphiti.is_edge, "messages": openai.is_message}
_UNKNOWN = 'this is not a conversation in a supported format; give each record a "dialogues" or a "messages" list'

Records = Iterable[tuple[str, Any]]


def decoded(data: bytes, reading: Reading) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        reading.record = Phrase("line {number}", number=str(line))
        raise Unrecognised("this is not UTF-8 text; save the file as UTF-8") from None


def read_bytes(data: bytes, reading: Reading) -> None:
    if (converted := plugin_records(FORMATS, data)) is not None:
        read_string(converted, reading)
    elif data.startswith(parquet.MAGIC):
        _read_records(parquet.records(data, reading), reading, tabular=True)
    else:
        text = decoded(data, reading)
        del data  # A large file is not held twice.
        read_string(text, reading)


def read_string(text: str, reading: Reading, *, pasted: bool = False) -> None:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if fenced := re.match(r"(\s*)```[a-z]*(\n.*)```\s*\Z", text, re.DOTALL):  # As copied out of a chat or a document.
        text = fenced[1] + fenced[2] if json_records.START.match(fenced[2]) else text
    if json_records.START.match(text):
        try:
            _read_records(json_records.records(text, reading), reading)
        except Unrecognised:
            if not pasted:
                raise
            reading.note("Pastes of JSON that is no conversation, loaded as one message")
            reading.add([Message("user", reading.clean(text.strip()))])
    elif whatsapp.recognises(text):
        whatsapp.read(text, reading)
    elif (not pasted or "\n" in text.strip()) and (rows := table.csv_records(text, reading)):
        _read_csv(rows, reading)
    elif chat_page.recognises(text):
        chat_page.read(text, reading)
    elif pasted and text.strip() and not transcript.has_turns(text):
        reading.add([Message("user", reading.clean(text.lstrip("\ufeff").strip()))])
    else:
        transcript.read(text, reading)
    reading.record = ""


def _read_csv(rows: Iterator[tuple[str, dict[str, Any]]], reading: Reading) -> None:
    first = list(islice(rows, 1))
    if first and label_studio.is_flat(first[0][1]):
        label_studio.read_flat(objects(chain(first, rows), reading), reading)
    else:
        table.read(chain(first, rows), reading)


def _read_records(records: Iterator[tuple[str, Any]], reading: Reading, *, tabular: bool = False) -> None:
    """The first record shows whether the records are messages or conversations."""
    reading.record, first = next(records, ("", None))
    if not reading.record:
        return
    records = chain([(reading.record, first)], records)
    if memarena.is_session(first):
        world = memarena.world_of(objects(records, reading), (), (), reading)
        memarena.add(world, reading)
    elif not isinstance(first, dict) or any(format.recognises(first) for format in _CONVERSATIONS):
        _read_conversations(records, reading)
    elif label_studio.is_flat(first):
        label_studio.read_flat(objects(records, reading), reading)
    elif format := next((format for format in _LABELLED if format.recognises(first)), None):
        add_rows(filter(None, (format.row(record, reading) for record in objects(records, reading))), reading)
    elif gemini.is_activity(first):
        gemini.read(objects(records, reading), reading)
    elif slack.is_message(first):
        turns = list(objects(records, reading))
        slack.read(turns, slack.names([], turns, reading), {}, reading)
    elif langgraph.is_item(first):
        langgraph.read({"items": list(objects(records, reading))}, reading)
    elif table.is_table(first, tabular):
        table.read(records, reading)
    elif key := next((key for key, holds in _BARE.items() if holds(first)), None):
        _read_conversations([("", {key: list(objects(records, reading))})], reading)
    elif table.recognises(first):
        table.read(records, reading)
    else:
        _read_conversations(records, reading)


def objects(records: Records, reading: Reading) -> Iterator[dict[str, Any]]:
    for reading.record, record in records:
        if not isinstance(record, dict):
            raise Unreadable("this record is not an object like the first; remove it")
        yield record
    reading.record = ""


def _read_conversations(records: Records, reading: Reading) -> None:
    """ChatGPT and Claude leave stubs among their conversations: a heading, and no messages at all."""
    stubs, found = [], set()
    for reading.record, record in records:
        if isinstance(record, list):
            record = {"messages": record}
        if format := next((f for f in _CONVERSATIONS if isinstance(record, dict) and f.recognises(record)), None):
            found.add(format)
            index = len(reading.conversations)
            format.read(record, reading)
            if record.keys() & {"hide", "keep"} and len(reading.conversations) > index:
                reading.records[index] = reading.place, record
        elif isinstance(record, dict) and record.keys() & {"title", "name", "uuid", "conversation_id"}:
            stubs.append(reading.record)
        else:
            raise (Unreadable if found else Unrecognised)(_UNKNOWN)
    if stubs and not found & {chatgpt, claude}:
        reading.record = stubs[0]
        raise (Unreadable if found else Unrecognised)(_UNKNOWN)
    reading.note("Conversations without messages, skipped", len(stubs))
