"""The Detector tab's training, and its comparison of two detectors."""

from dataclasses import dataclass

from inspector.core.scores import figures
from inspector.detect import Detector, load_detector, models, runs
from inspector.labels.releases import release_names
from inspector.store.detection import Detection
from inspector.ui.detector_scores import Count, Scope, example, job_state
from inspector.ui.panel import Call, Handler, Json, needs
from inspector.workspace import Workspace


@dataclass(frozen=True)
class _Comparison:
    ids: list[int]
    names: tuple[str, str]
    runs: list[runs.Run]


def trained(call: Call) -> Json:
    workspace, choice = call.workspace, call.desk.detector
    tainted = models.trained_on_forgotten(workspace)
    listed = [
        {"name": model.name, "time": model.time, "here": model.in_workspace, "forgotten": model.name in tainted}
        | {"used": model.folder == choice.model and not choice.warning, **model.report}
        for model in models.models(workspace)
        if model.in_workspace or "configure" in call.visit.rights
    ]
    return job_state(call, "train")[0] | {
        "models": listed[::-1],
        "releases": release_names(workspace),
        "detector": "rules" if choice.warning else choice.name,
        "model": choice.model.name if choice.model and not choice.warning else "",
        "adopted": bool(models.adopted(workspace)),
    }


@needs("configure")
def train(call: Call, release: str = "") -> None:
    workspace = call.workspace
    call.desk.jobs.start("train", "Training", lambda progress: models.train_model(workspace, release, progress))


@needs("configure")
def adopt(call: Call, name: str = "") -> None:
    """Without a name, go back to the shipped tagger."""
    call.desk.detector.use(models.named(call.workspace, name).folder if name else None)
    models.adopt(call.workspace, name)
    call.desk.analyser.wake()


@needs("configure")
def discard(call: Call, name: str) -> None:
    if models.named(call.workspace, name).folder == call.desk.detector.model and not call.desk.detector.warning:
        adopt(call)
    models.discard(call.workspace, name)


@needs("configure")
def analyse_again(call: Call) -> None:
    Detection(call.store.db).ask_again()
    call.desk.analyser.wake()


def _detector(workspace: Workspace, name: str) -> Detector:
    if name in ("rules", "default"):
        return load_detector(name)
    return load_detector("default", models.named(workspace, name.removeprefix("model:")).folder)


def compare(call: Call, scope: Scope, names: tuple[str, str]) -> None:
    """A name is "stored" for what the workspace's detector found, "rules", "default" or "model:NAME"."""
    workspace, infos = call.workspace, call.store.conversations.infos()
    everything = [each.id for each in infos if not each.sample] or [each.id for each in infos]
    ids = [call.view.conversation] if scope == "conversation" else everything

    def work(progress: runs.Progress) -> _Comparison:
        conversations, done = runs.labelled(workspace, ids), list[runs.Run]()
        for name in names:
            progress(len(done) / 2, "Loading the model")
            done.append(
                runs.stored_run(conversations)
                if name == "stored"
                else runs.run_over(
                    _detector(workspace, name),
                    conversations,
                    lambda share, step: progress((len(done) + share) / 2, step),
                )
            )
        return _Comparison(ids, names, done)

    call.desk.jobs.start("compare", "Comparing", work)


def comparison(call: Call, most: Count = 25) -> Json:
    call.refuse_blind()
    state, done = job_state(call, "compare")
    if not done:
        return state
    conversations = runs.labelled(call.workspace, done.ids)
    both = done.runs[0].keys() & done.runs[1].keys()
    sides = []
    for name, this, other in zip(done.names, done.runs, done.runs[::-1], strict=True):
        only = runs.only_in(conversations, this, other)
        pairs = runs.paired(conversations, {key: this[key] for key in both})
        scored = any(message.labels is not None for each, _ in pairs for message in each.messages)
        listed = {"count": len(only), "shown": list(map(example, only[:most]))}
        sides.append(listed | {"name": name, "headline": figures(pairs) if scored else None})
    return state | {"sides": sides, "messages": len(both)}


HANDLERS: list[Handler] = [trained, train, adopt, discard, analyse_again, compare, comparison]
