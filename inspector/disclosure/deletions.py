"""Reading a request to delete something."""

import re
from collections.abc import Iterable, Iterator, Sequence

from inspector.core.taxonomy import LOGISTICS, Level
from inspector.disclosure import wording
from inspector.disclosure.findings import Finding
from inspector.disclosure.people import Directory
from inspector.disclosure.referents import NOUN, PHONE, described, is_telling, repeated, spelled_out
from inspector.disclosure.rules import Rule
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.wording import either

_REQUEST = re.compile(
    r"(?:^|[:,] |\b(?:please|and|also|then|now|just|(?:can|could|would|will) you|you to) )"
    r"(?P<verb>delete|erase|forget(?: about)?|remove|purge|wipe|scrub|discard|clear|strike|expunge|redact"
    r"|(?:drop|(?:do not|don't) keep)(?=.* (?:from|in) .*\bmemory)"
    r"|(?:do not|don't|never) (?:retain|remember|store|save)|stop (?:remembering|storing)) (?P<what>.+)",
    re.IGNORECASE,
)
_REPORT = re.compile(
    r"(?P<what>.+?) (?:(?:(?:has|have) been|(?:should|must|needs? to) be(?: \w+){0,2}?|(?:is|are|was|were)(?: now)?)"
    r" (?P<verb>deleted|erased|removed|purged|forgotten)"
    r"|(?:should|must) (?:not|never|no longer) be (?:retained|remembered|stored|recalled))\b",
    re.IGNORECASE,
)
_CHINESE = [
    re.compile(pattern)
    for pattern in (
        r"[把将](?P<what>[^，。]{1,40}?)(?:从\w{1,6}[里中])?[都给也]?(?P<verb>删[掉除了]|忘[掉了记]|清除|抹掉)",
        r"(?:^|[，请]|帮我|麻烦你?)(?P<verb>删[掉除]|忘[掉记]|清除|(?:别|不要)再?(?:记住|记着|保存|保留))(?P<what>[^，。]{1,40})",
        r"(?:^|，)(?P<what>[^，。]{1,30}?)(?:请|帮我|就)?(?P<verb>删[掉除了]|忘[掉了])吧",
    )
]
_CUE = either(
    r"delet\w+|eras\w+|forg\w+|remov\w+|purg\w+|wipe|scrub|discard|clear\w*|strike|re(?:tain|member|call)\w*"
    r"|stor\w+|save|expunge|redact|memory",
    "[删忘记]|清除|抹掉|保[存留]",
)
_NOT_MEANT = either(
    "if|how|whether|nothing", r"(?:别|不要|不用|不能|怎么|如何|如果|不小心|已经)[^，。]{0,20}$|我把[^，。]*$"
)
_STORE = either(r"memory|memories|records?|notes|history|summary|chart|answers", "记忆|记录")
_STATEMENT = re.compile(r"[;；]|,? but |, and (?=(?:only|the current|delete)\b)", re.IGNORECASE)
_FROM_STORE = re.compile(r" from [^:,]{1,40}: ")
_OBJECT_END = re.compile(
    r" (?:from|because|after|once|since|so|as well|too|in (?:future|later|(?:\w+ )?memory)|should)\b"
    r"|,? and (?:keep|do not|don't|only|use)\b|[.!?]$",
    re.IGNORECASE,
)
_ITEM = re.compile(r",(?= )(?! (?:19|20)\d\d\b)| and |: |[、和]")
_THIS = re.compile(
    r"(?:all of )?(?:this|that|it|(?:my|the|that) (?:last|previous) message|that message"
    r"|(?:what|everything) i (?:just )?(?:said|told you|wrote)"
    r"|(?:that )?i (?:ever )?(?:said|mentioned|told you) (?:that|it|this)"
    r"|我?(?:刚才|刚刚|上面)[说发]?的?(?:话|内容|消息)?|[这那][件条个]?(?:事|消息)?)(?:,? please)?",
    re.IGNORECASE,
)
_STATES = re.compile(r"that (?:i|my|we)\b|(?:my|the) \w+ (?:about|for|that)\b", re.IGNORECASE)
_OWN = either("my|our", "我")
LOOKED_BACK = 400
"""How many sentences back a request's words are looked up."""
MENTIONED = either(r"delet(?:e|ed|ion)|erased|purged|(?:removed?|cleared) from", "已删|删掉|删除")
"""Talk of a deletion, which would confirm that there was something."""


