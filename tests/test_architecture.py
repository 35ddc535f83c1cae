"""What import-linter cannot see: attributes, imports by name, and the diagram in the manual."""

import ast
import re
from pathlib import Path

import grimp
import networkx as nx

import inspector

PACKAGE = Path(inspector.__file__).parent
TREES = {path.relative_to(PACKAGE): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


def test_the_page_and_the_commands_touch_neither_the_store_nor_its_lock():
    touched = {
        (str(path), node.attr)
        for path, tree in TREES.items()
        for node in ast.walk(tree)
        if path.parts[0] in ("ui", "cli", "api", "proxy", "shield.py") and isinstance(node, ast.Attribute)
        if node.attr in ("store", "lock", "writing", "cache")
    }
    assert touched == set()


def test_a_module_is_imported_by_name_only_by_its_own_package():
    by_name = {
        path.as_posix()
        for path, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and node.id in ("import_module", "__import__")
    }
    assert by_name == {"cli/__init__.py", "store/migrations/__init__.py"}


def test_the_diagram_has_the_imports_that_no_longer_path_implies():
    graph = grimp.build_graph("inspector", cache_dir=None)
    imports = nx.DiGraph(
        (module.split(".")[1], imported.split(".")[1])
        for module in graph.modules - {"inspector", "inspector.__main__"}
        for imported in graph.find_modules_directly_imported_by(module) - {"inspector"}
    )
    imports.remove_edges_from(list(nx.selfloop_edges(imports)))
    page = (PACKAGE.parent / "docs/architecture.md").read_text("utf-8")
    drawn = {(left, right) for left, rights in re.findall(r"(\w+) --> (.+)", page) for right in rights.split(" & ")}
    assert drawn == set(nx.transitive_reduction(imports).edges)
