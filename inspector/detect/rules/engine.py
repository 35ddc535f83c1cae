"""Runs the rule tables over one message. Every search around a context word is bounded, so time is linear."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inspector.core.text import Folded
from inspector.core.words import Phrase
from inspector.detect.rules import links
from inspector.detect.rules.columns import named_values
from inspector.detect.rules.cues import CueFinder
from inspector.detect.rules.languages import CUES
from inspector.detect.rules.rule import Attempt, Check, Hit, Named, Rule, Shape, compiled

_SURE = 0.9
_APART = 0.7
_LONGEST_LIST = 24
_SHORT_REPLY = 120
# Folding would turn these into ASCII marks, which a password may hold. The marks put in their place stay Chinese.
_CHINESE_COMMA = re.compile("[，；]")
_CHINESE_STOP = re.compile("[！？](?<![０-９Ａ-Ｚａ-ｚ].)(?![0-9A-Za-z])")
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९", "0123456789" * 3)
_OUTLINE = re.compile("[0-9A-Za-z]")


class Rulebook:
    """The rule tables, ready to run."""

    def __init__(self, *rules: Rule) -> None:
        self.shapes = [rule for rule in rules if isinstance(rule, Shape)]
        self.cues = CueFinder(
            replace(rule, cue=f"{rule.cue} | {CUES[rule.name]}") if rule.name in CUES else rule
            for rule in rules
            if isinstance(rule, Named)
        )


class Reading:
    """One message, folded, with the context words in it."""

    def __init__(self, content: str, rules: Rulebook) -> None:
        self.content = content
        self.folded = Folded(_CHINESE_STOP.sub("。", _CHINESE_COMMA.sub("、", content)).translate(_DIGITS))
        self._rules = rules
        self._text = self.folded.text
        # The dotted capital I is the one letter whose lower case is longer, which would shift offsets.
        self._lower = self._text.replace("İ", "I").lower()
        cues = rules.cues.find(self._text, self._lower)
        self._cues = [cue for cue in cues if not links.ends_header(self._lower, cue.start)]
        self._claimed = bytearray(len(self._text))

    def requests(self) -> list[Named]:
        """The rules whose value this message asks for, the last mentioned first."""
        return list(
            dict.fromkeys(
                cue.rule
                for cue in reversed(self._cues)
                if links.REQUEST.search(self._lower, max(0, cue.start - 80), cue.end + 60)
            )
        )

    def attempts(self, *, by_person: bool = True, requested: Sequence[Named] = ()) -> Iterator[Attempt]:
        """Every verdict. Surer evidence goes first and claims its value, so that a distant word cannot take it."""
        self._claimed = bytearray(len(self._text))
        columns = named_values(self._text, self._rules.cues)
        for stage in self._shapes(by_person), self._beside(), columns, self._apart(), self._reply(requested):
            for attempt in stage:
                if not attempt.failed and (isinstance(attempt.rule, Named) or attempt.score >= _SURE):
                    self._claimed[attempt.start : attempt.end] = b"\1" * (attempt.end - attempt.start)
                if attempt.rule.type:
                    yield attempt

    def _shapes(self, by_person: bool) -> Iterator[Attempt]:
        gates = {"": True}
        for rule in self._rules.shapes:
            if rule.people_only and not by_person:
                continue
            if rule.gate not in gates:
                gates[rule.gate] = bool(compiled(rule.gate).search(self._text))
            if gates[rule.gate]:
                for match in compiled(rule.pattern).finditer(self._text):
                    hit = rule.trim(self._hit(match)) if rule.trim else self._hit(match)
                    yield _judge(rule, hit, rule.checks, rule.score, rule.reason)

    def _beside(self) -> Iterator[Attempt]:
        """Values that only a link, such as "is" or ":", parts from their context word."""
        done = 0
        for cue in self._cues:
            if cue.start < done:
                continue
            rule, reason = cue.rule, Phrase("The words beside it name {what}.", what=Phrase(cue.rule.noun))
            for at in links.value_starts(self._lower, cue.end):
                if hit := self._value_at(rule, at):
                    plain = hit.value.replace(" ", "").isalpha()
                    attempt = _judge(rule, hit, rule.value.checks, min(rule.score, 0.8 if plain else 1), reason)
                    yield attempt
                    if not attempt.failed:
                        done = hit.end
                        yield from self._rest_of_list(attempt)
                        break
            else:
                failed = Phrase(
                    "A word that names {what} is there, but no value of that form stands beside it.",
                    what=Phrase(rule.noun),
                )
                yield Attempt(rule, cue.start, min(cue.end + rule.value.reach, len(self._text)), failed=failed)

    def _apart(self) -> Iterator[Attempt]:
        """Values before their context word, or some words after it."""
        for cue in self._cues:
            rule, value = cue.rule, cue.rule.value
            if not value.apart or self._claimed[cue.start] or links.IDENTIFIER.match(self._text, cue.end):
                continue
            checks, score = value.checks + value.apart_checks, min(rule.score, _APART)
            reason = Phrase("The words near it name {what}.", what=Phrase(rule.noun))
            for hit in self._unclaimed(rule, max(0, cue.start - 100), cue.start):
                if links.BACKWARD.fullmatch(self._lower, hit.end, cue.start):
                    yield _judge(rule, hit, checks, score, reason)
            for hit in self._unclaimed(rule, cue.end, cue.end + value.reach):
                if links.reaches(self._lower, cue.end, hit.start):
                    attempt = _judge(rule, hit, checks, score, reason)
                    yield attempt
                    if not attempt.failed:
                        yield from self._rest_of_list(attempt)

    def _reply(self, requested: Sequence[Named]) -> Iterator[Attempt]:
        """Values that answer the assistant's request, with no context word of their own."""
        for rule in requested:
            value, reason = rule.value, Phrase("The assistant had just asked for {what}.", what=Phrase(rule.noun))
            score = min(rule.score, _APART)
            hit = self._value_at(rule, links.reply_start(self._lower))
            if hit and not self._claimed[hit.start] and links.is_whole_reply(hit):
                yield _judge(rule, hit, value.checks, score, reason)
            if value.apart:
                for hit in self._unclaimed(rule, 0, 3 * _SHORT_REPLY):
                    if len(self._text) <= _SHORT_REPLY or links.INTRODUCED.search(hit.before(16)):
                        yield _judge(rule, hit, value.checks + value.apart_checks, score, reason)

    def _rest_of_list(self, first: Attempt) -> Iterator[Attempt]:
        """The values listed after the first that have the same outline, as backup codes do."""
        assert isinstance(first.rule, Named)
        outline, end = _OUTLINE.sub("x", self._text[first.start : first.end]), first.end
        for _ in range(_LONGEST_LIST if first.rule.value.apart else 0):
            gap = links.LIST.match(self._lower, end)
            match = gap and compiled(first.rule.value.apart).match(self._text, gap.end())
            if not match:
                return
            hit = self._hit(match, first.rule)
            if _OUTLINE.sub("x", hit.value) != outline or self._claimed[hit.start]:
                return
            yield _judge(first.rule, hit, first.rule.value.checks, first.score, first.reason)
            end = hit.end

    def _value_at(self, rule: Named, at: int) -> Hit | None:
        if rule.value.quoted and (match := links.QUOTED.match(self._text, at)):
            return self._hit(match)
        match = compiled(rule.value.beside).match(self._text, at)
        return self._hit(match, rule) if match else None

    def _unclaimed(self, rule: Named, start: int, end: int) -> Iterator[Hit]:
        """The `apart` values that start in the range; they may end beyond it."""
        pattern = compiled(rule.value.apart)
        for seen in pattern.finditer(self._text, start, end + 40):
            if seen.start() < end and (match := pattern.match(self._text, seen.start())):
                hit = self._hit(match, rule)
                if self._claimed.find(1, hit.start, hit.end) < 0:
                    yield hit

    def _hit(self, match: re.Match[str], rule: Named | None = None) -> Hit:
        hit = Hit(self._text, *match.span("value" if "value" in match.re.groupindex else 0))
        return rule.value.trim(hit) if rule and rule.value.trim else hit


def _judge(rule: Rule, hit: Hit, checks: Sequence[Check], score: float, reason: str) -> Attempt:
    if hit.start >= hit.end:
        return Attempt(rule, hit.start, hit.start + 1, failed="It is only punctuation.")
    failed = next((check.failed for check in checks if not check.passes(hit)), "")
    return Attempt(rule, hit.start, hit.end, score, reason, failed)
