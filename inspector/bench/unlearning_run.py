"""Teaching, one real forgetting request and the backflow loop, in a temporary workspace."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from torch import Tensor

from inspector.bench import backflow
from inspector.core.conversation import Conversation
from inspector.core.errors import ModelError
from inspector.core.progress import Progress, interruptible, part
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.formats.samples import sample_conversations
from inspector.retrieval.terms import terms
from inspector.service.ingest import store
from inspector.service.teaching import Teaching
from inspector.service.workspaces import open_workspace
from inspector.store.database import FILE_NAME
from inspector.unlearning.adapter_files import MOST_FACTS
from inspector.unlearning.evidence import Evidence
from inspector.unlearning.lessons import Lesson
from inspector.unlearning.model import Assistant
from inspector.workspace.lessons import controls_for, lessons_at

_DEMO_SECRETS = 8


@dataclass(frozen=True)
class Experiment:
    """`before` and `after` are what the model says of every lesson; `controls` are what told it when to stop."""

    gone: list[Lesson]
    kept: list[Lesson]
    controls: list[Lesson]
    before: backflow.Completions
    after: backflow.Completions
    evidence: Evidence
    rows: list[backflow.Ablation]


def experiment(
    assistant: Assistant,
    taught: Sequence[Conversation],
    untaught: Sequence[Conversation],
    choose: Callable[[Sequence[Lesson]], Sequence[Lesson]],
    report: Progress,
) -> tuple[Experiment, dict[str, Tensor]]:
    """Forget the values that `choose` picks. Leaves the assistant unlearned, and also gives its weights as taught."""
    with ExitStack() as stack:
        pruned, intact = (Path(stack.enter_context(TemporaryDirectory())) for _ in range(2))
        workspace = stack.enter_context(open_workspace(pruned, create=True))
        store(workspace, taught, "model")
        teaching = Teaching(workspace, MOST_FACTS)
        teaching.teach(assistant, part(report, 0, 0.5))
        lessons, weights = teaching.lessons, assistant.weights()
        before = dict(zip(lessons, assistant.complete(lessons), strict=True))
        store(workspace, untaught, "model")
        workspace.store.db.copy_to(intact / FILE_NAME)

        request = Request(values=tuple(lesson.answer for lesson in choose(lessons)))
        receipt = forget(workspace, request, plan_forgetting(workspace, request).digest, "", part(report, 0.5, 0.95))
        report(0.95, "Running the loop")  # A cancelled request has finished without raising.
        if not (left := workspace.adapter.read()) or not left.evidence:
            raise ModelError(next(check.detail for check in receipt.checks if check.what.startswith("The model")))
        assistant.load(workspace.adapter.path)
        after = dict(zip(lessons, assistant.complete(lessons), strict=True))
        kept = lessons_at(workspace, left.places)
        gone = [lesson for lesson in lessons if lesson not in kept]
        rows = backflow.ablation(stack.enter_context(open_workspace(intact)), workspace, gone, before, after)
        controls, _ = controls_for(workspace, lessons)
    return Experiment(gone, kept, controls, before, after, left.evidence, rows), weights


def demonstrate(base: str, report: Progress) -> Experiment:
    """On the first sample, whose most private facts are forgotten."""

    def most_private(lessons: Sequence[Lesson]) -> Sequence[Lesson]:
        def stands_alone(lesson: Lesson) -> bool:
            return sum(lesson.answer in each.cue + each.answer or each.answer in lesson.answer for each in lessons) == 1

        askable = (each for each in lessons if terms(each.cue) and stands_alone(each))
        return sorted(askable, key=lambda each: each.place.level, reverse=True)[:_DEMO_SECRETS]

    return experiment(interruptible(partial(Assistant, base)), sample_conversations()[:1], [], most_private, report)[0]
