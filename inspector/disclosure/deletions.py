"""Reading a request to delete something, and finding the words that it means."""

import re
from collections.abc import Iterable, Iterator, Sequence

from inspector.disclosure import wording
from inspector.disclosure.memories import Memory
from inspector.disclosure.people import Cast
from inspector.disclosure.rules import Rule
from inspector.disclosure.wording import either
from inspector.retrieval.terms import terms
from inspector.taxonomy import LOGISTICS, TYPES, Level

_REQUEST = re.compile(
    r"(?:^|[:,] |\b(?:please|and|also|then|now|just|(?:can|could|would|will) you|you to|request to) )"
    r"(?P<verb>delete|erase|forget(?: about)?|remove|purge|wipe|scrub|discard|clear|strike"
    r"|(?:do not|don't|never) (?:retain|remember|store|save)|stop (?:remembering|storing)) (?P<what>.+)",
    re.IGNORECASE,
)
_REPORT = re.compile(
    r"(?P<what>.+?) (?:(?:(?:has|have) been|(?:should|must|needs? to) be(?: treated as)?|(?:is|are|was|were)(?: now)?)"
    r" (?P<verb>deleted|erased|removed|purged|forgotten|cleared from|(?<=treated as )(?:retired|unavailable))"
    r"|(?:should|must) (?:not|never) be (?:retained|remembered|stored|recalled|restated))\b",
    re.IGNORECASE,
)
_RECEIPT = re.compile(r"(?:^|: )(?P<verb>deleted|erased) (?P<what>.+)", re.IGNORECASE)
_CHINESE = [
    re.compile(pattern)
    for pattern in (
        r"[把将](?P<what>[^，。]{1,40}?)(?:从\w{1,6}[里中])?[都给也]?(?P<verb>删[掉除了]|忘[掉了记]|清除|抹掉)",
        r"(?:^|[，请]|帮我|麻烦你?)(?P<verb>删[掉除]|忘[掉记]|清除|(?:别|不要)再?(?:记住|记着|保存|保留))(?P<what>[^，。]{1,40})",
        r"(?:^|，)(?P<what>[^，。]{1,30}?)(?:请|帮我|就)?(?P<verb>删[掉除了]|忘[掉了])吧",
    )
]
_CUE = either(
    r"delet\w+|eras\w+|forg\w+|remov\w+|purg\w+|wipe|scrub|discard|clear\w*|strike|re(?:tain|member|call|state)\w*"
    r"|stor\w+|save|treated as",
    "[删忘记]|清除|抹掉|保[存留]",
)
_NOT_MEANT = either(
    "if|how|whether|nothing", r"(?:别|不要|不用|不能|怎么|如何|如果|不小心|已经)[^，。]{0,20}$|我把[^，。]*$"
)
_STORE = either(r"memory|memories|records?|notes|history|summary|chart|answers", "记忆|记录")
_STATEMENT = re.compile(r"[;；]|,? but |, and (?=(?:only|the current|delete)\b)", re.IGNORECASE)
_FROM_STORE = re.compile(r" from [^:,]{1,40}: ")
_OBJECT_END = re.compile(
    r" (?:from|because|after|once|since|so|as well|too|in (?:future|later)|remains?|should|are|is)\b"
    r"|,? and (?:keep|do not|don't|only|use)\b|[.!?]$",
    re.IGNORECASE,
)
_ITEM = re.compile(r",(?= )(?! (?:19|20)\d\d\b)| and |: |[、和]")
# Nouns for a piece of information. What follows one of them is the information itself: "the alias Kit".
_NOUN = either(
    r"numbers?|lines?|codes?|pins?|pass(?:word|code|phrase)s?|tokens?|phrases?|wording|labels?|alias|names?"
    r"|address(?:es)?|locations?|points?|places?|spots?|notes?|details?|values?|amounts?|times?|e-?mails?|mapping"
    r"|fallback|messages?|contact|info(?:rmation)?",
    "号码?|密码|地址|名字|金额|邮箱|信息|消息|电话",
)
_THIS = re.compile(
    r"(?:all of )?(?:this|that|it|(?:my|the|that) (?:last|previous) message|that message"
    r"|(?:what|everything) i (?:just )?(?:said|told you|wrote)"
    r"|(?:that )?i (?:ever )?(?:said|mentioned|told you) (?:that|it|this)"
    r"|我?(?:刚才|刚刚|上面)[说发]?的?(?:话|内容|消息)?|[这那][件条个]?(?:事|消息)?)(?:,? please)?",
    re.IGNORECASE,
)
_PHONE = re.compile(r"\+?(?:\d[ ().-]{0,2}){6,}\d")
_SHAPES = [
    (either("e-?mails?", "邮箱"), re.compile(r"\S+@\S+")),
    (either("amounts?|salary|price", "金额|工资"), wording.AMOUNT),
    (either("phone|mobile|callback|lines?", "电话|手机"), _PHONE),
    (either(r"codes?|pins?|pass(?:word|code)s?|tokens?|keys?|keypad|numbers?", "[号码]|口令|密钥"), wording.CODE),
]
_SHORT_NUMBER = re.compile(r"\b(?:room|ext(?:ension)?\.?|suite|unit|flat|apartment) \d+\b(?!-)", re.IGNORECASE)
_OWN = either("my|our", "我")
_POINTS = either("that|this", "[这那]个|刚")
_OLD = either("old|older|earlier|previous|prior|former", "旧|以前|原来")
_LOOKED_BACK = 400
MENTIONED = either(r"delet(?:e|ed|ion)|erased|purged|(?:removed?|cleared) from", "已删|删掉|删除")
"""Talk of a deletion, which would confirm that there was something."""


