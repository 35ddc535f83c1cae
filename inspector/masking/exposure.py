"""What a policy hides of a conversation, what it lets through, and what the placeholders give away."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from inspector.core.taxonomy import Level, Policy
from inspector.masking.mask import Masked, outermost

_STRETCHES = 30


@dataclass
class Exposure:
    """Counts of spans. `timeline` counts them by date (or by run of messages), level, and whether they are hidden."""

    hidden: Counter[tuple[Level, str]] = field(default_factory=Counter)
    clear: Counter[tuple[Level, str]] = field(default_factory=Counter)
    clear_values: Counter[tuple[Level, str]] = field(default_factory=Counter)
    timeline: Counter[tuple[str, Level, bool]] = field(default_factory=Counter)
    dated: bool = False
    unanalysed: int = 0


def exposure(masked: Iterable[Masked], policy: Policy) -> Exposure:
    """A span inside a hidden one is not counted: it neither leaves nor shows its type."""
    messages = list(masked)
    days = {each.message.time[:10] for each in messages}
    found = Exposure(dated="" not in days and len(days) > 1)
    run = -(-len(messages) // _STRETCHES)
    for number, each in enumerate(messages):
        if each.message.in_force is None:
            found.unanalysed += 1
            continue
        when = each.message.time[:10] if found.dated else str(number // run * run + 1)
        hidden = outermost(span for span in each.spans if policy.hides(span.type, span.level))
        covered = bytearray(len(each.message.content))
        for span in hidden:
            covered[span.start : span.end] = b"\1" * (span.end - span.start)
        clear = [span for span in each.spans if covered.find(0, span.start, span.end) >= 0]
        found.clear_values.update((span.level, span.text(each.message.content)) for span in clear)
        for spans, counts in (hidden, found.hidden), (clear, found.clear):
            counts.update((span.level, span.type) for span in spans)
            found.timeline.update((when, span.level, spans is hidden) for span in spans)
    return found
