"""A privacy review as one HTML file, which needs no script and no other file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from inspector.disclosure import asking, verdicts
from inspector.evaluation import mistakes, runs
from inspector.evaluation.scores import figures
from inspector.masking.exposure import Exposure, exposure
from inspector.masking.mask import Mode
from inspector.memory.audit import audit
from inspector.memory.forgetting import receipts
from inspector.resources import ASSETS
from inspector.store.conversations import Heading
from inspector.store.database import now
from inspector.store.disclosure import Verdicts
from inspector.taxonomy import Level, Policy
from inspector.workspace import Workspace

_LISTED = 50
_Kind = tuple[Level, str]


@dataclass
class _Owner:
    headings: list[Heading] = field(default_factory=list)
    hidden: Counter[_Kind] = field(default_factory=Counter)
    clear: Counter[_Kind] = field(default_factory=Counter)


def report(workspace: Workspace, policy: Policy, mode: Mode, *, values: bool = False) -> bytes:
    """It covers the user's own conversations, or the samples while there are none.

    Without `values`, the template is given no name, title or text, and no type that only a file has named.
    """
    everything = workspace.store.conversations.headings()
    headings = [heading for heading in everything if not heading.sample] or everything
    owners: dict[int, _Owner] = {}
    whole = Exposure()
    for heading in headings:
        with workspace.lock:
            messages = workspace.store.conversations.read(heading.id).messages
            found = exposure(workspace.mask(heading.owner_id, messages, policy, mode), policy)
        owner = owners.setdefault(heading.owner_id, _Owner())
        owner.headings.append(heading)
        for each in owner, whole:
            each.hidden.update(found.hidden)
            each.clear.update(found.clear)
        whole.unanalysed += found.unanalysed
        whole.clear_values.update(found.clear_values)

    def typed(counts: Counter[_Kind]) -> Counter[_Kind]:
        return Counter(
            (level, type if values or type in policy.types else "Other") for level, type in counts.elements()
        )

    hidden, clear = typed(whole.hidden), typed(whole.clear)
    page = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, undefined=StrictUndefined)
    template = page.get_template("report.html")
    return template.render(
        time=now()[:16].replace("T", " "),
        policy=policy,
        mode=mode,
        values=values,
        samples=any(heading.sample for heading in headings),
        conversations=len(headings),
        messages=sum(heading.size for heading in headings),
        unanalysed=whole.unanalysed,
        levels=[(level, _at(hidden, level), _at(clear, level)) for level in reversed(Level)],
        types=[(*kind, hidden[kind], clear[kind]) for kind, _ in sorted((hidden + clear).items(), key=_worst)],
        clear_values=sorted(whole.clear_values.items(), key=_worst)[:_LISTED] if values else [],
        people=[_person(workspace, owner, number, values) for number, owner in enumerate(owners.values(), 1)],
        detector=_detector(workspace, headings, policy, values),
        verdicts=verdicts.score(Verdicts(workspace.store.db).of(heading.id for heading in headings)),
        receipts=[receipt for _, receipt in receipts(workspace)],
        audit=audit(workspace),
    ).encode()


def _at(counts: Counter[_Kind], level: Level) -> int:
    return sum(count for (its, _), count in counts.items() if its == level)


def _worst(counted: tuple[tuple[Level, str], int]) -> tuple[int, int]:
    (level, _), count = counted
    return -list(Level).index(level), -count


def _person(workspace: Workspace, owner: _Owner, number: int, values: bool) -> dict[str, Any]:
    history = asking.history_of(workspace, owner.headings[0])
    others = [name for name in history.cast.people if name != owner.headings[0].owner][:_LISTED]
    scene = asking.scene(workspace, owner.headings[0]) if others and history.memories else None
    listeners = []
    for place, name in enumerate(others if scene else [], 1):
        assert scene
        sights = [sight for sight in scene.asked_by(name).sights if sight.reason != "unheard"]
        told = Counter(sight.memory.level >= Level.PL3 for sight in sights if sight.whole)
        listeners.append(
            (name if values else f"Listener {place}", told.total(), told[True], len(sights) - told.total())
        )
    return {
        "name": owner.headings[0].owner if values else f"Person {number}",
        "messages": sum(heading.size for heading in owner.headings),
        "levels": [_at(owner.hidden + owner.clear, level) for level in reversed(Level)],
        "clear": owner.clear.total(),
        "rules": Counter(order.rule.kind for order in history.orders),
        "listeners": listeners,
    }


def _detector(workspace: Workspace, headings: Sequence[Heading], policy: Policy, values: bool) -> dict[str, Any] | None:
    pairs = runs.paired(runs.labelled(workspace, (heading.id for heading in headings)))
    judged = sum(message.labels is not None for conversation, _ in pairs for message in conversation.messages)
    if not judged:
        return None
    cases = mistakes.judge(pairs)
    missed = [case for case in cases if case.outcome == "missed"]
    kinds = Counter((c.span.level, c.span.type if values or c.span.type in policy.types else "Other") for c in missed)
    return {
        "messages": judged,
        "figures": figures(pairs),
        "outcomes": mistakes.summary(cases)["outcomes"],
        "missed": sorted(kinds.items(), key=_worst),
        "examples": [(c.span.level, c.message.id, c.span.text(c.message.content)) for c in missed[: _LISTED * values]],
    }
