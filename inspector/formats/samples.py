"""The conversations that ship with the app."""

from inspector.core.conversation import Conversation
from inspector.core.resources import SAMPLES
from inspector.formats import read_file


def sample_conversations() -> list[Conversation]:
    return [each for path in sorted(SAMPLES.glob("*.jsonl")) for each in read_file(path).conversations]


def sample_world() -> list[Conversation]:
    """A small world from `inspector simulate`, with a memory for each of its people."""
    return read_file(SAMPLES / "world").conversations
