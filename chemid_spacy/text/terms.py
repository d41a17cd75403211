"""Terms are what word vectors stand for: `IL-6` and `H2O2` are one term each, but several words."""

import re
from functools import lru_cache

from chemid_spacy.text.spelling import plain

TERM = re.compile(r"[^\W\d_][^\W_]*-\d[^\W_]*|[^\W_]+|\S")
_MAX_LETTERS, _MAX_DIGITS = 60, 5


# Each table of a term asks for its key in turn.
@lru_cache(maxsize=1 << 10)
def term_key(term: str) -> str:
    """A word loses its first capital, and a number keeps only its length."""
    term = plain(term[-_MAX_LETTERS:]) or "*"
    if term.isdigit():
        return term if len(term) == 1 else "0" * min(len(term), _MAX_DIGITS)
    return term.lower() if len(term) > 3 and term.isalpha() and term[1:].islower() else term
