"""Judging a detector by the workspace's labels: its scores, its threshold curve, a comparison, and single misses."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from inspector.core.conversation import Conversation, Message, labelled_count
from inspector.core.errors import InputError
from inspector.core.progress import Progress, interruptible, part
from inspector.core.scores import figures
from inspector.detect import DETECTORS, load_detector, mistakes, runs
from inspector.detect.explaining import Explanation, explain
from inspector.detect.mistakes import Case
from inspector.service.session import Scope, Session
from inspector.workspace import Workspace, models

CURVE, COMPARE = "curve", "compare"
_TURNS_BEFORE = 2


@dataclass(frozen=True)
class Judged:
    """`messages` counts the labelled messages that the detector has read, and `unread` the other labelled ones."""

    headline: dict[str, float]
    cases: list[Case]
    messages: int
    unread: int
    samples: bool


@dataclass(frozen=True)
class Curve:
    """`used` is the threshold in use, if the detector has one."""

    ids: list[int]
    revision: Hashable
    points: list[runs.Point]
    used: float | None


@dataclass(frozen=True)
class Side:
    """One detector of a comparison, and what it `only` finds. There is no `headline` without labels."""

    name: str
    headline: dict[str, float] | None
    only: list[Case]


def labelled_ids(workspace: Workspace, *, else_samples: bool = False) -> list[int]:
    """The user's own conversations that have labels; with `else_samples`, the samples while there are none."""
    infos = workspace.store.conversations.infos(workspace.store.detection.labelled())
    return [info.id for info in infos if not info.sample] or [info.id for info in infos if else_samples]


def judged_conversations(workspace: Workspace, ids: Iterable[int]) -> list[Conversation]:
    """Those conversations, in which a message has no labels if its current ones are the detector's."""
    conversations = workspace.store.conversations.read_all(ids)
    return [replace(each, messages=tuple(map(runs.without_detected, each.messages))) for each in conversations]


def ids_in(session: Session, scope: Scope) -> list[int]:
    return (
        [session.view.conversation] if scope == "conversation" else labelled_ids(session.workspace, else_samples=True)
    )


def judge(session: Session, scope: Scope, threshold: float | None = None) -> Judged:
    """What the workspace's detector found; with a `threshold`, what the latest curve found there."""
    session.refuse_blind()
    workspace, ids, run = session.workspace, ids_in(session, scope), None
    if threshold is not None and (curve := session.jobs[CURVE].result):
        ids, run = curve.ids, next((point.run for point in curve.points if point.threshold == threshold), None)

    def judged() -> Judged:
        conversations = judged_conversations(workspace, ids)
        pairs = runs.paired(conversations, run)
        scored, samples = labelled_count(each for each, _ in pairs), workspace.store.conversations.infos(ids)
        unread = labelled_count(conversations) - scored
        return Judged(figures(pairs), mistakes.judge(pairs), scored, unread, all(info.sample for info in samples))

    return workspace.cache.get("scores", judged, (workspace.revision, ids, run))


def measure_curve(session: Session, scope: Scope) -> None:
    workspace, ids = session.workspace, ids_in(session, scope)
    if session.detector.name == "llm":
        raise InputError("A language model gives no scores, so it has no threshold; use another detector for this.")

    def work(progress: Progress) -> Curve:
        detector, revision = session.detector.get(), workspace.revision
        points = runs.curve(detector, judged_conversations(workspace, ids), progress)
        return Curve(ids, revision, points, getattr(detector, "threshold", None))

    session.start(CURVE, "Threshold curve", work)


def compare(session: Session, scope: Scope, names: tuple[str, str]) -> None:
    """A name is "stored" for what the workspace's detector found, a detector's, or "model:NAME"."""
    workspace = session.workspace
    everything = [info.id for info in workspace.store.conversations.own(else_samples=True)]
    ids = [session.view.conversation] if scope == "conversation" else everything
    if "llm" in names:
        raise InputError("A language model is not compared here; choose another detector.")

    def run(name: str, conversations: list[Conversation], progress: Progress) -> runs.Run:
        progress(0, "Loading the model")
        if name == "stored":
            return runs.stored_run(conversations)
        folder = models.named(workspace, name.removeprefix("model:")).folder if name not in DETECTORS else None
        detector = interruptible(partial(load_detector, "default" if folder else name, folder))
        return runs.run_over(detector, conversations, progress)

    def work(progress: Progress) -> tuple[list[int], list[tuple[str, runs.Run]]]:
        conversations = judged_conversations(workspace, ids)
        return ids, [
            (name, run(name, conversations, part(progress, n / 2, n / 2 + 0.5))) for n, name in enumerate(names)
        ]

    session.start(COMPARE, "Comparing", work)


def compared(session: Session) -> tuple[int, list[Side]] | None:
    """The latest comparison, against the labels as they are now, and how many messages both detectors read."""
    session.refuse_blind()
    if not (result := session.jobs[COMPARE].result):
        return None
    ids, (first, second) = result
    conversations, both, sides = judged_conversations(session.workspace, ids), first[1].keys() & second[1].keys(), []
    for (name, this), (_, other) in (first, second), (second, first):
        pairs = runs.paired(conversations, {key: this[key] for key in both})
        headline = figures(pairs) if labelled_count(each for each, _ in pairs) else None
        sides.append(Side(name, headline, runs.only_in(conversations, this, other)))
    return len(both), sides


def explained(session: Session, start: int, end: int, message: int, text: str) -> tuple[Message, Explanation]:
    """What the detector makes of a range of a stored message, or of a `text` that is tried out and not kept."""
    session.refuse_blind()
    if not session.detector.ready:
        raise InputError("The detector is still loading; ask again in a moment.")
    stored, conversation = session.workspace.store.conversations, Conversation((Message("user", text),))
    if message:
        with session.workspace.lock:
            _, info = stored.message(message)
            ids = [id for id in stored.message_ids([info.id]) if id <= message]
            conversation = Conversation(tuple(stored.messages(ids[-1 - _TURNS_BEFORE :])), info.owner)
    if not 0 <= start < end <= len(conversation.messages[-1].content):
        raise InputError("Those words are not in the message; select them again.")
    return conversation.messages[-1], explain(session.detector.get(), conversation, start, end)
