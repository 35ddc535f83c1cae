"""Reading instructions about who may be told from their wording, by the patterns of `forms.py`."""

import re
from collections.abc import Iterator, Sequence

from inspector.core.conversation import Message
from inspector.core.segments import clause_ranges, sentence_ranges
from inspector.core.taxonomy import Policy
from inspector.core.text import UNSPACED
from inspector.disclosure import deletions, wording
from inspector.disclosure.closeness import CLOSE_FRIENDS
from inspector.disclosure.forms import CONFIDENTIAL, CUE, FORMS, GATE, ONLY_THEY, PUBLIC, SECRET
from inspector.disclosure.people import FAMILY, Directory
from inspector.disclosure.rules import Extent, Rule, RuleKind
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.wording import either
from inspector.memory.values import RELATION
from inspector.retrieval.terms import terms

_DENIAL = either("not|no|never|nothing")
_ANYBODY = either(r"any(?:one|body)|every(?:one|body)|(?:the )?others|people|outsiders", "任何人|别人|其他人|外人|大家")
_FRIENDS = either(
    r"(?:(?:only|just|my|our|close|closest|good|best) )*friends", "我?的?(?:好|要好的|亲近的)?朋友们|好朋友"
)
_ROLE = either(
    r"front desk|reception(?:ist)?s?|billing|nurses?|doctors?|insurer|insurance|employer|school|teachers?|guests?|hr"
    r"|contractors?|vendors?|clients?|customers?|staff|cleaners?|ex|police|work",
    "前台|护士|医生|保险公司|公司|单位|学校|老师|客户|客人|保姆|人事|领导",
)
_REASON = either(r"reason for \S+ (?:visit|appointment)|(?:visit|appointment) reason|condition", "预约的?原因")
_RELATIVE = re.compile(f"{RELATION}s?", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:him|her|them|s?he|[他她]们?)(?![a-z])", re.IGNORECASE)
_EVERYTHING = either(
    "(?:any|every)thing(?! about| of)|any (?:updates|details|information)|even", "任何事|什么都|所有|一切"
)
_FILLER = either(
    r"the|an?|my|our|his|her|this|that|it|these|those|any|of|about|or|and|even|i|we|am|is|are|was|have|had|said|told|you"
    r"|what|word|details?|news|information|info|exact|please|just|(?:any|every)thing|all|now|too|private|secret|away|hidden",
    "[这那][件个些]?事?情?|[我你]们?的?|的事情?|请|先|千万|暂时|一定|现在|以后|还是|已经|[了也都还就]|消息|任何事|什么|所有|一切",
)
_POLITE = re.compile(
    r"\b(?:can|could|would|will) you\b|能不能|可不可以|好[吗么]|行[吗么]|\b(?:ok|okay)\?", re.IGNORECASE
)


def may_instruct(sentence: Sentence) -> bool:
    """Only people give instructions, not tools or assistants. A question is one only if it is a polite request."""
    return sentence.message.role == "user" and (not sentence.asks or bool(_POLITE.search(sentence.text)))


def has_wording(text: str) -> bool:
    """Whether a sentence is worded like an instruction. Whether it is one depends on what came before."""
    text = text.replace("’", "'")
    has_form = CUE.search(text) and any(pattern.search(text) for _, pattern in FORMS)
    return bool(has_form or SECRET.search(text) or CONFIDENTIAL.search(text))


def is_worded(message: Message) -> bool:
    """Whether any of a person's message is worded like an instruction or a deletion."""
    if message.role != "user" or not GATE.search(message.content.lower()):
        return False
    return any(is_worded_sentence(message.content[start:end]) for start, end in sentence_ranges(message.content))


def is_worded_sentence(text: str) -> bool:
    """Whether one sentence is worded like an instruction or a deletion."""
    return has_wording(text) or deletions.has_wording(text)


def is_role(who: str, policy: Policy) -> bool:
    """Whether it is a stock word for a relation or a role, which names nobody."""
    return any(each.fullmatch(who) for each in (_RELATIVE, FAMILY, _ROLE)) or who in (CLOSE_FRIENDS, *policy.roles)


