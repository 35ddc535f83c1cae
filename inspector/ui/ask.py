"""The Ask tab: a question with the reviewer's view, who can learn what, the rules, and what masking costs."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

import gradio as gr
from pydantic import Field

from inspector.core.endpoint import Endpoint
from inspector.core.errors import InputError, ModelError
from inspector.core.text import language
from inspector.disclosure import asking, describing, prompt, verdicts
from inspector.masking.restore import pieces
from inspector.retrieval.encoder import Embed
from inspector.retrieval.passage import Backend
from inspector.store.disclosure import VerdictLabel, Verdicts
from inspector.ui import audience, costs
from inspector.ui.audience import Setting
from inspector.ui.panel import Call, Json, Panel
from inspector.ui.site import Desk, Site

Question = Annotated[str, Field(max_length=asking.LONGEST_QUESTION)]
Search = Literal["fusion", "bm25", "dense", "vanilla"]
_LISTED = 100


@dataclass(frozen=True)
class EndpointChoice:
    """An endpoint that is named in the page. Without `url`, it is the server's own."""

    url: str = ""
    name: str = ""
    remote: bool = False


@dataclass
class _Reply:
    sent: prompt.MaskedPrompt
    chunks: list[str] = field(default_factory=list)


_replies: WeakKeyDictionary[Desk, dict[str, _Reply]] = WeakKeyDictionary()


def _encoder(call: Call) -> Embed | None:
    """None with the rules, which load no model, and while the model is still on its way or cannot be had."""
    detector = call.desk.detector
    if detector.name == "rules" or detector.warning or not detector.ready:
        return None
    try:
        return asking.encoder(call.workspace)
    except ModelError:
        return None


def answer(call: Call, setting: Setting, question: Question, backend: Search = "fusion") -> Json:
    context, embed = setting.context(call), _encoder(call)
    quotes = asking.answer(context, question, embed, Backend(backend))
    held = asking.withheld(context, question, embed)
    return {
        "asker": context.asker.name,
        "assistant": context.assistant,
        "sources": list(map(describing.source, quotes)),
        "unknown": describing.UNKNOWN[language(question)],
        "withheld": [audience.held_back(decision) | {"fits": fits} for decision, fits in held[:_LISTED]],
        "held": len(held),
        "sentences": len(context.decisions),
        "endpoint": bool(os.environ.get("INSPECTOR_ENDPOINT")) and call.visit.site.kind != "public",
    }


def _job(call: Call) -> str:
    return f"ask {call.workspace.blocklist.digest(call.visit.name)}"


def send(call: Call, setting: Setting, question: Question, model: EndpointChoice, backend: Search = "fusion") -> Json:
    """Starts the round trip, and gives the request as it leaves."""
    if model != EndpointChoice() and "configure" not in call.visit.rights:
        raise InputError("You may not name an endpoint on this server; ask whoever runs it.")
    if call.visit.site.kind == "public":
        raise InputError("A public server sends nothing to a model; run the inspector yourself to try that.")
    endpoint = Endpoint.configured(model.url, model.name, model.remote).with_model()
    context = setting.context(call)
    quotes = asking.answer(context, question, _encoder(call), Backend(backend))
    detector = call.desk.detector.get()
    reply = _Reply(prompt.prepare(call.workspace, context, question, quotes, detector, call.policy, call.view.mode))

    def work(report: Callable[[float, str], None]) -> None:
        for chunk in endpoint.stream(reply.sent.chat):
            report(0.5, "The model is writing")
            reply.chunks.append(chunk)

    call.desk.jobs.start(_job(call), "Asking the model", work)
    _replies.setdefault(call.desk, {})[_job(call)] = reply
    return {"host": endpoint.host, "request": {"model": endpoint.model, "messages": reply.sent.chat, "stream": True}}


def received(call: Call) -> Json:
    """The reply so far. Once it has been fetched whole, the server keeps nothing of it."""
    replies = _replies.get(call.desk, {})
    if not (reply := replies.get(_job(call))):
        raise InputError("No reply is on its way; ask again.")
    job = call.desk.jobs.latest[_job(call)]
    running = job.running
    text, vault = "".join(reply.chunks), reply.sent.vault
    restored = [
        {"text": piece.text, "lost": piece.lost} | ({"level": e.level, "type": e.type} if (e := piece.entry) else {})
        for piece in pieces(text, vault, 0, vault.scanner.settled(text, 0) if running else None)
    ]
    if not running:
        del replies[_job(call)]
    return {"cloud": text, "restored": restored, "running": running, "error": job.error}


def judge(
    call: Call, setting: Setting, question: Question, permitted: bool, label: VerdictLabel, backend: Search = "fusion"
) -> None:
    context = setting.context(call)
    quotes = asking.answer(context, question, _encoder(call), Backend(backend))
    asking.record(call.workspace, context, question, quotes, permitted, label, call.annotator.name)


def judged(call: Call) -> Json:
    """Verdicts on samples are scored apart from those on the user's own conversations."""
    sample = call.info.sample
    found = Verdicts(call.store.db).of(h.id for h in call.store.conversations.infos() if h.sample == sample)
    return {"score": verdicts.score(found), "verdicts": found[::-1][:_LISTED], "me": call.annotator.name}


def withdraw(call: Call, id: int) -> None:
    table = Verdicts(call.store.db)
    with call.workspace.writing():
        authors = {each.id: each.author for each in table.of(h.id for h in call.store.conversations.infos())}
        if authors.get(id) != call.annotator.name and "manage" not in call.visit.rights:
            raise InputError("That verdict is somebody else's; ask them or an admin to withdraw it.")
        table.withdraw(id)


def build(site: Site) -> None:
    with gr.Tabs(elem_classes="inner-tabs"):
        with gr.Tab("Ask a question", id="question"):
            Panel(site, "ask", [audience.people, answer, send, received, judge, judged, withdraw])
        with gr.Tab("Who can learn what", id="audience"):
            Panel(site, "audience", [audience.people, audience.heat, audience.topic, audience.graph])
        with gr.Tab("Rules", id="rules"):
            Panel(site, "rules", [audience.rules, audience.correct, audience.restore])
        with gr.Tab("What masking costs", id="costs"):
            costs.build(site)
