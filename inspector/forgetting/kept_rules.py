"""Forgetting the sentence that asked for secrecy must not make the secret audible: its rule is kept."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import wraps
from typing import TYPE_CHECKING

from inspector.core.conversation import Message
from inspector.core.segments import sentence_ranges
from inspector.core.words import tally
from inspector.disclosure.coverage import Instruction
from inspector.disclosure.findings import Findings
from inspector.disclosure.history import History
from inspector.disclosure.instructions import is_worded_sentence
from inspector.disclosure.keeping import Change, Comparison, still_hides
from inspector.disclosure.kept import Kept, Places, place_of
from inspector.forgetting.receipts import Check
from inspector.memory.graph import Quote
from inspector.workspace import Workspace
from inspector.workspace.history import read_history

if TYPE_CHECKING:
    from inspector.forgetting.plan import Plan

_Memory = tuple[int, bool]
"""An owner's id, and whether their samples are meant."""
_LOOKS_BACK = 4  # How many turns back an instruction may point.
_Prune = Callable[[Workspace, "Plan"], None]


def noting_rules(workspace: Workspace, plan: "Plan") -> "Plan":
    """The plan, saying whether a sentence that goes may give a rule. Reading the memory would make a preview slow."""
    touches, corrected = _change(plan).touches, workspace.store.corrections.all()
    ids, findings = [id for ids in _memories(plan).values() for id in ids], _findings(workspace, plan)
    found = any(touches(each.place) for id in ids for each in findings.get(id, ()))
    return replace(
        plan, keeps_rules=found or any(id in corrected or _may_instruct(plan.before[id], touches) for id in ids)
    )


def keeping_rules(prune: _Prune) -> _Prune:
    """Around pruning: read the instructions before it, and store what has to outlast it."""

    @wraps(prune)
    def keeping(workspace: Workspace, plan: "Plan") -> None:
        store = workspace.store
        store.kept_rules.remove_owners(plan.owners)
        corrected, keepers = store.corrections.all(), store.kept_rules.owners()
        findings, change = _findings(workspace, plan), _change(plan)
        involved = {id for found in findings.values() for each in found for id in each.messages}
        histories = {
            memory: read_history(workspace, *memory)
            for memory, ids in _memories(plan).items()
            if (memory[0] in keepers and _moves(plan, ids, store.kept_rules.of(*memory)))
            or not involved.isdisjoint(ids)
            or any(id in corrected or _may_instruct(plan.before[id]) or _may_instruct(plan.after[id]) for id in ids)
            or any(m.id in corrected or _may_instruct(m) for m in _pointing_back(workspace, plan, ids))
        }
        store.findings.rewrite({id: tuple(change.findings(found)) for id, found in findings.items()})
        prune(workspace, plan)
        for memory, history in histories.items():
            _keep(workspace, plan, memory, history)

    return keeping


def kept_rule_checks(workspace: Workspace) -> list[Check]:
    table = workspace.store.kept_rules
    if not (kept := table.count(workspace.store.requests.unfinished() or 0)):
        return []
    what = "Rules on who may be told stay in force, and point only to text that survives"
    return [Check(what, not table.astray(), tally("Rules kept", kept))]


def _change(plan: "Plan") -> Change:
    deleted = {id for id, message in plan.after.items() if message is None}
    return Change(deleted, {id: plan.before[id].content for id in plan.cuts}, plan.cuts)


def _findings(workspace: Workspace, plan: "Plan") -> Findings:
    """Those that have a place in a message that changes."""
    findings = workspace.store.findings.of({info.id for info in plan.conversation_of.values()})
    changed = plan.conversation_of.keys()
    return {id: found for id, found in findings.items() if any(each.messages & changed for each in found)}


def _memories(plan: "Plan") -> dict[_Memory, list[int]]:
    """The messages that change in each memory. A forgotten owner's goes whole, and leaves nothing to hide."""
    memories: dict[_Memory, list[int]] = {}
    for id, info in plan.conversation_of.items():
        if info.owner_id not in plan.owners:
            memories.setdefault((info.owner_id, info.sample), []).append(id)
    return memories


