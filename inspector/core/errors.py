"""Errors meant for the user. Their messages name the cause and the remedy, and never quote private text."""

import errno
import sys
import traceback


class InspectorError(Exception):
    """Something the user can put right."""

    @property
    def sentence(self) -> str:
        return str(self).removesuffix(".") + "."


class InputError(InspectorError, ValueError):
    """A file, an argument or an edit that cannot be used."""


class StalePlanError(InputError):
    """A forgetting plan that no longer says what the request would do."""


class ModelError(InspectorError):
    """A model or an endpoint that cannot be loaded or reached."""


class WorkspaceError(InspectorError):
    """A workspace that is missing, in use, damaged, full or from a newer version."""


class Cancelled(InspectorError):
    """Raised inside work that was told to stop."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")


DISK_FULL = "The disk is full, so the output is incomplete; free some space, or write it somewhere else."


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def sentence_of(error: Exception) -> str:
    """What to tell the user about any error."""
    if is_disk_full(error):
        return DISK_FULL
    return error.sentence if isinstance(error, InspectorError) else unexpected(error)


def unexpected(error: BaseException) -> str:
    """Log where a fault happened, and give a sentence for the user. Its own message could quote private text."""
    traceback.print_tb(error.__traceback__, file=sys.stderr)
    return f"An unexpected {type(error).__name__} stopped this; please report it with the lines in the log."
