"""Who is signed in to a team's server. Sign-ins are kept in memory, so a restart ends them all."""

import secrets
import threading
from collections.abc import Callable

from inspector.service.logins import User, is_password_of


class SignIns:
    """A token stands for a login as it was when the password was given, and ends with any change to that login.

    Each `inspector user add` draws a new salt, so it is a change even with the same password and role.
    """

    def __init__(self, users: Callable[[], dict[str, User]]) -> None:
        self._users = users
        self._by_token: dict[str, User] = {}
        self._lock = threading.Lock()

    def __contains__(self, token: str) -> bool:
        """Whether the token was valid when the logins were last read."""
        return token in self._by_token

    def start(self, name: str, password: str) -> str | None:
        """A new token, if that is the login's password."""
        user = self._users().get(name)
        if not is_password_of(user, password) or user is None:
            return None
        token = secrets.token_urlsafe(32)
        with self._lock:
            self._by_token[token] = user
        return token

    def user(self, token: str) -> User | None:
        """Whom the token stands for, unless that sign-in has ended."""
        with self._lock:
            users = self._users()
            if not users:  # The file is also empty for a moment while it is rewritten, which must sign nobody out.
                return None
            self._by_token = {each: user for each, user in self._by_token.items() if users.get(user.name) == user}
            return self._by_token.get(token)

    def end(self, token: str, everywhere: bool) -> None:
        """Log that person out, in this browser or in all."""
        with self._lock:
            leaving = self._by_token.pop(token, None)
            if everywhere:
                self._by_token = {each: user for each, user in self._by_token.items() if user != leaving}
