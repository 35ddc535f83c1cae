"""For the Ask tab: the people of a memory, who can learn what, and the rules."""

from dataclasses import dataclass
from typing import Annotated

import plotly.graph_objects as go
from pydantic import Field

from inspector.core.taxonomy import topics_of
from inspector.disclosure import asking, describing, overview
from inspector.disclosure.history import History, Instruction
from inspector.disclosure.rules import Rule
from inspector.disclosure.visibility import Decision
from inspector.store.disclosure import Corrections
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

    def context(self, call: Call) -> asking.AskContext:
        call.refuse_blind()
        return asking.context(call.workspace, call.info, self.asker, self.assistant, self.after)


def _history(call: Call) -> History:
    call.refuse_blind()
    return asking.history_of(call.workspace, call.info)


def held_back(decision: Decision) -> Json:
    return describing.held_back(decision) | {"spans": decision.sentence.spans}


def _messages(call: Call, history: History) -> list[Json]:
    firsts = {m.message.id: m for m in reversed(history.sentences) if m.conversation == call.info.id}
    return [{"id": id, "speaker": m.speaker, "text": m.text[:48]} for id, m in list(firsts.items())[:_LISTED][::-1]]


def _roles(history: History) -> list[str]:
    """Those whom the policy or a rule speaks of, but who take no part: "mother", "front desk"."""
    named = dict.fromkeys(
        [*history.policy.roles, *(who for instruction in history.instructions for who in instruction.rule.who)]
    )
    return [who for who in named if history.directory.person(who).name not in history.directory.people]


def people(call: Call) -> Json:
    history = _history(call)
    known = [{"name": person.name, "role": person.role} for person in history.directory.people.values()]
    # The first person from whom something is kept makes the most telling start.
    kept = (
        history.directory.person(who).name for o in history.instructions if o.rule.kind != "allow" for who in o.rule.who
    )
    return {
        "people": known,
        "roles": _roles(history),
        "owner": call.info.owner,
        "asker": next(kept, call.info.owner),
        "messages": _messages(call, history),
    }


def heat(call: Call, setting: Setting) -> Json:
    context = setting.context(call)
    names = [
        *list(context.history.directory.people)[:_PEOPLE_DRAWN],
        *_roles(context.history)[:_PEOPLE_DRAWN],
        STRANGER,
    ]
    counts = [overview.by_topic(context.asked_by(name).decisions) for name in names]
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
    return {"figure": drawn(figure), "names": names, "topics": topics, "people": len(context.history.directory.people)}


def topic(call: Call, setting: Setting, name: Name) -> list[Json]:
    """One cell of the heat map."""
    found = [s for s in setting.context(call).decisions if name in s.sentence.topics and s.reason != "unheard"]
    return [describing.source(s) | {"spans": s.sentence.spans} if s.whole else held_back(s) for s in found[-_LISTED:]]


def graph(call: Call, setting: Setting, width: Width) -> Json | None:
    seen = overview.graph_as_seen(call.store, setting.context(call).decisions)
    return graph_figure(seen, None, "", width) if seen else None


def rules(call: Call) -> Json:
    history, policy = _history(call), call.workspace.policy
    corrected, ruled = (
        Corrections(call.store.db).all(),
        {instruction.source.message.id for instruction in history.instructions},
    )
    emptied = {
        m.message.id: m.message.content[:200] for m in history.sentences if m.message.id in corrected.keys() - ruled
    }
    return {
        "rules": [
            describing.cited(instruction) | {"request": _request(instruction, history)}
            for instruction in history.instructions
        ],
        "emptied": [{"message": id, "text": text} for id, text in emptied.items()],
        "roles": [{"name": name, "may": sorted(r.may), "never": sorted(r.never)} for name, r in policy.roles.items()],
        "topics": topics_of(policy.types),
        "messages": _messages(call, history),
    }


def _request(instruction: Instruction, history: History) -> Json | None:
    """The forgetting request that would carry out a deletion."""
    if instruction.rule.kind != "delete":
        return None
    pointed = [
        history.sentences[place]
        for place in sorted(instruction.deleted(history.sentences) - {instruction.source.place})
    ]
    values = [value for sentence in pointed for _, value in sentence.sensitive_values()]
    messages = list(dict.fromkeys(sentence.message.id for sentence in pointed))
    return {"values": list(dict.fromkeys([*instruction.words, *values])), "messages": messages}


def correct(call: Call, message: int, rules: Annotated[list[Rule], Field(max_length=50)]) -> None:
    call.refuse_blind()
    asking.correct(call.workspace, message, rules, call.annotator.name)


def restore(call: Call, message: int) -> None:
    """Go back to the rules that are read from the message."""
    Corrections(call.store.db).remove(message)
