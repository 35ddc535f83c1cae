"""The Memory tab's forgetting form: what a request would do, and what a wish in plain words may mean."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from inspector.forgetting.matches import DOUBTS
from inspector.forgetting.plan import FATES, NodeChange
from inspector.forgetting.targets import Request
from inspector.service.forget import Quoted, preview_of, quoted_matches, suggestions_for, systems_shown_to
from inspector.service.memory import rows_as_cloud_sees
from inspector.service.session import Session
from inspector.ui.excerpts import excerpt
from inspector.ui.listings import drawn_listings
from inspector.ui.memory_picture import Width, drawn_picture
from inspector.ui.panel import Json

_INDEPENDENT = "It rests on nothing that is forgotten."


def preview(
    session: Session, request: Request, width: Width, cloud: bool, most: int = 100, one_owner: bool = False
) -> Json:
    """The plan, with up to `most` matches and rows of each fate, and the picture of its surroundings.

    With `one_owner`, the request keeps to the memory of the open conversation's owner.
    """
    request = replace(request, owner_id=session.conversation.owner_id if one_owner else 0)
    found = preview_of(session, request, cloud)
    plan, others = found.plan, (node for node in found.picture.nodes.values() if node.id not in found.fates)
    around = [NodeChange(n.id, n.kind, "untouched", n.text, n.text, _INDEPENDENT, n.level) for n in others]
    rows = {fate: [row for row in (*plan.rows, *around) if row.fate == fate] for fate in FATES}
    listed = [row for each in rows.values() for row in each[:most]]
    matches = quoted_matches(session.workspace, plan, most, (session.policy, session.view.mode) if cloud else None)
    return drawn_picture(session, found.picture, width, found.fates, next(iter(request.nodes), "")) | {
        "digest": plan.digest,
        "fates": {fate: len(each) for fate, each in rows.items()},
        "rows": rows_as_cloud_sees(session, plan, listed) if cloud else listed,
        "values": plan.values,
        "vault": plan.vault_values,
        "rules": plan.keeps_rules,
        "conversations": len({info.id for info in plan.conversation_of.values()}),
        "owner_id": request.owner_id,
        "elsewhere": found.elsewhere,
        "matches": list(map(_match, matches)),
        "matched": len(plan.matches),
        "left": len(plan.left),
        "in_systems": drawn_listings(systems_shown_to(session, plan), most),
        "spared": sum(match.doubt == "owner" and not match.ticked for match in plan.matches),
    }


def _match(each: Quoted) -> Json:
    match, info = each.match, each.conversation
    return {
        "quote": match.quote,
        "ticked": match.ticked,
        "doubt": DOUBTS.get(match.doubt, ""),
        "takes": match.takes,
        "conversation": info.id,
        "heading": [info.owner, info.title],
        "before": each.before,
        "lead": each.lead,
        "text": each.text,
        "trail": each.trail,
        "after": each.after,
    }


def suggest(session: Session, wish: Annotated[str, Field(max_length=300)]) -> Json:
    """The script sends the description of what to forget as `wish`."""
    found = suggestions_for(session, wish)
    messages = [excerpt(message, *place) for message, place in found.messages]
    return {"groups": found.groups, "values": found.values, "messages": messages}