def _may_instruct(message: Message | None, among: Callable[[Quote], bool] = lambda _: True) -> bool:
    """By its wording alone, which spares most requests the reading of a whole memory."""
    if message is None or message.role != "user":
        return False
    places = (Quote(message.id, start, end) for start, end in sentence_ranges(message.content))
    texts = (message.content[place.start : place.end] for place in places if among(place))
    return any(map(is_worded_sentence, texts))


def _pointing_back(workspace: Workspace, plan: "Plan", ids: Iterable[int]) -> list[Message]:
    """The messages soon after one that loses a whole statement: their "don't tell Bob" may have meant it."""
    stored, cuts_statements = workspace.store.conversations, plan.request.nodes or plan.request.people
    emptied = [id for id in ids if plan.after[id] is None or (cuts_statements and id in plan.cuts)]
    return stored.messages(set(stored.following(emptied, _LOOKS_BACK)) - set(emptied)) if emptied else []


def _moves(plan: "Plan", ids: Iterable[int], kept: Kept) -> bool:
    """Whether what is kept has to follow: unless the request only cuts words out of messages that no rule points to."""
    pointed = {place.message_id for place in (*kept.spent, *(p for rule in kept.rules for _, p in rule.places))}
    for id in ids:
        before, after = plan.before[id], plan.after[id]
        if id in pointed or id not in plan.cuts or after is None:
            return True
        if (before.speaker, before.audience) != (after.speaker, after.audience):
            return True
    return False


def _lost(history: History, change: Change) -> set[int]:
    """The places of the instructing sentences that are deleted or cut, or whose object goes whole.

    Read again, the second kind would move on to whatever else was said before it.
    """
    return {
        each.source.place
        for each in history.instructions
        if not each.kept
        and (change.touches(place_of(each.source)) or (each.finding and any(map(change.takes, each.finding.covers))))
    }


def _given_at(places: Collection[int], history: History) -> list[Instruction]:
    return [each for each in history.instructions if not each.kept and each.source.place in places]


def _keep(workspace: Workspace, plan: "Plan", memory: _Memory, before: History) -> None:
    """Keep the restrictions of the lost sentences, and read no rule from what is left of them.

    Another instruction may have leaned on what went, as "You can tell him" does. If it now hides less or permits more,
    its sentence is lost too, and the memory is compared again.
    """
    store, change = workspace.store, _change(plan)
    lost, spent = _lost(before, change), set(change.moved(before.kept.spent))
    after = read_history(workspace, *memory)
    while True:
        comparison, given = Comparison(before, after, change), set(_given_at(lost, before))
        spent.update(change.moved(place_of(before.sentences[place]) for place in lost))
        rules = [
            comparison.keep(each, store.requests.unfinished() or 0)
            for each in before.instructions
            if (each.kept or each in given) and still_hides(each, before, change)
        ]
        rules = [replace(rule, roles=tuple(map(plan.cut, rule.roles))) for rule in rules]
        _drop_corrections(workspace, after, spent - set(change.moved(before.kept.spent)))
        store.kept_rules.put(*memory, Kept(tuple(rules), tuple(sorted(spent))))
        after = read_history(workspace, *memory)
        places, wider = Comparison(before, after, change).misread(lost)
        if not places and spent.issuperset(map(place_of, wider)):
            return
        lost |= places
        spent.update(map(place_of, wider))


def _drop_corrections(workspace: Workspace, history: History, spent: Iterable[Quote]) -> None:
    """A reviewer's rules for these sentences go, with the words that they hold."""
    store, places = workspace.store, Places(history.sentences)
    corrected = store.corrections.all()
    dropped = {sentence.place for place in spent if place.message_id in corrected for sentence, _ in places.at(place)}
    reviewers = {each.source.message.id: each.rule.reviewer for each in _given_at(dropped, history)}
    for id, reviewer in reviewers.items():
        left = [e.rule for e in history.instructions if e.source.message.id == id and e.source.place not in dropped]
        store.corrections.put(id, left, reviewer, store.conversations.holding)
