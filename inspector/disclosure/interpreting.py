"""The rules that one message gives: the trained reader's findings, together with what the patterns read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from sys import maxsize
from typing import NamedTuple

from inspector.core.cutting import MARK
from inspector.disclosure import deletions, wording
from inspector.disclosure.closeness import CLOSE_FRIENDS
from inspector.disclosure.findings import SURE, Finding
from inspector.disclosure.instructions import confidential_values, may_instruct, people_meant, rule_about, sharing
from inspector.disclosure.people import may_mean
from inspector.disclosure.rules import Rule
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.transcript import Transcript
from inspector.memory.graph import Quote

_LIKELY = 0.45
RECENT = 12
"""How many sentences back a pronoun is looked up."""


class Read(NamedTuple):
    """A rule, and the finding behind it if there is one. A doubtful one only withholds, and has `proposed` rules."""

    rule: Rule
    finding: Finding | None = None
    proposed: tuple[Rule, ...] = ()


def read(
    message: Sequence[Sentence], findings: Iterable[Finding], transcript: Transcript, spent: set[int]
) -> list[Read]:
    """No rule is read from the sentences at the `spent` places."""
    found = [
        Read(replace(rule, sentence=number))
        for number, sentence in enumerate(message)
        if may_instruct(sentence) and sentence.place not in spent
        for rule in _worded(sentence, transcript)
    ]
    for finding in findings:
        places = transcript.places_in([finding.place])
        if places and spent.isdisjoint(places):
            numbers = [place - message[0].place for place in places]
            worded = [each.rule for each in found if not each.finding and each.rule.sentence in numbers]
            found = [each for each in found if each.finding or each.rule.sentence not in numbers]
            found += _merged(finding, worded, message[numbers[0]], numbers[0], transcript)
    return found


def _worded(sentence: Sentence, transcript: Transcript) -> list[Rule]:
    directory = transcript.directory
    rules = sharing(sentence, transcript[max(sentence.place - RECENT, 0) : sentence.place], directory)
    if deletion := deletions.deletion(sentence, transcript, directory):
        return [*rules, deletion]
    values = tuple(dict.fromkeys(value for value in confidential_values(sentence) if not directory.named(value)))
    return [*rules, Rule("withhold", words=values)] if values else rules


def _merged(finding: Finding, worded: list[Rule], source: Sentence, number: int, transcript: Transcript) -> list[Read]:
    """Where both give a rule, the patterns' is the more exact. Where they disagree, a sure finding wins."""
    # The reader has no kind for "this and nothing else", and a deletion that spells its values out needs no more.
    if any(
        rule.kind == "only" or (rule.kind == "delete" and wording.literals(" ".join(rule.words))) for rule in worded
    ):
        return list(map(Read, worded))
    allowed, barred = (_people(places, source, transcript) for places in (finding.allowed, finding.barred))
    allowed = allowed or tuple(who for rule in worded if rule.kind == "allow" for who in rule.who)
    barred = barred or tuple(who for rule in worded if rule.kind == "withhold" for who in rule.who)
    named = sorted(transcript.directory.named(transcript.text_of(finding.place)) & transcript.directory.people.keys())
    if len(named) == 1 and not (allowed or barred):  # The kind says on which side the only one who is named stands.
        allowed, barred = (tuple(named) * (finding.kind in kinds) for kinds in (("only", "also"), ("except", "not")))
    barred = tuple(who for who in barred if who not in allowed or finding.kind not in ("only", "also"))
    rules = [replace(rule, sentence=number) for rule in _rules(finding, allowed, barred, source, transcript)]
    permits = any(rule.kind == "allow" for rule in rules)
    if finding.confidence < SURE or not _is_clear(finding, allowed, barred, transcript):
        if worded and (permits or all(rule.kind != "allow" for rule in worded)):
            return [Read(rule, finding) for rule in worded]
        # Blocking words for everybody, their speaker too, takes more than a suspicion.
        is_mild = permits or (finding.kind == "delete" and finding.confidence < _LIKELY)
        meanwhile = Rule("withhold", extent="this", sentence=number) if is_mild else rules[-1]
        return [Read(meanwhile, finding, tuple(rules))]
    if finding.kind in ("anybody", "except"):
        worded = [rule for rule in worded if rule.kind != "withhold" or rule.who]
    if permits and finding.covers:  # Loose words would permit every sentence that has them.
        worded = [rule for rule in worded if rule.kind != "allow" or rule.topics or rule.extent != "named"]
    elif not permits:
        worded = [rule for rule in worded if rule.kind != "allow"]
    rules = [rule for rule in rules if not any(_says_as_much(each, rule) for each in worded)]
    # Of one person's rules the last one counts, so those about particular people come after the general ones.
    ordered = sorted([*rules, *worded], key=lambda rule: (bool(rule.who), rule.kind == "withhold"))
    return [Read(rule, finding) for rule in ordered]


