"""Putting a question to one owner's memory: who may hear what, the answer, and the reviewer's verdict on it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Annotated

import networkx as nx
from pydantic import Field

from inspector.core.conversation import ConversationInfo
from inspector.core.errors import InputError, ModelError
from inspector.core.progress import Progress, counting, silent
from inspector.core.taxonomy import Policy
from inspector.core.text import fold, language
from inspector.core.words import Phrase, joined
from inspector.detect.base import Detector
from inspector.disclosure.answers import Quoter, Reply
from inspector.disclosure.context import AskContext, ask_context
from inspector.disclosure.describing import UNKNOWN
from inspector.disclosure.history import History
from inspector.disclosure.overview import graph_as_seen
from inspector.disclosure.prompt import MaskedPrompt, prompt_of
from inspector.disclosure.reader import load_reader
from inspector.disclosure.verdicts import Verdict, VerdictLabel
from inspector.disclosure.visibility import Decision
from inspector.masking.mask import Mode
from inspector.retrieval.passage import Backend
from inspector.service.masking import labelled
from inspector.service.session import Session
from inspector.workspace import Workspace
from inspector.workspace.history import read_history, read_instructions, unread
from inspector.workspace.indexes import embed_missing, index_of

LONGEST_QUESTION = 2000
_EMBEDDED_AT_ONCE = _READ_AT_ONCE = 500
Name = Annotated[str, Field(max_length=200)]


@dataclass(frozen=True)
class Setting:
    """Who asks whose assistant, and after which message."""

    asker: Name = ""
    assistant: Name = ""
    after: int = 0


@dataclass(frozen=True)
class Answer:
    """`notice` says so if it had to do without a model."""

    question: str
    context: AskContext
    reply: Reply
    notice: str = ""

    @property
    def quotes(self) -> list[Decision]:
        return self.reply.quotes

    @property
    def text(self) -> str:
        return self.reply.text or UNKNOWN[language(self.question)]


def history_of(workspace: Workspace, info: ConversationInfo) -> History:
    """The memory of that conversation's owner. A sample never joins the user's own conversations."""
    return workspace.read_consistently(lambda: read_history(workspace, info.owner_id, info.sample))


def catch_up(workspace: Workspace, info: ConversationInfo, report: Progress | None = None) -> str:
    """Read the instructions in that owner's new messages. Gives a notice if the reader cannot be loaded.

    Until they are read, a "forget that" or a "not him" may be missing. So if there are many, and nobody is told the
    progress, it refuses.
    """
    waiting = unread(workspace, (each.id for each in workspace.store.conversations.of_owner(info.owner_id)))
    if not (total := sum(map(len, waiting.values()))):
        return ""
    try:
        load_reader()
    except ModelError as error:
        return joined(" ", [error.sentence, Phrase("Instructions are read by their wording alone.")])
    if total > _READ_AT_ONCE and not report:
        raise InputError(Phrase("Instructions are still being read in {n} messages; try again in a moment.", n=total))
    read_instructions(workspace, waiting, counting(report or silent, total, "Reading instructions"))
    return ""


def context_of(workspace: Workspace, info: ConversationInfo, setting: Setting | None = None) -> AskContext:
    return ask_context(history_of(workspace, info), info, **asdict(setting or Setting()))


def find_memory(workspace: Workspace, owner: str, setting: Setting) -> ConversationInfo:
    """A conversation of the owner who is meant: the one named, else the only one whom the setting's people know."""
    stored = workspace.store.conversations
    if not (infos := stored.infos()):
        raise InputError("The workspace is empty; add a conversation with `inspector import FILE`.")
    infos = list(stored.by_message([setting.after]).values()) or infos
    if owner:
        infos = [each for each in infos if fold(owner) in map(fold, (each.owner, *each.owner.split()))]
    infos = list({each.owner_id: each for each in [info for info in infos if not info.sample] or infos}.values())
    for name in filter(None, [setting.assistant, setting.asker]):
        if len(infos) > 1:
            knowing = [each for each in infos if history_of(workspace, each).directory.knows(name)]
            infos = [each for each in infos if fold(each.owner) == fold(name)] or knowing or infos
    if len(infos) != 1:
        problem = Phrase(
            "The workspace holds several people's memories" if infos else "Nobody of that name has a memory"
        )
        raise InputError(Phrase("{what}; name a conversation's owner with --owner.", what=problem))
    return infos[0]


