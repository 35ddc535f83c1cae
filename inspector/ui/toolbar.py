"""The controls that serve every tab, and the state of the background work."""

from typing import Annotated

from pydantic import Field

from inspector.service.browsing import conversations
from inspector.service.deployment import Deployment
from inspector.service.runtime import ANALYSIS, INDEXING
from inspector.service.search import retrieve, search_workspace
from inspector.service.session import Session, cancel
from inspector.ui.excerpts import excerpt
from inspector.ui.panel import Json, Panel

_QUOTED = 200


def settings(session: Session) -> Json:
    policy = session.workspace.policy
    return {
        "name": session.user,
        "login": session.login,
        "kind": session.kind,
        "most_file_bytes": session.quota.file_bytes,
        "rights": sorted(session.rights),
        "level": policy.level,
        "types": {name: {"level": type.level, "guideline": type.guideline} for name, type in policy.types.items()},
    }


def status(session: Session) -> Json:
    """Asked every few seconds. It takes no lock, so it answers while the workspace is busy."""
    runtime, analysis, indexing = session.runtime, session.jobs[ANALYSIS], session.jobs[INDEXING]
    runtime.first = session.view.conversation
    jobs = {
        kind: {"title": job.title, "share": job.share, "step": job.step, "running": job.running}
        for kind, job in session.jobs.latest.items()
        if job is not analysis and (job is not indexing or job.step)
    }
    return {
        "loading": not runtime.detector.ready,
        "warning": runtime.detector.warning,
        "waiting": runtime.waiting,
        "paused": analysis.cancelled.is_set(),
        "problem": "" if analysis.cancelled.is_set() else analysis.error,
        "search_problem": "" if indexing.cancelled.is_set() else indexing.error,
        "jobs": jobs,
    }


def analyse(session: Session, go: bool) -> None:
    if go:
        session.runtime.wake()
    else:
        session.jobs.cancel(ANALYSIS)


def search(session: Session, text: str, type: str, level: str) -> Json:
    count, results = search_workspace(session, text, type, level)
    shown = [
        excerpt(each.message, each.start, each.end) | {"level": each.level, "title": each.title} for each in results
    ]
    return {"count": count, "shown": shown}


def recall(session: Session, text: Annotated[str, Field(max_length=500)]) -> list[Json]:
    return [
        {"message": hit.passage.id, "text": hit.passage.text[:_QUOTED], "corrected_by": hit.corrected_by}
        for hit in retrieve(session, text)
    ]


def build(deployment: Deployment) -> None:
    def erase(session: Session) -> None:
        deployment.erase(session.runtime)

    Panel(deployment, "toolbar", [settings, conversations, status, analyse, cancel, search, recall, erase])