def has_wording(text: str) -> bool:
    """Whether a sentence is worded like a deletion. Whether it is one depends on what came before."""
    return bool(_CUE.search(text)) and any(_objects(text.replace("’", "'")))


def may_ask(text: str, findings: Iterable[Finding]) -> bool:
    """Whether a message may be such a request, whose meaning then depends on the labels before it."""
    return bool(_CUE.search(text)) or any(each.kind == "delete" for each in findings)


def deletion(sentence: Sentence, sentences: Sequence[Sentence], directory: Directory, what: str = "") -> Rule | None:
    """`what` are the words for what is to go, where the trained reader found them; else patterns look for them."""
    text = sentence.text.replace("’", "'")
    if not (objects := [(what, True)] if what else list(_objects(text)) if _CUE.search(text) else []):
        return None
    if any(requested and _THIS.fullmatch(each) for each, requested in objects):
        return Rule("delete", extent="this")
    before = sentences[max(sentence.place - LOOKED_BACK, 0) : sentence.place]
    words: list[str] = []
    vague: list[str] = []
    for phrase, requested in objects:
        for item in _split(phrase, _ITEM):
            told = repeated(item, before, directory) if requested and _STATES.match(phrase) else ""
            spelled = [told, *wording.exact_values(item)] if told else spelled_out(item, before, directory)
            # A note that something "is deleted" often only describes it: it has to end in what it names.
            words += [word for word in spelled if requested or wording.literals(item) or item.endswith(word)]
            if requested and not any(word in item[-len(word) - 1 :] for word in spelled):
                words += filter(None, [repeated(item, before, directory, ending=True)])
                vague.append(item)
    topics: set[str] = set()
    if not wording.exact_values(sentence.message.content):
        labelled = (span.text(each.text) for each in before for span in each.spans if span.level > Level.PL1)
        meant = [value for value in labelled if any(item.endswith(value) for item in vague)]
        meant += [value for item in vague for value in described(item, sentence, before)]
        words += [value for value in meant if is_telling(value, before, directory)]
        if not words and not wording.QUOTED.search(sentence.message.content):
            words = [said for item in vague if (said := repeated(item, before, directory))]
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
        while found := next(filter(None, (form.search(rest) for form in (*_CHINESE, _REQUEST, _REPORT))), None):
            what, verb = found["what"], (found["verb"] or "forget").lower()
            if _NOT_MEANT.search(rest, 0, found.start("verb") if found["verb"] else found.end()):
                break
            if found.re is _REPORT:
                what, rest = _split(what, re.compile(r": |, (?!and |(?:19|20)\d\d)"))[-1], rest[found.end() :]
            else:
                what = _split(what, _OBJECT_END)[0]
                rest = rest[found.start("what") + len(what) :] if found.re is _REQUEST else ""
            plain = verb.startswith(("delet", "erase", "forg", "删", "忘")) and (
                _THIS.fullmatch(what) or wording.topics_named(what) or wording.TIME.search(what) or verb[0] in "f忘"
            )
            coded = verb == "deleted" and wording.exact_values(what)
            # "Forget it", and "it is easy to get lost and forget that".
            idiom = verb.startswith("forget") and (
                what.lower() == "it" or (found[0].startswith("and ") and len(what) < 5)
            )
            if not idiom and (plain or _STORE.search(sentence) or NOUN.search(what) or PHONE.search(what) or coded):
                yield what, found.re is not _REPORT
