"""Having a language model answer from the masked quotations, as a job that the page follows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from inspector.core.endpoint import Endpoint
from inspector.core.errors import InputError
from inspector.core.progress import Progress
from inspector.core.thoughts import without_thoughts
from inspector.disclosure.prompt import MaskedPrompt
from inspector.masking.restore import Piece, pieces
from inspector.service.ask import Answer, masked_prompt
from inspector.service.jobs import Job
from inspector.service.session import Session


@dataclass(frozen=True)
class EndpointChoice:
    """An endpoint that is named in the page. Without `url`, it is the server's own."""

    url: str = ""
    name: str = ""
    remote: bool = False


class Reply(NamedTuple):
    """As far as the model has written it, and restored as far as that can be done yet."""

    job: Job
    cloud: str
    restored: list[Piece]


def _kind(session: Session) -> str:
    return f"ask {session.workspace.blocklist.digest(session.user)}"


def chosen_endpoint(session: Session, choice: EndpointChoice) -> Endpoint:
    if choice != EndpointChoice() and "configure" not in session.rights:
        raise InputError("You may not name an endpoint on this server; ask whoever runs it.")
    if session.kind == "public":
        raise InputError("A public server sends nothing to a model; run the inspector yourself to try that.")
    return Endpoint.configured(choice.url, choice.name, choice.remote).with_model()


def start_reply(session: Session, answer: Answer, endpoint: Endpoint) -> MaskedPrompt:
    workspace, chunks = session.workspace, list[str]()
    check = workspace.watch_forgetting("ask again")
    prompt = masked_prompt(workspace, answer, session.detector.get(), session.policy, session.view.mode)

    def work(report: Progress) -> None:
        for chunk in endpoint.stream(prompt.chat):
            report(0.5, "The model is writing")
            check()
            chunks.append(chunk)

    with workspace.lock:
        check()
        session.start(_kind(session), "Asking the model", work)
        workspace.cache.get(_kind(session), lambda: (prompt.vault, chunks), version=object())
    return prompt


def reply_so_far(session: Session) -> Reply:
    """Once it has been fetched whole, or something is forgotten, the server keeps nothing of it."""
    if not (kept := session.workspace.cache.peek(_kind(session))):
        raise InputError("No reply is on its way; ask again.")
    job, (vault, chunks) = replace(session.jobs[_kind(session)]), kept
    text = without_thoughts("".join(chunks))
    if not job.running:
        session.workspace.cache.drop(_kind(session))
    return Reply(job, text, list(pieces(text, vault, 0, vault.scanner.settled(text, 0) if job.running else None)))
