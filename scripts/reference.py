"""Write docs/reference.md from the code: python scripts/reference.py"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer.main

import inspector
from inspector.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
INTRODUCTION = """# Reference

This page is written from the code by `python scripts/reference.py`. It is the whole public interface, together with the
[plugins' entry points](plugins.md): the modules inside the package are not part of it."""
COMMANDS = """## Commands

Results go to standard output, and progress and errors to standard error. Bad input exits with 2.
`inspector system NAME` has the commands of `inspector mem0` for every registered memory system."""


def signature(name: str, target: Any) -> str:
    """Without `self`, and without the modules that types come from."""
    return name + re.sub(r"\b(?:[a-z_]+\.)+(?=[A-Z])|\bself(?:, )?", "", str(inspect.signature(target)))


def python_api() -> Iterator[str]:
    yield "## Python\n\nImport these from `inspector`."
    for name in sorted(inspector.__all__, key=lambda name: (name.endswith("Error"), name)):
        exported = getattr(inspector, name)
        yield f"### {name}"
        if issubclass(exported, Exception):
            bases = " and ".join(f"`{base.__name__}`" for base in exported.__bases__)
            yield f"{exported.__doc__} Derives from {bases}."
            continue
        if exported is not inspector.Detector:
            yield f"    {signature(name, exported).removesuffix(' -> None')}"
        yield inspect.cleandoc(exported.__doc__)
        methods = (each for key, each in vars(exported).items() if key == "__call__" or key[0] != "_")
        yield "\n".join(
            f"- `{signature(each.__name__, each)}` {' '.join((each.__doc__ or '').split())}".rstrip()
            for each in filter(inspect.isfunction, methods)
        )


def option(parameter: Any) -> str:
    choices = "|".join(parameter.type_descriptor.choices or ())
    value = "" if parameter.is_flag else parameter.metavar or choices or "N"
    default = (
        f"Default: `{parameter.default}`." if parameter.default not in (None, "") and not parameter.is_flag else ""
    )
    notes = [parameter.help, "Required." * parameter.required, "May be repeated." * parameter.multiple, default]
    cells = f"`{' '.join(filter(None, [*parameter.opts, value]))}`", " ".join(filter(None, notes))
    return f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in cells)} |"


def commands(name: str, command: Any) -> Iterator[str]:
    if subcommands := getattr(command, "commands", None):
        for word in sorted(subcommands.keys() - {"system"}):
            yield from commands(f"{name} {word}", subcommands[word])
        return
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    usage = (each.metavar or (each.name.upper() if each.required else f"[{each.name.upper()}]") for each in arguments)
    yield f"### `{' '.join([name, *usage])}`"
    yield " ".join([command.help, *(f"`{each.name.upper()}`: {each.help}" for each in arguments if each.help)])
    options = [each for each in command.params if each.param_type_name == "option" and not each.hidden]
    yield "\n".join(["| Option | |", "| --- | --- |", *map(option, options)])


def page() -> str:
    parts = [INTRODUCTION, *python_api(), COMMANDS, *commands("inspector", typer.main.get_command(app))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
