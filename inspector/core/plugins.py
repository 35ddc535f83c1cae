"""Registries of detectors, file formats and memory systems, which other packages add to through entry points."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from itertools import chain
from typing import Any, Generic, TypeVar

from inspector.core.errors import InputError, ModelError, foreign_errors_as
from inspector.core.words import Phrase

T = TypeVar("T")


class Registry(Generic[T]):
    """What is built in, followed by the entry points of one group, which cannot take a built-in name.

    `adapt` turns a plugin's name and object into an entry like the built-in ones. A plugin is imported on first use.
    """

    def __init__(self, kind: str, built_in: Mapping[str, T], adapt: Callable[[str, Any], T]) -> None:
        self.kind, self.built_in, self._adapt = kind, built_in, adapt

    @cached_property
    def plugins(self) -> dict[str, EntryPoint]:
        found = sorted(entry_points(group=f"inspector.{self.kind}s"), key=lambda entry: entry.name)
        return {entry.name: entry for entry in found if entry.name not in self.built_in}

    def __iter__(self) -> Iterator[str]:
        return chain(self.built_in, self.plugins)

    def check(self, name: str) -> None:
        if name not in self:
            raise InputError(
                Phrase("That {what} is not known; use one of {names}.", what=Phrase(self.kind), names=", ".join(self))
            )

    def __getitem__(self, name: str) -> T:
        if name in self.built_in:
            return self.built_in[name]
        self.check(name)
        with plugin_errors(name):
            return self._adapt(name, self.plugins[name].load())


@contextmanager
def plugin_errors(name: str) -> Iterator[None]:
    """Turns a plugin's own errors, which may quote private text, into one that names the plugin."""
    with foreign_errors_as(
        lambda error: ModelError(
            Phrase("The plugin {name} failed ({error}); update or uninstall it.", name=name, error=error)
        )
    ):
        yield
