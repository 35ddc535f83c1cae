"""Who asks whose assistant, and when."""

from dataclasses import dataclass, replace

from inspector.core.conversation import ConversationInfo
from inspector.core.errors import InputError
from inspector.core.words import Phrase
from inspector.disclosure.hearing import Hearing
from inspector.disclosure.history import History
from inspector.disclosure.people import Person


@dataclass(frozen=True)
class AskContext:
    """Who asks whose assistant after which message, and all that they may hear."""

    owner_id: int
    history: History
    assistant: str
    asker: Person
    message_id: int
    turn: int
    decisions: Hearing

    def asked_by(self, name: str) -> "AskContext":
        asker = self.history.directory.person(name)
        return replace(self, asker=asker, decisions=Hearing(self.history, asker, self.assistant, self.turn))


def ask_context(
    history: History, info: ConversationInfo, asker: str = "", assistant: str = "", after: int = 0
) -> AskContext:
    """Unless they are named, the owner asks their own assistant after the last message."""
    turns = history.sentences.turn_of
    if not history.sentences:
        raise InputError("The memory holds no words; import a conversation that has some.")
    if after and not history.sentences.of(turns.get(after, -1)):
        raise InputError(Phrase("Message {id} is not in this memory, or has no words; choose another.", id=str(after)))
    after = after or history.sentences[-1].message.id
    assistant = history.directory.person(assistant.strip() or info.owner).name
    if assistant not in history.directory.people:
        raise InputError("Nobody of that name, or more than one, takes part; give the assistant's person in full.")
    person = history.directory.person(asker.strip() or assistant)
    seen = Hearing(history, person, assistant, turns[after])
    return AskContext(info.owner_id, history, assistant, person, after, turns[after], seen)
