"""Exports that keep every regenerated answer hold a tree of messages, of which one branch was on the screen."""

from collections.abc import Mapping

from inspector.formats.reading import Unreadable


def branch(parents: Mapping[str, str], leaf: str) -> list[str]:
    """The ids from the root to the leaf."""
    path = []
    while leaf in parents:
        path.append(leaf)
        leaf = parents[leaf]
        if len(path) > len(parents):
            raise Unreadable("the messages answer one another in a circle; export the file again")
    return path[::-1]
