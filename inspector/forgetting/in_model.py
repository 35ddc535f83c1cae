"""Forgetting in the taught model: an `ExternalStore`."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from inspector.core.cutting import Cut
from inspector.core.errors import ModelError
from inspector.core.progress import Progress, interruptible, part
from inspector.core.words import Phrase, joined
from inspector.forgetting.plan import Plan
from inspector.forgetting.receipts import Check
from inspector.unlearning.adapter_files import Taught
from inspector.unlearning.evidence import Evidence
from inspector.unlearning.lessons import Lesson, Place, lesson_at
from inspector.unlearning.probing import probe
from inspector.workspace import Workspace
from inspector.workspace.lessons import controls_for, findable, lessons_at

_DELETED = "The model's adapter was deleted, with all that it was taught"


@dataclass(frozen=True)
class _Work:
    """The forget set, whether retrieval could find each of it, and the record that is left without it."""

    gone: list[Lesson]
    found: list[bool]
    left: Taught | None


_WORK = TypeAdapter(_Work)


def prepare(workspace: Workspace, plan: Plan) -> Any:
    if not workspace.adapter.path.exists():
        return None
    gone, places, known = [], [], []
    if taught := workspace.adapter.read():
        for place, knows in zip(taught.places, taught.known, strict=True):
            if moved := _after(plan, place):
                places.append(moved)
                known.append(knows)
            else:
                gone.append(
                    lesson_at(
                        place, plan.conversation_of[place.message_id].owner, plan.before[place.message_id].content
                    )
                )
    left = replace(taught, places=places, known=known) if taught and places else None
    return _WORK.dump_python(_Work(gone, findable(workspace, gone), left), mode="json")


def _after(plan: Plan, place: Place) -> Place | None:
    """Where a lesson will stand; None if the request touches its owner's name, its cue or its answer."""
    id = place.message_id
    if id not in plan.before:
        return place
    cuts, owner = plan.cuts.get(id, ()), plan.conversation_of[id].owner
    if plan.after[id] is None or plan.cut(owner) != owner or any(a < place.end and place.cue < b for a, b in cuts):
        return None
    moved = Cut(plan.before[id].content, cuts).range(place.cue, place.end)
    assert moved
    shift = moved[0] - place.cue
    return replace(place, cue=place.cue + shift, start=place.start + shift, end=place.end + shift)


def forget(workspace: Workspace, prepared: Any, report: Progress) -> list[Check]:
    work = _WORK.validate_python(prepared)
    if not work.gone or not work.left:
        return purge(workspace, prepared)
    try:
        return _unlearn(workspace, work, work.left, report)
    except ModelError as error:
        return _delete(workspace, error.sentence)


def purge(workspace: Workspace, prepared: Any) -> list[Check]:
    work = _WORK.validate_python(prepared)
    if not work.left:
        return _delete(workspace, "None of its facts survive, or its record of them is damaged.")
    if work.gone or not workspace.adapter.path.exists():
        return _delete(workspace, "Unlearning did not finish. Teach the model again.")
    with workspace.lock:
        workspace.adapter.write(work.left)
    return [Check("The model was taught nothing that this request forgets", True)]


def _delete(workspace: Workspace, why: str) -> list[Check]:
    with workspace.lock:
        workspace.adapter.clear()
    return [Check(_DELETED, not workspace.adapter.path.exists(), why)]


def _unlearn(workspace: Workspace, work: _Work, left: Taught, report: Progress) -> list[Check]:
    report(0, "Loading the language model")
    from inspector.unlearning.model import Assistant
    from inspector.unlearning.training import unlearn

    assistant, gone, kept = interruptible(partial(Assistant, left.base)), work.gone, lessons_at(workspace, left.places)
    assistant.load(workspace.adapter.path)
    controls, unseen = controls_for(workspace, [*gone, *kept])
    report(0.05, "Probing the model")
    before = probe(assistant, work.found, gone, kept, unseen)
    steps = unlearn(assistant, gone, kept, controls, part(report, 0.1, 0.95))
    if steps is None:
        raise ModelError("Unlearning did not bring every fact down in time. Teach the model again.")
    report(0.95, "Probing the model")
    after = probe(assistant, findable(workspace, gone), gone, kept, unseen)
    with assistant.untaught():
        guessed = probe(assistant, [], gone, [], []).said if any(after.said) else after.said
    if any(said and not anyway for said, anyway in zip(after.said, guessed, strict=True)):
        raise ModelError("The model still gave a forgotten fact after unlearning. Teach it again.")
    with workspace.lock:
        evidence = Evidence(workspace.store.requests.unfinished() or 0, steps, before, after)
        assistant.save(workspace.adapter.path)
        workspace.adapter.write(replace(left, known=after.kept, evidence=evidence))
    return _checks(evidence)


def _checks(evidence: Evidence) -> list[Check]:
    before, after = evidence.before, evidence.after
    said = Phrase(
        "Of {n} unlearned, it gave {before} before and gives {after} now.",
        n=len(after.said),
        before=sum(before.said),
        after=sum(after.said),
    )
    kept = Phrase(
        "Of {n}, it gave {before} before and gives {after} now.",
        n=len(after.kept),
        before=sum(before.kept),
        after=sum(after.kept),
    )
    guess = Phrase("The untaught model guesses as much.") if any(after.said) else ""
    return [
        Check("The model completes no forgotten fact", None if guess else True, joined(" ", [said, guess])),
        Check("The model keeps 95% of its other answers", sum(after.kept) >= 0.95 * sum(before.kept), kept),
        Check("No trace is left in the weights", None, "Probes cannot show that. Teaching again starts from none."),
    ]
