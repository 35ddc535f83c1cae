"""What a request does to the text beside messages: names, titles, comments and a file's other fields."""

import re
from collections.abc import Iterable
from typing import Any

from inspector.core.conversation import Range
from inspector.core.cutting import Cut, outside_marks
from inspector.core.fields import map_strings, without_entries
from inspector.core.matcher import Matcher, blocking_keys, is_everyday, matcher_of
from inspector.memory.about import statements_about
from inspector.workspace.blocklist import Blocklist

# After these, "Will" or "May" opens a question and is nobody.
_SUBJECT = re.compile(r" (?:I|you|s?he|it|we|they|the|my|this|that)\b")


class Redaction:
    """It cuts the `values`, the statements that hold one of the `mentions` of a person, and the whole `names`."""

    def __init__(
        self, blocklist: Blocklist, values: Iterable[str] = (), mentions: Iterable[str] = (), names: Iterable[str] = ()
    ) -> None:
        self._blocklist, self._mentions, self._names = blocklist, matcher_of(mentions), set(names)
        self._values = Matcher[str]()
        for value in values:
            self._values.add(value, value, blocking_keys(value))

    def values_in(self, text: str) -> list[Range]:
        return outside_marks(text, ((start, end) for start, end, _ in self._values.find(text)))

    def mentions_in(self, text: str) -> list[Range]:
        found = self._mentions.find_certain(text)
        return outside_marks(text, (m[:2] for m in found if not (is_everyday(m[2]) and _SUBJECT.match(text, m[1]))))

    def cut(self, text: str) -> str:
        mentions = self.mentions_in(text)
        return Cut(text, [*self.values_in(text), *(statements_about(text, mentions) if mentions else ())]).text

    def rename(self, name: str) -> str:
        return self._blocklist.renamed(name, [(0, len(name))] if name in self._names else self.values_in(name))

    def fields(self, extra: Any) -> Any:
        return map_strings(without_entries(extra, lambda text: bool(self.mentions_in(text))), self.cut, self.rename)