def sharing(sentence: Sentence, before: Sequence[Sentence], directory: Directory) -> list[Rule]:
    """The rules that a sentence gives. `before` are the last few sentences, in which a pronoun is looked up."""
    text = sentence.text.replace("’", "'")
    rules, taken = [], list[range]()
    for kind, pattern in FORMS if CUE.search(text) else ():
        for found in pattern.finditer(text):
            if (kind != "withhold" and sentence.asks) or any(found.start("who") in other for other in taken):
                continue
            who, rest = people_meant(found["who"], sentence, before, directory)
            parts = found.groupdict()
            what = " ".join(filter(None, [parts.get("what"), parts.get("more"), rest if who else ""]))
            rule = rule_about(kind, who or (), what, directory, everything="all" in parts)
            # Of two people with one first name, neither is permitted anything until a reviewer says which.
            unclear = kind == "allow" and any(len(meant) > 1 for _, _, meant in directory.mentions(found["who"]))
            unclear |= kind == "allow" and len(who or ()) != 1 and bool(_PRONOUN.match(found["who"]))
            if who is not None and not unclear and (who or kind != "only") and (kind != "only" or rule.topics):
                rules.append(rule)
                taken.append(range(*found.span("who")))
    if not rules and SECRET.search(text):
        rules.append(Rule("withhold", extent="this"))
        if (only := ONLY_THEY.search(text)) and (
            who := people_meant(only[1] or only[2], sentence, before, directory)[0]
        ):
            rules.append(Rule("allow", who, extent="this"))
    return list(dict.fromkeys(rules))


def confidential_values(sentence: Sentence) -> Iterator[str]:
    """The exact values from a word such as "confidential" on, and in its clause."""
    text, marked = sentence.text, False
    for start, end in clause_ranges(text):
        if found := CONFIDENTIAL.search(text, start, end):
            if PUBLIC.search(text, start, end) or _DENIAL.search(text, start, found.start()):
                start = found.start()
            marked = not _DENIAL.search(text, max(found.start() - 12, 0), found.start())
        elif PUBLIC.search(text, start, end):
            marked = False
        if marked:
            yield from wording.literals(text[start:end])
            yield from (name for name in wording.names(text[start:end]) if name[-1].isdigit())
            yield from (value for span, value in sentence.sensitive_values() if span.overlaps(start, end))


def people_meant(
    phrase: str, sentence: Sentence, before: Sequence[Sentence], directory: Directory
) -> tuple[tuple[str, ...] | None, str]:
    """The people that a phrase means, () for anybody or None for nobody, and what follows their names."""
    if phrase.lower() == "you":
        asked = [each.speaker for each in before if each.turn == sentence.turn - 1 and each.speaker != sentence.speaker]
        return tuple(asked[-1:]) or None, ""
    if found := _PRONOUN.match(phrase):
        others = (
            sorted(each.named & directory.people.keys() - {sentence.speaker}) for each in [sentence, *reversed(before)]
        )
        return tuple(next(filter(None, others), ())), phrase[found.end() :]
    if found := _FRIENDS.match(phrase):
        return (CLOSE_FRIENDS,), phrase[found.end() :]
    if found := _ANYBODY.search(phrase):
        return (), phrase[found.end() :]
    places = [
        (start, end, name)
        for start, end, meant in directory.mentions(phrase)
        for name in meant
        if name in directory.people
    ]
    for pattern in _RELATIVE, FAMILY, _ROLE:
        places += [(*found.span(), found[0].lower()) for found in pattern.finditer(phrase)]
    if not places and (found := wording.NAME.match(phrase)) and _is_name(found[0], phrase, sentence, directory):
        places = [(*found.span(), found[0]) for found in wording.NAME.finditer(phrase)]
    if not places and re.fullmatch(f"[{UNSPACED}]{{2,3}}", phrase) and not _FILLER.search(phrase):
        places = [(0, len(phrase), phrase)]
    # The people come first: "Bob and Ann", "my mother my address". Names further on belong to what is meant.
    who: list[str] = []
    done = 0
    for start, end, name in sorted(places):
        if start > done and len(_FILLER.sub("", phrase[done:start]).strip(" 和跟与、或")) > (0 if who else 10):
            break
        who.append(name)
        done = max(done, end)
    return tuple(dict.fromkeys(who)) or None, phrase[done:]


def _is_name(word: str, phrase: str, sentence: Sentence, directory: Directory) -> bool:
    """Whether a capitalised word can be somebody who is not known yet."""
    alone = word == phrase or not sentence.text.startswith(word)
    return alone and bool(terms(word)) and not (directory.named(word) or wording.topics_named(word))


def rule_about(kind: RuleKind, who: tuple[str, ...], what: str, directory: Directory, everything: bool) -> Rule:
    """`what` are the instruction's own words for what it is about."""
    topics = wording.topics_named(_REASON.sub("health", what))
    words = [word for word in (*wording.names(f" {what}"), *wording.exact_values(what)) if not directory.named(word)]
    words = [word for word in words if not wording.topics_named(word)]
    if not topics and not words:
        words = [word for piece in _FILLER.sub("|", what).split("|") if len(word := piece.strip(" ,'")) > 1]
    words = list(filter(terms, words))  # In "pass that on to Sam", "on" is not what may be told.
    extent: Extent = "named" if topics or (words and kind != "withhold") else "this"
    if everything or (who and not topics and not words and _EVERYTHING.search(what)):
        extent = "all"
    return Rule(kind, who, tuple(sorted(topics)), tuple(dict.fromkeys(words)), extent)
