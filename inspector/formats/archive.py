"""Zip files, as exports arrive. Members are read in memory, and pictures and other media are never unpacked."""

import re
import zlib
from collections import defaultdict
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from inspector.formats import json_records, slack
from inspector.formats.content import decoded, read_bytes
from inspector.formats.reading import Reading, Unreadable, Unrecognised

MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
MAX_MEMBERS = 200_000
_READ = {"", ".json", ".jsonl", ".ndjson", ".txt", ".csv", ".tsv", ".parquet"}
_ASSISTANT_EXPORT = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
_SKIPPED = "Files in the zip that hold no conversations, skipped"


def read(file: IO[bytes], reading: Reading) -> None:
    try:
        with ZipFile(file) as archive:
            _read(archive, reading)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, OSError):
        raise Unreadable("the zip is damaged or cut off; download or pack it again") from None
    reading.member = reading.record = ""


def _read(archive: ZipFile, reading: Reading) -> None:
    if len(archive.infolist()) > MAX_MEMBERS:
        raise Unreadable(f"the zip holds over {MAX_MEMBERS:,} files; split it into smaller ones")
    files = [each for each in archive.infolist() if not re.search(r"/$|(?:^|/)(?:\.[^./]|__MACOSX/)", each.filename)]
    texts = [each for each in files if PurePosixPath(each.filename).suffix.lower() in _READ]
    # Beside an assistant's conversations lie the account's settings and whatever was uploaded.
    members = [each for each in texts if _ASSISTANT_EXPORT.fullmatch(each.filename)] or texts
    members.sort(key=lambda member: member.filename)
    reading.note(_SKIPPED, len(files) - len(members))
    reading.unpack(sum(member.file_size for member in members))
    listed = {PurePosixPath(member.filename).name for member in members}
    if listed & {"users.json", *slack.CHANNEL_LISTS} and any(slack.DAY_FILE.fullmatch(m.filename) for m in members):
        _read_slack(archive, members, reading)
        return
    for member in members:
        try:
            read_bytes(_unpacked(archive, member, reading), reading)
        except Unrecognised:
            if len(members) == 1:
                raise
            reading.record = ""
            reading.note(_SKIPPED, placed=True)


def _unpacked(archive: ZipFile, member: ZipInfo, reading: Reading) -> bytes:
    """No more than the declared size is unpacked, which only these two methods can promise."""
    reading.member, reading.record = member.filename[:200], ""
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("it has a password or an unusual compression; unpack the zip and import its files")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _read_slack(archive: ZipFile, members: list[ZipInfo], reading: Reading) -> None:
    def records(member: ZipInfo) -> slack.Records:
        text = decoded(_unpacked(archive, member, reading), reading)
        return reading.objects({"the file": [record for _, record in json_records.records(text, reading)]}, "the file")

    users: slack.Records = []
    listed: slack.Records = []
    turns: defaultdict[str, slack.Records] = defaultdict(list)
    for member in members:
        name = PurePosixPath(member.filename).name
        if day := slack.DAY_FILE.fullmatch(member.filename):
            turns[day[1]] += records(member)
        elif name == "users.json":
            users += records(member)
        elif name in slack.CHANNEL_LISTS:
            listed += records(member)
        else:
            reading.note(_SKIPPED)
    people = slack.names(users, (turn for each in turns.values() for turn in each), reading)
    channels = {reading.text(channel, "name", "id"): channel for channel in listed}
    for reading.member in channels | turns:
        slack.read(turns[reading.member], people, channels.get(reading.member, {"name": reading.member}), reading)
