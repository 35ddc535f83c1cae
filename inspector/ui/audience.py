"""For the Ask tab: the people of a memory, who can learn what, and the rules."""

from dataclasses import dataclass
from typing import Annotated

import plotly.graph_objects as go
from pydantic import Field

from inspector.disclosure import asking, describing, overview
from inspector.disclosure.history import History, Order
from inspector.disclosure.rules import Rule
from inspector.disclosure.visibility import Sight
from inspector.store.disclosure import Corrections
from inspector.taxonomy import topics_of
from inspector.ui.figures import as_text, drawn, wrapped
from inspector.ui.graph_figure import graph_figure
from inspector.ui.memory import Width
from inspector.ui.panel import Call, Json

Name = Annotated[str, Field(max_length=200)]
STRANGER = "A stranger"
_PEOPLE_DRAWN = 24
_LISTED = 300


@dataclass(frozen=True)
class Setting:
    """Who asks whose assistant, and after which message."""

    asker: Name = ""
    assistant: Name = ""
    after: int = 0

    def scene(self, call: Call) -> asking.Scene:
        call.refuse_blind()
        return asking.scene(call.workspace, call.heading, self.asker, self.assistant, self.after)


def _history(call: Call) -> History:
    call.refuse_blind()
    return asking.history_of(call.workspace, call.heading)


def held_back(sight: Sight) -> Json:
    return describing.held_back(sight) | {"spans": sight.memory.spans}


def _messages(call: Call, history: History) -> list[Json]:
    firsts = {m.message.id: m for m in reversed(history.memories) if m.conversation == call.heading.id}
    return [{"id": id, "speaker": m.speaker, "text": m.text[:48]} for id, m in list(firsts.items())[:_LISTED][::-1]]


def _roles(history: History) -> list[str]:
    """Those whom the policy or a rule speaks of, but who take no part: "mother", "front desk"."""
    named = dict.fromkeys([*history.policy.roles, *(who for order in history.orders for who in order.rule.who)])
    return [who for who in named if history.cast.person(who).name not in history.cast.people]


def people(call: Call) -> Json:
    history = _history(call)
    known = [{"name": person.name, "role": person.role} for person in history.cast.people.values()]
    # The first person from whom something is kept makes the most telling start.
    kept = (history.cast.person(who).name for o in history.orders if o.rule.kind != "allow" for who in o.rule.who)
    return {
        "people": known,
        "roles": _roles(history),
        "owner": call.heading.owner,
        "asker": next(kept, call.heading.owner),
        "messages": _messages(call, history),
    }


def heat(call: Call, setting: Setting) -> Json:
    scene = setting.scene(call)
    names = [*list(scene.history.cast.people)[:_PEOPLE_DRAWN], *_roles(scene.history)[:_PEOPLE_DRAWN], STRANGER]
    counts = [overview.by_topic(scene.asked_by(name).sights) for name in names]
    topics = sorted(counts[0])
    shares = [[row[topic][0] / row[topic][1] for topic in topics] for row in counts]
    figure = go.Figure()
    figure.add_heatmap(
        z=shares,
        zmin=0,
        zmax=1,
        colorscale=[[0, "rgba(99,102,241,0.04)"], [1, "rgba(99,102,241,0.55)"]],
        showscale=False,
        xgap=3,
        ygap=3,
        customdata=[[[y, x] for x in range(len(topics))] for y in range(len(names))],
        text=[["{}/{}".format(*row[topic]) for topic in topics] for row in counts],
        texttemplate="%{text}",
        textfont={"color": "var(--ink)", "size": 13},
        hoverinfo="none",
    )
    axis = {"fixedrange": True, "showgrid": False, "zeroline": False}
    figure.update_layout(
        xaxis=axis | {"side": "top", "tickvals": list(range(len(topics))), "ticktext": list(map(as_text, topics))},
        yaxis=axis | {"tickvals": list(range(len(names))), "ticktext": [wrapped(name, 22, 1) for name in names]},
        yaxis_autorange="reversed",
        height=50 + 36 * len(names),
    )
    return {"figure": drawn(figure), "names": names, "topics": topics, "people": len(scene.history.cast.people)}


def topic(call: Call, setting: Setting, name: Name) -> list[Json]:
    """One cell of the heat map."""
    found = [s for s in setting.scene(call).sights if name in s.memory.topics and s.reason != "unheard"]
    return [describing.source(s) | {"spans": s.memory.spans} if s.whole else held_back(s) for s in found[-_LISTED:]]


def graph(call: Call, setting: Setting, width: Width) -> Json | None:
    seen = overview.graph_as_seen(call.store, setting.scene(call).sights)
    return graph_figure(seen, None, "", width) if seen else None


def rules(call: Call) -> Json:
    history, policy = _history(call), call.workspace.policy
    corrected, ruled = Corrections(call.store.db).all(), {order.source.message.id for order in history.orders}
    emptied = {
        m.message.id: m.message.content[:200] for m in history.memories if m.message.id in corrected.keys() - ruled
    }
    return {
        "rules": [describing.cited(order) | {"request": _request(order, history)} for order in history.orders],
        "emptied": [{"message": id, "text": text} for id, text in emptied.items()],
        "roles": [{"name": name, "may": sorted(r.may), "never": sorted(r.never)} for name, r in policy.roles.items()],
        "topics": topics_of(policy.types),
        "messages": _messages(call, history),
    }


def _request(order: Order, history: History) -> Json | None:
    """The forgetting request that would carry out a deletion."""
    if order.rule.kind != "delete":
        return None
    pointed = [history.memories[place] for place in sorted(order.deleted(history.memories) - {order.source.place})]
    values = [value for memory in pointed for _, value in memory.sensitive_values()]
    messages = list(dict.fromkeys(memory.message.id for memory in pointed))
    return {"values": list(dict.fromkeys([*order.words, *values])), "messages": messages}


def correct(call: Call, message: int, rules: Annotated[list[Rule], Field(max_length=50)]) -> None:
    call.refuse_blind()
    asking.correct(call.workspace, message, rules, call.annotator.name)


def restore(call: Call, message: int) -> None:
    """Go back to the rules that are read from the message."""
    Corrections(call.store.db).remove(message)
