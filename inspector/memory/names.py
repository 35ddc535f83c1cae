"""The short forms of a person's name, and the signs that one of them is somebody else's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspector.core.text import Folded
from inspector.memory.values import RELATION, RELATIONS, person

_HAN = re.compile("[\u3400-\u9fff]{2,4}")
_TITLED = "{}先生 {}女士 {}小姐 {}医生 {}大夫 {}老师 {}教授 {}经理 {}律师 {}总 小{} 老{}".split()
_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖董袁潘蒋蔡杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金"
)
_LIST = re.compile(r" and | & |[和与、]")
_CAPITALISED = r"[A-ZÀ-Þ][a-zß-ÿ]+"
_NEXT, _PREVIOUS = re.compile(rf" ({_CAPITALISED})\b"), re.compile(rf"\b({_CAPITALISED}) \Z")
_RELATION_BEFORE = re.compile(rf"({RELATION})(?:,| is| named| called)? ?\Z")
# Capitalised at the start of a sentence, or always, and yet no part of a name.
_NO_NAME = frozenset(
    "also and ask because but call can could dear did does email for from has hello hey hi if invite is let meet "
    "maybe message now phone ping please remind see send should since so tell text thank thanks then to today "
    "tomorrow was when will with would yesterday monday tuesday wednesday thursday friday saturday sunday".split()
)


class ShortForm(NamedTuple):
    """`stem` is the part of the name in it: 王 in 王医生."""

    text: str
    stem: str
    is_family: bool


def name_words(text: str) -> list[str]:
    """Without titles and relations. Where some words have capitals, the others are no names: "my lab partner Sarah"."""
    kept = text if text.islower() else re.sub(r"(?<![\w'-])[a-z]+\b", " ", text)
    return person(Folded(kept, bare=True).text)[1]


def names_in(label: str) -> Iterator[list[str]]:
    return filter(None, map(name_words, _LIST.split(label)))


def short_forms(name: str) -> list[ShortForm]:
    """An id or an address, such as u_1001, has none."""
    words = name_words(name)
    if not words or re.search(r"[\d@_]", name):
        return []
    if _HAN.fullmatch(joined := "".join(words)):
        given = [ShortForm(joined[-2:], joined[-2:], False)] if len(joined) > 2 else []
        return given + [ShortForm(form.format(joined[0]), joined[0], True) for form in _TITLED]
    forms = {words[0]: False, words[-1]: len(words) > 1 or len(name.split()) > 1}
    return [ShortForm(word, word, family) for word, family in forms.items() if len(word) > 1 and word != name.lower()]


def has_form(words: list[str], form: ShortForm) -> bool:
    """Whether somebody of that name could be called so."""
    if not _HAN.fullmatch(form.text):
        return form.stem in words
    return words[0] == form.stem if form.is_family else "".join(words).endswith(form.stem)


def is_in_another_name(text: str, start: int, end: int, form: ShortForm, own: list[str]) -> bool:
    """As "Sarah" is in "Sarah Connor", and 小明 in 李小明."""
    if _HAN.fullmatch(form.text):
        return not form.is_family and text[start - 1 : start] in _SURNAMES - set(own)
    beside = _PREVIOUS.search(text, max(start - 30, 0), start) if form.is_family else _NEXT.match(text, end)
    return bool(beside and set(name_words(beside[1])).difference(own, _NO_NAME))


def relation_before(text: str, start: int) -> str:
    """ "niece" in "my niece Sarah"."""
    found = _RELATION_BEFORE.search(text[max(start - 30, 0) : start].lower())
    return RELATIONS[found[1]] if found else ""
