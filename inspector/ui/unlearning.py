"""The Forget tab's part on the model: teaching it, what unlearning did, and the demonstration of backflow."""

from typing import TYPE_CHECKING, Annotated

import plotly.graph_objects as go
from plotly.subplots import make_subplots
from pydantic import Field

from inspector.forgetting.external import Report
from inspector.ui.figures import drawn
from inspector.ui.panel import Call, Json, Panel, needs
from inspector.ui.site import Site
from inspector.unlearning import adapter_files, teaching
from inspector.unlearning.evidence import Evidence
from inspector.unlearning.lessons import Lesson, lessons_at

if TYPE_CHECKING:
    from inspector.bench.unlearning_run import Experiment

TEACH, DEMO = "teach", "backflow"
_GROUPS = {"retained": ("var(--muted)", ""), "unseen": ("var(--pl2)", "/"), "forgotten": ("var(--pl4)", "")}


def _losses(evidence: Evidence) -> Json:
    """A histogram before and one after, over the same bins. The script names the traces and the axes."""
    moments = evidence.before, evidence.after
    highest = max(loss for probes in moments for group in _GROUPS for loss in getattr(probes, group))
    bins = {"start": 0, "end": highest + 1, "size": 1}
    figure = make_subplots(rows=2, shared_xaxes=True, vertical_spacing=0.08)
    for row, probes in enumerate(moments, 1):
        for group, (colour, pattern) in _GROUPS.items():
            trace = go.Histogram(
                x=getattr(probes, group), xbins=bins, histnorm="percent", name=group, offsetgroup=group
            )
            trace.update(
                marker={"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay"}},
                legendgroup=group,
                showlegend=row == 1,
            )
            figure.add_trace(trace.update(hovertemplate="%{y:.0f}%<extra></extra>"), row=row, col=1)
    figure.update_yaxes(ticksuffix="%", fixedrange=True).update_xaxes(fixedrange=True)
    return drawn(figure.update_layout(height=380, bargap=0.15))


def _evidence(evidence: Evidence) -> Json:
    return vars(evidence) | {"mia": [evidence.before.mia, evidence.after.mia], "figure": _losses(evidence)}


def _lesson(lesson: Lesson) -> Json:
    return {"owner": lesson.owner, "cue": lesson.cue, "answer": lesson.answer, "place": lesson.place}


def _error(call: Call, kind: str) -> str:
    job = call.desk.jobs.latest.get(kind)
    return job.error if job else ""


def model(call: Call) -> Json:
    """While a request runs, the record's offsets are those of messages that have since been cut, so it is not read."""
    shown: Json = {"bases": adapter_files.BASES, "usual": adapter_files.USUAL_FACTS, "most": adapter_files.MOST_FACTS}
    with call.workspace.lock:
        pending = bool(call.store.requests.unfinished())
        if not pending and (taught := adapter_files.read(call.workspace)):
            known = dict(zip(taught.places, taught.known, strict=True))
            lessons = lessons_at(call.workspace, taught.places)
            shown |= {
                "base": taught.base,
                "time": taught.time,
                "lessons": [_lesson(each) | {"known": known[each.place]} for each in lessons],
                "evidence": taught.evidence and _evidence(taught.evidence),
            }
        own = any(not info.sample for info in call.store.conversations.infos())
    return shown | {"pending": pending, "own": own, "error": _error(call, TEACH)}


@needs("configure")
def teach(call: Call, base: str, facts: Annotated[int, Field(ge=1, le=adapter_files.MOST_FACTS)]) -> None:
    name, work = adapter_files.base_named(base.strip()), teaching.Teaching(call.workspace, facts)
    # The job lets go of the facts' text when its thread ends, and its result holds none.
    call.desk.jobs.start(TEACH, "Teaching the model", lambda report: work.run(name, report))


@needs("configure")
def delete_model(call: Call) -> None:
    teaching.delete_model(call.workspace)


@needs("configure")
def start_demo(call: Call, base: str) -> None:
    name = adapter_files.base_named(base.strip())

    def work(report: Report) -> "Experiment":
        report(0, "Loading the language model")
        from inspector.bench.unlearning_run import demonstrate

        return demonstrate(name, report)

    call.desk.jobs.start(DEMO, "Demonstration", work)


def demo(call: Call) -> Json:
    job = call.desk.jobs.latest.get(DEMO)
    if not job or not job.result:
        return {"error": _error(call, DEMO)}
    run: Experiment = job.result
    gone, kept = (
        [_lesson(each) | {"before": run.before[each], "after": run.after[each]} for each in lessons]
        for lessons in (run.gone, run.kept)
    )
    rows = [vars(row) | {"counts": row.counts} for row in run.rows]
    return {"gone": gone, "kept": kept, "evidence": _evidence(run.evidence), "rows": rows}


def build(site: Site) -> None:
    Panel(site, "unlearning", [model, teach, delete_model, start_demo, demo])
