"""Previewing and applying forgetting requests, and the audit."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from inspector.core.conversation import ConversationInfo, Range
from inspector.core.errors import InputError
from inspector.core.progress import Progress
from inspector.core.segments import sentence_ranges
from inspector.core.taxonomy import Policy
from inspector.core.text import fold
from inspector.forgetting import execution, store_steps
from inspector.forgetting.audit import audit
from inspector.forgetting.blocking import lift
from inspector.forgetting.matches import Match
from inspector.forgetting.plan import Fate, Plan, plan_forgetting
from inspector.forgetting.receipts import Check, Receipt
from inspector.forgetting.suggestions import Suggestions, suggest
from inspector.forgetting.system_preview import Listing, listings, ticks_in
from inspector.forgetting.targets import Request
from inspector.masking.mask import Masked, Mode
from inspector.memory.graph import FACTS_DRAWN, SOURCES_DRAWN, Quote
from inspector.service.memory import Picture, picture_around
from inspector.service.pending import last_shown, note_shown, try_again
from inspector.service.session import Session, needs
from inspector.store.database import now
from inspector.workspace import Workspace
from inspector.workspace.stores import connected_stores, is_item_key

AUDIT = "audit"
_AROUND = 120


@dataclass(frozen=True)
class Quoted:
    """A match in its sentence. `lead` and `trail` are the words on either side of it that go too."""

    match: Match
    conversation: ConversationInfo
    before: str
    lead: str
    text: str
    trail: str
    after: str


@dataclass(frozen=True)
class Preview:
    """`fates` are those of the nodes that exist. `elsewhere`: a person has a memory that the request spares."""

    plan: Plan
    fates: dict[str, Fate]
    picture: Picture
    elsewhere: bool


@dataclass(frozen=True)
class Audit:
    """`entries` counts the log's lines, and `head` is the last one's hash."""

    checks: list[Check]
    requests: list[int]
    entries: int
    head: str


@dataclass(frozen=True)
class AuditRun:
    """An audit that the page started: when it ended, and the `state` of the workspace that it began on."""

    checks: list[Check]
    time: str
    state: Hashable


def forget_now(
    workspace: Workspace, request: Request, author: str, report: Progress, digest: str | None = None
) -> tuple[Plan, Receipt]:
    """From connected stores it takes what the last preview of this plan listed, or else what it finds now.

    With a `digest`, it does nothing unless the plan has that one.
    """
    if store_steps.waiting(workspace):
        try_again(workspace, report)
    plan = plan_forgetting(workspace, request)
    if connected_stores(workspace):
        listed, spared = _approved(workspace, plan)
        request = replace(request, listed=listed, spared=spared)
    return plan, execution.forget(workspace, request, plan.digest if digest is None else digest, author, report)


def systems_preview(workspace: Workspace, plan: Plan) -> list[Listing]:
    """What the plan would take from each memory system, for a `forget_now` that may come from another process."""
    shown = listings(workspace, plan)
    note_shown(workspace, _subject(plan), shown)
    return shown


def systems_shown_to(session: Session, plan: Plan) -> list[Listing]:
    """A connected store is only for those who may forget there. The page sends back the keys that it approves."""
    return listings(session.workspace, plan, with_stores="manage" in session.rights)


def _subject(plan: Plan) -> str:
    return repr((plan.digest, plan.request.people))


def _approved(workspace: Workspace, plan: Plan) -> tuple[frozenset[str], frozenset[str]]:
    """The keys that go and those that stay. Ticks that come only now count, but bring in nothing that was not shown."""
    request, shown = plan.request, last_shown(workspace, _subject(plan))
    if shown and not (request.listed or request.spared):
        return shown
    listed, spared = ticks_in(listings(workspace, plan))
    if not shown:
        return listed, spared
    seen = shown[0] | shown[1]
    going = seen & ((shown[0] | listed | request.listed) - spared - request.spared)
    return going, seen - going


def preview_of(session: Session, request: Request, as_cloud: bool) -> Preview:
    workspace = session.workspace
    with workspace.lock:
        plan = plan_forgetting(workspace, request)
        fates = {row.node: row.fate for row in plan.rows if row.before}
        facts, episodes = ([id for id in (*request.nodes, *fates) if id[0] == letter] for letter in "fm")
        picture = picture_around(session, [*request.nodes, *facts[:FACTS_DRAWN], *episodes[:SOURCES_DRAWN]], as_cloud)
        others = {fold(each.name) for each in workspace.store.owners.all() if request.owner_id not in (0, each.id)}
    return Preview(plan, fates, picture, not others.isdisjoint(map(fold, request.people)))


def quoted_matches(
    workspace: Workspace, plan: Plan, most: int | None = None, masking: tuple[Policy, Mode] | None = None
) -> list[Quoted]:
    """By owner and conversation, the request's own owner first. Of up to `most`, the doubtful ones are kept first."""
    stored = workspace.store.conversations
    matches = sorted(plan.matches, key=lambda match: (match.doubt == "owner", not match.doubt))[:most]
    with workspace.lock:
        conversation_of = stored.by_message(match.quote.message_id for match in matches)
        texts = {}
        for message in stored.messages(conversation_of):
            shown = workspace.mask(conversation_of[message.id].owner_id, [message], *masking) if masking else []
            texts[message.id] = next(iter(shown), Masked(message, [], [])), sentence_ranges(message.content)
    found = []
    for match in matches:
        id, start, end = match.quote
        if id in texts:
            text, sentences = texts[id]
            cuts = plan.cuts.get(id, ()) if match.ticked and match.takes == "statement" else ()
            left, right = _goes_with(text.message.content, cuts, start, end)
            around = [each for each in sentences if each[0] < right and left < each[1]] or [(left, right)]
            first, last = max(min(around[0][0], left), left - _AROUND), min(max(around[-1][1], right), right + _AROUND)
            parts = (text.text(a, b) if a < b else "" for a, b in pairwise([first, left, start, end, right, last]))
            found.append(Quoted(match, conversation_of[id], *parts))
    return sorted(
        found, key=lambda q: (q.match.doubt == "owner", q.conversation.owner_id, q.conversation.id, q.match.quote)
    )


