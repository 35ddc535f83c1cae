"""Who asks whose assistant, and when."""

from dataclasses import dataclass, replace

from inspector.core.conversation import ConversationInfo
from inspector.core.errors import InputError
from inspector.core.words import Phrase
from inspector.disclosure.history import History
from inspector.disclosure.people import Person
from inspector.disclosure.visibility import Decision, decisions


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


def ask_context(
    history: History, info: ConversationInfo, asker: str = "", assistant: str = "", after: int = 0
) -> AskContext:
    """Unless they are named, the owner asks their own assistant after the last message."""
    turns = {sentence.message.id: sentence.turn for sentence in history.sentences}
    if not turns:
        raise InputError("The memory holds no words; import a conversation that has some.")
    if after and after not in turns:
        raise InputError(Phrase("Message {id} is not in this memory, or has no words; choose another.", id=str(after)))
    after = after or history.sentences[-1].message.id
    assistant = history.directory.person(assistant.strip() or info.owner).name
    if assistant not in history.directory.people:
        raise InputError("Nobody of that name, or more than one, takes part; give the assistant's person in full.")
    person = history.directory.person(asker.strip() or assistant)
    seen = decisions(history, person, assistant, turns[after])
    return AskContext(info.owner_id, history, assistant, person, after, turns[after], seen)
