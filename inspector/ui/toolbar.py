"""The controls that serve every tab, and the state of the background work."""

from inspector.ui.panel import Call, Json, Panel, needs
from inspector.ui.site import Site


def settings(call: Call) -> Json:
    policy = call.workspace.policy
    return {
        "name": call.visit.name,
        "login": call.visit.login,
        "rights": sorted(call.visit.rights),
        "level": policy.level,
        "types": {name: {"level": type.level, "guideline": type.guideline} for name, type in policy.types.items()},
    }


def conversations(call: Call) -> list[Json]:
    return [
        {"id": each.id, "title": each.title, "owner": each.owner, "sample": each.sample, "size": each.size}
        for each in call.store.conversations.headings()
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


def build(site: Site) -> None:
    Panel(site, "toolbar", [settings, conversations, status, analyse, cancel])
