"""The review report's part on connected stores."""

from collections import Counter
from typing import Any

import networkx as nx

from inspector.core.errors import InspectorError
from inspector.core.progress import silent
from inspector.core.taxonomy import Policy
from inspector.core.words import Phrase
from inspector.detect import Detector
from inspector.memory.graph import Node
from inspector.service.detectors import DetectorChoice, adopted_model
from inspector.service.inspection import Inspection, inspect_user
from inspector.systems import dumps
from inspector.systems.adapter import NOBODY
from inspector.workspace import Workspace
from inspector.workspace.stores import ConnectedStore, connected_stores

_USERS, _VALUES = 20, 50
_COLUMNS = {"episode": 10, "fact": 290, "entity": 570}
_BOX, _ROW, _LETTERS = 220, 30, 26
_KINDS = {"episode": Phrase("Episode"), "fact": Phrase("Fact"), "entity": Phrase("Entity")}
_OTHER = Phrase("Other")


def store_sections(
    workspace: Workspace, policy: Policy, detector: DetectorChoice | None, *, values: bool
) -> list[dict[str, Any]]:
    """Each store's chosen users, or its first ones if none is chosen, and what it ties to no user.

    Without `values`, no name or text is given.
    """
    stores = connected_stores(workspace)
    choice = detector or DetectorChoice(own_model=adopted_model(workspace, "default"))
    return [_store(store, policy, choice.get(), values) | {"warning": choice.warning} for store in stores]


def _store(store: ConnectedStore, policy: Policy, detector: Detector, values: bool) -> dict[str, Any]:
    try:
        with store.opened() as connection:
            every = connection.users()
        chosen = [user for user in every if store.user_key(user) in store.entry.users] or every[:_USERS]
        covered = sorted({*chosen, *{NOBODY}.intersection(every)}, key=lambda user: (user == NOBODY, user))
        found = [inspect_user(store, user, detector, silent) for user in covered]
    except InspectorError as error:
        return {"title": store.title, "problem": error.sentence}
    return {
        "title": store.title,
        "problem": "",
        "total": len(every),
        "users": [_user(each, number, policy, values) for number, each in enumerate(found, 1)],
        "unchecked": found[0].unchecked if found else (),
    }


def _user(found: Inspection, number: int, policy: Policy, values: bool) -> dict[str, Any]:
    clear, places = found.in_clear(policy), found.places
    types = Counter((each.level, each.type if values or each.type in policy.types else _OTHER) for each in clear)
    return {
        "name": found.user if values or isinstance(found.user, Phrase) else Phrase("User {n}", n=number),
        "memories": places[""],
        "traces": places.total() - places[""],
        "forgotten": found.forgotten,
        "unanalysed": found.unanalysed,
        "levels": found.levels,
        "types": [(*kind, count) for kind, count in types.items()],
        "clear": clear[:_VALUES] if values else [],
        "nodes": len(found.graph),
        "picture": _picture(dumps.neighbourhood(found.graph), values),
    }


def _picture(graph: "nx.DiGraph[str]", values: bool) -> dict[str, Any]:
    """Boxes in three columns and the lines between them, for an SVG."""
    nodes: dict[str, Node] = nx.get_node_attributes(graph, "node")
    rows: Counter[str] = Counter()
    boxes: dict[str, dict[str, Any]] = {}
    for id, node in nodes.items():
        text = " ".join(node.text.split())
        label = text[:_LETTERS] + "…" * (len(text) > _LETTERS) if values else _KINDS[node.kind]
        boxes[id] = {"x": _COLUMNS[node.kind], "y": rows[node.kind] * _ROW + 4, "level": node.level, "label": label}
        rows[node.kind] += 1
    lines = [
        (boxes[a]["x"] + _BOX, boxes[a]["y"] + 11, boxes[b]["x"], boxes[b]["y"] + 11, link["inferred"])
        for a, b, link in graph.edges(data=True)
    ]
    return {"boxes": [*boxes.values()], "lines": lines, "box": _BOX, "height": max(rows.values(), default=0) * _ROW}
