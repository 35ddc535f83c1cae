"""Running a detector over the texts of a request."""

from collections.abc import Sequence

from inspector.core.conversation import Conversation, LabelSet, Message, name_span
from inspector.core.errors import ModelError
from inspector.core.words import joined
from inspector.detect import Detector, label_sets, load_detector, remarks
from inspector.masking.wire.texts import Text

_CONTEXT = 300  # So much of the assistant's last words is read again: they may ask for a code.


def detected(texts: Sequence[Text], wanted: dict[int, str], detector: Detector, owner: str) -> dict[int, LabelSet]:
    """What is found in the `wanted` contents, which are given by their place among the texts.

    A schema or a one-word setting is read by the rules alone: a model would take its jargon for names.
    """
    from inspector.detect.rules import asks_for_a_value  # Compiling the rules would slow the import of the package.

    batches: dict[bool, list[tuple[int, Message]]] = {True: [], False: []}
    found = {}
    for at, content in wanted.items():
        place = texts[at].place
        if place.kind == "name":
            found[at] = LabelSet("detector", detector.name, (name_span(content),))
            continue
        is_setting = place.kind == "aside" and content.isascii() and " " not in content
        batch = batches[place.kind == "schema" or is_setting]
        answers = at and at - 1 not in wanted and (place.role, texts[at - 1].place.role) == ("user", "assistant")
        if answers and asks_for_a_value(asked := texts[at - 1].content[-_CONTEXT:]):
            batch.append((-1, Message("assistant", asked)))
        batch.append((at, Message(place.role, content)))
    for by_rules, batch in filter(lambda each: each[1], batches.items()):
        reader = load_detector("rules") if by_rules else detector
        sets = label_sets(reader, Conversation(tuple(message for _, message in batch), owner))
        for (at, _), labels in zip(batch, sets, strict=True):
            if labels is None:
                refusal = "The detector could not analyse the request, so nothing was sent; try again."
                raise ModelError(joined(" ", [refusal, *remarks(detector)]))
            found[at] = labels
    return {at: found[at] for at in wanted}
