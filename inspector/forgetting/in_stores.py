"""Forgetting in the connected stores, which are not ours: an `ExternalStore`.

Only what a preview listed is removed. Whatever keeps a step from ending, it stays pending, and nothing else is tried.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from inspector.core.errors import InspectorError, sentence_of
from inspector.core.progress import Progress
from inspector.core.words import Phrase, joined, tally
from inspector.forgetting import in_systems, store_matches, store_steps, system_checks
from inspector.forgetting.plan import Plan
from inspector.forgetting.receipts import Check
from inspector.forgetting.store_matches import Listed
from inspector.forgetting.store_steps import STEPS, Step
from inspector.forgetting.system_preview import (
    Listing,
    covered_users,
    items_in,
    ours_in,
    reach_in,
    together,
    whole_users,
)
from inspector.systems.adapter import Connection
from inspector.workspace import Workspace
from inspector.workspace.mirror import LEDGER, Ledger, Mirror, Withdrawal
from inspector.workspace.stores import ConnectedStore, connected_stores


@dataclass
class Attempt:
    """How a step fared. Its `listing` has what is still there, or the problem that kept it from being read."""

    step: Step
    listing: Listing
    checks: list[Check] = field(default_factory=list)
    done: bool = False


def prepare(workspace: Workspace, plan: Plan) -> Any:
    """Messages that have merely expired had no preview, and concern only what we sent."""
    blocklist, request, work = workspace.blocklist, plan.request, in_systems.work_of(plan)
    sentences = [each for each, certain in store_matches.forgotten_sentences(plan).items() if certain]
    sentences = [] if request.expired else sentences
    steps = []
    for store in connected_stores(workspace):
        if request.expired and not (store.folder / LEDGER).exists():
            continue
        listed, spared = (
            {key for key in keys if key.startswith(f"{store.name}:")} for keys in (request.listed, request.spared)
        )
        step = Step(
            request=0,
            store=store.name,
            scope=request.owner_id,
            users={},
            whole=[],
            families=[blocklist.family(value, request.owner_id) for value in plan.values],
            sentences=[store_matches.sentence_digest(blocklist, each) for each in sentences],
            messages=work["messages"],
            conversations=work["conversations"],
            spared=spared,
            offered=listed,
        )
        with suppress(InspectorError):  # A damaged entry must not hold up the request; its step will say so.
            if not request.expired:
                step.users, step.whole = covered_users(store, plan), whole_users(store, plan)
            if store.entry.allows_changes:
                step.listed, step.offered = listed, set()
        steps.append(step)
    return STEPS.dump_python(steps, mode="json") or None


def _begun(workspace: Workspace, prepared: Any) -> list[Step]:
    """The running request's steps, saved before the pending record goes."""
    request = workspace.store.requests.unfinished() or 0
    saved = {each.store: each for each in store_steps.waiting(workspace) if each.request == request}
    steps = [saved.get(each.store) or replace(each, request=request) for each in STEPS.validate_python(prepared)]
    for step in steps:
        store_steps.keep(workspace, step)
    return steps


def forget(workspace: Workspace, prepared: Any, report: Progress) -> list[Check]:
    attempts = [attempt(workspace, step, report) for step in _begun(workspace, prepared)]
    for each in attempts:
        store_steps.keep(workspace, each.step, done=each.done)
    return [check for each in attempts for check in each.checks]


def purge(workspace: Workspace, prepared: Any) -> list[Check]:
    """There is no quick way here: the steps are left pending."""
    why = "The step was cancelled or interrupted."
    return [_pending(ConnectedStore(workspace, step.store).title, why) for step in _begun(workspace, prepared)]


def unfinished(title: str, passed: bool | None, detail: str) -> Check:
    return Check(Phrase("This request's step in {title}", title=title), passed, detail)


def _pending(title: str, why: str) -> Check:
    then = "This step is pending: it is tried again on the Forget tab, and by `inspector store retry`."
    return unfinished(title, None, joined(" ", [then, why]))


def attempt(workspace: Workspace, step: Step, report: Progress) -> Attempt:
    """Remove what is listed, then open the store afresh and search it. The step is changed, but not saved."""
    store = ConnectedStore(workspace, step.store)
    tried = Attempt(step, Listing(store.title, store.name))
    try:
        report(0, Phrase("Forgetting in {title}", title=store.title))
        with workspace.systems_lock:
            _Try(store, tried).run(report)
    except Exception as error:
        tried.listing.problem = sentence_of(error)
        tried.checks, tried.done = [_pending(store.title, tried.listing.problem)], False
    return tried


