"""How close people are to each other, which decides who counts as somebody's close friends."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from inspector.core.conversation import Conversation
from inspector.core.taxonomy import LAYERS, Layer, Policy

CLOSE_FRIENDS = "close friends"
"""In a rule, everybody in its giver's intimate and close layers."""


class Bond(NamedTuple):
    """It holds both ways. `reviewer` is whoever set it in the page."""

    name: str
    to: str
    layer: Layer
    reviewer: str = ""


def listed_bonds(extra: Mapping[str, Any]) -> list[Bond]:
    """Those under "closeness" in a conversation's metadata. Entries of another shape are left out."""
    entries = extra.get("metadata", {}).get("closeness")
    return [
        Bond(str(each["name"]), str(each["to"]), each["layer"], str(each.get("reviewer") or ""))
        for each in (entries if isinstance(entries, list) else ())
        if isinstance(each, dict) and each.get("name") and each.get("to") and each.get("layer") in LAYERS
    ]


def with_bonds(extra: Mapping[str, Any], bonds: Iterable[Bond]) -> dict[str, Any]:
    entries = [{key: value for key, value in bond._asdict().items() if value} for bond in bonds]
    return {**extra, "metadata": {**extra.get("metadata", {}), "closeness": entries}}


def bonds_of(conversations: Iterable[Conversation], policy: Policy) -> list[Bond]:
    """A later one outranks an earlier: first the files', then the policy's, then the reviewers'."""
    listed = [bond for each in conversations for bond in listed_bonds(each.extra)]
    return sorted([*listed, *(Bond(*each) for each in policy.closeness)], key=lambda bond: bool(bond.reviewer))
