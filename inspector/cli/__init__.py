"""The `inspector` command, made of the `app` and `bench` groups of this package's modules.

Each command imports its heavy libraries itself, so that `--help` is instant.
"""

import io
import sys
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

import typer

from inspector.core.errors import DISK_FULL, InspectorError, is_disk_full, unexpected

app = typer.Typer(
    help="See what an AI assistant's memory knows, what the cloud gets, and what forgetting removes.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_bench = typer.Typer(help="Measure quality and speed.", no_args_is_help=True)
for _module in (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)):
    for _parent, _group in (app, "app"), (_bench, "bench"):
        if hasattr(_module, _group):
            _parent.add_typer(getattr(_module, _group))
app.add_typer(_bench, name="bench")


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        try:
            app(arguments, prog_name="inspector")
        finally:
            sys.stdout.flush()  # A full disk may show only now.
    except InspectorError as error:
        print(error.sentence, file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        if is_disk_full(error):
            print(DISK_FULL, file=sys.stderr)
            with suppress(OSError):
                sys.stdout.close()  # Python would try to write the rest at exit, and report that too.
            sys.exit(2)
        sys.exit(unexpected(error))
