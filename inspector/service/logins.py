"""A team's logins: a `name:role:salt:hash` line for each person and `name:role:token:hash` for each token."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from inspector.core.errors import InputError
from inspector.core.words import Phrase

SHORTEST_PASSWORD = 8
_NAME = r"[^\s:#](?:[^:\x00-\x1f]{0,78}[^\s:])?"
_LINE = re.compile(rf"({_NAME}):(admin|annotator):([0-9a-f]{{32}}):([0-9a-f]{{64}})")
_TOKEN_LINE = re.compile(rf"({_NAME}):(admin|annotator):token:([0-9a-f]{{64}})")


@dataclass(frozen=True)
class User:
    name: str
    role: str
    salt: str
    hash: str

    @property
    def line(self) -> str:
        return f"{self.name}:{self.role}:{self.salt}:{self.hash}"


@dataclass(frozen=True)
class Token:
    """What a program shows to use the API and the proxy. It is random and long, so a quick hash keeps it safe."""

    name: str
    role: str
    hash: str

    @property
    def line(self) -> str:
        return f"{self.name}:{self.role}:token:{self.hash}"


def _check_name(name: str) -> None:
    if not re.fullmatch(_NAME, name):
        raise InputError("That name cannot be a login; use 1 to 80 characters, with no colon and no # in front.")


def new_token(name: str, admin: bool) -> tuple[Token, str]:
    """With its secret, which is stored nowhere."""
    _check_name(name)
    secret = f"mpi_{secrets.token_urlsafe(32)}"
    return Token(name, "admin" if admin else "annotator", hashlib.sha256(secret.encode()).hexdigest()), secret


def token_of(tokens: Iterable[Token], secret: str) -> Token | None:
    given = hashlib.sha256(secret.encode()).hexdigest()
    return next((each for each in tokens if hmac.compare_digest(given, each.hash)), None)


def _hash(password: str, salt: str) -> str:
    """scrypt at one of OWASP's recommended costs. Stored files depend on these numbers."""
    return hashlib.scrypt(password.encode(), salt=bytes.fromhex(salt), n=2**14, r=8, p=5, dklen=32).hex()


def new_user(name: str, password: str, admin: bool) -> User:
    _check_name(name)
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(Phrase("The password is too short; use at least {n} characters.", n=SHORTEST_PASSWORD))
    salt = secrets.token_hex(16)
    return User(name, "admin" if admin else "annotator", salt, _hash(password, salt))


def is_password_of(user: User | None, password: str) -> bool:
    """An unknown name takes as long to refuse as a wrong password."""
    given = _hash(password, user.salt if user else "")
    return user is not None and hmac.compare_digest(given, user.hash)


def parse_users(text: str, source: object) -> dict[str, User]:
    users = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if found := _LINE.fullmatch(line):
            users[found[1]] = User(*found.groups())
        elif line and not line.startswith("#") and not _TOKEN_LINE.fullmatch(line):
            raise InputError(
                Phrase(
                    "{source}, line {number}: this is not a login; write it with `inspector user add`.",
                    source=source,
                    number=str(number),
                )
            )
    return users


def parse_tokens(text: str) -> dict[str, Token]:
    lines = filter(None, (_TOKEN_LINE.fullmatch(line.strip()) for line in text.splitlines()))
    return {found[1]: Token(*found.groups()) for found in lines}


def read_users(path: Path) -> dict[str, User]:
    return parse_users(_text_of(path), path)


def read_tokens(path: Path) -> dict[str, Token]:
    return parse_tokens(_text_of(path))


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError):
        raise InputError(
            Phrase("{path}: this is not a readable file of logins; make one with `inspector user add`.", path=path)
        ) from None
