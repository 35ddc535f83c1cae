"""The controls that serve every tab, and the state of the background work."""

from typing import Annotated

from pydantic import Field

from inspector.core.text import Packed, fold
from inspector.store.search import search as search_workspace
from inspector.ui.editor import excerpt
from inspector.ui.hosting import erase
from inspector.ui.panel import Call, Json, Panel, needs
from inspector.ui.site import Site

_RESULTS_SHOWN = 100
_QUOTED = 200


def settings(call: Call) -> Json:
    policy = call.workspace.policy
    return {
        "name": call.visit.name,
        "login": call.visit.login,
        "kind": call.visit.site.kind,
        "most_file_bytes": call.visit.site.most_file_bytes,
        "rights": sorted(call.visit.rights),
        "level": policy.level,
        "types": {name: {"level": type.level, "guideline": type.guideline} for name, type in policy.types.items()},
    }


def conversations(call: Call) -> list[Json]:
    return [
        {"id": each.id, "title": each.title, "owner": each.owner, "sample": each.sample, "size": each.size}
        for each in call.store.conversations.infos()
    ]


def status(call: Call) -> Json:
    """Asked every few seconds. It takes no lock, so it answers while the workspace is busy."""
    desk = call.desk
    desk.analyser.first = call.view.conversation
    jobs = {
        kind: {"title": job.title, "share": job.share, "step": job.step, "running": job.running}
        for kind, job in desk.jobs.latest.items()
    }
    return {
        "loading": not desk.detector.ready,
        "warning": desk.detector.warning,
        "waiting": desk.analyser.waiting,
        "paused": desk.analyser.paused,
        "problem": desk.analyser.problem,
        "search_problem": desk.indexer.problem,
        "jobs": jobs,
    }


def analyse(call: Call, go: bool) -> None:
    if go:
        call.desk.analyser.wake()
    else:
        call.desk.analyser.paused = True


@needs("manage")
def cancel(call: Call, kind: str) -> None:
    if job := call.desk.jobs.latest.get(kind):
        job.cancelled = True


def search(call: Call, text: str, type: str, level: str) -> Json:
    if type or level:
        call.refuse_blind()
    stored, shown = call.store.conversations, []
    with call.workspace.lock:
        count, found = search_workspace(call.store.db, text, type, level, _RESULTS_SHOWN)
        ids = [id for id, *_ in found]
        messages, conversation_of = stored.messages(ids), stored.by_message(ids)
    for message, (_, start, end, label_level) in zip(messages, found, strict=True):
        if not label_level and fold(text):
            start, end = next(Packed(message.content).find(text), (0, 0))
        shown.append(excerpt(message, start, end) | {"level": label_level, "title": conversation_of[message.id].title})
    return {"count": count, "shown": shown}


def recall(call: Call, text: Annotated[str, Field(max_length=500)]) -> list[Json]:
    """What retrieval finds in the memory of the open conversation's owner."""
    hits = call.desk.indexer.index(call.info.owner_id).search(text)
    return [
        {"message": hit.passage.id, "text": hit.passage.text[:_QUOTED], "corrected_by": hit.corrected_by}
        for hit in hits
        if hit.coverage or hit.similarity
    ]


def build(site: Site) -> None:
    Panel(site, "toolbar", [settings, conversations, status, analyse, cancel, search, recall, erase])
