"""The public interface as plain data, so that a release's can be recorded and compared with today's."""

import inspect
import json

import typer.main

import inspector
from inspector.cli import app


def describe():
    methods = inspect.getmembers(inspector.Shield, inspect.isfunction)
    described = {
        "commands": dict(_commands("inspector", typer.main.get_command(app))),
        "names": {name: _exported_bases(getattr(inspector, name)) for name in inspector.__all__},
        "shield": {name: _signature(each) for name, each in methods if name == "__init__" or name[0] != "_"},
    }
    return json.loads(json.dumps(described, default=str))


def _commands(name, command):
    """Arguments are known by their place and flags by their spelling: their names in Python are internal."""
    arguments = [_parameter(each) for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option"]
    flags = {flag: _parameter(each) for each in options for flag in (*each.opts, *each.secondary_opts)}
    yield name, {"arguments": arguments, "flags": flags}
    for word, subcommand in sorted(getattr(command, "commands", {}).items()):
        yield from _commands(f"{name} {word}", subcommand)


def _parameter(parameter):
    """Some choices are only listed in the help, as in `--mode typed|untyped|irreversible`. `NAME|DIR` lists none."""
    listed = parameter.metavar.split("|") if "|" in (parameter.metavar or "") else []
    listed = [word for word in listed if not (word.isalpha() and word.isupper())]
    return {
        "required": parameter.required,
        "default": parameter.default,
        "choices": list(parameter.type_descriptor.choices or listed),
        "takes_value": not getattr(parameter, "is_flag", False),
        "repeats": parameter.multiple or parameter.nargs == -1,
    }


def _exported_bases(exported):
    bases = getattr(exported, "__mro__", ())[1:]
    return [name for name in inspector.__all__ if getattr(inspector, name) in bases]


def _signature(function):
    described = []
    for each in list(inspect.signature(function).parameters.values())[1:]:
        default = {} if each.default is each.empty else {"default": each.default}
        described.append({"name": each.name, "kind": each.kind.name, **default})
    return described
