"""Tell a residue of a protein or a nucleic acid, such as Trp-59, from the free substance."""

import re
from functools import lru_cache

from chemid_spacy.chemistry.symbols import AMINO_ACIDS, LETTER_CODES

_NUCLEOSIDES = ("adenosine", "cytidine", "guanosine", "thymidine", "uridine", "inosine")
_MONOMERS = frozenset((*AMINO_ACIDS.values(), *LETTER_CODES[2].values(), *_NUCLEOSIDES))
_SYMBOL = "|".join(AMINO_ACIDS)
_NAME = rf"(?:{'|'.join(sorted(_MONOMERS))}|aspartate|glutamate|{_SYMBOL})s?\b"
_DASH = r"[-‐‑–]"
# What follows the number of a dose or a level.
_MEASURE = rf"\s*(?:[.,]\d|[%±×/]|(?:{_DASH}|to)\s*\d|{_DASH}?(?:[kmµμunp]?(?:g|m|mol|l)|iu|ppm)\b"
_MEASURE += r"|(?:\w*grams?|h|hours?|min|minutes|days?|weeks?|times|fold)\b)"
_POSITION = rf"(?:{_DASH}?\d+| \d\d+|\(\d+\))(?!\d|{_MEASURE})"
# Only residues come in the plural, or end in -yl.
_AS_RESIDUE = re.compile(
    rf"(?i:(?:{_SYMBOL})(?![a-z])|.*(?:yl|ines|ans)$|.*residue)|[A-Z]\d*[A-Z]?$"
)
_NUMBERED = re.compile(rf"{_NAME}{_POSITION}", re.I)
_ARROW = r"(?:-to-| ?(?:→|->) ?)"
_MODIFIED = r"(?:\w+ylat|sulfat|nitrat|glycat|ubiquitinat|citrullinat|deamidat)"
_AFTER = re.compile(
    rf"(?: ?\(\w+\))?(?:(?:,? and |,? or |, |/){_NAME})*(?:-rich|{_ARROW}{_NAME}"
    rf"|[ -](?:residue|side.chain|codon|substitution|mutant|motif|repeat|{_MODIFIED}ion)"
    rf"| (?:protein )?(?:kinase|phosphatase|prote(?:in)?ase|deacetylase|demethylase)"
    rf"|(?:,? at| in)? (?:position|codon)s? \d)",
    re.I,
)
_BEFORE = re.compile(
    rf"(?:(?:conserved|catalytic|initiator|[NC]{_DASH}terminal|active.site|residues?|histone H?\w+"
    rf"|{_MODIFIED}(?:e[ds]|ion (?:of|on|at))|mutat\w+ (?:\w+ ){{0,4}}to) "
    rf"|{_NAME}{_ARROW}|poly-?(?:[DL]-)?)$",
    re.I,
)
_CHANGE = re.compile(
    rf"{_NAME}(?:-?\d+)? (?:to|for) {_NAME} (?:substitution|mutation|change)", re.I
)
_LOOK_BACK = 60


@lru_cache(20_000)
def is_monomer(name: str | None) -> bool:
    """Whether the name of a mention's concept, or of all its concepts, is a residue's too."""
    return bool(name) and _MONOMERS.issuperset(str(name).lower().split("; "))


def is_residue(text: str, start: int, end: int) -> bool:
    """For a mention of a monomer. A symbol such as Trp always stands for the residue."""
    before = max(start - _LOOK_BACK, 0)
    return bool(
        _AS_RESIDUE.match(text, start, end)
        or _NUMBERED.match(text, start)
        or _AFTER.match(text, end)
        or _BEFORE.search(text, before, start)
        or any(c.start() < end < c.end() for c in _CHANGE.finditer(text, before, end + _LOOK_BACK))
    )
