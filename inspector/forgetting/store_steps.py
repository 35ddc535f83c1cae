"""What a request still has to do in a connected store. It outlives the erasure, so it holds only ids and hashes."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from inspector.workspace import Workspace

_SETTING = "store steps"


@dataclass
class Step:
    """One request in one store, for the owner `scope` or with 0 for all.

    `users` are the chosen ones, each with their owner, and of the `whole` ones everything is to go. Only the `listed`
    items are ever removed. The `spared` ones were left unticked, and the `offered` ones were found while the store was
    read-only. `families` and `sentences` find what no preview listed. `messages` and `conversations` are those that
    changed, until what we wrote of them has been replaced.
    """

    request: int
    store: str
    scope: int
    users: dict[str, int]
    whole: list[str]
    families: list[str]
    sentences: list[str]
    messages: list[int]
    conversations: list[int]
    listed: set[str] = field(default_factory=set)
    spared: set[str] = field(default_factory=set)
    offered: set[str] = field(default_factory=set)
    removed: int = 0


STEPS = TypeAdapter(list[Step])


def waiting(workspace: Workspace) -> list[Step]:
    """Oldest first."""
    return STEPS.validate_python(workspace.store.db.setting(_SETTING) or [])


def keep(workspace: Workspace, step: Step, *, done: bool = False) -> None:
    """Save the step in the place of its earlier state, or drop it if it is `done`."""
    with workspace.lock:
        others = [each for each in waiting(workspace) if (each.request, each.store) != (step.request, step.store)]
        steps = sorted(others if done else [*others, step], key=lambda each: (each.request, each.store))
        workspace.store.db.set_setting(_SETTING, STEPS.dump_python(steps, mode="json"))


def stores_of(workspace: Workspace, request: int) -> list[str]:
    """The names of the stores that a request waits for."""
    return [step.store for step in waiting(workspace) if step.request == request]
