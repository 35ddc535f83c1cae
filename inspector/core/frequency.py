"""How common a word is, by wordfreq's lists."""

from functools import cache
from itertools import chain, islice

_WITH_CAPITALS = ("en", "de", "fr", "es", "pt", "ru")
_COMMON = 7000


@cache
def commonest(language: str, count: int = _COMMON) -> frozenset[str]:
    from wordfreq import available_languages, read_cBpack

    # By frequency. The library's own `top_n_list` would keep each whole list in memory.
    words = chain.from_iterable(read_cBpack(available_languages("small")[language]))
    return frozenset(islice(filter(lambda word: not word[0].isdigit(), words), count))


def is_common(word: str) -> bool:
    """Whether any conversation might hold it by chance, as "test" and "dragon"."""
    return word.isalpha() and any(word.casefold() in commonest(language) for language in _WITH_CAPITALS)


def is_grammar(word: str) -> bool:
    """Whether it is one of those that hold sentences together, as "but" and "und"."""
    return any(word.casefold() in commonest(each, 130 if each == "en" else 40) for each in _WITH_CAPITALS)
