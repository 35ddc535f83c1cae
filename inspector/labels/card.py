"""What a release holds, in numbers and as a data card, and how two releases differ."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from inspector.core.conversation import Message, Span
from inspector.core.taxonomy import Level
from inspector.core.text import counted, language
from inspector.labels.releases import MEASURES, SPLITS, Contents, Leftover, Release, by_type

THIN = 30
"""With fewer spans than this, a type's recall is too uncertain to quote."""

_SOURCES = {"adjudicated": "Adjudicated by", "person": "Reviewed by", "imported": "Imported, not reviewed here, by"}
_LANGUAGES = {"en": "English or other", "zh": "Chinese"}


@dataclass(frozen=True)
class Census:
    """`sources` are (how, who, messages). `by_model` counts the messages that their file calls model-labelled."""

    counts: dict[str, int]
    splits: dict[str, dict[str, int]]
    levels: dict[Level, int]
    types: dict[str, int]
    languages: dict[str, int]
    sources: list[tuple[str, str, int]]
    by_model: int


def census(contents: Contents) -> Census:
    spans = [span for message in contents.messages for span in message.labels or ()]
    levels = Counter(span.level for span in spans)
    sources = Counter((m.versions[0].kind, m.versions[0].author) for m in contents.messages)
    by_model = sum(
        message.versions[0].kind == "imported"
        for each in contents.conversations
        if each.extra.get("metadata", {}).get("labelled_by") == "model"
        for message in each.messages
    )
    return Census(
        contents.counts(),
        {split: Contents(contents.of(split), contents.splits).counts() for split in SPLITS},
        {level: levels[level] for level in Level},
        dict(Counter(span.type for span in spans).most_common()),
        dict(Counter(_LANGUAGES[language(message.content)] for message in contents.messages).most_common()),
        [(_SOURCES[kind], author, count) for (kind, author), count in sources.most_common()],
        by_model,
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, int):
            return f"{value:,}"
        return "".join(f"\\{char}" if char in "\\|<[`" else char for char in " ".join(str(value).split()))

    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in [header, ["---"] * len(header), *rows])


def _agreement(figures: dict[str, Any]) -> str:
    if not figures["messages"]:
        return "No message was labelled by two annotators, so agreement is not known."
    rows = [(name, "undefined" if figures[key] is None else f"{figures[key]:.3f}") for key, name in MEASURES.items()]
    basis = f"Before adjudication, at the freezing. Messages with two annotators or more: {figures['messages']:,}."
    return f"{basis}\n\n{_table(['Measure', 'Value'], rows)}"


def _left(left: Sequence[Leftover]) -> list[str]:
    search = "After the swap, every message was searched for each labelled value and its amounts, codes and names."
    if not left:
        return [f"{search} None was found."]
    types, messages = by_type(left), Counter(type for each in left for type in each.types)
    places = [(each.split, each.conversation, each.position, *found) for each in left for found in each.types.items()]
    return [
        f"{search} **Still there: {counted(sum(types.values()), 'real value')} in {counted(len(left), 'message')}.**"
        " Label them and make a new release before you share it. A message's number counts from 1 in its conversation.",
        _table(["Type", "Values left", "Messages"], [(type, count, messages[type]) for type, count in types.items()]),
        _table(["Split", "Conversation", "Message", "Type", "Values left"], places),
    ]


def card(
    release: Release,
    hash: str,
    now: Census,
    *,
    left: Sequence[Leftover] | None = None,
    files: Mapping[str, str] | None = None,
) -> str:
    """Markdown that quotes no message.

    `hash` is the present one, `files` have their SHA-256, and `left` is given for a release with fakes.
    """
    parts = [
        f"# Privacy benchmark {release.name}",
        f"Frozen on {release.time[:10]}. Content hash: `{release.hash}`.",
        "A release changes in one way only: forgetting removes from it.",
    ]
    if hash == release.hash:
        parts[-1] += " Nothing has been forgotten from this one."
    else:
        parts[-1] += " **Something has been forgotten from this one.** The counts below are the present ones."
        rows = [(name.capitalize(), release.figures[name], count) for name, count in now.counts.items()]
        parts.append(_table(["", "Frozen", "Present"], [("Hash", release.hash, hash), *rows]))
    if left is not None:
        parts += [
            "## Fakes",
            "Labelled values from PL2 up, their other occurrences and people's names were swapped for fakes; titles,"
            " times and other fields were left out. What nobody labelled is as it was written, and can still point to"
            " a person. The hash is that of the real text.",
            *_left(left),
        ]
    empty = [split for split, counts in now.splits.items() if not counts["messages"]]
    thin = [type for type, count in now.types.items() if count < THIN]
    parts += [
        "## Splits",
        "Each person is in one split, and stays there in later releases."
        + (f" There are too few people to fill {' and '.join(empty)}." if empty else ""),
        _table(
            ["Split", *map(str.capitalize, now.counts)],
            [(split, *counts.values()) for split, counts in (now.splits | {"all": now.counts}).items()],
        ),
        "## Who labelled it",
        "No detector's output is here unless a person reviewed it."
        f" Messages left out for want of gold labels: {release.figures['left_out']:,}."
        + (f" Imported messages whose file says they are model-labelled: {now.by_model:,}." if now.by_model else ""),
        _table(["Source", "Messages"], [(f"{how} {who}", count) for how, who, count in now.sources]),
        "## Agreement",
        _agreement(release.figures["agreement"]),
        "## Languages, levels and types",
        _table(["Language", "Messages"], now.languages.items()),
        _table(["Level", "Spans"], now.levels.items()),
        _table(["Type", "Spans"], now.types.items()),
        f"Types with fewer than {THIN} spans, too few to score reliably: {len(thin)} of {len(now.types)}.",
    ]
    if files:
        parts += ["## Files", _table(["File", "SHA-256"], files.items())]
    return "\n\n".join(parts) + "\n"


@dataclass(frozen=True)
class Change:
    """A message whose gold labels differ between two releases."""

    message: Message
    removed: list[Span]
    added: list[Span]


@dataclass(frozen=True)
class Difference:
    """Counts of messages that only one has, the relabelled ones, and each type's change in spans."""

    added: int
    removed: int
    changes: list[Change]
    types: dict[str, int]


def difference(old: Contents, new: Contents) -> Difference:
    before, after = ({m.id: {span.label: span for span in m.labels or ()} for m in c.messages} for c in (old, new))
    changes = [
        Change(m, [s for key, s in was.items() if key not in now], [s for key, s in now.items() if key not in was])
        for m in new.messages
        if m.id in before and (was := before[m.id]).keys() != (now := after[m.id]).keys()
    ]
    types = Counter(span.type for spans in after.values() for span in spans.values())
    types.subtract(span.type for spans in before.values() for span in spans.values())
    changed = {type: count for type, count in types.most_common() if count}
    return Difference(len(after.keys() - before.keys()), len(before.keys() - after.keys()), changes, changed)
