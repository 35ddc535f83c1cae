"""Which labels may be called gold."""

from inspector.core.conversation import LabelSet, Message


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
