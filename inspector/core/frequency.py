"""How common a word is, by wordfreq's lists for the detector's languages that have an alphabet with capitals."""

from functools import cache

_LANGUAGES = ("en", "de", "fr", "es", "pt", "ru")


@cache
def _commonest(count: int, languages: tuple[str, ...]) -> frozenset[str]:
    from wordfreq import top_n_list

    return frozenset(word for language in languages for word in top_n_list(language, count, "small"))


def is_common(word: str) -> bool:
    """Whether any conversation might hold it by chance, as "test" and "dragon"."""
    return word.isalpha() and word.casefold() in _commonest(7000, _LANGUAGES)


def is_grammar(word: str) -> bool:
    """Whether it is one of those that hold sentences together, as "but" and "und"."""
    return word.casefold() in _commonest(40, _LANGUAGES) or word.casefold() in _commonest(130, ("en",))