def _goes_with(content: str, cuts: Iterable[Range], start: int, end: int) -> Range:
    """The range with the cut around it, and with those that follow that one directly."""
    for first, last in cuts:
        if last > start and (first <= end or content[end:first].isspace()):
            start, end = min(start, first), max(end, last)
    return start, end


def with_ticks(workspace: Workspace, request: Request, ticked: Sequence[str], unticked: Sequence[str]) -> Request:
    """The request with these matches changed. Each is named as "12" for all in message 12, or "12:40" by its offset.

    An item of a connected store is named by its key, which opens with the store's name.
    """
    listed, spared = (frozenset(filter(is_item_key, each)) for each in (ticked, unticked))
    request = replace(request, listed=listed - spared, spared=spared)
    ticked, unticked = ([each for each in places if not is_item_key(each)] for places in (ticked, unticked))
    if not ticked and not unticked:
        return request
    matches = plan_forgetting(workspace, request).matches

    def named(places: Sequence[str]) -> frozenset[Quote]:
        found = [[m.quote for m in matches if place in (str(m.quote.message_id), m.place)] for place in places]
        if not all(found):
            raise InputError(
                "The plan has no such match; name one as the plan lists it, such as 12:40, or its message."
            )
        return frozenset(chain.from_iterable(found))

    every = (match.quote for match in matches if request.ticks(match))
    return replace(request, ticked=named(ticked).union(every), unticked=named(unticked))


def suggestions_for(session: Session, description: str) -> Suggestions:
    with session.workspace.lock:
        return suggest(session.workspace.store, session.conversation.owner_id, description)


@needs("manage")
def forget(session: Session, request: Request, digest: str) -> bool:
    """Apply the plan that was previewed. Says whether the request goes on in the background."""

    def finish(report: Progress) -> Receipt:
        receipt = execution.finish(session.workspace, report)
        session.runtime.retrier.arm(0)  # At once, so that the page can show why a step is pending.
        return receipt

    if slow := execution.begin(session.workspace, request, digest, session.annotator.name):
        session.start("forget", "Forgetting", finish)
    else:
        execution.finish(session.workspace, None)
    session.runtime.index()
    return slow


@needs("manage")
def lift_block(session: Session, value: str) -> int:
    """Let a forgotten value in again, for every owner."""
    return lift(session.workspace, value, None)


def audit_of(workspace: Workspace, report: Progress) -> Audit:
    return Audit(
        audit(workspace, report), [each.request for _, each in execution.receipts(workspace)], *workspace.log.head
    )


def start_audit(session: Session) -> None:
    workspace = session.workspace

    def work(report: Progress) -> AuditRun:
        state = _state(workspace)
        return AuditRun(audit(workspace, report), now(), state)

    session.start(AUDIT, "Audit", work)


def is_stale(workspace: Workspace, run: AuditRun) -> bool:
    """Whether a message, a label or a block has changed since that audit began."""
    return run.state != _state(workspace)


def _state(workspace: Workspace) -> Hashable:
    return workspace.revision, workspace.log.head, workspace.store.vectors.last_message()
