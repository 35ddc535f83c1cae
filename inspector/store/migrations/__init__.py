"""The workspace's format, as numbered modules with a `migrate` function. A released step never changes."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules

from duckdb import DuckDBPyConnection

MIGRATIONS: list[Callable[[DuckDBPyConnection], None]] = [
    import_module(f"{__name__}.{name}").migrate for name in sorted(module.name for module in iter_modules(__path__))
]
