"""The options that put a memory system behind a benchmark."""

import json
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from inspector.core.errors import InputError, at_place

if TYPE_CHECKING:
    from inspector.bench.systems import Rival
    from inspector.core.endpoint import Endpoint

_NAMES = "mem0, langmem, memobase, memsearch or a plugin's"
_HOST = re.compile(r'://(?:[^/@"]*@)?(?:\[([^]]*)]|([^/:"]*))')

SystemOption = Annotated[str, typer.Option("--system", metavar="NAME", help=f"Search in this system: {_NAMES}.")]
SystemsOption = Annotated[
    list[str] | None, typer.Option("--system", metavar="NAME", help=f"Measure this system: {_NAMES}. Repeatable.")
]
ConfigOption = Annotated[
    Path | None, typer.Option("--system-config", metavar="FILE", help="The settings of a system that is only served.")
]
ModelOption = Annotated[
    str, typer.Option("--system-endpoint", metavar="URL", help="A model that draws its memories; else it keeps turns.")
]


def chosen(names: Sequence[str], config: Path | None, url: str, allow_remote: bool) -> "list[Rival]":
    """The systems that the options name. Whatever can be refused is refused here, before the long work."""
    if not names:
        if config or url:
            raise InputError("--system-config and --system-endpoint go with a memory system; name one with --system.")
        return []
    from inspector.bench.systems import Rival
    from inspector.systems.registry import SYSTEMS

    systems = {name: SYSTEMS[name] for name in names}
    served = [system for system in systems.values() if not system.folder]
    for system in systems.values():
        if system.missing:
            raise InputError(system.missing)
    if served and not config:
        raise InputError(f"{served[0].title} runs only as a server; give its settings with --system-config FILE.")
    if config and len(served) != 1:
        raise InputError("--system-config serves one system that has no embedded form; name one, or leave it out.")
    settings, model = _settings(config, allow_remote) if config else None, None
    if url:
        endpoint = for_unmasked_text(url, allow_remote).with_model()
        model = partial(endpoint.complete, retries=3, temperature=0, response_format={"type": "json_object"})
    return [Rival(name, system, None if system.folder else settings, model) for name, system in systems.items()]


def print_caveats(rivals: "Sequence[Rival]") -> None:
    for caveat in filter(None, (each.caveat for each in rivals)):
        print(caveat)


def for_unmasked_text(url: str, allow_remote: bool) -> "Endpoint":
    """Consent in the environment is for masked text, so it does not count here."""
    from inspector.core.endpoint import Endpoint

    endpoint = Endpoint.configured(url, allow_remote=allow_remote)
    if not (endpoint.is_local or allow_remote):
        raise InputError(f"{endpoint.host} would receive the text unmasked too; to consent, add --allow-remote.")
    return endpoint


def _settings(path: Path, allow_remote: bool) -> dict[str, Any]:
    from inspector.core.endpoint import is_loopback
    from inspector.systems.settings import parse, with_keys

    try:
        settings = with_keys(parse(path.read_text("utf-8", "replace")))
    except OSError as error:
        raise InputError(f"{path}: {str(error.strerror).lower()}; name a file of settings.") from None
    except InputError as error:
        raise at_place(path, error) from None
    hosts = ["".join(host) for host in _HOST.findall(json.dumps(settings, default=str))]
    if not (allow_remote or (hosts and all(map(is_loopback, hosts)))):
        raise InputError(
            f"{path} may lead to another machine, which would get the text unmasked; to consent, add --allow-remote."
        )
    return settings
