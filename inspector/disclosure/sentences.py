"""From conversations to sentences that know who said them, who was there, and whom and what they concern."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from inspector.core.conversation import Conversation, Message, Span, within
from inspector.core.segments import clauses, lowered
from inspector.core.taxonomy import LOGISTICS, TYPES, Level, Policy
from inspector.disclosure import wording
from inspector.disclosure.closeness import bonds_of
from inspector.disclosure.people import Directory, Person, listed
from inspector.disclosure.turns import Turn, speaker_of
from inspector.disclosure.wording import either
from inspector.memory.values import RELATION, RELATIONS
from inspector.retrieval.terms import terms

FIRST_PERSON = either("i|me|my|mine", "我(?!们)")
_SECOND_PERSON = either("your?", "[你您]")
_HEARSAY = either("i (?:hear|heard|gather)|i(?: am|['’]m| was) told|told me|tells me", "我?听说")
_ADDRESSING = either(
    r"you (?:know|see|hear|heard|believe|remember|guess|asked?)|(?:mind|thank|tell|telling|told) you"
    r"|you to (?:know|hear)|you(?:['’]ll| will| would|['’]d)? (?:never|not)|you won['’]t",
    "[跟和对]你[说讲]|告诉你|你(?:知道|猜|看|说)|不瞒你",
)
_AS_SUBJECT = re.compile(r"['’]s| ?[^\W_]")
_AS_OBJECT = re.compile(r"(?:\b(?:tell|told|ask|asked|let|with|to|from) |告诉|[跟和给对让])$", re.IGNORECASE)
_ASKS = re.compile(
    r"(?:[?？]|[吗呢][。!！]?)[\"”’']?$"
    r"|(?:^|, )(?:(?:please|just|then|so|at least),? )*(?:tell|give|send|show|remind) me\b"
    r"|\b(?:need|want)s?\b.{0,40} whether\b|^i (?:only |just )?(?:need|want) to know\b|^请?告诉我",
    re.IGNORECASE,
)
_IS_RELATIVE = re.compile(
    rf"(?:\bi(?: am|['’]m) (?:her|his|their|\w+['’]s) |我是\w{{1,4}}的)({RELATION})", re.IGNORECASE
)
_HAS_RELATIVE = re.compile(rf"(?:\bmy |我的?)({RELATION}),? ?", re.IGNORECASE)
_GIVES_VALUE = re.compile(rf"(?:{wording.TOPIC_WORDS['secrets'].pattern})(?: is| ?[:：=是为])", re.IGNORECASE)
_LEVEL_OF_TOPIC = {"health": Level.PL3, "money": Level.PL3, "secrets": Level.PL4}


@dataclass(frozen=True, slots=True)
class Sentence:
    """One sentence of a message, from `start` on. `place` is its number among all sentences, `turn` its message's.
    `siblings` is how many sentences its message has.

    `present` is empty where nobody knows who was there. A `sitting` is a run of messages on one day with the same
    audience. `spans` count from the start of the sentence. `matters` are the projects, cases or patients concerned.
    """

    place: int
    turn: int
    message: Message
    conversation: int
    siblings: int
    start: int
    text: str
    speaker: str
    present: frozenset[str]
    sitting: int
    about: frozenset[str]
    named: frozenset[str]
    matters: frozenset[str]
    spans: tuple[Span, ...]
    topics: frozenset[str]
    level: Level
    asks: bool

    def sensitive_values(self) -> Iterator[tuple[Span, str]]:
        """The labelled words that would give it away elsewhere too. A date or the name of a project would not."""
        for span in self.spans:
            value, topic = span.text(self.text), TYPES[span.type].topic if span.type in TYPES else ""
            if span.level >= Level.PL3 and topic not in ("travel", "work") and terms(wording.TIME.sub("", value)):
                yield span, value


def directory_of(conversations: Sequence[Conversation], policy: Policy) -> Directory:
    """Everybody who owns, speaks, listens or is listed, with the roles that files, the policy and they give them."""
    people = [person for each in conversations for person in listed(each.extra.get("metadata", {}))]
    said = [(speaker_of(m, each.owner), m) for each in conversations for m in each.messages if m.role == "user"]
    names = [each.owner for each in conversations] + [name for speaker, m in said for name in (speaker, *m.audience)]
    people += map(Person, dict.fromkeys(filter(None, names)))
    bonds, known = bonds_of([each.extra for each in conversations], policy), Directory(people)
    # The policy speaks of every memory's people, and so adds only those who are close to somebody in this one.
    bonds = [bond for bond in bonds if known.called(bond.name) or known.called(bond.to)]
    for is_full in True, False:  # "Bo" may be the "Bo Li" of another bond.
        named = dict.fromkeys(name for bond in bonds for name in (bond.name, bond.to) if (" " in name) == is_full)
        people += [Person(name) for name in named if not known.called(name)]
        known = Directory(people)
    people += [Person(known.person(name).name, role) for role, rule in policy.roles.items() for name in rule.people]
    for speaker, message in said:
        people += [Person(speaker, kin=((_relation(word), speaker),)) for word in _IS_RELATIVE.findall(message.content)]
        for found in _HAS_RELATIVE.finditer(message.content):
            for start, _, meant in known.mentions(message.content[found.end() : found.end() + 40]):
                if not start and meant[0] in known.people:
                    people.append(Person(meant[0], kin=((_relation(found[1]), speaker),)))
    return Directory(people, bonds)


def _relation(word: str) -> str:
    return RELATIONS.get(word.casefold(), word)


def sentences_of(turns: Iterable[Turn], directory: Directory, policy: Policy) -> list[Sentence]:
    """Of consecutive turns. Whom a sentence is about may follow from those before it."""
    found: list[Sentence] = []
    for turn in turns:
        message, speaker, sitting = turn.message, turn.speaker, turn.sitting
        before = found[-1] if found and found[-1].sitting == sitting else None
        about = before.about if before and message.role != "user" else frozenset({speaker})
        others = next((m.about for m in found[:-9:-1] if m.sitting == sitting and m.speaker != speaker), about)
        whole = _matters(directory.named(message.content), directory) or directory.matters_of(speaker) or directory.main
        labels = message.in_force or ()
        for place, (start, end) in zip(turn.places, turn.ranges, strict=True):
            text = message.content[start:end]
            named, spans = directory.named(text), tuple(within(labels, start, end))
            if own := message.role == "user" and bool(FIRST_PERSON.search(_HEARSAY.sub("", text))):
                # "I can drive you to the scan" is about the other person too.
                about = frozenset({speaker}).union(
                    _subjects(text, directory) if named else (),
                    others if _tells_of_listener(text, spans) else (),
                )
            elif named:
                about = _subjects(text, directory) or about
            topics, level = _topics(text, spans, policy)
            sentence = Sentence(
                place=place,
                turn=turn.number,
                message=message,
                conversation=turn.conversation,
                siblings=len(turn.ranges),
                start=start,
                text=text,
                speaker=speaker,
                present=turn.present,
                sitting=sitting,
                about=about,
                named=frozenset(named),
                matters=(_matters(named, directory) or whole) | (directory.matters_of(speaker) if own else set()),
                spans=spans,
                topics=topics,
                level=level,
                asks=bool(_ASKS.search(text)),
            )
            found.append(sentence)
    return found


def _tells_of_listener(text: str, spans: Sequence[Span]) -> bool:
    """Whether "you" stands in a clause with something private, and is no mere "you know" or "since you ask"."""
    return any(
        _SECOND_PERSON.search(_ADDRESSING.sub("", text[start:end]))
        and (wording.topics_named(text[start:end]) or any(span.overlaps(start, end) for span in spans))
        for start, end, *_ in clauses(lowered(text))
    )


def _subjects(text: str, directory: Directory) -> frozenset[str]:
    """Those whom a sentence is about, and not those whom it addresses or tells of in passing: "don't tell Bob"."""
    return frozenset(
        name
        for start, end, meant in directory.mentions(text)
        for name in meant
        if name in directory.people
        and _AS_SUBJECT.match(text, end)
        and (start < 3 or not _AS_OBJECT.search(text, 0, start))
    )


def _matters(named: Iterable[str], directory: Directory) -> frozenset[str]:
    return frozenset().union(*map(directory.leads_to, named))


def _topics(text: str, spans: Sequence[Span], policy: Policy) -> tuple[frozenset[str], Level]:
    """The labels decide, and plain words such as "diagnosis" add what a detector may have missed."""
    topics = wording.topics_named(text) & _LEVEL_OF_TOPIC.keys()
    topics -= set() if _GIVES_VALUE.search(text) or wording.exact_values(text) else {"secrets"}
    topics |= {"money"} if wording.AMOUNT.search(text) else set()
    level = max([Level.PL1, *(span.level for span in spans), *map(_LEVEL_OF_TOPIC.__getitem__, topics)])
    topics |= {policy.types[span.type].topic if span.type in policy.types else "other" for span in spans}
    topics |= {LOGISTICS} if wording.TIME.search(text) else set()
    return frozenset(topics), level