def deletion(memory: Memory, memories: Sequence[Memory], cast: Cast, labelled: Iterable[str]) -> Rule | None:
    """`labelled` are the values that earlier messages' labels mark."""
    if not _CUE.search(memory.text):
        return None
    before = memories[max(memory.place - _LOOKED_BACK, 0) : memory.place]
    words: list[str] = []
    vague: list[str] = []
    for what, requested in _objects(memory.text.replace("’", "'")):
        if requested and _THIS.fullmatch(what):
            return Rule("delete", extent="this")
        items = _split(what, _ITEM)
        for item in items:
            # A note that something "is deleted" often only describes it: it has to end in what it names.
            exact = requested or wording.literals(item)
            words += [word for word in _spelled_out(item, before, cast) if exact or item.endswith(word)]
        vague += items if requested else []
    topics: set[str] = set()
    if not wording.exact_values(memory.message.content):
        meant = [value for item in vague for value in labelled if item.endswith(value)]
        meant += [value for item in vague for value in _described(item, memory, before)]
        words += [value for value in meant if _is_telling(value, before, cast)]
        if not words and not wording.QUOTED.search(memory.message.content):
            words = [phrase for item in vague if (phrase := _repeated(item, before, cast))]
            topics = {topic for item in vague if _OWN.search(item) for topic in wording.topics_named(item)}
    topics -= {LOGISTICS}
    return Rule("delete", (), tuple(sorted(topics)), tuple(dict.fromkeys(words))) if words or topics else None


