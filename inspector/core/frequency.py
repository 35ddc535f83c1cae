"""How common a word is, by wordfreq's lists."""

from functools import cache

_WITH_CAPITALS = ("en", "de", "fr", "es", "pt", "ru")
_COMMON = 7000


@cache
def commonest(language: str, count: int = _COMMON) -> frozenset[str]:
    from wordfreq import top_n_list

    return frozenset(top_n_list(language, count, "small"))


def is_common(word: str) -> bool:
    """Whether any conversation might hold it by chance, as "test" and "dragon"."""
    return word.isalpha() and any(word.casefold() in commonest(language) for language in _WITH_CAPITALS)


def is_grammar(word: str) -> bool:
    """Whether it is one of those that hold sentences together, as "but" and "und"."""
    return any(word.casefold() in commonest(each, 130 if each == "en" else 40) for each in _WITH_CAPITALS)
