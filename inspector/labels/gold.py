"""Which labels may be called gold."""

from collections.abc import Sequence
from dataclasses import replace

from inspector.core.conversation import Conversation, LabelSet, Message


def gold(message: Message) -> LabelSet | None:
    """The adjudicated labels; else those that every annotator agrees on and one has reviewed; else the imported ones.

    A detector's never are. Nor are a person's before a review, as they start from the detector's.
    """
    people = [version for version in message.versions if version.kind == "person"]
    if adjudicated := message.version("adjudicated"):
        return adjudicated
    if not people:
        return message.version("imported")
    agreed = len({frozenset(span.label for span in version.spans) for version in people}) == 1
    return next((version for version in reversed(people) if version.reviewed and agreed), None)


def only_gold(conversations: Sequence[Conversation]) -> list[Conversation]:
    """Those with gold labels, without any other labels. A file's are gold unless it says that a detector made them."""

    def judged(message: Message) -> Message:
        return message.with_versions([labels] if (labels := gold(message)) else []) if message.versions else message

    stripped = (replace(each, messages=tuple(map(judged, each.messages))) for each in conversations)
    return [each for each in stripped if any(message.labels is not None for message in each.messages)]
