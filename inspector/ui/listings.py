"""What a request would take from a memory system, as assets/js/listings.js draws it."""

from inspector.core.words import as_phrase
from inspector.forgetting.store_matches import REASONS, Listed
from inspector.forgetting.system_preview import Listing, ticks_in
from inspector.ui.panel import Json

_AROUND = 160


def drawn_listings(shown: list[Listing], most: int) -> Json:
    """With up to `most` items of each. `listed` and `spared` are the keys of all, for the approving request."""
    listed, spared = ticks_in(shown)
    systems = [
        {
            "title": each.title,
            "store": each.name,
            "problem": each.problem,
            "notice": each.notice,
            "read_only": each.read_only,
            "items": list(map(_item, each.items[:most])),
            "total": len(each.items),
            "ticked": sum(item.ticked for item in each.items),
        }
        for each in shown
    ]
    return {"systems": systems, "listed": sorted(listed), "spared": sorted(spared)}


def _item(each: Listed) -> Json:
    words, (start, end) = each.item.words, each.range
    first, last = max(start - _AROUND, 0), end + _AROUND * (1 if end else 2)
    return {
        "key": each.key,
        "ticked": each.ticked,
        "fixed": each.fixed,
        "doubtful": each.doubtful,
        "reason": as_phrase(REASONS[each.reason]),
        "user": each.item.user,
        "place": each.item.place,
        "before": "…" * bool(first) + words[first:start],
        "text": words[start:end],
        "after": words[end:last] + "…" * (last < len(words)),
    }
