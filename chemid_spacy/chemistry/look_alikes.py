"""The fixed forms, such as an address or a spectrum, in which a chemical's name is none."""

import re

from chemid_spacy.chemistry.symbols import AMINO_ACIDS, ELEMENTS

_REACH = 60
_PROTONS = re.compile(r"\d{1,2} ?H")
_MULTIPLET = r"(?:br\.? ?|app\.? ?)?(?:[sdtqpm]{1,4}|br|quint|sext|sept|hept|\w+let)\b"
_IN_SPECTRUM = re.compile(
    rf"[(\[]{_MULTIPLET}[^()]*[,;] ?@|Hz[,;] ?@|@[,;] ?(?:{_MULTIPLET}[,;)]|J ?=)"
    r"|\d\.\d\d? ?\(@[,)]"
)
# In each pattern @ stands for the name.
# Articles have too few of these for the learned senses to know them.
_FIGURATIVE = {
    "silver": re.compile(r"@[\s‐-]+(?:bullets?|linings?|standards?|medal|spring)", re.I),
    "iron": re.compile(r"@[\s‐-]+(?:out|lungs?|fist|curtain|rule)\b", re.I),
    "mercury": re.compile(r"(?:\bmm|millimet[er]+s?) (?:of )?@", re.I),
    "platinum": re.compile(r"@[\s‐-]+(?:standards?|taq|open access)", re.I),
}
# These symbols open a sentence far more often as words, unless it goes on as after a noun.
_ALSO_WORDS = ("As", "At", "Be", "He", "His", "In", "No")
_OPENS_SENTENCE = re.compile(
    r"(?:^|[.!?:]\s+|\n\s*\n)@\s(?!(?:and|or|in|at|ions?|atoms?|isotopes?|metal|doping|residues?"
    r"|contents?|concentrations?|levels?|exposure|uptake)\b|\()"
)
_BEFORE_A_VERB = re.compile(r"@\s(?:is|was|has|had)\b")
_NUMBER_SIGN = re.compile(r"\b(?:ID|CAS|CAT|LOT|PATENT|GRANT|ACCESSION)\.? @", re.IGNORECASE)
_STATE = re.compile("[A-Z]{2}")
_IN_ADDRESS = re.compile(
    r"[a-z], @(?:,? (?:USA|U\.S\.|United States)| \d{5}\b)"
    r"|, [A-Z][a-z]+(?: [A-Z][a-z]+)?, @\)"
    r"|\b(?:in|at|from|near) [A-Z][a-z]+(?: [A-Z][a-z]+)?, @[).;]"
)
_CELL_LINE = re.compile(r"@[‐-]?\d{1,4}[A-Z]? (?:cells\b|cell lines?\b|xenografts?\b)")
_COMPANY = re.compile(
    r"@[®™]?(?:[ -][A-Z][\w&]*){0,3},? (?:Inc|Ltd|LLC|GmbH|AG|Corp|Corporation|Company|Biosciences?"
    r"|Biotech\w*|Laboratories|Pharmaceuticals?|Technologies|Scientific)\b"
    r"|(?:purchased|obtained|bought|supplied|provided) (?:from|by) @(?![\w-])(?! [a-z]+ed\b)"
)


def is_look_alike(text: str, start: int, end: int) -> bool:
    """A proton count, an idiom, a word such as `As`, an address, a cell line or a company."""
    name = text[start:end]
    if _PROTONS.fullmatch(name):
        pattern = _IN_SPECTRUM
    elif name.lower() in _FIGURATIVE:
        pattern = _FIGURATIVE[name.lower()]
    elif name in _ALSO_WORDS:
        # `He was` means helium only in an article that names it.
        full = (ELEMENTS | AMINO_ACIDS).get(name, "nobelium")
        if is_beside(_BEFORE_A_VERB, text, start, end) and full[1:] in text:
            return False
        pattern = _OPENS_SENTENCE
    elif name == "NO":
        pattern = _NUMBER_SIGN
    elif _STATE.fullmatch(name) and is_beside(_IN_ADDRESS, text, start, end):
        return True
    elif name.isupper() and name.isalpha():
        pattern = _CELL_LINE
    elif name.istitle() and name.isalpha():
        pattern = _COMPANY
    else:
        return False
    return is_beside(pattern, text, start, end)


def is_beside(pattern: re.Pattern[str], text: str, start: int, end: int) -> bool:
    """Whether the words around a name fit a pattern, in which @ stands for the name."""
    return pattern.search(around(text, start, end)) is not None


def around(text: str, start: int, end: int) -> str:
    """The words on both sides of a name, with @ in its place."""
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    return f"{before.replace('@', '/')}@{after.replace('@', '/')}"
