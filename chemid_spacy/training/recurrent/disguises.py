"""Give an article's chemicals and their look-alikes new codes, so that only context tells them."""

from collections import Counter
from dataclasses import replace
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from chemid_spacy.article.model import Article
from chemid_spacy.text.abbreviations import is_acronym
from chemid_spacy.text.terms import TERM

_FORMS = "AA00 AA000 AAA00 AAA000 AA-00 AAA-0 AAA0 AA0 A000 A0A Aaa0 Aa00 AAA AAA AA AAAA".split()
_LETTERS = {"A": ascii_uppercase, "a": ascii_lowercase, "0": digits, "-": "-"}
_MIN_USES, _MIN_LENGTH = 3, 3
_SHARE = 0.5


def disguised(article: Article, random: Random) -> Article:
    """A recurring term gets one code throughout, if it is always a chemical or never in one."""
    text, places = article.text, {(m.start, m.end) for m in article.chemicals}
    is_chemical = np.zeros(len(text), bool)
    for start, end in places:
        is_chemical[start:end] = True
    terms = [term for term in TERM.finditer(text) if len(term[0]) >= _MIN_LENGTH]
    uses = Counter(term[0] for term in terms)
    chemicals = Counter(term[0] for term in terms if term.span() in places)
    look_alikes = Counter(t[0] for t in terms if is_acronym(t[0]) and not is_chemical[t.start()])
    codes = {
        term: "".join(random.choice(_LETTERS[kind]) for kind in random.choice(_FORMS))
        for term, count in uses.items()
        if _MIN_USES <= count <= max(chemicals[term], look_alikes[term]) / 0.9
        if random.random() < _SHARE
    }
    growth = np.zeros(len(text) + 1, int)
    for term in terms:
        growth[term.end()] = len(codes.get(term[0], term[0])) - len(term[0])
    moved = (np.arange(len(growth)) + growth.cumsum()).tolist()
    mentions = [replace(m, start=moved[m.start], end=moved[m.end]) for m in article.chemicals]
    retyped = TERM.sub(lambda term: codes.get(term[0], term[0]), text)
    return Article(article.id, retyped, (), tuple(m for m in mentions if m.start < m.end))
