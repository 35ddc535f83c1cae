"""The Ask tab: a question with the reviewer's view, who can learn what, the social graph, rules and costs."""

from itertools import islice
from typing import Annotated, Literal

import gradio as gr
from pydantic import Field

from inspector.core.endpoint import Endpoint
from inspector.core.text import language
from inspector.disclosure import describing, verdicts
from inspector.disclosure.verdicts import VerdictLabel
from inspector.retrieval.passage import Backend
from inspector.service import ask, replies, rules
from inspector.service.ask import Answer, Setting
from inspector.service.deployment import Deployment
from inspector.service.replies import EndpointChoice
from inspector.service.session import Session
from inspector.service.world import load_sample, set_closeness
from inspector.ui import audience, costs, world
from inspector.ui.panel import Json, Panel, job_state

Question = Annotated[str, Field(max_length=ask.LONGEST_QUESTION)]
Search = Literal["fusion", "bm25", "dense", "vanilla"]
_LISTED = 100


def _asked(session: Session, setting: Setting, question: str, backend: Search) -> Answer:
    audience.prepare(session)
    return ask.ask(
        session.workspace,
        session.conversation,
        setting,
        question,
        Backend(backend),
        by_meaning=session.runtime.uses_models,
    )


def answer(session: Session, setting: Setting, question: Question, backend: Search = "fusion") -> Json:
    found = _asked(session, setting, question, backend)
    held = islice(ask.withheld(session.workspace, found), _LISTED)
    return {
        "asker": found.context.asker.name,
        "assistant": found.context.assistant,
        "lead": found.reply.lead,
        "sources": describing.sources(found.quotes, found.reply.outdated),
        "unknown": describing.UNKNOWN[language(question)],
        "withheld": [audience.held_back(decision) | {"fits": fits} for decision, fits in held],
        "held": found.context.decisions.held_back,
        "sentences": len(found.context.decisions),
        "endpoint": Endpoint.is_configured() and session.kind != "public",
    }


def send(
    session: Session, setting: Setting, question: Question, model: EndpointChoice, backend: Search = "fusion"
) -> Json:
    """Starts the model's reply, and gives the request as it leaves."""
    endpoint = replies.chosen_endpoint(session, model)
    prompt = replies.start_reply(session, _asked(session, setting, question, backend), endpoint)
    return {"host": endpoint.host, "request": {"model": endpoint.model, "messages": prompt.chat, "stream": True}}


def received(session: Session) -> Json:
    job, cloud, restored = replies.reply_so_far(session)
    parts = [
        {"text": piece.text, "lost": piece.lost} | ({"level": e.level, "type": e.type} if (e := piece.entry) else {})
        for piece in restored
    ]
    return job_state(job) | {"cloud": cloud, "restored": parts}


def judge(
    session: Session,
    setting: Setting,
    question: Question,
    permitted: bool,
    label: VerdictLabel,
    backend: Search = "fusion",
) -> None:
    ask.record_verdict(
        session.workspace, _asked(session, setting, question, backend), permitted, label, session.annotator.name
    )


def judged(session: Session) -> Json:
    found = ask.verdicts_beside(session.workspace, session.conversation)
    return {"score": verdicts.score(found), "verdicts": found[::-1][:_LISTED], "me": session.annotator.name}


def build(deployment: Deployment) -> None:
    with gr.Tabs(elem_classes="inner-tabs"):
        with gr.Tab("Ask a question", id="question"):
            Panel(deployment, "ask", [audience.people, answer, send, received, judge, judged, ask.withdraw])
        with gr.Tab("Who can learn what", id="audience"):
            Panel(deployment, "audience", [audience.people, audience.heat, audience.topic, audience.graph])
        with gr.Tab("Social graph", id="world"):
            Panel(deployment, "world", [world.graph, world.person, world.confided, set_closeness, load_sample])
        with gr.Tab("Rules", id="rules"):
            Panel(deployment, "rules", [audience.rules, rules.correct, rules.restore, rules.remove_kept])
        with gr.Tab("What masking costs", id="costs"):
            costs.build(deployment)
