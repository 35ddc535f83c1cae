"""Zip files, as exports arrive. Members are read in memory, and pictures and other media are never unpacked."""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from inspector.core.words import Phrase
from inspector.formats import doccano, gemini, json_records, memarena, slack
from inspector.formats.content import decoded, objects, read_bytes
from inspector.formats.reading import Reading, Unreadable, Unrecognised

MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
MAX_MEMBERS = 200_000
_READ = {"", ".json", ".jsonl", ".ndjson", ".txt", ".csv", ".tsv", ".parquet"}
_ASSISTANT_EXPORT = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
_NO_FILE = re.compile(r"/$|(?:^|/)(?:\.[^./]|__MACOSX/)")
_SKIPPED = "Files in the zip that hold no conversations, skipped"
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@dataclass(frozen=True)
class _Member:
    archive: ZipFile
    info: ZipInfo
    path: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    @property
    def is_locked(self) -> bool:
        """No more than the declared size is unpacked, which only these two methods can promise."""
        return bool(self.info.flag_bits & _ENCRYPTED) or self.info.compress_type not in (ZIP_STORED, ZIP_DEFLATED)

    def unpacked(self, reading: Reading) -> bytes:
        reading.member, reading.record = self.path[:200], ""
        if self.is_locked:
            raise Unreadable("it has a password or an unusual compression; unpack the zip and import its files")
        with self.archive.open(self.info) as file:
            return file.read(self.info.file_size + 1)

    def counted(self, reading: Reading) -> bytes:
        """Unpacked, within the reading's limit."""
        reading.unpack(self.info.file_size)
        return self.unpacked(reading)

    def records(self, reading: Reading) -> Iterator[tuple[str, dict[str, Any]]]:
        for record in objects(json_records.records(decoded(self.unpacked(reading), reading), reading), reading):
            yield reading.record, record


def read(file: IO[bytes], reading: Reading) -> None:
    try:
        with ZipFile(file) as archive:
            files, unopened = _files(archive), False
            if not any(_ASSISTANT_EXPORT.fullmatch(each.path) for each in files):
                files, unopened = _with_inner_files(files, reading)
            _read(files, reading)
    except _DAMAGE:
        raise Unreadable("the zip is damaged or cut off; download or pack it again") from None
    reading.member = reading.record = ""
    if not reading.conversations and unopened:
        raise Unreadable("a zip inside it is damaged or has a password; unpack it and import its files")
    if not reading.conversations and any(gemini.AS_HTML.fullmatch(each.path) for each in files):
        raise Unreadable("Gemini's activity is in HTML; export it again, with JSON as the format of My Activity")


def _files(archive: ZipFile, folder: str = "", listed: int = 0) -> list[_Member]:
    if listed + len(archive.infolist()) > MAX_MEMBERS:
        raise Unreadable(Phrase("the zip holds over {n} files; split it into smaller ones", n=MAX_MEMBERS))
    return [_Member(archive, i, folder + _path(i)) for i in archive.infolist() if not _NO_FILE.search(i.filename)]


def _path(info: ZipInfo) -> str:
    """Slack and macOS write names in UTF-8 without saying so, and `zipfile` then takes them for code page 437."""
    if info.flag_bits & _UTF8_NAME or info.filename != info.orig_filename:
        return info.filename
    return unicodedata.normalize("NFC", info.filename.encode("cp437").decode(errors="backslashreplace"))


def _with_inner_files(outer: list[_Member], reading: Reading) -> tuple[list[_Member], bool]:
    """With each zip's files in its place, and whether one could not be opened. That may be a mere attachment."""
    files, unopened = [each for each in outer if each.suffix != ".zip"], False
    for packed in (each for each in outer if each.suffix == ".zip"):
        reading.unpack(packed.info.file_size)
        data, inner = packed.unpacked(reading), None
        with suppress(*_DAMAGE):
            inner = _files(ZipFile(BytesIO(data)), f"{packed.path}/", len(files))
        if inner is None or any(each.is_locked for each in inner):
            reading.note("Zips inside that are damaged or have a password, skipped", placed=True)
            unopened = True
        else:
            files += inner
    reading.member = ""
    return files, unopened


def _read(files: list[_Member], reading: Reading) -> None:
    if (root := memarena.root_of(each.path for each in files)) is not None:
        memarena.read({each.path: partial(each.counted, reading) for each in files}, root, reading)
        return
    texts = [each for each in files if each.suffix in _READ]
    # Beside an assistant's conversations lie the account's settings and whatever was uploaded.
    members = [each for each in texts if _ASSISTANT_EXPORT.fullmatch(each.path)] or texts
    members.sort(key=lambda member: member.path)
    reading.note(_SKIPPED, len(files) - len(members))
    reading.unpack(sum(member.info.file_size for member in members))
    listed = {member.name for member in members}
    if listed & {"users.json", *slack.CHANNEL_LISTS} and any(slack.DAY_FILE.fullmatch(m.path) for m in members):
        _read_slack(members, reading)
    elif _is_doccano_project(members, reading):
        doccano.read_project({member.path: member.records(reading) for member in members}, reading)
    else:
        for member in members:
            try:
                read_bytes(member.unpacked(reading), reading)
            except Unrecognised:
                if len(members) == 1:
                    raise
                reading.record = ""
                reading.note(_SKIPPED, placed=True)


def _is_doccano_project(members: list[_Member], reading: Reading) -> bool:
    if len(members) > 1 and all(member.suffix == ".jsonl" for member in members):
        with suppress(Unreadable):  # Reading the files one by one will name the fault.
            return doccano.is_project(member.records(reading) for member in members)
    return False


def _read_slack(members: list[_Member], reading: Reading) -> None:
    def records(member: _Member) -> slack.Records:
        return [record for _, record in member.records(reading)]

    users: slack.Records = []
    listed: slack.Records = []
    turns: defaultdict[str, slack.Records] = defaultdict(list)
    for member in members:
        if day := slack.DAY_FILE.fullmatch(member.path):
            turns[day[1]] += records(member)
        elif member.name == "users.json":
            users += records(member)
        elif member.name in slack.CHANNEL_LISTS:
            listed += records(member)
        else:
            reading.note(_SKIPPED)
    people = slack.names(users, (turn for each in turns.values() for turn in each), reading)
    channels = {reading.text(channel, "name", "id"): channel for channel in listed}
    for reading.member in channels | turns:
        slack.read(turns[reading.member], people, channels.get(reading.member, {"name": reading.member}), reading)
