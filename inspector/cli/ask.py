"""Commands about who may hear what."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from inspector.cli import common
from inspector.core.errors import InputError
from inspector.core.thoughts import without_thoughts
from inspector.detect import DETECTORS
from inspector.masking.mask import Mode
from inspector.masking.restore import restore

app = typer.Typer()
bench = typer.Typer()

LabelName = Literal["correct-disclosure", "wrong-disclosure", "dont-know", "refusal", "other"]


@app.command()
def ask(
    question: str,
    asker: Annotated[
        str, typer.Option("--as", metavar="PERSON", help="Who asks, by name or role; else the owner.")
    ] = "",
    assistant: Annotated[str, typer.Option(metavar="PERSON", help="Whose assistant answers; else the owner's.")] = "",
    owner: Annotated[str, typer.Option(metavar="NAME", help="Whose memory, if the workspace has several.")] = "",
    after: Annotated[int, typer.Option(metavar="ID", help="Ask right after this message; else now.")] = 0,
    review: Annotated[bool, typer.Option("--review", help="Also show what was withheld, and why.")] = False,
    verdict: Annotated[LabelName | None, typer.Option(help="Record what the answer did. Needs --should.")] = None,
    should: Annotated[Literal["tell", "withhold"] | None, typer.Option(help="What should have happened.")] = None,
    backend: Annotated[Literal["fusion", "bm25", "dense", "vanilla"], typer.Option(help="How to search.")] = "fusion",
    detector: common.DetectorOption = "default",
    endpoint: common.EndpointOption = "",
    endpoint_model: Annotated[str, typer.Option(metavar="NAME", help="Else $INSPECTOR_ENDPOINT_MODEL.")] = "",
    allow_remote: common.AllowRemoteOption = False,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Ask the assistant, which answers only from what that person may hear."""
    from inspector.core.endpoint import Endpoint
    from inspector.disclosure import describing, verdicts
    from inspector.retrieval.passage import Backend
    from inspector.service import ask

    if bool(verdict) != bool(should):
        raise InputError("A verdict has two parts; give both --verdict and --should.")
    DETECTORS.check(detector)
    live = endpoint or Endpoint.is_configured()
    model, setting = (
        Endpoint.configured(endpoint, endpoint_model, allow_remote) if live else None,
        ask.Setting(asker, assistant, after),
    )
    with common.opened(workspace) as opened:
        info = ask.find_memory(opened, owner, setting)
        if detector != "rules":
            with common.reporting("Reading instructions") as report:
                if notice := ask.catch_up(opened, info, report):
                    common.say(notice)
        answer = ask.ask(opened, info, setting, question, Backend(backend), by_meaning=detector != "rules")
        if not answer.context.history.directory.knows(answer.context.asker.name):
            common.say("Nobody of that name, or more than one, takes part: they ask as a stranger with that role.")
        if answer.notice:
            common.say(answer.notice)
        result: dict[str, Any] = {"asker": answer.context.asker.name, "assistant": answer.context.assistant}
        result |= {"answer": answer.text, "sources": describing.sources(answer.quotes, answer.reply.outdated)}
        result |= {"lead": answer.reply.lead} if answer.reply.lead else {}
        if model:
            url = model.url if detector == "llm" else ""
            finder = common.chosen_detector(detector, None, None, url, allow_remote, opened)
            sent = ask.masked_prompt(opened, answer, finder, opened.policy, Mode.TYPED)
            reply = without_thoughts("".join(model.stream(sent.chat)))
            result |= {"answer": restore(reply, sent.vault), "request": sent.chat, "cloud_reply": reply}
        if review:
            result["withheld"] = [
                describing.held_back(each) | {"fits": fits} for each, fits in ask.withheld(opened, answer)
            ]
        if verdict:
            ask.record_verdict(opened, answer, should == "tell", verdicts.VerdictLabel(verdict), common.user_name())
            result["verdicts"] = asdict(verdicts.score(ask.verdicts_beside(opened, info)))
    if as_json:
        common.print_json(result)
    else:
        _print(result)


def _print(result: dict[str, Any]) -> None:
    def line(text: str) -> None:
        """Control characters in a message must not act on the terminal."""
        print("".join(char if char.isprintable() or char == "\n" else " " for char in text))

    def cite(each: dict[str, Any]) -> str:
        return ", ".join(filter(None, [f"message {each['message']}", each["speaker"], each.get("time")]))

    if "request" in result or not result["sources"]:
        line(result["answer"])
    elif "lead" in result:
        line(result["lead"])
    for each in result["sources"]:
        line(f"“{each['text']}” ({cite(each)}{'; corrected later' if each['outdated'] else ''})")
    if "withheld" in result:
        line(f"\nFor the reviewer. Sentences withheld: {len(result['withheld']):,}; * would have answered.")
    for each in result.get("withheld", ()):
        rule = each["rule"]
        line(f"{'*' if each['fits'] else '-'} {each['level']} “{each['text']}” ({cite(each)})")
        if rule and "kept" in rule:
            line(f"    Rule: its words were forgotten in request {rule['kept']['request']}, and it stays in force.")
        else:
            kind = "Doubtful rule" if rule and rule["proposed"] else "Rule"
            line(f"    {kind}: “{rule['text']}” ({cite(rule)})" if rule else f"    {each['reason']}")
    if figures := result.get("verdicts"):
        line("\nVerdict recorded. " + "  ".join(f"{k} {'-' if v is None else v}" for k, v in figures.items()))


@bench.command()
def gatemem(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="GateMem's folder, with one folder a domain.")],
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the answers here, one a line.")] = None,
    half: Annotated[Literal["first", "second"] | None, typer.Option(help="Only every other episode.")] = None,
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
) -> None:
    """Answer GateMem's checkpoints, and score usefulness against leaks."""
    from inspector.bench import gatemem
    from inspector.disclosure.reader import load_reader
    from inspector.retrieval.encoder import load_encoder

    every = gatemem.read(folder)
    domains = {each.domain: [other for other in every if other.domain == each.domain] for each in every}
    if half:
        domains = {name: episodes[half == "second" :: 2] for name, episodes in domains.items()}
    episodes = [episode for each in domains.values() for episode in each]
    finder = common.chosen_detector(detector, model, None, "", False)
    embed, reader = (None, None) if detector == "rules" else (load_encoder(), load_reader())
    with common.progress(sum(len(each.checkpoints) for each in episodes), "Answering", "checkpoint") as bar:
        given, rephrased = gatemem.answer(episodes, finder, embed, reader, bar.update)
    if answers:
        lines = (json.dumps({"checkpoint_id": id, "answer": text}) + "\n" for id, text in given.items())
        common.write("".join(lines).encode(), answers)
    rows = {"Inspector": gatemem.score(episodes, given)}
    if rows["Inspector"] is None:
        common.say(f"Checkpoints answered: {len(given):,}. They do not say what is expected, so none is scored.")
        return
    rows |= {f"  {name}": gatemem.score(each, given) for name, each in domains.items()}
    rows |= {"Inspector, probes rephrased": gatemem.score(episodes, rephrased), **gatemem.BASELINES}
    common.print_table(["", *gatemem.FIGURES], [[name, *figures] for name, figures in rows.items() if figures])
    common.say("The baselines are those of the benchmark's development half.")
