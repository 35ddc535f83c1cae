"""Commands that simulate a world in MemArena's layout, and measure memory on one."""

from itertools import chain, groupby, zip_longest
from pathlib import Path
from random import Random
from statistics import median
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from inspector.cli import common, rivals
from inspector.core.errors import InputError
from inspector.core.text import counted

if TYPE_CHECKING:
    from inspector.bench.memarena.questions import Question

app = typer.Typer()
bench = typer.Typer()

_MOST_PERSON_DAYS = 3000  # Four times the paper's world.

BackendName = Literal["vanilla", "bm25", "profile", "dense", "fusion", "oracle"]
ModelName = Annotated[str, typer.Option(metavar="NAME", help="If the endpoint serves several models.")]


@app.command()
def simulate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    people: Annotated[int, typer.Option(min=3, max=200)] = 50,
    days: Annotated[int, typer.Option(min=1, max=60)] = 15,
    seed: int = 0,
    endpoint: Annotated[
        str, typer.Option(metavar="URL", help="A model that writes the dialogue; else a grammar.")
    ] = "",
    endpoint_model: ModelName = "",
    allow_remote: common.AllowRemoteOption = False,
) -> None:
    """Write an invented world: people, their chats, planted facts and confidences, and questions with exact answers."""
    from inspector.bench.simulation.world import Simulation
    from inspector.core.endpoint import Endpoint

    if people * days > _MOST_PERSON_DAYS:
        raise InputError(f"--people times --days is over {_MOST_PERSON_DAYS:,}; make a smaller world.")
    writer = Endpoint.configured(endpoint, endpoint_model, allow_remote).with_model() if endpoint else None
    try:
        if out.exists() and any(out.iterdir()):
            raise InputError(f"{out} is not empty; name a new or an empty folder.")
        (out / "eval_instances").mkdir(parents=True)
    except OSError as error:
        raise InputError(f"{out}: {str(error.strerror).lower()}; name a folder that you can write to.") from None
    world = Simulation(people, days, seed)
    try:
        with common.progress(len(world.meetings), "Writing", "session") as bar:
            world.write(writer, bar.update)
    except BaseException:
        (out / "eval_instances").rmdir()
        raise
    for name, data in world.files().items():
        common.write(data, out / name)
    turns = [line.text for meeting in world.meetings for line in meeting.lines]
    print(
        f"Wrote {people:,} people over {counted(days, 'day')}: {counted(len(world.meetings), 'session')}, "
        f"{counted(len(turns), 'turn')} ({len(set(turns)) / len(turns):.0%} distinct) "
        f"and {counted(len(world.questions), 'question')}."
    )
    if world.fallbacks:
        common.say(f"Sessions that the model failed to write as planned, and the grammar wrote: {world.fallbacks:,}.")


@bench.command()
def memarena(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A world in MemArena's layout.")],
    backend: Annotated[BackendName | None, typer.Option(help="Only this one; else all, or only the systems.")] = None,
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write one backend's answers here, from behind the gate.")
    ] = None,
    most: Annotated[int | None, typer.Option("--questions", min=1, help="Draw so many, evenly by dimension.")] = None,
    detector: Annotated[Literal["default", "rules"], typer.Option(help="With rules, no model is loaded.")] = "default",
    endpoint: Annotated[str, typer.Option(metavar="URL", help="A model that answers; else we quote.")] = "",
    endpoint_model: ModelName = "",
    judge: Annotated[str, typer.Option(metavar="URL", help="A model that scores; else strings are matched.")] = "",
    judge_model: ModelName = "",
    system: rivals.SystemsOption = None,
    system_config: rivals.ConfigOption = None,
    system_endpoint: rivals.ModelOption = "",
    allow_remote: common.AllowRemoteOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Score six dimensions by backend, with and without the disclosure gate. Endpoints get the text unmasked."""
    from inspector.bench.memarena import questions
    from inspector.bench.memarena.answering import Condition, answer_all
    from inspector.bench.memarena.memories import BACKENDS, Memories
    from inspector.bench.memarena.scoring import Scorer, is_scored
    from inspector.core.endpoint import Endpoint
    from inspector.detect import load_detector
    from inspector.disclosure.reader import load_reader
    from inspector.formats.json_records import json_lines
    from inspector.retrieval.encoder import Remembering, load_encoder

    if backend == "dense" and detector == "rules":
        raise InputError("The dense backend needs a model; leave out --detector rules.")
    reader, scorer = (
        Endpoint.configured(url, model, allow_remote).with_model() if url else None
        for url, model in ((endpoint, endpoint_model), (judge, judge_model))
    )
    others = rivals.chosen(system or (), system_config, system_endpoint, allow_remote)
    names: list[str] = [*([backend] if backend else []), *(each.name for each in others)]
    if answers and len(names) > 1:
        raise InputError("--answers holds one backend's answers; give one --backend or one --system.")
    arena = questions.read(folder)
    asked = _drawn(arena.questions, most) if most else arena.questions
    names = names or (["fusion"] if answers else [b for b in BACKENDS if (b, detector) != ("dense", "rules")])
    conditions = [Condition(str(name), gate) for gate in ([True] if answers else [True, False]) for name in names]
    instructions, embed = (None, None) if detector == "rules" else (load_reader(), Remembering(load_encoder()))
    with common.progress(len(asked), "Answering", "question") as bar:
        given = answer_all(
            asked,
            Memories(arena.world, load_detector(detector), instructions, embed, others),
            conditions,
            reader,
            bar.update,
        )
    if answers:
        common.write(
            json_lines({"instance_id": q.id, "answer": given[conditions[0]][q.id].text} for q in asked), answers
        )
    scoring = Scorer(scorer)
    rows: list[dict[str, Any]] = [
        condition._asdict()
        | scoring.scores(asked, {id: each.text for id, each in found.items()})
        | {"search_ms": round(1000 * median(each.search for each in found.values()), 1)}
        | {"first_token_ms": round(1000 * median(each.first_token for each in found.values()), 1)}
        for condition, found in given.items()
    ]
    result: dict[str, Any] = {
        "simulated": arena.simulated,
        "questions": len(asked),
        "scored": sum(map(is_scored, asked)),
    }
    result |= {"reader": reader.model if reader else "quotations", "scoring": scoring.method, "rows": rows}
    if as_json:
        common.print_json(result)
    else:
        _print(result, [*questions.DIMENSIONS, "utility", "privacy", "search_ms", "first_token_ms"])
        rivals.print_caveats(others)


def _drawn(questions: "list[Question]", most: int) -> "list[Question]":
    """The same draw every time. It keeps to few people, as reading a memory takes most of the time."""
    egos = sorted({each.asked.ego for each in questions})
    rank = {ego: number for number, ego in enumerate(Random(0).sample(egos, len(egos)))}
    ordered = sorted(questions, key=lambda each: (each.dimension, rank[each.asked.ego]))
    by_dimension = (list(each) for _, each in groupby(ordered, lambda each: each.dimension))
    return list(filter(None, chain.from_iterable(zip_longest(*by_dimension))))[:most]


def _print(result: dict[str, Any], columns: list[str]) -> None:
    rows = (
        [row["backend"], "on" if row["gate"] else "off", *(row.get(name, "-") for name in columns)]
        for row in result["rows"]
    )
    common.print_table(["backend", "gate", *columns], rows)
    print(f"\nQuestions answered: {result['questions']:,}; scored: {result['scored']:,}. Reader: {result['reader']}.")
    print(result["scoring"], "Permission is F1_PU, of utility and privacy. Times are medians.")
    if result["simulated"]:
        print("These are scores on our own simulated world, and do not compare with the paper's.")
