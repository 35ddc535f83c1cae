"""Errors meant for the user. Their messages name the cause and the remedy, and never quote private text."""

import errno
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from inspector.core.words import Phrase


class InspectorError(Exception):
    """Something the user can put right."""

    @property
    def sentence(self) -> str:
        words = words_of(self)
        return words if words.endswith(".") else Phrase("{what}.", what=words)


class InputError(InspectorError, ValueError):
    """A file, an argument or an edit that cannot be used."""


class StalePlanError(InputError):
    """A forgetting plan that no longer says what the request would do."""


class NotAllowedError(InputError):
    """Something that the caller's role, or the policy, forbids."""


class TokenError(InputError):
    """A program that shows no valid token to a team's server."""


class ModelError(InspectorError):
    """A model or an endpoint that cannot be loaded or reached."""


class WorkspaceError(InspectorError):
    """A workspace that is missing, in use, damaged, full or from a newer version."""


class WorkspaceInUseError(WorkspaceError):
    """Another process has the workspace open."""


class Cancelled(InspectorError):
    """Raised inside work that was told to stop."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")


DISK_FULL = "The disk is full, so the output is incomplete; free some space, or write it somewhere else."


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def words_of(error: Exception) -> Phrase:
    """An error's message with its key and fields, which `str(error)` would drop."""
    return error.args[0] if error.args and isinstance(error.args[0], Phrase) else Phrase(str(error))


def at_place(place: object, error: Exception) -> InputError:
    """An error's cause and remedy, after the file or the place in it that they are about."""
    return InputError(Phrase("{place}: {what}.", place=place, what=words_of(error)))


@contextmanager
def foreign_errors_as(ours: Callable[[str], InspectorError]) -> Iterator[None]:
    """Replace a library's or a plugin's error, which may quote private text, by `ours` for the name of its type."""
    try:
        yield
    except InspectorError:
        raise
    except Exception as error:
        raise ours(type(error).__name__) from None


def sentence_of(error: Exception) -> str:
    """What to tell the user about any error."""
    if is_disk_full(error):
        return DISK_FULL
    return error.sentence if isinstance(error, InspectorError) else unexpected(error)


def status_of(error: Exception) -> int:
    """The HTTP status that goes with any error."""
    kinds = (TokenError, 401), (NotAllowedError, 403), (StalePlanError, 409), (InputError, 400), (InspectorError, 503)
    return next((status for kind, status in kinds if isinstance(error, kind)), 500)


def unexpected(error: BaseException) -> str:
    """Log where a fault happened, and give a sentence for the user. Its own message could quote private text."""
    traceback.print_tb(error.__traceback__, file=sys.stderr)
    return Phrase(
        "An unexpected {error} stopped this; please report it with the lines in the log.", error=type(error).__name__
    )
