"""A privacy review as one HTML file, which needs no script and no other file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from inspector.core.conversation import ConversationInfo, labelled_count
from inspector.core.resources import ASSETS
from inspector.core.scores import figures
from inspector.core.taxonomy import Level, Policy
from inspector.core.words import Language, Phrase, reread, translated, type_name
from inspector.detect import mistakes, runs
from inspector.disclosure import verdicts
from inspector.forgetting.audit import audit
from inspector.forgetting.execution import receipts
from inspector.masking.exposure import Exposure, exposure
from inspector.masking.mask import Mode
from inspector.service import ask
from inspector.service.detectors import DetectorChoice
from inspector.service.scoring import judged_conversations
from inspector.service.store_report import store_sections
from inspector.store.database import now
from inspector.workspace import Workspace

_LISTED = 50
_OTHER = Phrase("Other")
_Category = tuple[Level, str]


@dataclass
class _Owner:
    infos: list[ConversationInfo] = field(default_factory=list)
    hidden: Counter[_Category] = field(default_factory=Counter)
    clear: Counter[_Category] = field(default_factory=Counter)


def report(
    workspace: Workspace,
    policy: Policy,
    mode: Mode,
    *,
    values: bool = False,
    language: Language = "en",
    detector: DetectorChoice | None = None,
) -> bytes:
    """It covers the user's own conversations, or the samples while there are none, and the connected stores.

    Those are read now, with the `detector` or else the workspace's default one.

    Without `values`, the template is given no name, title or text, and no type that only a file has named.
    """
    infos = workspace.store.conversations.own(else_samples=True)
    owners: dict[int, _Owner] = {}
    whole = Exposure()
    for info in infos:
        with workspace.lock:
            messages = workspace.store.conversations.read(info.id).messages
            found = exposure(workspace.mask(info.owner_id, messages, policy, mode), policy)
        owner = owners.setdefault(info.owner_id, _Owner())
        owner.infos.append(info)
        for each in owner, whole:
            each.hidden.update(found.hidden)
            each.clear.update(found.clear)
        whole.unanalysed += found.unanalysed
        whole.clear_values.update(found.clear_values)

    def typed(counts: Counter[_Category]) -> Counter[_Category]:
        return Counter((level, type if values or type in policy.types else _OTHER) for level, type in counts.elements())

    hidden, clear = typed(whole.hidden), typed(whole.clear)
    page = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, undefined=StrictUndefined)
    template = page.get_template("report.html")
    return template.render(
        language=language,
        t=lambda key, **fields: translated(Phrase(key, **fields), language),
        stored=lambda text: translated(reread(text), language),
        named=lambda name: translated(name, language) if isinstance(name, Phrase) else name,
        type_name=lambda type: translated(type, language) if isinstance(type, Phrase) else type_name(type, language),
        time=now()[:16].replace("T", " "),
        policy=policy,
        mode=mode,
        values=values,
        samples=any(info.sample for info in infos),
        conversations=len(infos),
        messages=sum(info.size for info in infos),
        unanalysed=whole.unanalysed,
        levels=[(level, _at(hidden, level), _at(clear, level)) for level in reversed(Level)],
        types=[(*kind, hidden[kind], clear[kind]) for kind, _ in sorted((hidden + clear).items(), key=_worst)],
        clear_values=sorted(whole.clear_values.items(), key=_worst)[:_LISTED] if values else [],
        people=[_person(workspace, owner, number, values) for number, owner in enumerate(owners.values(), 1)],
        stores=store_sections(workspace, policy, detector, values=values),
        detector=_detector(workspace, infos, policy, values),
        verdicts=verdicts.score(workspace.store.verdicts.of(info.id for info in infos)),
        receipts=[receipt for _, receipt in receipts(workspace)],
        audit=audit(workspace),
    ).encode()


def _at(counts: Counter[_Category], level: Level) -> int:
    return sum(count for (its, _), count in counts.items() if its == level)


def _worst(counted: tuple[tuple[Level, str], int]) -> tuple[int, int]:
    (level, _), count = counted
    return -list(Level).index(level), -count


def _person(workspace: Workspace, owner: _Owner, number: int, values: bool) -> dict[str, Any]:
    history = ask.history_of(workspace, owner.infos[0])
    others = [name for name in history.directory.people if name != owner.infos[0].owner][:_LISTED]
    context = ask.context_of(workspace, owner.infos[0]) if others and history.sentences else None
    listeners = []
    for place, name in enumerate(others if context else [], 1):
        assert context
        decisions = [decision for decision in context.asked_by(name).decisions if decision.reason != "unheard"]
        told = Counter(decision.sentence.level >= Level.PL3 for decision in decisions if decision.whole)
        listeners.append(
            (
                name if values else Phrase("Listener {n}", n=place),
                told.total(),
                told[True],
                len(decisions) - told.total(),
            )
        )
    return {
        "name": owner.infos[0].owner if values else Phrase("Person {n}", n=number),
        "messages": sum(info.size for info in owner.infos),
        "levels": [_at(owner.hidden + owner.clear, level) for level in reversed(Level)],
        "clear": owner.clear.total(),
        "rules": Counter(instruction.rule.kind for instruction in history.instructions),
        "listeners": listeners,
    }


def _detector(
    workspace: Workspace, infos: Sequence[ConversationInfo], policy: Policy, values: bool
) -> dict[str, Any] | None:
    pairs = runs.paired(judged_conversations(workspace, (info.id for info in infos)))
    judged = labelled_count(conversation for conversation, _ in pairs)
    if not judged:
        return None
    cases = mistakes.judge(pairs)
    missed = [case for case in cases if case.outcome == "missed"]
    kinds = Counter((c.span.level, c.span.type if values or c.span.type in policy.types else _OTHER) for c in missed)
    return {
        "messages": judged,
        "figures": figures(pairs),
        "outcomes": mistakes.summary(cases)["outcomes"],
        "missed": sorted(kinds.items(), key=_worst),
        "examples": [(c.span.level, c.message.id, c.span.text(c.message.content)) for c in missed[: _LISTED * values]],
    }
