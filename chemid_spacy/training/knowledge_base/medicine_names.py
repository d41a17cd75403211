"""Pick the medicines' names out of the lexicon."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.foreign import ForeignNames
from chemid_spacy.lexicon.medicines import AMBIGUOUS, BRAND, CODE, GENERIC, STEM
from chemid_spacy.lexicon.names import Source

_WORD = re.compile(r"[A-Za-z][a-z]{4,}")
_CODE = re.compile(r"[A-Z][A-Za-z]{1,4}[ -]?\d{3,8}")
_BRANDS = (Source.UNII_BRAND, Source.MESH_BRAND)
_NOISY = (Source.PUBCHEM, Source.MESH_PERMUTED)
# The endings of international nonproprietary names for antibodies and other proteins.
_PROTEIN = re.compile(r"(?:mab|tug|bart|mig|ment|cept|ase|kin|stim|fusp|vec|cel|gene)$")


def graded_medicines(
    lexicon: Lexicon, foreign: ForeignNames, stems: Iterable[str]
) -> Iterator[tuple[str, int]]:
    for stem in filter(lexicon.names.matching, stems):
        yield from ((stem, STEM), (f"{stem}s", STEM))
    for name, grade in medicine_names(lexicon):
        yield name, AMBIGUOUS if name in foreign else grade


def medicine_names(lexicon: Lexicon) -> Iterator[tuple[str, int]]:
    """Those of one word, and the codes. A name's first grade is the one that counts."""

    @cache
    def is_medicine(kb_id: str) -> bool:
        concept = lexicon.get(kb_id)
        return bool(concept and (concept.actions or concept.xrefs.get("drugbank")))

    for name, kb_id, _, source in map(lexicon.names.sourced, range(len(lexicon.names.texts))):
        is_code = bool(_CODE.fullmatch(name))
        if (
            (is_code or _WORD.fullmatch(name))
            and source not in _NOISY
            and not lexicon.kind_of(kb_id)
        ):
            if source in _BRANDS:
                yield name, BRAND
            elif source == Source.UNII_OFFICIAL or is_medicine(kb_id):
                yield name, AMBIGUOUS if source == Source.WORD else CODE if is_code else GENERIC
    yield from ((name, BRAND) for name, *_ in lexicon.products if _WORD.fullmatch(name))
    for name, *_ in lexicon.substances:
        if _WORD.fullmatch(name) and not _PROTEIN.search(name):
            yield name, GENERIC
