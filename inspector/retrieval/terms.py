"""The terms of a text: English stems, single and paired Chinese characters, and whole placeholders."""

import re
import threading

from Stemmer import Stemmer

from inspector.core.text import UNSPACED, Folded

PLACEHOLDER = re.compile(r"<[A-Za-z0-9_]+_[0-9]+[a-z]?>")
_PIECE = re.compile(
    f"(?P<placeholder><[a-z0-9_]+_[0-9]+)[a-z]?>|(?P<run>[{UNSPACED}]+)"
    f"|(?P<word>[^\\W_{UNSPACED}]+)(?:'[a-z]{{1,2}}\\b)?"
)
_ACCENT = re.compile("[\u0300-\u036f]")
_EMPTY = frozenset(
    "a about also am an and any are as at be been being but by can could did didn do does doesn doing don for from had "
    "has have having he her hers him his how i if in into is isn it its just me my of on or our s she should so some "
    "than that the their them then there these they this those to too us very was wasn we were what when where which "
    "while who whom whose why will with would you your "
    "的 了 是 在 我 你 您 他 她 它 们 吗 呢 吧 啊 呀 和 与 也 都 就 有 这 那 个 什 么 哪 怎 请 "
    "什么 怎么 我的 你的 他的 她的 我们 是什 是多 多少 请问".split()
)
_IRREGULAR = {
    form: forms.split()[0]
    for forms in (
        "become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, "
        "child children, choose chose chosen, come came, draw drew drawn, drink drank, drive drove driven, "
        "eat ate eaten, fall fell fallen, feel felt, find found, fly flew flown, forget forgot forgotten, "
        "get got gotten, give gave given, go went gone goes, grow grew grown, hear heard, hold held, keep kept, "
        "know knew known, lend lent, lose lost, make made, meet met, pay paid, ride rode ridden, run ran, say said, "
        "see saw seen, sell sold, send sent, sing sang sung, sleep slept, speak spoke spoken, spend spent, "
        "steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought, throw threw thrown, "
        "wear wore worn, win won, write wrote written"
    ).split(",")
    for form in forms.split()
}


class _Stemmers(threading.local):
    def __init__(self) -> None:
        self.english = Stemmer("english", 0)  # With a cache, it would keep words that were forgotten.


_stemmers = _Stemmers()


def terms(text: str, *, types: bool = False) -> list[str]:
    """With `types`, a placeholder also gives the words of its type, so that "email" finds `<Email_1>`."""
    words: list[str] = []
    others: list[str] = []
    for placeholder, run, word in _PIECE.findall(_ACCENT.sub("", Folded(text, loose=True).text)):
        if word:
            words.append(word)
        elif run:
            others += [*run, *map(str.__add__, run, run[1:])]
        else:
            others.append(f"{placeholder}>")  # Without its letter, which only tells the spelling.
            words += placeholder[1:].split("_")[:-1] if types else []
    stems: list[str] = _stemmers.english.stemWords([_IRREGULAR.get(w, w) for w in words if w not in _EMPTY])
    return stems + [term for term in others if term not in _EMPTY]
