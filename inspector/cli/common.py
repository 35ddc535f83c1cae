"""The options and the plumbing that commands share."""

import getpass
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from tqdm import tqdm

from inspector.conversation import Conversation
from inspector.errors import InputError, ModelError

if TYPE_CHECKING:
    from inspector.workspace import Workspace

WorkspaceOption = Annotated[
    Path | None,
    typer.Option("--workspace", metavar="DIR", help="The workspace; else $INSPECTOR_HOME, else your data folder."),
]
DetectorOption = Annotated[
    str, typer.Option("--detector", metavar="default|rules", help="The default is the rules plus the tagger.")
]
ModelOption = Annotated[
    Path | None, typer.Option("--model", metavar="DIR", help="A model to use in place of the shipped tagger.")
]
OwnerOption = Annotated[
    str, typer.Option("--owner", metavar="NAME", help="Whose conversations these are, if the file does not say.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@contextmanager
def opened(folder: Path | None) -> Iterator["Workspace"]:
    from inspector.workspace import Workspace, default_folder

    with closing(Workspace(folder or default_folder())) as workspace:
        yield workspace


def user_name() -> str:
    """Who signs labels where nobody has logged in."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "me"


def say(sentence: str) -> None:
    print(sentence, file=sys.stderr)


def read_all(paths: Iterable[Path], owner: str = "") -> list[Conversation]:
    """Every file's conversations, after saying what was skipped or repaired."""
    from inspector.formats import read_file

    conversations = []
    for path in paths:
        loaded = read_file(path, owner)
        conversations += loaded.conversations
        for note in loaded.notes:
            say(f"{path}: {note}")
    return conversations


def progress(total: int, doing: str, unit: str = "message") -> "tqdm[NoReturn]":
    """A bar on standard error that appears only once the work has taken a second."""
    return tqdm(total=total, desc=doing, unit=unit, delay=1, mininterval=0.2 if sys.stderr.isatty() else 10)


def write(data: bytes, out: Path | None) -> None:
    if out is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        out.touch(mode=0o600)
        out.write_bytes(data)
    except OSError as error:
        raise InputError(f"{out}: {str(error.strerror).lower()}; name a file that you can write to.") from None


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def refuse_unanalysed(count: int) -> None:
    if count:
        raise ModelError(f"Messages that could not be analysed and have no labels: {count:,}; run the command again.")
