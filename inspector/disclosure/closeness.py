"""How close people are to each other, which decides who counts as somebody's close friends."""

from collections.abc import Collection, Mapping
from itertools import starmap
from typing import Any, NamedTuple

from inspector.core.taxonomy import LAYERS, Layer, Policy

CLOSE_FRIENDS = "close friends"
"""In a rule, everybody in its giver's intimate and close layers."""
EDITED = "closeness_edits"
"""The field of a conversation for the bonds that reviewers have set. Releases leave it out, and so never change."""


class Bond(NamedTuple):
    """It holds both ways."""

    name: str
    to: str
    layer: Layer


def bonds_of(extras: Collection[Mapping[str, Any]], policy: Policy) -> list[Bond]:
    """From conversations' other fields. A later one outranks an earlier: the files', the policy's, the reviewers'."""
    listed = (bond for extra in extras for bond in _bonds(extra.get("metadata", {}).get("closeness")))
    return [*listed, *starmap(Bond, policy.closeness), *(bond for extra in extras for bond in edited_bonds(extra))]


def edited_bonds(extra: Mapping[str, Any]) -> list[Bond]:
    return _bonds(extra.get(EDITED))


def _bonds(entries: Any) -> list[Bond]:
    """Entries of another shape are left out, and so make nobody close."""
    return [
        Bond(str(each["name"]), str(each["to"]), each["layer"])
        for each in (entries if isinstance(entries, list) else ())
        if isinstance(each, dict) and each.get("name") and each.get("to") and each.get("layer") in LAYERS
    ]
