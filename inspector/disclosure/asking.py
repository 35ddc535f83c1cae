"""Putting a question to the memory of one owner in a workspace."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from inspector.core.errors import InputError
from inspector.core.taxonomy import topics_of
from inspector.disclosure.answers import Quoter
from inspector.disclosure.history import History
from inspector.disclosure.people import Person
from inspector.disclosure.rules import Rule
from inspector.disclosure.visibility import Decision, decisions
from inspector.retrieval.encoder import Embed, Remembering, load_encoder
from inspector.retrieval.passage import Backend
from inspector.store.conversations import ConversationInfo
from inspector.store.disclosure import Corrections, Verdict, VerdictLabel, Verdicts
from inspector.workspace import Workspace

LONGEST_QUESTION = 2000

_histories: WeakKeyDictionary[Workspace, tuple[object, History]] = WeakKeyDictionary()
_vectors: WeakKeyDictionary[Workspace, tuple[int, Embed]] = WeakKeyDictionary()


@dataclass(frozen=True)
class AskContext:
    """Who asks whose assistant after which message, and all that they may hear."""

    owner_id: int
    history: History
    assistant: str
    asker: Person
    message_id: int
    turn: int
    decisions: list[Decision]

    def asked_by(self, name: str) -> "AskContext":
        asker = self.history.directory.person(name)
        return replace(self, asker=asker, decisions=decisions(self.history, asker, self.assistant, self.turn))


def history_of(workspace: Workspace, info: ConversationInfo) -> History:
    """The memory of that conversation's owner. A sample never joins the user's own conversations."""
    stored = workspace.store.conversations
    with workspace.lock:
        theirs = [h for h in stored.infos() if (h.owner_id, h.sample) == (info.owner_id, info.sample)]
        corrected = Corrections(workspace.store.db).all()
        key = workspace.revision, theirs, corrected
        if (kept := _histories.get(workspace)) and kept[0] == key:
            return kept[1]
    conversations = [stored.read(each.id) for each in theirs]
    history = History(conversations, workspace.policy, corrected)
    _histories[workspace] = key, history
    return history


def context(
    workspace: Workspace, info: ConversationInfo, asker: str = "", assistant: str = "", after: int = 0
) -> AskContext:
    """Unless they are named, the owner asks their own assistant after the last message."""
    history = history_of(workspace, info)
    turns = {sentence.message.id: sentence.turn for sentence in history.sentences}
    if not turns:
        raise InputError("The memory holds no words; import a conversation that has some.")
    if after and after not in turns:
        raise InputError(f"Message {after} is not in this memory, or has no words; choose another.")
    after = after or history.sentences[-1].message.id
    assistant = history.directory.person(assistant.strip() or info.owner).name
    if assistant not in history.directory.people:
        raise InputError("Nobody of that name, or more than one, takes part; give the assistant's person in full.")
    person = history.directory.person(asker.strip() or assistant)
    seen = decisions(history, person, assistant, turns[after])
    return AskContext(info.owner_id, history, assistant, person, after, turns[after], seen)


def encoder(workspace: Workspace) -> Embed:
    """It remembers the vectors of sentences until something is forgotten."""
    reloads = workspace.revision[0]
    if workspace not in _vectors or _vectors[workspace][0] != reloads:
        _vectors[workspace] = reloads, Remembering(load_encoder())
    return _vectors[workspace][1]


def answer(
    context: AskContext, question: str, embed: Embed | None, backend: Backend = Backend.FUSION
) -> list[Decision]:
    if not question.strip() or len(question) > LONGEST_QUESTION:
        raise InputError(f"The question is empty or too long; write one of up to {LONGEST_QUESTION:,} characters.")
    return Quoter(context.decisions, embed, backend).quotes(question)


def withheld(context: AskContext, question: str, embed: Embed | None) -> list[tuple[Decision, bool]]:
    """For the reviewer alone: all that was held back, and whether it would have answered; those come first."""
    held = {decision.sentence.place: decision for decision in context.decisions if not decision.whole}
    bare = [replace(decision, shown=((0, len(decision.sentence.text)),)) for decision in held.values()]
    fitting = [held.pop(quote.sentence.place) for quote in Quoter(bare, embed).quotes(question)]
    return [(decision, True) for decision in fitting] + [(decision, False) for decision in held.values()]


def correct(workspace: Workspace, message_id: int, rules: Sequence[Rule], author: str) -> None:
    """From now on, these are the rules that the message gives."""
    stored, cut = workspace.store.conversations, workspace.blocklist.cut
    tidy = []
    for rule in rules:
        who, words = (tuple(cut(text.strip()) for text in each if text.strip()) for each in (rule.who, rule.words))
        if set(rule.topics).difference(topics_of(workspace.policy.types)) or rule.sentence < 0:
            raise InputError("The rule names an unknown topic or sentence; reload the page.")
        if any(len(word) < 2 for word in words):
            raise InputError("A single character would match everywhere; give whole words.")
        if rule.extent == "named" and not (rule.topics or words):
            raise InputError("The rule is about nothing; tick a topic, give words, or choose what was just said.")
        if rule.kind == "only" and not who:
            raise InputError("The rule limits nobody; name a person or a role.")
        if rule.kind == "delete" and rule.extent == "all":
            raise InputError("A rule cannot delete everything; forget the conversation on the Memory tab.")
        tidy.append(replace(rule, who=who, words=words))
    with workspace.writing():
        if not stored.messages([message_id]):
            raise InputError("That message is not in the workspace; choose another.")
        Corrections(workspace.store.db).put(message_id, tidy, author, stored.holding)


def record(
    workspace: Workspace,
    context: AskContext,
    question: str,
    quotes: Sequence[Decision],
    permitted: bool,
    label: VerdictLabel,
    by: str,
) -> None:
    cut = workspace.blocklist.cut
    with workspace.writing():
        wanted = {quote.sentence.message.id: quote.sentence.message.content for quote in quotes}
        there = {m.id: m.content for m in workspace.store.conversations.messages([*wanted, context.message_id])}
        if context.message_id not in there or not wanted.items() <= there.items():
            raise InputError("Something was forgotten meanwhile; ask again.")
        names = cut(context.assistant), cut(context.asker.name), cut(question.strip())
        quoted = tuple((quote.sentence.message.id, quote.text) for quote in quotes)
        Verdicts(workspace.store.db).add(Verdict(context.message_id, *names, permitted, label, by, quotes=quoted))