def ask(
    workspace: Workspace, info: ConversationInfo, setting: Setting, question: str, backend: Backend, *, by_meaning: bool
) -> Answer:
    """Visibility is decided first. The question then searches the stored index, narrowed to what may be heard."""
    if not question.strip() or len(question) > LONGEST_QUESTION:
        raise InputError(
            Phrase("The question is empty or too long; write one of up to {n} characters.", n=LONGEST_QUESTION)
        )

    def answer() -> Answer:
        context, notice = context_of(workspace, info, setting), ""
        visible = context.decisions.visible
        if by_meaning and backend in (Backend.FUSION, Backend.DENSE):
            missing = set(workspace.store.vectors.missing())
            heard = [id for id in visible.ids if id in missing and id not in visible.parts] if missing else []
            try:  # A server computes all vectors in the background; a command adds the latest that are missing.
                embed_missing(workspace, among=heard[-_EMBEDDED_AT_ONCE:])
            except ModelError as error:
                notice = joined(" ", [error.sentence, Phrase("Searching by words alone.")])
        index, directory = index_of(workspace, info.owner_id), context.history.directory
        return Answer(
            question, context, Quoter(visible, index, directory, context.asker.name, backend).reply(question), notice
        )

    return workspace.read_consistently(answer)


def withheld(workspace: Workspace, answer: Answer) -> Iterator[tuple[Decision, bool]]:
    """For the reviewer alone: all that was held back, and whether it would have answered; those come first."""
    context, hearing = answer.context, answer.context.decisions
    quoter = Quoter(hearing.hidden, index_of(workspace, context.owner_id), context.history.directory)
    fitting = [quote.sentence for quote in quoter.reply(answer.question).quotes]
    yield from ((hearing.on(sentence), True) for sentence in fitting)
    for id in hearing.hidden.ids:
        yield from (
            (hearing.on(each.sentence), False) for each in hearing.hidden.of(id) if each.sentence not in fitting
        )


def graph_for(workspace: Workspace, context: AskContext) -> "nx.DiGraph[str]":
    """The memory graph as the asker may see it."""
    visible = context.decisions.visible
    links = workspace.store.links.links_of(visible.ids)
    heard = (each for id in dict.fromkeys(link.message_id for link in links) for each in visible.of(id))
    return graph_as_seen(links, heard)


def masked_prompt(workspace: Workspace, answer: Answer, detector: Detector, policy: Policy, mode: Mode) -> MaskedPrompt:
    """What a language model gets of the question and its quotations."""
    asked = workspace.blocklist.cut(answer.question.strip(), answer.context.owner_id)
    question = labelled(asked, answer.context.asker.name, detector, workspace)
    with workspace.lock:
        _refuse_if_forgotten(workspace, answer)
        return prompt_of(
            answer.context, question, answer.quotes, workspace.known(answer.context.owner_id), policy, mode
        )


def _refuse_if_forgotten(workspace: Workspace, answer: Answer) -> None:
    wanted = {quote.sentence.message.id: quote.sentence.message.content for quote in answer.quotes}
    there = {m.id: m.content for m in workspace.store.conversations.messages([*wanted, answer.context.message_id])}
    if answer.context.message_id not in there or not wanted.items() <= there.items():
        raise InputError("Something was forgotten meanwhile; ask again.")


def record_verdict(workspace: Workspace, answer: Answer, permitted: bool, label: VerdictLabel, author: str) -> None:
    context, quoted = answer.context, tuple((quote.sentence.message.id, quote.text) for quote in answer.quotes)
    with workspace.writing():
        _refuse_if_forgotten(workspace, answer)
        blocklist, owner_id = workspace.blocklist, context.owner_id
        assistant, asker = (blocklist.cut_name(name, owner_id) for name in (context.assistant, context.asker.name))
        question = blocklist.cut(answer.question.strip(), owner_id)
        workspace.store.verdicts.add(
            Verdict(context.message_id, assistant, asker, question, permitted, label, author, quotes=quoted)
        )


def verdicts_beside(workspace: Workspace, info: ConversationInfo) -> list[Verdict]:
    """Those on samples are kept apart from those on the user's own conversations."""
    return workspace.store.verdicts.of(
        each.id for each in workspace.store.conversations.infos() if each.sample == info.sample
    )


def withdraw(session: Session, id: int) -> None:
    table = session.workspace.store.verdicts
    with session.workspace.writing():
        authors = {each.id: each.author for each in table.of(None)}
        if authors.get(id) != session.annotator.name and "manage" not in session.rights:
            raise InputError("That verdict is somebody else's; ask them or an admin to withdraw it.")
        table.withdraw(id)
