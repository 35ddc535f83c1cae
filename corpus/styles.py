"""The same line as other people would type or say it."""

import re
from random import Random

from corpus.lines import CODES, Piece
from inspector.core.conversation import Role

_LATIN, _HAN = "[A-Za-z0-9$€£#%]", "[\u4e00-\u9fff]"
_SCRIPT_CHANGE = re.compile(f"(?<={_LATIN})(?={_HAN})|(?<={_HAN})(?={_LATIN})")
_PUNCTUATION = re.compile(r"[,.:;!?،؟।](?=\s|$)|[，。：；！？、¿¡]")
_CODE = re.compile(r"[\n=|{}<>]")
_NAMES = CODES["name"], CODES["person"]
_DICTATED = {CODES[code] for code in "phone otp pin cvv card account id zip".split()}
_DIGITS = {
    "en": "zero one two three four five six seven eight nine",
    "zh": "零 幺 二 三 四 五 六 七 八 九",
    "de": "null eins zwei drei vier fünf sechs sieben acht neun",
    "fr": "zéro un deux trois quatre cinq six sept huit neuf",
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve",
    "pt": "zero um dois três quatro cinco meia sete oito nove",
    "ru": "ноль один два три четыре пять шесть семь восемь девять",
    "ja": "ゼロ いち に さん よん ご ろく なな はち きゅう",
    "ko": "공 일 이 삼 사 오 육 칠 팔 구",
    "hi": "शून्य एक दो तीन चार पाँच छह सात आठ नौ",
    "ar": "صفر واحد اثنين ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة",
}
_ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def vary(pieces: list[Piece], role: Role, language: str, random: Random) -> list[Piece]:
    whole = "".join(text for text, _ in pieces)
    if language == "zh" and random.random() < 0.3:
        pieces = _space_scripts(pieces)
    if language == "ar" and not re.search("[A-Za-z]", whole) and random.random() < 0.2:
        pieces = [(text.translate(_ARABIC_DIGITS), type) for text, type in pieces]
    if role == "user" and not _CODE.search(whole):
        if random.random() < 0.08:
            return [_spoken(piece, language) for piece in pieces]
        if random.random() < 0.2:
            pieces = _other_ending(pieces, "。" if language in ("zh", "ja") else ".")
    style = random.random()
    if style < 0.06:
        return [(text.lower(), type) for text, type in pieces]
    if style < 0.09:
        return [(text.upper() if type in _NAMES else text, type) for text, type in pieces]
    if style < 0.12:
        return [(text.title() if type == CODES["health"] else text, type) for text, type in pieces]
    if style < 0.2 and role == "assistant":
        return [part for piece in pieces for part in ([("**", None), piece, ("**", None)] if piece[1] else [piece])]
    return pieces


def _spoken(piece: Piece, language: str) -> Piece:
    """As a transcript has it: no capitals or punctuation, and numbers and addresses in words."""
    text, type = piece
    if type is None:
        text = _PUNCTUATION.sub("", text)
    elif type in _DICTATED and re.fullmatch(r"[\d ()+.-]+", text):
        words = _DIGITS[language].split()
        text = ("" if language in ("zh", "ja", "ko") else " ").join(words[int(char)] for char in text if char.isdigit())
    elif type == CODES["email"] and language == "en":
        text = text.replace("@", " at ").replace(".", " dot ").replace("_", " underscore ")
    return text.lower(), type


def _other_ending(pieces: list[Piece], stop: str) -> list[Piece]:
    """Without its closing punctuation, or with a full stop if it has none."""
    text, type = pieces[-1]
    bare = text.rstrip(".?!。？！؟।")
    return [*pieces, (stop, None)] if type or bare == text else [*pieces[:-1], (bare, None)]


def _space_scripts(pieces: list[Piece]) -> list[Piece]:
    """Put a space between Chinese and Latin characters, as many writers do."""
    spaced: list[Piece] = []
    for text, type in pieces:
        if text and spaced and _SCRIPT_CHANGE.search(spaced[-1][0][-1] + text[0]):
            spaced.append((" ", None))
        if text:
            spaced.append((_SCRIPT_CHANGE.sub(" ", text), type))
    return spaced