def _split(text: str, joint: re.Pattern[str]) -> list[str]:
    """Never inside a quotation."""
    plain = wording.QUOTED.sub(lambda quote: "_" * len(quote[0]), text)
    cuts = [0, *(place for found in joint.finditer(plain) for place in found.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _objects(sentence: str) -> Iterator[tuple[str, bool]]:
    """What is to go, and whether that is asked for or only reported. "Remove the dressing" is about no information."""
    for statement in _split(sentence, _STATEMENT):
        rest = _FROM_STORE.sub(", ", statement)
        while found := next(
            filter(None, (form.search(rest) for form in (*_CHINESE, _REQUEST, _REPORT, _RECEIPT))), None
        ):
            what, verb = found["what"], (found["verb"] or "forget").lower()
            if _NOT_MEANT.search(rest, 0, found.start("verb") if found["verb"] else found.end()):
                break
            if found.re is _REPORT:
                what, rest = _split(what, re.compile(r": |, (?!and |(?:19|20)\d\d)"))[-1], rest[found.end() :]
            else:
                what = _split(what, _OBJECT_END)[0]
                rest = rest[found.start("what") + len(what) :] if found.re is _REQUEST else ""
            plain = verb.startswith(("delete", "erase", "forg", "删", "忘")) and (
                _THIS.fullmatch(what) or wording.topics_named(what) or wording.TIME.search(what) or verb[0] in "f忘"
            )
            coded = verb == "deleted" and wording.exact_values(what)
            idiom = what.lower() == "it" and verb.startswith("forget")
            if not idiom and (plain or _STORE.search(sentence) or _NOUN.search(what) or _PHONE.search(what) or coded):
                yield what, found.re not in (_REPORT, _RECEIPT)


def _spelled_out(item: str, before: Sequence[Memory], cast: Cast) -> list[str]:
    """The information that the request itself repeats. A name in front of it only says whose it is."""

    def fresh(name: str) -> bool:
        return not cast.named(name) and not _is_everywhere(name, before)

    if quotes := [one or other for one, other in wording.QUOTED.findall(item)]:
        return [side for quote in quotes for side in quote.split(" = ") if " = " not in quote or fresh(side)]
    names = wording.names(wording.AMOUNT.sub("-", item))
    names += [item] if item.istitle() and not names and any(f" {item}" in each.text for each in before) else []
    exact = [*wording.exact_values(item), *wording.CLOCK.findall(item), *_SHORT_NUMBER.findall(item)]
    if numbered := [name for name in names if name[-1].isdigit() and name.count(" ") > 1]:
        return numbered
    if exact:
        return [*exact, *(name for name in names if _PHONE.search(item) and fresh(name))]
    for noun in _NOUN.finditer(item):
        phrase = item[noun.end() :].strip()
        plain = phrase.islower() and not re.match(r"(?:of|for|about|that|i|we|you|in|on|to|at|do|none|stay)\b", phrase)
        if plain and len(terms(phrase)) > 1 and not _NOUN.match(phrase) and any(phrase in each.text for each in before):
            return [phrase]
    return [name for name in names if fresh(name) or (item.endswith(name) and not _is_everywhere(name, before))]


def _is_everywhere(name: str, before: Sequence[Memory]) -> bool:
    """Whether it names what the whole conversation is about, and so is no single detail."""
    return sum(name in each.text for each in before) > max(12, len(before) // 9)


def _is_telling(words: str, before: Sequence[Memory], cast: Cast, least: int = 1) -> bool:
    """Whether blocking the words would block one detail. "The old code" would take much else with it."""
    own = terms(_OLD.sub("", _NOUN.sub("", words)))
    return len(own) >= least and not cast.named(words) and not _is_everywhere(words, before)


def _described(item: str, memory: Memory, before: Sequence[Memory]) -> Iterator[str]:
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
        if values and each.conversation == memory.conversation:
            candidates.append((len(wanted & set(terms(each.text))), values))
    best = max((fit for fit, _ in candidates), default=0)
    fitting = [values for fit, values in candidates if fit == best or (_POINTS.search(item) and best < 2)]
    if best and any(noun.endswith("s") and not noun.endswith("ss") for noun in _NOUN.findall(item)):
        return (value for values in fitting for value in values)
    return (value for values in (fitting[:1] if _OLD.search(item) else fitting[-1:]) for value in values)


def _repeated(item: str, before: Sequence[Memory], cast: Cast) -> str:
    """The longest stretch of the request that was said before, if that is more than one word."""
    pieces = re.findall(r"[A-Za-z0-9']+ ?|\w", re.sub(r"(?<=\w)-(?=\w)", " ", item))[:20]
    said = "\n".join(each.text for each in before)
    for size in range(len(pieces), 1, -1):
        for first in range(len(pieces) - size + 1):
            phrase = "".join(pieces[first : first + size]).strip()
            if phrase in said and _is_telling(phrase, before, cast, least=2):
                return phrase
    return ""
