"""What masking costs on one owner's conversations, as a job of the page."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from inspector.bench.answers import asking
from inspector.bench.masking import Measurement, experiment
from inspector.bench.questions import cases, drawn_from
from inspector.core.endpoint import Endpoint
from inspector.core.errors import InputError
from inspector.core.progress import Progress, interruptible
from inspector.core.words import Phrase
from inspector.retrieval.encoder import load_encoder
from inspector.service.session import Session

_MOST_QUESTIONS = 200


@dataclass(frozen=True)
class Costs:
    """Numbers only, so that there is nothing in it to forget."""

    owner_id: int
    messages: int
    rows: list[Measurement]


def measuring(session: Session, endpoint: Endpoint | None, most_messages: int) -> Callable[[Progress], Costs]:
    """The work, on the open owner's latest messages. What cannot be measured is refused at once."""
    workspace, stored = session.workspace, session.workspace.store.conversations
    with workspace.lock:
        owner_id, unchanged = session.conversation.owner_id, workspace.watch_forgetting("measure again")
        infos = stored.of_owner(owner_id)
        ids = stored.message_ids(each.id for each in infos)[-most_messages:]
        latest = sorted({info.id for info in stored.by_message(ids).values()})
        own = [replace(stored.read(id), messages=tuple(stored.messages(ids, id))) for id in latest]
    if endpoint and not endpoint.is_local and not all(each.sample for each in infos):
        raise InputError(
            Phrase(
                "{host} would receive these messages unmasked; use a sample or a local endpoint.", host=endpoint.host
            )
        )
    [case] = drawn_from(cases(own), _MOST_QUESTIONS, answers=bool(endpoint))
    if not case.questions:
        raise InputError("No labelled value here has words around it to ask with; label some, or open a sample.")

    def work(report: Progress) -> Costs:
        def check(share: float, step: str) -> None:
            report(share, step)
            unchanged()

        check(0, "Loading")
        detector = session.detector.get()
        embed = None if detector.name == "rules" else interruptible(load_encoder)
        return Costs(
            owner_id, len(ids), experiment([case], detector, embed, asking(endpoint) if endpoint else None, check)
        )

    return work
