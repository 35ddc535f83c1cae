"""The memory systems that can be connected."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from inspector.core.plugins import Registry
from inspector.systems.adapter import Connection


@dataclass(frozen=True)
class System:
    """`folder` is its place within a workspace. `needs` is a package that is installed with the extra of that name."""

    title: str
    folder: str
    connect: Callable[[Path], AbstractContextManager[Connection]]
    needs: str = ""

    @property
    def missing(self) -> str:
        """A sentence if its package is not installed."""
        remedy = f"run `pip install '.[{self.needs}]'` in the inspector's folder, then start again"
        return f"{self.title} is not installed; {remedy}." if self.needs and not find_spec(self.needs) else ""


def _mem0(folder: Path) -> AbstractContextManager[Connection]:
    from inspector.systems.mem0 import connect

    return connect(folder)


def _plugin(name: str, connect: Callable[[Path], AbstractContextManager[Connection]]) -> System:
    return System(name, f"{PLUGINS_FOLDER}/{name}", connect)


PLUGINS_FOLDER = "systems"
MEM0 = System("Mem0", "mem0", _mem0, needs="mem0")
SYSTEMS = Registry("system", {"mem0": MEM0}, _plugin)
