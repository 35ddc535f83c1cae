"""The options and the plumbing that commands share."""

import getpass
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from tqdm import tqdm

from inspector.core.conversation import Conversation
from inspector.core.errors import DISK_FULL, InputError, ModelError, is_disk_full
from inspector.core.progress import Progress
from inspector.detect import DETECTORS, Detector, load_detector, remarks

if TYPE_CHECKING:
    from inspector.core.endpoint import Endpoint
    from inspector.formats import Choices
    from inspector.service.workspaces import Workspace

WorkspaceOption = Annotated[
    Path | None,
    typer.Option("--workspace", metavar="DIR", help="The workspace; else $INSPECTOR_HOME, else your data folder."),
]
DetectorOption = Annotated[
    str, typer.Option("--detector", metavar="|".join(DETECTORS), help="The default is the rules plus the tagger.")
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="DIR|NAME",
        help="A model's folder or hub name, in place of the shipped tagger; for llm, the served model's name.",
    ),
]
LabelMapOption = Annotated[
    Path | None,
    typer.Option("--label-map", metavar="FILE", help="That model's labels as types; else its label_map.json."),
]
EndpointOption = Annotated[
    str, typer.Option("--endpoint", metavar="URL", help="An OpenAI-compatible endpoint; else $INSPECTOR_ENDPOINT.")
]
AllowRemoteOption = Annotated[
    bool, typer.Option("--allow-remote", help="Consent to sending text to an endpoint that is not on this machine.")
]
OwnerOption = Annotated[
    str, typer.Option("--owner", metavar="NAME", help="Whose conversations these are, if the file does not say.")
]
DatesOption = Annotated[
    str, typer.Option(metavar="day-first|month-first", help="How to read 01/02/2026, if the file does not show it.")
]
OutOption = Annotated[Path | None, typer.Option("--out", metavar="PATH", help="Where to; else standard output.")]
LevelOption = Annotated[str | None, typer.Option("--level", metavar="PL2|PL3|PL4", help="The lowest level to hide.")]
ModeOption = Annotated[str, typer.Option("--mode", metavar="typed|untyped|irreversible", help="How to hide it.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@contextmanager
def opened(folder: Path | None, *, create: bool = False, or_empty: bool = False) -> Iterator["Workspace"]:
    """With `or_empty`, a temporary workspace stands in for a default one that has not been started."""
    from inspector.service.workspaces import default_folder, exists, open_workspace

    with ExitStack() as stack:
        if or_empty and not (folder or exists(default_folder())):
            folder, create = Path(stack.enter_context(TemporaryDirectory())), True
        yield stack.enter_context(open_workspace(folder or default_folder(), create=create))


def endpoint_for(detector: str, model: Path | None, url: str, allow_remote: bool) -> "Endpoint | None":
    """The endpoint that the detector options name, if they ask for a language model."""
    if detector != "llm":
        if url:
            raise InputError("--endpoint goes with the language-model detector; add --detector llm.")
        return None
    from inspector.core.endpoint import Endpoint

    return Endpoint.configured(url, model.as_posix() if model else "", allow_remote)


def chosen_detector(
    detector: str,
    model: Path | None,
    label_map: Path | None,
    url: str,
    allow_remote: bool,
    workspace: "Workspace | None" = None,
) -> Detector:
    """What the detector options ask for. In a workspace, the default is the model that it adopted."""
    if workspace and not model:
        from inspector.service.detectors import adopted_model

        model = adopted_model(workspace, detector)
    return load_detector(
        detector, model, label_map=label_map, endpoint=endpoint_for(detector, model, url, allow_remote)
    )


def user_name() -> str:
    """Who signs labels where nobody has logged in."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "me"


def say(sentence: str) -> None:
    print(sentence, file=sys.stderr)


def read_all(
    paths: Iterable[Path], owner: str = "", choices: "Choices | None" = None, types: Iterable[str] | None = None
) -> list[Conversation]:
    """Every file's conversations, after saying what was skipped or repaired, and which labels are not among `types`."""
    from inspector.formats import read_file

    conversations = []
    for path in paths:
        loaded = read_file(path, owner, choices=choices)
        conversations += loaded.conversations
        for note in loaded.notes:
            say(f"{typer.format_filename(path)}: {note}")
        if types is not None and set(loaded.unknown).difference(types):
            say(f'{path}: to give an unknown label a type, import it again with --label "NAME=Real Name".')
    return conversations


def progress(total: int, doing: str, unit: str = "message") -> "tqdm[NoReturn]":
    """A bar on standard error that appears only once the work has taken a second."""
    return tqdm(total=total, desc=doing, unit=unit, delay=1, mininterval=0.2 if sys.stderr.isatty() else 10)


@contextmanager
def reporting(doing: str) -> Iterator[Progress]:
    """`progress` for work that tells the share that is done."""
    with progress(100, doing, "%") as bar:
        yield lambda share, step: bar.update(int(100 * share) - bar.n)
        bar.update(100 - bar.n)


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
        if is_disk_full(error):
            raise InputError(f"{out}: {DISK_FULL}") from None
        raise InputError(f"{out}: {str(error.strerror).lower()}; name a file that you can write to.") from None


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def refuse_unanalysed(count: int, detector: Detector | None = None) -> None:
    """Say what the detector has to remark, and fail if it left messages unread."""
    for sentence in remarks(detector) if detector else ():
        say(sentence)
    if count:
        raise ModelError(f"Messages that could not be analysed and have no labels: {count:,}; run the command again.")
