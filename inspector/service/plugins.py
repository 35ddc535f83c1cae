"""What is registered: detectors, file formats and memory systems."""

from dataclasses import dataclass
from typing import Any

from inspector.core.errors import InspectorError
from inspector.core.plugins import Registry
from inspector.detect import DETECTORS
from inspector.formats.content import FORMATS
from inspector.systems.registry import SYSTEMS, System


@dataclass(frozen=True)
class Installed:
    """`package` is empty for what is built in, and `problem` is a sentence if it cannot be used."""

    kind: str
    name: str
    package: str
    problem: str


def installed() -> list[Installed]:
    registries: list[Registry[Any]] = [DETECTORS, FORMATS, SYSTEMS]
    return [_described(registry, name) for registry in registries for name in registry]


def _described(registry: Registry[Any], name: str) -> Installed:
    try:
        problem = entry.missing if isinstance(entry := registry[name], System) else ""
    except InspectorError as error:
        problem = error.sentence
    plugin = registry.plugins.get(name)
    return Installed(registry.kind, name, plugin.dist.name if plugin and plugin.dist else "", problem)
