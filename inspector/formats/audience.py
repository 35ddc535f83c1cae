"""Who was present at each message of a group chat."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from inspector.core.conversation import Message
from inspector.core.words import Phrase
from inspector.formats.reading import Reading

MAX_AUDIENCE = 256

Moves = Mapping[int, Mapping[str, bool]]
"""By the position of a notice, who joined (True) or left (False) there."""


def with_audience(
    messages: Sequence[Message], reading: Reading, members: Iterable[str] = (), moves: Moves | None = None
) -> list[Message]:
    """Whoever speaks or is a member is present throughout, except before they join and after they leave."""
    moves = moves or {}
    from_start: dict[str, bool] = {}
    for position, message in enumerate(messages):
        for name, joins in moves.get(position, {}).items():
            from_start.setdefault(name, not joins)
        if message.role == "user":
            from_start.setdefault(message.speaker, True)
    everybody = {name: there for name, there in (dict.fromkeys(members, True) | from_start).items() if name}
    if len(everybody) > MAX_AUDIENCE:
        reading.note(Phrase("Chats of over {n} people, in which it is not recorded who was present", n=MAX_AUDIENCE))
    if not 1 < len(everybody) <= MAX_AUDIENCE:
        return list(messages)
    audience, heard = tuple(sorted(name for name, there in everybody.items() if there)), []
    for position, message in enumerate(messages):
        changes = {message.speaker: True} if message.role == "user" else moves.get(position, {})
        if any(name and everybody[name] != there for name, there in changes.items()):
            everybody |= {name: there for name, there in changes.items() if name}
            audience = tuple(sorted(name for name, there in everybody.items() if there))
        heard.append(message if message.audience else replace(message, audience=audience))
    return heard
