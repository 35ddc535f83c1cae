"""Previewing and applying forgetting requests, and the audit."""

from dataclasses import dataclass
from functools import partial

from inspector.core.conversation import Message
from inspector.core.progress import Progress
from inspector.forgetting import execution
from inspector.forgetting.audit import audit
from inspector.forgetting.plan import Fate, Plan, plan_forgetting
from inspector.forgetting.receipts import Check, Receipt
from inspector.forgetting.suggestions import Suggestions, suggest
from inspector.forgetting.targets import Request
from inspector.memory.graph import FACTS_DRAWN, SOURCES_DRAWN
from inspector.service.memory import Picture, picture_around
from inspector.service.session import Session, needs
from inspector.workspace import Workspace

AUDIT = "audit"


@dataclass(frozen=True)
class Preview:
    """`fates` are those of the nodes that exist. `doubtful` are the plan's doubtful matches, each with its message."""

    plan: Plan
    fates: dict[str, Fate]
    picture: Picture
    doubtful: list[tuple[Message, int, int]]


@dataclass(frozen=True)
class Audit:
    """`entries` counts the log's lines, and `head` is the last one's hash."""

    checks: list[Check]
    requests: list[int]
    entries: int
    head: str


def forget_now(workspace: Workspace, request: Request, author: str, report: Progress) -> tuple[Plan, Receipt]:
    plan = plan_forgetting(workspace, request)
    return plan, execution.forget(workspace, request, plan.digest, author, report)


def preview_of(session: Session, request: Request, as_cloud: bool) -> Preview:
    workspace = session.workspace
    with workspace.lock:
        plan = plan_forgetting(workspace, request)
        fates = {row.node: row.fate for row in plan.rows if row.before}
        facts, episodes = ([id for id in (*request.nodes, *fates) if id[0] == letter] for letter in "fm")
        picture = picture_around(session, [*request.nodes, *facts[:FACTS_DRAWN], *episodes[:SOURCES_DRAWN]], as_cloud)
        messages = {m.id: m for m in workspace.store.conversations.messages(each.message_id for each in plan.doubtful)}
    return Preview(plan, fates, picture, [(messages[id], start, end) for id, start, end in plan.doubtful])


def suggestions_for(session: Session, description: str) -> Suggestions:
    with session.workspace.lock:
        return suggest(session.workspace.store, session.conversation.owner_id, description)


@needs("manage")
def forget(session: Session, request: Request, digest: str) -> bool:
    """Apply the plan that was previewed. Says whether the request goes on in the background."""
    if slow := execution.begin(session.workspace, request, digest, session.annotator.name):
        session.start("forget", "Forgetting", partial(execution.finish, session.workspace))
    else:
        execution.finish(session.workspace, None)
    session.runtime.index()
    return slow


def audit_of(workspace: Workspace, report: Progress) -> Audit:
    return Audit(
        audit(workspace, report), [each.request for _, each in execution.receipts(workspace)], *workspace.log.head
    )


def start_audit(session: Session) -> None:
    session.start(AUDIT, "Audit", partial(audit, session.workspace))
