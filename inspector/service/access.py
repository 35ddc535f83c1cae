"""Answering an access request: all that one owner's memory holds, and nothing of anybody else's."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from inspector.core.conversation import Conversation
from inspector.core.errors import InputError
from inspector.core.resources import ASSETS
from inspector.forgetting.execution import receipts
from inspector.forgetting.receipts import Receipt
from inspector.labels.notes import Note
from inspector.masking.vault import Entry
from inspector.store.database import now
from inspector.workspace import Workspace
from inspector.workspace.graph import describe

ACCESS = "access"
_Json = dict[str, Any]
_NODE_LISTS = {"fact": "facts", "entity": "entities", "reflection": "reflections"}


def owner_names(workspace: Workspace) -> dict[int, str]:
    """By id. Some have a vault or receipts, and no conversation."""
    return {owner.id: owner.name for owner in workspace.store.owners.all()}


def access_file(workspace: Workspace, owner_id: int, *, as_page: bool) -> bytes:
    """JSON, or one HTML page that needs no script and no other file."""
    held = workspace.read_consistently(partial(_held, workspace, owner_id))
    if as_page:
        pages = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, undefined=StrictUndefined)
        text = pages.get_template("access.html").render(held)
    else:
        text = json.dumps(held, ensure_ascii=False, indent=1) + "\n"
    return text.encode(errors="backslashreplace")  # A vault may hold half an emoji.


def _held(workspace: Workspace, owner_id: int) -> _Json:
    store, names = workspace.store, owner_names(workspace)
    if owner_id not in names:
        raise InputError("That owner is not in the workspace; reload the page.")
    conversations = list(store.conversations.read_all(info.id for info in store.conversations.of_owner(owner_id)))
    messages = {message.id: message for each in conversations for message in each.messages}
    with workspace.lock:
        notes, entries = store.labels.notes(messages), workspace.vault(owner_id).entries()
        nodes = _nodes(workspace, messages)
        theirs = [_receipt(receipt, owner_id, messages) for _, receipt in receipts(workspace)]
    return {
        "owner": names[owner_id],
        "time": now(),
        "conversations": [_conversation(each, notes) for each in conversations],
        **nodes,
        "vault": _vault(entries),
        "receipts": list(filter(None, theirs)),
    }


def _conversation(conversation: Conversation, notes: Mapping[int, Sequence[Note]]) -> _Json:
    """Labels and comments come without their authors, who are other people."""
    messages = [
        {
            "id": message.id,
            "role": message.role,
            "speaker": message.speaker,
            "time": message.time,
            "audience": message.audience,
            "content": message.content,
            "labels": [
                {"text": s.text(message.content), "start": s.start, "end": s.end, "type": s.type, "level": s.level}
                for s in message.in_force or ()
            ],
            "comments": [note.text for note in notes.get(message.id, ()) if note.text],
        }
        for message in conversation.messages
    ]
    about = {"id": conversation.id, "uuid": conversation.uuid, "title": conversation.title}
    return about | {"other_fields": {key: v for key, v in conversation.extra.items() if v}, "messages": messages}


def _nodes(workspace: Workspace, message_ids: Collection[int]) -> dict[str, list[_Json]]:
    """What the memory has drawn from these messages, by kind."""
    sources: defaultdict[str, dict[int, None]] = defaultdict(dict)
    for link in workspace.store.links.links_of(message_ids):
        sources[link.node][link.message_id] = None
    nodes = describe(workspace.store, sources)
    found: dict[str, list[_Json]] = {name: [] for name in _NODE_LISTS.values()}
    for node in (nodes[id] for id in sources if id in nodes):
        row = {"id": node.id, "text": node.text, "about": node.about, "level": node.level}
        found[_NODE_LISTS[node.kind]].append(row | {"messages": list(sources[node.id])})
    return found


def _vault(entries: Sequence[Entry]) -> list[_Json]:
    """A value has a placeholder for each way of masking, and for each type that it has had. Its latest type counts."""
    rows: dict[str, _Json] = {}
    for each in entries:
        if each.value is not None:
            row = rows.setdefault(each.value, {"value": each.value, "placeholders": []})
            row["placeholders"].append(str(each.placeholder))
            if each.typed or "type" not in row:
                row |= {"type": each.type, "level": each.level}
    return list(rows.values())


def _receipt(receipt: Receipt, owner_id: int, message_ids: Collection[int]) -> _Json | None:
    """Whole if the request touched this owner alone. If it may have touched others, without its counts and their ids.

    A receipt that names no owners is theirs if it cut one of their messages.
    """
    owner_ids = receipt.owner_ids
    if owner_ids == [owner_id]:
        return asdict(receipt) | {"whole": True}
    cut = [id for id in receipt.cut_messages if id in message_ids]
    if owner_id not in owner_ids and not cut:
        return None
    shared = {name: getattr(receipt, name) for name in ("request", "time", "state", "chain_head", "out_of_reach")}
    checks = [{"what": check.what, "passed": check.passed, "detail": ""} for check in receipt.checks]
    return shared | {"cut_messages": cut, "checks": checks, "whole": False}
