"""The key that the spellings of one name share, and the differences that it must not hide."""

import re
from functools import lru_cache
from itertools import accumulate, pairwise

from chemid_spacy.chemistry.symbols import element_symbols
from chemid_spacy.text.spelling import fold_letters, plain, uninverted, without_markup

MAX_NAME_LENGTH = 1000
# Between two numbers, so that 1,2- is not 12-.
NUMBER_BREAK = "_"
_NUMBER_GAP = re.compile(r"(?<=\d)[^\w']+(?=\d)")
# A prime marks another position: 2,4'- is not 2,4-. An apostrophe marks nothing.
_IGNORED = re.compile(r"(?<=[^\W\d]{2})'|[^\w']")
_PLURAL = re.compile(r"(?:(?<=.[A-Z0-9])|(?<=[A-Za-z]{2}[a-rt-z]))s$|(?<=[A-Z]{6})S$")
_ANION = re.compile(r"-\W*$")
_CODE_NUMBER = re.compile(r"\d\d")
_PARTS = re.compile(r"\d+'*|[^\W\d]+")
# PubMed's way to type an element's molecule.
_BRACKETED_MOLECULE = re.compile(r"(?:[HNOFI]|Cl|Br)\(2\)|O\(3\)")
_SIGN = re.compile(r"\((?:\d?[+-]|\+/?-)\)")
_SERIES_LETTER = re.compile(r"(?<=[a-z]{4}) [aes]$")
PLURAL_ENDING = re.compile(r"[a-z]{2}[^uosi\W\d]s$")
_SALT_SPELLINGS = {"hcl": "hydrochloride", "hbr": "hydrobromide", "silate": "sylate"}
_SALT_SPELLING = re.compile(r"(?<=[a-z]{4}\W)h(?:cl|br)\b|(?<=\b(?:me|be|to))silate")
_LOCANT_FIRST = re.compile(r"[A-Za-z]-[A-Za-z][a-z]{3}")
_SHORT_WORD = 3
_GREEK = frozenset("alpha beta gamma delta epsilon kappa omega".split())


@lru_cache(maxsize=1 << 13)
def name_key(name: str) -> str:
    """Ignore case, punctuation, spacing, a plural, British spelling and how Greek is written."""
    folded = fold_letters(_singular(name)).replace("_", " ")
    return _IGNORED.sub("", _NUMBER_GAP.sub(NUMBER_BREAK, folded))


def strict_key(name: str) -> str:
    """Stricter than a name's key: phenols are not phenol, nor is (+)-catechin (-)-catechin."""
    name = uninverted(plain(name)).lower().replace("±", "+-")
    name = _SALT_SPELLING.sub(lambda salt: _SALT_SPELLINGS[salt[0]], name)
    signs = "".join(_SIGN.findall(name)).replace("/", "")
    # Nor is cyclosporin E cyclosporine.
    signs += "|" * bool(_SERIES_LETTER.search(name))
    return f"{name_key(name)}{signs}{'|s' * bool(PLURAL_ENDING.search(name))}"


def plain_name(name: str) -> str:
    """The name in plain characters and single spaces, with its case and punctuation."""
    return " ".join(plain(without_markup(name)).split())


def tidy(name: str) -> str:
    """A whole name as the linker reads it."""
    name = plain_name(name)
    return name[:-3] + name[-2] if _BRACKETED_MOLECULE.fullmatch(name) else name


def same_symbols(first: str, second: str) -> bool:
    """Whether names with one key agree in their symbols: CO is not Co, and O2- is not O2."""
    first, second = _singular(first), _singular(second)
    one, other = ("".join(filter(str.isalpha, name)) for name in (first, second))
    if element_symbols(one) and bool(_ANION.search(first)) != bool(_ANION.search(second)):
        return False
    if one == other or not (one + other).isascii():
        return True
    if element_symbols(one) and element_symbols(other):
        return False
    is_code = len(one) > 1 and _CODE_NUMBER.search(first) is not None
    return is_code or len(one) > 4 or (len(one) > 2 and one[1:] == other[1:])


def loses_its_locant(name: str, listed: str) -> bool:
    """Whether a name with the key of a plain word is another: `b-alanine` is not `Balanine`."""
    is_word = listed.isalpha() and listed[1:].islower()
    return is_word and _LOCANT_FIRST.match(plain(name)) is not None


def joins_words(found: str, listed: str) -> bool:
    """Whether a short word must be glued to its neighbour to spell it, as in `an esthetic`."""
    breaks = set(accumulate(map(len, _PARTS.findall(fold_letters(listed)))))
    text, length = fold_letters(found), 0
    for one, following in pairwise(_PARTS.finditer(text)):
        length += len(one[0])
        is_apart = text[one.end() : following.start()].isspace() and length not in breaks
        if is_apart and min(len(one[0]), len(following[0])) <= _SHORT_WORD and not found.isupper():
            return (one[0] + following[0]).isalpha()
    return False


def are_siblings(first: str, second: str) -> bool:
    """Whether names differ only in a position, number or letter: 2- and 4-, vitamin A and E."""
    (stem, marks), (other_stem, other_marks) = _stem_and_marks(first), _stem_and_marks(second)
    return stem == other_stem and not (marks <= other_marks or other_marks <= marks)


def is_plural(name: str) -> bool:
    return _PLURAL.search(plain(name)) is not None


def numbers_in(key: str) -> list[str]:
    return re.findall(r"\d+", key)


def _singular(name: str) -> str:
    name = plain(name).strip()
    return _PLURAL.sub("", name) if name.endswith(("s", "S")) else name


@lru_cache(maxsize=1 << 12)
def _stem_and_marks(name: str) -> tuple[str, frozenset[str]]:
    parts = _PARTS.findall(fold_letters(_singular(name)))
    marks = frozenset(p for p in parts if len(p) == 1 or p[0].isdigit() or p in _GREEK)
    return "".join(part for part in parts if part not in marks), marks
