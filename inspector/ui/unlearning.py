"""The Forget tab's part on the model: teaching it, what unlearning did, and the demonstration of backflow."""

from typing import TYPE_CHECKING, Annotated

import plotly.graph_objects as go
from plotly.subplots import make_subplots
from pydantic import Field

from inspector.core.progress import Progress
from inspector.service import teaching
from inspector.service.deployment import Deployment
from inspector.service.session import Session, needs
from inspector.ui.figures import drawn
from inspector.ui.panel import Json, Panel
from inspector.unlearning.adapter_files import BASES, MOST_FACTS, USUAL_FACTS, base_named
from inspector.unlearning.evidence import Evidence
from inspector.unlearning.lessons import Lesson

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


def model(session: Session) -> Json:
    taught, lessons, own = teaching.taught_model(session.workspace)
    shown: Json = {"bases": BASES, "usual": USUAL_FACTS, "most": MOST_FACTS}
    if taught:
        shown |= {
            "base": taught.base,
            "time": taught.time,
            "lessons": [_lesson(each) | {"known": known} for each, known in lessons],
            "evidence": taught.evidence and _evidence(taught.evidence),
        }
    return shown | {"pending": session.workspace.is_forgetting, "own": own, "error": session.jobs[TEACH].error}


@needs("configure")
def teach(session: Session, base: str, facts: Annotated[int, Field(ge=1, le=MOST_FACTS)]) -> None:
    name, work = base_named(base.strip()), teaching.Teaching(session.workspace, facts)
    # The job lets go of the facts' text when its thread ends, and its result holds none.
    session.start(TEACH, "Teaching the model", lambda report: work.run(name, report))


@needs("configure")
def delete_model(session: Session) -> None:
    teaching.delete_model(session.workspace)


@needs("configure")
def start_demo(session: Session, base: str) -> None:
    name = base_named(base.strip())

    def work(report: Progress) -> "Experiment":
        report(0, "Loading the language model")
        from inspector.bench.unlearning_run import demonstrate

        return demonstrate(name, report)

    session.start(DEMO, "Demonstration", work)


def demo(session: Session) -> Json:
    job = session.jobs[DEMO]
    if not job.result:
        return {"error": job.error}
    run: Experiment = job.result
    gone, kept = (
        [_lesson(each) | {"before": run.before[each], "after": run.after[each]} for each in lessons]
        for lessons in (run.gone, run.kept)
    )
    rows = [vars(row) | {"counts": row.counts} for row in run.rows]
    return {"gone": gone, "kept": kept, "evidence": _evidence(run.evidence), "rows": rows}


def build(deployment: Deployment) -> None:
    Panel(deployment, "unlearning", [model, teach, delete_model, start_demo, demo])
