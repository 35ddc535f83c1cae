"""The controls that serve every tab, and the state of the background work."""

import time
from typing import Annotated

from pydantic import Field

from inspector.service.browsing import conversations
from inspector.service.deployment import Action, Deployment
from inspector.service.editor import newest_step
from inspector.service.runtime import ANALYSIS, INDEXING
from inspector.service.saving_work import saved_work
from inspector.service.search import PAGE_SIZE, find, retrieve, search_workspace
from inspector.service.session import Session, cancel, needs
from inspector.service.work_file import FILE_NAME
from inspector.ui.excerpts import excerpt
from inspector.ui.panel import Json, Panel, download

_QUOTED = 200
_STARTED = time.time()


def _workspace_mark(session: Session) -> str:
    """A visitor who comes back after an erasure has the same cookie, and a workspace with another mark."""
    return session.workspace.folder.name if session.kind == "public" else ""


def _forgettings(session: Session) -> Json:
    """A page draws everything anew when this changes. The count begins again with each start of the server."""
    return {"count": session.workspace.forgettings, "since": _STARTED}


def settings(session: Session) -> Json:
    policy = session.workspace.policy
    return {
        "name": session.user,
        "login": session.login,
        "kind": session.kind,
        "workspace": _workspace_mark(session),
        "forgettings": _forgettings(session),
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
        kind: {
            "title": job.title,
            "share": job.share,
            "step": job.step,
            "running": job.running,
            "cancelling": job.cancelled.is_set(),
        }
        for kind, job in session.jobs.latest.items()
        if job is not analysis and (job is not indexing or job.step)
    }
    return {
        "workspace": _workspace_mark(session),
        "forgettings": _forgettings(session),
        "arrivals": runtime.arrivals + runtime.recorder.writes,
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


def search(session: Session, text: str, type: str, level: str, page: Annotated[int, Field(ge=0, le=10**9)] = 0) -> Json:
    count, messages, results = search_workspace(session, text, type, level, page)
    shown = [
        excerpt(message, start, end) | {"level": found_level, "title": title, "speaker": message.speaker}
        for message, start, end, found_level, title in results
    ]
    return {"count": count, "messages": messages, "before": page * PAGE_SIZE, "shown": shown}


def recall(session: Session, text: Annotated[str, Field(max_length=500)]) -> list[Json]:
    return [
        {"message": hit.passage.id, "text": hit.passage.text[:_QUOTED], "corrected_by": hit.corrected_by}
        for hit in retrieve(session, text)
    ]


@needs("manage")
def my_work(session: Session) -> Json:
    data, fits = saved_work(session)
    return download(FILE_NAME, data) | {"fits": fits}


def build(deployment: Deployment) -> None:
    def erase(session: Session) -> None:
        deployment.erase(session.runtime)

    of_the_tour: list[Action] = [find, newest_step]
    Panel(
        deployment,
        "toolbar",
        [settings, conversations, status, analyse, cancel, search, recall, my_work, erase, *of_the_tour],
    )
