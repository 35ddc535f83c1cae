"""The Memory tab: the graph, and what a forgetting request would do to it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated

from pydantic import Field

from inspector.forgetting import execution, suggestions
from inspector.forgetting.plan import FATES, Fate, NodeChange, plan_forgetting
from inspector.forgetting.targets import Request
from inspector.memory.graph import KINDS
from inspector.store.conversations import ConversationInfo
from inspector.ui.editor import excerpt
from inspector.ui.graph_figure import graph_figure
from inspector.ui.panel import Call, Json, Panel, needs
from inspector.ui.site import Site
from inspector.workspace import graph

Width = Annotated[int, Field(ge=300, le=10_000)]
_INDEPENDENT = "It rests on nothing that is forgotten."


def _theirs(call: Call) -> list[ConversationInfo]:
    owner_id = call.info.owner_id
    return [each for each in call.store.conversations.infos() if each.owner_id == owner_id]


def _picture(
    call: Call,
    focus: Sequence[str],
    width: int,
    cloud: bool,
    fates: Mapping[str, Fate] | None = None,
    selected: str = "",
) -> Json:
    info, ids = call.info, graph.neighbourhood(call.store, focus)
    plain = graph.describe(call.store, ids)
    masked = graph.as_cloud_sees(call.workspace, ids, call.policy, call.view.mode)
    counts = {KINDS[letter]: count for letter, count in call.store.links.counts(info.owner_id).items()}
    return {
        "figure": graph_figure(graph.graph_of(call.store, masked if cloud else plain), fates, selected, width),
        "nodes": list(plain.values()),
        "cloud": {id: node.text for id, node in masked.items()},
        "owner": info.owner,
        "counts": counts | {"episode": (sum(each.size for each in _theirs(call)), 0)},
    }


def picture(call: Call, width: Width, cloud: bool, search: str = "") -> Json:
    """The part of the owner's memory around a search; else around what this conversation says most often."""
    with call.workspace.lock:
        if search.strip():
            focus = graph.search(call.store, (each.id for each in _theirs(call)), search)[: graph.FACTS_DRAWN]
        else:
            messages = call.store.conversations.message_ids([call.info.id])
            focus = call.store.links.strongest_facts(messages, graph.FACTS_DRAWN)
        return _picture(call, focus, width, cloud)


def preview(call: Call, request: Request, width: Width, cloud: bool, most: int = 100) -> Json:
    """The plan, with up to `most` rows of each fate, and the picture of its surroundings."""
    with call.workspace.lock:
        plan = plan_forgetting(call.workspace, request)
        fates = {row.node: row.fate for row in plan.rows if row.before}
        focus = [*request.nodes, *fates]
        facts = [id for id in focus if id[0] == "f"][: graph.FACTS_DRAWN]
        episodes = [id for id in focus if id[0] == "m"][: graph.SOURCES_DRAWN]
        shown = _picture(call, [*request.nodes, *facts, *episodes], width, cloud, fates, next(iter(request.nodes), ""))
        doubtful = {m.id: m for m in call.store.conversations.messages(quote.message_id for quote in plan.doubtful)}
    around = [
        NodeChange(n.id, n.kind, "untouched", n.text, n.text, _INDEPENDENT, n.level)
        for n in shown["nodes"]
        if n.id not in fates
    ]
    rows = {fate: [row for row in (*plan.rows, *around) if row.fate == fate] for fate in FATES}
    return shown | {
        "digest": plan.digest,
        "fates": {fate: len(each) for fate, each in rows.items()},
        "rows": [row for each in rows.values() for row in each[:most]],
        "values": plan.values,
        "conversations": len({info.id for info in plan.conversation_of.values()}),
        "doubtful": [excerpt(doubtful[id], start, end) for id, start, end in plan.doubtful],
    }


def suggest(call: Call, wish: Annotated[str, Field(max_length=300)]) -> Json:
    with call.workspace.lock:
        found = suggestions.suggest(call.store, call.info.owner_id, wish)
    return {"values": found.values, "messages": [excerpt(message, *place) for message, place in found.messages]}


@needs("manage")
def forget(call: Call, request: Request, digest: str) -> bool:
    """Says whether the request goes on in the background."""
    slow = execution.begin(call.workspace, request, digest, call.annotator.name)
    if slow:
        call.desk.jobs.start("forget", "Forgetting", partial(execution.finish, call.workspace))
    else:
        execution.finish(call.workspace, None)
    return slow


def build(site: Site) -> None:
    Panel(site, "memory", [picture, preview, suggest, forget])