class _Try:
    def __init__(self, store: ConnectedStore, tried: Attempt) -> None:
        self._store, self._tried, self._step = store, tried, tried.step
        self._mirror = Mirror(store.workspace, store.system, store)
        blocklist, step = store.workspace.blocklist, tried.step
        self._seek = store_matches.by_hashes(blocklist, step.scope, set(step.families), set(step.sentences))
        self._removed: list[Listed] = []
        self._rewritten: list[Check] = []
        self._whole: Collection[str] = ()
        self._names: Collection[str] = ()

    def run(self, report: Progress) -> None:
        step, tried, may_change = self._step, self._tried, self._store.entry.allows_changes
        tried.listing.read_only = not may_change
        if not (step.users or self._mirror.connected):
            tried.checks, tried.done = [unfinished(self._store.title, None, "No user is chosen there.")], True
            return
        if may_change and step.listed:
            with self._mirror.opened() as (connection, ledger):
                self._remove(connection, ledger, report)
        with self._mirror.opened(to_change=False) as (connection, ledger):
            theirs, struck, ours = self._search(connection, ledger)
            removed = [each.item.text for each in self._removed]
            values = [each.item.words[slice(*each.range)] for each in self._removed]
            in_files = system_checks.store_checks(self._store.title, connection, removed, values)
        tried.listing.items = together(theirs, ours)
        tried.done = not any(each.ticked for each in tried.listing.items)
        if tried.done and may_change and struck.had:  # The system drew no memory from them, and none has to go.
            with self._mirror.opened() as (connection, ledger):
                self._rewrite(connection, ledger, self._search(connection, ledger)[1], report)
        tried.checks = [*self._verdict(), *self._rewritten, *in_files]
        step.listed &= {each.key for each in tried.listing.items}  # With nothing to remove, a later try only reads.

    def _search(self, connection: Connection, ledger: Ledger) -> tuple[list[Listed], Withdrawal, list[Listed]]:
        store, step = self._store, self._step
        ticks = dict.fromkeys(step.listed | step.offered, True) | dict.fromkeys(step.spared, False)
        reach = reach_in(store, connection, step.users, step.whole, step.scope)
        items, written = items_in(connection, reach), connection.items(self._mirror.users(ledger))
        self._whole, self._names = reach.whole, {name for each in items for name in (each.user, each.at)}
        work = in_systems.Work(messages=step.messages, conversations=step.conversations, values=[])
        # What we wrote follows the workspace, so only a memory that a preview listed counts as holding a value.
        words = {each.words for each in written if ticks.get(store.item_key(each))}
        struck, ours = ours_in(self._mirror, written, ledger, work, words.__contains__)
        return store_matches.listed(items, store.item_key, reach, self._seek, ticks), struck, ours

    def _remove(self, connection: Connection, ledger: Ledger, report: Progress) -> None:
        step = self._step
        theirs, struck, ours = self._search(connection, ledger)
        self._removed = [each for each in together(theirs, ours) if each.key in step.listed]
        connection.remove([each.item for each in self._removed])
        step.removed += len(self._removed)
        for user in {each.item.user for each in self._removed}.intersection(self._whole):
            if not connection.items([user]):
                connection.remove_user(user)
        if ours and all(each.key in step.listed for each in ours):
            self._rewrite(connection, ledger, struck, report)

    def _rewrite(self, connection: Connection, ledger: Ledger, struck: Withdrawal, report: Progress) -> None:
        self._step.messages, self._step.conversations = [], []
        self._rewritten = in_systems.rewrite(self._mirror, connection, ledger, struck, report)

    def _verdict(self) -> list[Check]:
        step, title, found = self._step, self._store.title, self._tried.listing.items
        left = sum(each.key in step.listed for each in found)
        detail = joined(" ", [tally("Items removed", step.removed), tally("Still there", left) if left else ""])
        gone = Check(Phrase("{title} no longer holds what the preview listed", title=title), not left, detail)
        checks = [gone] if step.listed else []
        unlisted, spared = sum(each.ticked for each in found) - left, sum(not each.ticked for each in found)
        if unlisted and self._tried.listing.read_only:
            checks.append(_pending(title, tally("Items that stay while it is connected read-only", unlisted)))
        elif unlisted:
            checks.append(_pending(title, tally("Items that wait for approval", unlisted)))
        elif left:
            checks.append(_pending(title, ""))
        else:
            what = Phrase("A new search of the chosen users in {title} finds nothing of it", title=title)
            stay = tally("Matches that were not ticked, and stay", spared) if spared else ""
            checks.append(Check(what, None if spared else True, stay))
        if names := sum(any(self._seek(name, 0)) for name in self._names):
            what = Phrase("No user, file or namespace in {title} is named after it", title=title)
            checks.append(Check(what, None, tally("Names that hold it, which are never changed", names)))
        if step.users:
            why = "Only the values and the sentences were sought, and only in the chosen users."
            checks.append(Check(Phrase("No other memory in {title} says it in other words", title=title), None, why))
        return checks