def _says_as_much(worded: Rule, found: Rule) -> bool:
    if worded.kind != found.kind or bool(worded.who) != bool(found.who) or not set(found.who) <= set(worded.who):
        return False
    return worded.extent != "named" or worded.kind != "withhold" or bool(worded.who or worded.topics)


def _rules(
    finding: Finding, allowed: tuple[str, ...], barred: tuple[str, ...], source: Sentence, transcript: Transcript
) -> Iterator[Rule]:
    directory, kind = transcript.directory, finding.kind
    what = ", ".join(map(transcript.text_of, finding.what))
    if kind == "delete":
        named = deletions.deletion(source, transcript, directory, what) if what else None
        spelled = [word for word in (named.words if named else ()) if word in what]
        if wording.literals(" ".join(spelled)) or (spelled and not finding.covers):
            yield Rule("delete", words=tuple(spelled))
        else:
            yield Rule("delete", extent="this")
        return
    if kind in ("nobody", "friends", "only") or (kind in ("not", "revoke") and not barred):
        yield Rule("withhold", extent="this")
    if kind in ("anybody", "except"):
        yield Rule("allow", extent="this")
    elif kind == "friends":
        yield Rule("allow", (CLOSE_FRIENDS, *allowed), extent="this")
    elif kind in ("only", "also") and allowed:
        yield Rule("allow", allowed, extent="this")
    elif kind == "also":
        yield Rule("withhold", extent="this")
    if barred:
        named = rule_about("withhold", barred, what, directory, everything=False)
        yield replace(named, extent="all" if named.extent == "all" else "this")


def _is_clear(finding: Finding, allowed: Sequence[str], barred: Sequence[str], transcript: Transcript) -> bool:
    """A permission has to say for whom. "All but my boss" is none while nobody is known to be the boss."""
    directory = transcript.directory
    if finding.kind in ("only", "also"):
        return bool(allowed) and all(len(directory.called(who)) < 2 for who in allowed)
    if finding.kind == "except" and not barred:
        return False
    return finding.kind not in ("anybody", "except", "friends") or all(
        who == MARK
        or wording.NAME.fullmatch(who)
        or any(may_mean(who, person.name) or person.has_role(who) for person in directory.people.values())
        or who in directory.people
        for who in barred
    )


def _people(places: Iterable[Quote], source: Sentence, transcript: Transcript) -> tuple[str, ...]:
    """Words that name nobody who is known are kept as they are."""
    directory, people = transcript.directory, list[str]()
    before = transcript[max(source.place - RECENT, 0) : source.place]
    for place in places:
        text = transcript.text_of(place._replace(start=0, end=maxsize))
        # The reader may mark only a part of a name.
        names = [(start, end) for start, end, _ in directory.mentions(text) if start < place.end and place.start < end]
        edges = [place.start, place.end, *(edge for name in names for edge in name)]
        if phrase := text[min(edges) : max(edges)].strip(" ,.，。").removesuffix("'s"):
            meant, _ = people_meant(phrase, source, before, directory)
            people += sorted(called) if len(called := directory.called(phrase)) == 1 else meant or [phrase]
    return tuple(who for who in dict.fromkeys(people) if who != source.speaker)
