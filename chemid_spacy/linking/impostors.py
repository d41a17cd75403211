"""Tell which tagged names are suppliers, assay kits and clinical abbreviations."""

import re
from collections.abc import Iterator, Sequence

from chemid_spacy.chemistry.look_alikes import is_beside
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.options import is_curated
from chemid_spacy.text.abbreviations import Definition, is_acronym

_PROPER_NAME = re.compile(r"[A-Z][a-z]+(?:[ -]?[A-Z][a-z]+){0,2}")
_LONG_CHEMICAL = re.compile(
    r"(?:[a-z]{8}(?:[aeio]ne|[ai]te|ide|in|[oy]l|ose|ium)| [A-Z][a-z]*(?:[ai]te|ide|cid))s?$"
)
_OPENS_ASIDE = re.compile(r"\s?\((?:[^()]{1,30}[,;] )?")
_ENDS_ITEM = re.compile(r"[),;]")
_KIT = re.compile(r"\)?[ -](?:assays?|kits?|reagents?|solution|method|test)\b", re.IGNORECASE)
_NAMES_KIT = re.compile(r"\bkit\b", re.IGNORECASE)
_ACRONYM = re.compile("[A-Z]{2,5}")
# In each pattern @ stands for the name: a diagnosis, a procedure, a rating scale, a way of dosing.
_CLINICAL = re.compile(
    r"(?:(?:^|[.\n]\s|\b(?:[Ii]n|[Aa]mong) )(?i:patients|children|adults) with"
    r"|\b(?:diagnosed with|diagnosis of|suffering from|underwent|undergoing))"
    r" @(?:[,.;]| (?:had|have|were|are|who|in|for|at|between)\b)"
    r"|@ (?:scores?|scales?|subscales?|questionnaires?)\b"
)
_DOSINGS = frozenset("QD QOD QID QHS BID TID TDS PRN PO IM IV SC SL".split())
_AFTER_DOSE = re.compile(r"\d ?(?:mg|mcg|[µμ]g|g|IU|units)(?:/kg|/m2)?,? (?:[A-Z]{2} )?@")
_PEPTIDES, _HORMONES = "MESH:D010455", "MESH:D006728"


def impostors(
    text: str,
    spans: Sequence[tuple[int, int]],
    definitions: Sequence[Definition],
    dictionary: Dictionary,
) -> set[str]:
    """The names, as written. One telling use speaks for all in the article."""
    long_forms = {d.short: text[d.long_start : d.long_end] for d in definitions if d.aligned}
    undefined = (span for span in spans if text[slice(*span)] not in long_forms)
    return {
        *(text[start:end] for start, end in undefined if _is_clinical(text, start, end)),
        *(short for short, long in long_forms.items() if _NAMES_KIT.search(long)),
        *(name for name in _kits(text, spans, dictionary) if name not in long_forms),
        *_suppliers(text, spans, dictionary),
    }


def _is_clinical(text: str, start: int, end: int) -> bool:
    """`DCM` is a solvent, but not in `patients with DCM`."""
    if not _ACRONYM.fullmatch(text, start, end):
        return False
    pattern = _AFTER_DOSE if text[start:end] in _DOSINGS else _CLINICAL
    return is_beside(pattern, text, start, end)


def _suppliers(
    text: str, spans: Sequence[tuple[int, int]], dictionary: Dictionary
) -> Iterator[str]:
    """An unknown proper name in the bracket after a chemical, with no trademark sign."""
    for index, (start, end) in enumerate(spans):
        name, earlier = text[start:end], spans[max(index - 2, 0) : index]
        if (
            _PROPER_NAME.fullmatch(name)
            and any(_OPENS_ASIDE.fullmatch(text, reached, start) for _, reached in earlier)
            and _ENDS_ITEM.match(text, end)
            and len(name) > 4
            and not (_LONG_CHEMICAL.search(name) or is_curated(dictionary.options(name)))
            and not (
                dictionary.lexicon.substance(name)
                or any(
                    o.weight == 1 for o in dictionary.slips(name) if dictionary.is_compound(o.kb_id)
                )
            )
        ):
            yield name


def _kits(text: str, spans: Sequence[tuple[int, int]], dictionary: Dictionary) -> Iterator[str]:
    """An assay may be named for its dye, as with MTT, but not for a hormone, as CCK-8 seems."""
    lexicon = dictionary.lexicon
    for name in {text[start:end] for start, end in spans if _KIT.match(text, end)}:
        options = dictionary.options(name) if is_acronym(name) else []
        classes = map(lexicon.get, (_PEPTIDES, _HORMONES))
        if options and all(c and lexicon.is_under(options[0].kb_id, c) for c in classes):
            yield name
