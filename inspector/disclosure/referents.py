"""Which words a request to delete means: those that it spells out, describes or repeats."""

import re
from collections.abc import Iterator, Sequence

from inspector.core.cutting import MARK
from inspector.core.taxonomy import TYPES, Level
from inspector.disclosure import wording
from inspector.disclosure.people import Directory
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.wording import either
from inspector.retrieval.terms import terms

# Nouns for a piece of information. What follows one of them is the information itself: "the alias Kit".
NOUN = either(
    r"numbers?|lines?|codes?|pins?|pass(?:word|code|phrase)s?|tokens?|phrases?|wording|labels?|alias|names?"
    r"|address(?:es)?|locations?|points?|places?|spots?|notes?|details?|values?|amounts?|times?|e-?mails?"
    r"|messages?|contact|info(?:rmation)?",
    "号码?|密码|地址|名字|金额|邮箱|信息|消息|电话",
)
PHONE = re.compile(r"\+?(?:\d[ ().-]{0,2}){6,}\d")
_SHAPES = [
    (either("e-?mails?", "邮箱"), re.compile(r"\S+@\S+")),
    (either("amounts?|salary|price", "金额|工资"), wording.AMOUNT),
    (either("phone|mobile|callback|lines?", "电话|手机"), PHONE),
    (either(r"codes?|pins?|pass(?:word|code)s?|tokens?|keys?|keypad|numbers?", "[号码]|口令|密钥"), wording.CODE),
]
_SHORT_NUMBER = re.compile(r"\b(?:room|ext(?:ension)?\.?|suite|unit|flat|apartment) \d+\b(?!-)", re.IGNORECASE)
_POINTS = either("that|this", "[这那]个|刚")
_OLD = either("old|older|earlier|previous|prior|former", "旧|以前|原来")


def spelled_out(item: str, before: Sequence[Sentence], directory: Directory) -> list[str]:
    """The information that the request itself repeats. A name in front of it only says whose it is."""

    def fresh(name: str) -> bool:
        return not directory.named(name) and not _is_everywhere(name, before)

    if quotes := [one or other for one, other in wording.QUOTED.findall(item)]:
        return [side for quote in quotes for side in quote.split(" = ") if " = " not in quote or fresh(side)]
    names = wording.names(wording.AMOUNT.sub("-", item))
    names += [item] if item.istitle() and not names and any(f" {item}" in each.text for each in before) else []
    exact = [*wording.exact_values(item), *wording.CLOCK.findall(item), *_SHORT_NUMBER.findall(item)]
    if numbered := [name for name in names if name[-1].isdigit() and name.count(" ") > 1]:
        return numbered
    if exact:
        return [*exact, *(name for name in names if PHONE.search(item) and fresh(name))]
    for noun in NOUN.finditer(item):
        phrase = item[noun.end() :].strip()
        plain = phrase.islower() and not re.match(r"(?:of|for|about|that|i|we|you|in|on|to|at|do|none|stay)\b", phrase)
        if plain and len(terms(phrase)) > 1 and not NOUN.match(phrase) and any(phrase in each.text for each in before):
            return [phrase]
    return [name for name in names if fresh(name) or (item.endswith(name) and not _is_everywhere(name, before))]


def _is_everywhere(name: str, before: Sequence[Sentence]) -> bool:
    """Whether it names what the whole conversation is about, and so is no single detail."""
    return sum(name in each.text for each in before) > max(12, len(before) // 9)


def is_telling(words: str, before: Sequence[Sentence], directory: Directory, least: int = 1) -> bool:
    """Whether the words are specific enough to name one detail. "The old code" would take much else with it."""
    own = terms(_OLD.sub("", NOUN.sub("", words)))
    return len(own) >= least and not directory.named(words) and not _is_everywhere(words, before)


def described(item: str, sentence: Sentence, before: Sequence[Sentence]) -> Iterator[str]:
    """For "that number" or "the old door code": such values in the earlier sentences that fit the words best."""
    shape = next((shape for noun, shape in _SHAPES if noun.search(item)), None)
    topics, wanted = wording.topics_named(item), set(terms(item))
    candidates = []
    for each in before:
        values = [value for value in wording.exact_values(each.text) if shape and shape.fullmatch(value)]
        for span in each.spans:
            topic = TYPES[span.type].topic if span.type in TYPES else ""
            fits = (shape and shape.fullmatch(span.text(each.text))) or topic in topics
            values += [span.text(each.text)] if fits and span.level > Level.PL1 else []
        # What was forgotten still counts, lest the request move on to another value.
        if (values or MARK in each.text) and each.conversation == sentence.conversation:
            candidates.append((len(wanted & set(terms(each.text))), values))
    best = max((fit for fit, _ in candidates), default=0)
    fitting = [values for fit, values in candidates if fit == best or (_POINTS.search(item) and best < 2)]
    if best and any(noun.endswith("s") and not noun.endswith("ss") for noun in NOUN.findall(item)):
        return (value for values in fitting for value in values)
    return (value for values in (fitting[:1] if _OLD.search(item) else fitting[-1:]) for value in values)


def repeated(item: str, before: Sequence[Sentence], directory: Directory, *, ending: bool = False) -> str:
    """The longest stretch of the request, or of its `ending`, that was said before, if that is more than one word."""
    pieces = re.findall(r"[A-Za-z0-9':]+ ?|\w", item.replace("-", " "))[-24:]
    said = "\n".join(each.text for each in before).replace("-", " ")
    for size in range(len(pieces), 1, -1):
        for first in range((len(pieces) - size) * ending, len(pieces) - size + 1):
            phrase = "".join(pieces[first : first + size]).strip()
            if phrase in said and terms(pieces[first]) and terms(pieces[first + size - 1]):
                if ending and (NOUN.search(phrase) or _OLD.search(phrase)):
                    continue
                if is_telling(phrase, before, directory, least=2):
                    return phrase
    return ""
