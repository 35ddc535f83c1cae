"""For the Ask tab: the people of a memory, who can learn what, and the rules."""

from itertools import islice

import plotly.graph_objects as go

from inspector.core.cutting import MARK
from inspector.core.taxonomy import topics_of
from inspector.disclosure import describing, overview
from inspector.disclosure.closeness import CLOSE_FRIENDS
from inspector.disclosure.context import AskContext
from inspector.disclosure.coverage import Instruction
from inspector.disclosure.history import History
from inspector.disclosure.visibility import Decision
from inspector.service.ask import Name, Setting, catch_up, context_of, graph_for, history_of
from inspector.service.rules import corrected_messages
from inspector.service.session import Session
from inspector.ui.figures import as_text, drawn, wrapped
from inspector.ui.graph_figure import graph_figure
from inspector.ui.memory_picture import Width
from inspector.ui.panel import Json

STRANGER = "A stranger"
_PEOPLE_DRAWN = 24
_LISTED = 300
_BEFORE, _AFTER = 5, 3


def prepare(session: Session) -> None:
    """Before anything is shown of who may hear what."""
    session.refuse_blind()
    if session.runtime.uses_models:
        catch_up(session.workspace, session.conversation)


def _context(session: Session, setting: Setting) -> AskContext:
    prepare(session)
    return context_of(session.workspace, session.conversation, setting)


def _history(session: Session) -> History:
    prepare(session)
    return history_of(session.workspace, session.conversation)


def held_back(decision: Decision) -> Json:
    return describing.held_back(decision) | {"spans": decision.sentence.spans}


def _messages(session: Session, history: History) -> list[Json]:
    turns = (each for each in reversed(history.sentences.turns) if each.conversation == session.conversation.id)
    latest = islice((each for each in turns if each.ranges), _LISTED)
    return [
        {"id": e.message.id, "speaker": e.speaker, "text": e.message.content[slice(*e.ranges[0])][:48]} for e in latest
    ][::-1]


def _roles(history: History) -> list[str]:
    """Those whom the policy or a rule speaks of, but who take no part: "mother", "front desk"."""
    named = dict.fromkeys([*history.policy.roles, *(who for each in history.instructions for who in each.rule.who)])
    return [who for who in named if who not in (MARK, CLOSE_FRIENDS) and not history.directory.knows(who)]


def people(session: Session) -> Json:
    history = _history(session)
    known = [{"name": person.name, "role": person.role} for person in history.directory.people.values()]
    # The first person from whom something is kept makes the most telling start.
    kept = (
        history.directory.person(who).name for o in history.instructions if o.rule.kind != "allow" for who in o.rule.who
    )
    return {
        "people": known,
        "roles": _roles(history),
        "owner": session.conversation.owner,
        "asker": next(kept, session.conversation.owner),
        "messages": _messages(session, history),
    }


def heat(session: Session, setting: Setting) -> Json:
    context = _context(session, setting)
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


def topic(session: Session, setting: Setting, name: Name) -> list[Json]:
    """One cell of the heat map."""
    found = [s for s in _context(session, setting).decisions if name in s.sentence.topics and s.reason != "unheard"]
    return [describing.source(s) | {"spans": s.sentence.spans} if s.whole else held_back(s) for s in found[-_LISTED:]]


def graph(session: Session, setting: Setting, width: Width) -> Json | None:
    seen = graph_for(session.workspace, _context(session, setting))
    return graph_figure(seen, None, "", width) if seen else None


def rules(session: Session) -> Json:
    history, policy = _history(session), session.workspace.policy
    ruleless = corrected_messages(session.workspace) - {each.source.message.id for each in history.instructions}
    emptied = {m.id: m.content[:200] for m in (turn.message for turn in history.sentences.turns) if m.id in ruleless}
    return {
        "rules": [_rule(each, history) for each in history.instructions],
        "emptied": [{"message": id, "text": text} for id, text in emptied.items()],
        "roles": [{"name": name, "may": sorted(r.may), "never": sorted(r.never)} for name, r in policy.roles.items()],
        "topics": topics_of(policy.types),
        "messages": _messages(session, history),
    }


def _rule(instruction: Instruction, history: History) -> Json:
    """`covers` are the sentences that the trained reader takes it to mean, and `nearby` those that it might."""
    found = instruction.finding.covers if instruction.finding and instruction.rule.extent == "this" else ()
    covers, source = [text for text in map(history.sentences.text_of, found) if text], instruction.source
    around = () if instruction.kept else history.sentences[max(source.place - _BEFORE, 0) : source.place + _AFTER]
    nearby = list(dict.fromkeys([*(each.text for each in around if each.conversation == source.conversation), *covers]))
    return describing.cited(instruction) | {
        "request": _request(instruction, history),
        "covers": covers,
        "nearby": nearby,
    }


def _request(instruction: Instruction, history: History) -> Json | None:
    """The forgetting request that would carry out a deletion."""
    if instruction.rule.kind != "delete":
        return None
    own = set() if instruction.kept else {instruction.source.place}
    pointed = [history.sentences[place] for place in sorted(instruction.deleted(history.sentences) - own)]
    values = [value for sentence in pointed for _, value in sentence.sensitive_values()]
    messages = list(dict.fromkeys(sentence.message.id for sentence in pointed))
    return {"values": list(dict.fromkeys([*instruction.words, *values])), "messages": messages}
