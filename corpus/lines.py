"""Reading the corpus files, whose format README.md describes."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from inspector.core.conversation import Role
from inspector.core.errors import InputError

FOLDER = Path(__file__).parent
LANGUAGES = ("en", "zh", "de", "fr", "es", "pt", "ru", "ja", "ko", "hi", "ar")
SLOT = re.compile(r"\{\{([a-z_]+)(\d*)\}\}")
CODES = {
    "name": "Real Name",
    "person": "Third-Party Identifiable Info",
    "rel": "Relationship Info",
    "email": "Email",
    "phone": "Phone Number",
    "user": "Account ID/Username",
    "zip": "Zip Code",
    "addr": "Detailed Address",
    "workaddr": "Work Address",
    "job": "Job Title/Rank",
    "employer": "Employer/Company Name",
    "school": "School",
    "background": "Identity Background",
    "org": "Company/Organization Info",
    "age": "Specific Age",
    "dob": "Specific Date of Birth",
    "gender": "Gender",
    "ip": "IP Address",
    "net": "Network Identifier",
    "device": "Device ID",
    "health": "Medical Health",
    "record": "Medical Record",
    "txn": "Transaction Record",
    "account": "Financial Account",
    "card": "Bank/Payment Card Number",
    "debt": "Debt/Loan Info",
    "income": "Assets/Income",
    "worth": "Assets/Net Worth",
    "credit": "Credit Score",
    "trip": "Itinerary/Trajectory",
    "stay": "Accommodation Records",
    "place": "Precise Location",
    "id": "ID Number",
    "passport": "Passport Number",
    "licence": "Driver's License Number",
    "doc": "Document Number",
    "plate": "License Plate",
    "vehicle": "Vehicle Information",
    "religion": "Religious Beliefs",
    "politics": "Political Views/Stance",
    "identity": "Sensitive Identity",
    "legal": "Judicial Record",
    "minor": "Minor Information",
    "bio": "Biometrics",
    "comm": "Communication Content",
    "otp": "Verification Code",
    "pin": "PIN",
    "cvv": "Payment Security Code",
    "password": "Password",
    "recovery": "Recovery Code",
    "backup": "Backup Code",
    "key": "Key",
    "token": "Token",
    "session": "Session Token",
    "dburl": "Database Connection String",
    "question": "Security Question",
    "answer": "Security Question Answer",
    "ticket": "Project/Task ID",
    "project": "Project Code",
    "lanip": "Internal IP",
    "intranet": "Intranet Entry Point",
    "secret": "Business Secret",
    "classified": "Classified Information",
    "attack": "System/Attack",
}
_LABEL = re.compile(r"\[\[([a-z]+)\|(.+?)\]\]", re.DOTALL)
_HELD_OUT_ONE_IN = 25
_ROLES: dict[str, Role] = {"u ": "user", "a ": "assistant"}

Piece = tuple[str, str | None]
"""A stretch of text, and its type if it is private."""


@dataclass(frozen=True)
class Line:
    role: Role
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    @property
    def harmless(self) -> bool:
        return not any(type for _, type in self.pieces)

    @property
    def held_out(self) -> bool:
        """Whether the line is among those that are never trained on, and so can measure the network."""
        return zlib.crc32(self.text.encode()) % _HELD_OUT_ONE_IN == 0


def parse(line: str) -> Line:
    if line[:2] not in _ROLES:
        raise InputError("start the line with 'u ' or 'a '")
    parts = _LABEL.split(line[2:].replace("\\n", "\n"))
    pieces: list[Piece] = [(parts[0], None)]
    for code, private, plain in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        if code not in CODES:
            raise InputError(f"'{code}' is not a code; use one from README.md")
        pieces += [(private, CODES[code]), (plain, None)]
    if any(re.search(r"\[\[[a-z]+\|", text) for text, _ in pieces):
        raise InputError("a label is nested or not closed; close it with ]]")
    return Line(_ROLES[line[:2]], tuple(pieces))


def read_lines(language: str, *, hard: bool = False) -> list[Line]:
    """A language's main lines, or the `hard` cases that training ends on."""
    lines = []
    for path in sorted((FOLDER / language).glob("hard/*.txt" if hard else "*.txt")):
        for number, line in _rows(path):
            try:
                lines.append(parse(line))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}.") from None
    return lines


def read_lists(language: str) -> dict[str, list[str]]:
    paths = sorted((FOLDER / "lists" / language).glob("*.txt"))
    return {path.stem: [value for _, value in _rows(path)] for path in paths}


def _rows(path: Path) -> list[tuple[int, str]]:
    rows = enumerate(map(str.strip, path.read_text(encoding="utf-8").split("\n")), 1)
    return [(number, row) for number, row in rows if row and not row.startswith("#")]
