"""Printing a receipt's checks, and what a request would take from a memory system."""

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from inspector.core.text import counted
from inspector.forgetting.receipts import Check

if TYPE_CHECKING:
    from inspector.forgetting.system_preview import Listing


def print_checks(checks: Iterable[Check]) -> None:
    for check in checks:
        outcome = {True: "passed", False: "FAILED", None: "unverified"}[check.passed]
        print(f"{outcome:10}  {check.what}. {check.detail}".rstrip())


def print_listing(listing: "Listing") -> None:
    from inspector.forgetting.store_matches import REASONS

    going = counted(sum(each.ticked for each in listing.items), "item")
    state = listing.problem or (f"{going} found." if listing.read_only else f"{going} would go.")
    print(f"In {listing.title}: {state} {listing.notice}".rstrip())
    for user, items in groupby(listing.items, lambda each: each.item.user):
        if listing.name:
            print(f"  User {user!r}:" if user else "  No user:")
        for each in items:
            # Quoted, so that control characters in a memory cannot act on the terminal.
            parts = "[x]" if each.ticked else "[ ]", each.key, each.item.place or "memory", repr(each.item.words)
            print("   ", *filter(None, parts), REASONS[each.reason])
