"""Fold the spellings of one name together."""

import html
import re
import unicodedata

_GREEK_NAMES = {
    ord(letter): unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξοπρςστυφχψω"
}
_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—―−⁻₋", "-"),
        **dict.fromkeys("′’‘`´ʹʼ", "'"),
        **dict.fromkeys("™®©"),
        "″": "''",
        "ß": "β",
        "∆": "Δ",
    }
)
_AMERICAN = {
    "sulph": "sulf",
    "oestr": "estr",
    "haem": "hem",
    "aluminium": "aluminum",
    "caesium": "cesium",
    "glycaem": "glycem",
}
_BRITISH = re.compile("|".join(_AMERICAN))
MARKUP = re.compile(r"&(?:amp;)?#?\w{2,10};|<(su[bp]|inf|i|em)>([^<>]{1,40})</\1>")


def without_markup(text: str) -> str:
    """Read what is left of HTML: `&alpha;` as α, and `<sub>2</sub>` as 2."""
    return MARKUP.sub(_unmarked, text)


def _unmarked(found: re.Match[str]) -> str:
    letters = html.unescape(html.unescape(found[2] or found[0]))
    # `unescape` also reads the start of `&notes;` as an entity.
    return found[0] if letters.endswith(";") else letters


def plain(text: str) -> str:
    """Drop accents and invisible characters; flatten subscripts, ligatures and dashes."""
    if text.isascii():
        return text
    # A triple prime, for one, decomposes into more look-alikes.
    decomposed = unicodedata.normalize("NFKD", text.translate(_LOOK_ALIKES)).translate(_LOOK_ALIKES)
    return "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Cf"))


def fold_letters(text: str) -> str:
    """Also ignore case, British spelling and how a Greek letter is written."""
    folded = text.lower() if text.isascii() else plain(text).lower().translate(_GREEK_NAMES)
    return _BRITISH.sub(_american, folded)


def _american(british: re.Match[str]) -> str:
    return _AMERICAN[british[0]]


def fold_word(word: str) -> str:
    """Also ignore a plural s."""
    folded = fold_letters(word)
    return folded[:-1] if len(folded) > 3 and folded[-1] == "s" else folded


def uninverted(name: str) -> str:
    """Turn MeSH's `Acids, Fatty` into `Fatty Acids`; other names pass through."""
    head, comma, modifiers = name.partition(", ")
    if not comma:
        return name
    for modifier in modifiers.split(", "):
        head = modifier + head if modifier.endswith("-") else f"{modifier} {head}"
    return head
