"""A message as the page draws it: the original's spans, the cloud's text and the restored text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from zlib import crc32

from inspector.core.conversation import Message, Span
from inspector.core.in_force import decided, uncovered
from inspector.core.text import fold
from inspector.core.words import reread
from inspector.labels.comparing import people
from inspector.labels.editing import Annotator
from inspector.labels.notes import is_flagged
from inspector.masking.known import ECHO
from inspector.masking.mask import Masked, Mode, Swap, outermost
from inspector.masking.placeholders import BLANK
from inspector.masking.restore import Piece
from inspector.service.browsing import MessageView, views
from inspector.service.session import Session
from inspector.ui.panel import Json


def twin(value: str) -> int:
    """What a value's marks have in common, in every column and message."""
    return crc32(fold(value).encode())


def rows(session: Session, ids: list[int]) -> list[Json]:
    annotator = session.annotator
    return [_row(each, annotator, session.view.mode) for each in views(session, ids)]


def span_json(span: Span, content: str) -> Json:
    return asdict(span) | {"twin": twin(span.text(content)), "why": reread(span.reason)}


def _row(view: MessageView, annotator: Annotator, mode: Mode) -> Json:
    masked, owner, notes, restored = view
    message = masked.message
    row: Json = {"id": message.id, "role": message.role, "time": message.time, "text": message.content}
    row["speaker"] = message.speaker or (owner if message.role == "user" else "")
    row |= {"flagged": is_flagged(notes), "comments": sum(note.kind == "comment" for note in notes)}
    shown = annotator.start(message)
    if shown is None or (in_force := message.in_force) is None:
        return row | {"spans": [], "analysed": False}
    spans = [*shown.spans, *(replace(span, source=ECHO) for span in annotator.unseen(message))]
    echoes = [span for span in outermost([*spans, *masked.spans[len(in_force) :]]) if span.source == ECHO]
    echoes += [swap.span for swap in masked.swaps if swap.span.source == ECHO and swap.span not in echoes]
    # The echoes go with the labels in force, and may fall on what this annotator decided otherwise.
    taken = {*shown.settled, *((span.start, span.end) for span in spans)}
    overruled = None if annotator.blind else _overruled(message, spans)
    echoes = [span for span in echoes if span not in spans and not (overruled and (span.start, span.end) in taken)]
    row |= {
        "analysed": True,
        "spans": [span_json(span, message.content) for span in (*spans, *echoes)],
        "by": {"kind": shown.kind, "author": shown.author} if shown.time else None,
        "overruled": overruled,
        "reviewed": shown.reviewed,
    }
    if annotator.blind:
        return row
    cloud = list(cloud_pieces(masked))
    return row | {"cloud": cloud, "restored": list(_restored(cloud, restored, mode))}


def _overruled(message: Message, shown: Sequence[Span]) -> Json | None:
    """Who makes the cloud's view differ from the labels that are shown: the lists, a ruling or other annotators."""
    in_force = message.in_force or ()
    more, fewer = uncovered(in_force, shown), uncovered(shown, in_force)
    if not (more or fewer):
        return None
    others = [version.author for version in people(message) if any(span in more for span in version.spans)]
    if others:
        return {"kind": "person", "author": ", ".join(others)}
    ruling = message.version("adjudicated")
    own = [span for span in shown if span.source != ECHO]
    if ruling and (uncovered(ruling.spans, shown) or uncovered(own, decided(message.versions))):
        return {"kind": ruling.kind, "author": ruling.author}
    return {"kind": "list", "author": ""}


def cloud_pieces(masked: Masked) -> Iterator[Json]:
    content, done = masked.message.content, 0
    for swap in masked.swaps:
        yield {"text": content[done : swap.span.start]}
        yield _placeholder(swap, content)
        done = swap.span.end
    yield {"text": content[done:]}


def _placeholder(swap: Swap, content: str) -> Json:
    return {
        "text": swap.text,
        "level": swap.span.level,
        "twin": twin(swap.span.text(content)),
        "start": swap.span.start,
    }


def _restored(cloud: list[Json], restored: list[Piece], mode: Mode) -> Iterator[Json]:
    """Only the cloud's text and the vault give the words. The marks lend their colour and their twins."""
    if mode is Mode.IRREVERSIBLE:
        yield from (part | {"lost": True} if part["text"] == BLANK and "level" in part else part for part in cloud)
        return
    marks, length = {}, 0
    for part in cloud:
        if "level" in part:
            marks[length] = part
        length += len(part["text"])
    for start, piece in restored_pieces(restored):
        yield marks[start] | {"text": piece["text"]} if "level" in piece and start in marks else piece


def restored_pieces(restored: Iterable[Piece]) -> Iterator[tuple[int, Json]]:
    """Each stretch of the restored reply, with where it starts in the reply."""
    for piece in restored:
        if piece.entry:
            yield piece.start, {"text": piece.text, "level": piece.entry.level, "twin": twin(piece.text)}
        elif piece.text:
            yield piece.start, {"text": piece.text, "lost": piece.lost}
