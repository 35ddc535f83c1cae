"""The file of "Download my work": a zip with a member for each kind of record, and a line of JSON for each record.

It is plain data. Reading it checks every field's type, and unpacks no more than the quota allows.
"""

import zlib
from contextlib import suppress
from dataclasses import dataclass, field, fields
from io import BytesIO
from typing import Any, get_args
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import TypeAdapter, ValidationError

from inspector.core.conversation import LabelSet, Message
from inspector.core.errors import InputError
from inspector.detect.pins import Pin
from inspector.disclosure.rules import Rule
from inspector.disclosure.verdicts import Verdict
from inspector.labels.notes import Note
from inspector.masking.vault import Entry
from inspector.service.session import Quota

FILE_NAME = "my-work.zip"
DAMAGED = "That saved work is damaged or was changed; load the file as it was downloaded."
# In upload limits, how much a file and one of its lines may unpack to.
_UNPACKED, _LINE = 10, 2
_RECORDS_A_MESSAGE = 4


@dataclass(frozen=True)
class Cover:
    """A conversation without its messages."""

    id: int
    owner: str
    title: str
    uuid: str
    extra: dict[str, Any]
    sample: bool


@dataclass(frozen=True)
class Work:
    """Ids are those of the workspace that was saved.

    A message comes with its conversation's id, a vault's entry with that of one of its owner's, and the rest with
    their message's.
    """

    conversations: list[Cover] = field(default_factory=list)
    messages: list[tuple[int, Message]] = field(default_factory=list)
    labels: list[tuple[int, LabelSet]] = field(default_factory=list)
    vaults: list[tuple[int, Entry]] = field(default_factory=list)
    notes: list[tuple[int, Note]] = field(default_factory=list)
    rules: list[tuple[int, tuple[Rule, ...]]] = field(default_factory=list)
    pins: list[Pin] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)


_MEMBERS: dict[str, tuple[str, TypeAdapter[Any]]] = {
    f"{each.name}.work1": (each.name, TypeAdapter(get_args(each.type)[0])) for each in fields(Work)
}


def pack(work: Work, quota: Quota) -> tuple[bytes, float]:
    """The file, and the share that it takes of what may be loaded. Up to 1, `unpack` accepts it."""
    packed, sizes = BytesIO(), [0]
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for member, (name, adapter) in _MEMBERS.items():
            lines = [adapter.dump_json(record, exclude_defaults=True) + b"\n" for record in getattr(work, name)]
            archive.writestr(member, b"".join(lines))
            sizes += map(len, lines)
    size = max(packed.tell(), sum(sizes) / _UNPACKED, max(sizes) / _LINE)
    return packed.getvalue(), max(size / quota.file_bytes, _share_of_records(work, quota))


def _share_of_records(work: Work, quota: Quota) -> float:
    """These are stored one by one, so their number is what takes time."""
    count = len(work.notes) + len(work.pins) + len(work.verdicts) + sum(1 + len(rules) for _, rules in work.rules)
    return count / (_RECORDS_A_MESSAGE * quota.messages) if quota.messages else 0


def is_work(data: bytes) -> bool:
    with suppress(BadZipFile, NotImplementedError, ValueError), ZipFile(BytesIO(data)) as archive:
        return not _MEMBERS.keys().isdisjoint(archive.namelist())
    return False


def unpack(data: bytes, quota: Quota) -> Work:
    too_much = InputError("That saved work is more than this server keeps for you; load it in an app of your own.")
    work = Work()
    try:
        with ZipFile(BytesIO(data)) as archive:
            infos = [archive.getinfo(member) for member in _MEMBERS]
            if sum(info.file_size for info in infos) > _UNPACKED * quota.file_bytes:
                raise too_much
            for info, (name, adapter) in zip(infos, _MEMBERS.values(), strict=True):
                # Only these two methods can promise to unpack no more than the declared size.
                if info.flag_bits & 1 or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise InputError(DAMAGED)
                with archive.open(info) as file:
                    while line := file.readline(_LINE * quota.file_bytes):
                        getattr(work, name).append(adapter.validate_json(line))
    except (BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, ValidationError):
        raise InputError(DAMAGED) from None
    if _share_of_records(work, quota) > 1:
        raise too_much
    return work
