"""spaCy's DocBin: a Doc for each message, with every label in `spans["sc"]` and the outermost ones as entities."""

import re
from collections.abc import Iterable
from itertools import pairwise

from inspector.core.conversation import Conversation, Message, current
from inspector.core.text import UNSPACED
from inspector.formats.labels import carried
from inspector.formats.names import name_of
from inspector.formats.rows import rows_of

_TOKEN = re.compile(f"[^\\W{UNSPACED}]+|\\S| |\\s+")


def _tokens(message: Message) -> tuple[list[str], list[bool]]:
    """Words are also split wherever a label starts or ends, so that no label has to be moved to fit."""
    text = message.content
    ends = {end for span in message.labels or () for end in (span.start, span.end)}
    last = {span.end for span in message.labels or ()}
    first = {span.start for span in message.labels or ()}
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(sorted({0, *ends, *(token.end() for token in _TOKEN.finditer(text))})):
        if text[start:end] == " " and words and not spaces[-1] and start not in first and end not in last:
            spaces[-1] = True
        else:
            words.append(text[start:end])
            spaces.append(False)
    return words, spaces


def write(conversations: Iterable[Conversation]) -> bytes:
    from spacy.tokens import Doc, DocBin
    from spacy.util import filter_spans
    from spacy.vocab import Vocab

    vocab, docs = Vocab(), DocBin(store_user_data=True)
    for fields, message in rows_of(conversations):
        doc = Doc(vocab, *_tokens(message))
        version = current(message.versions)
        doc.user_data = fields | {"labelled_by": version and version.kind, "versions": carried(message)}
        if message.labels is not None:  # Otherwise spaCy takes the annotation as missing, and not as empty.
            found = (doc.char_span(s.start, s.end, name_of(s.type, s.level)) for s in message.labels)
            doc.spans["sc"] = spans = [span for span in found if span is not None]
            doc.set_ents(filter_spans(spans))
        docs.add(doc)
    return docs.to_bytes()
