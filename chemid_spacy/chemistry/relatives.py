"""Names that MeSH lists under a compound, though their very spelling shows another substance."""

import re
from collections.abc import Sequence

from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.text.spelling import fold_letters

_METAL_FIRST = re.compile(r"(Li|Na|Mg|Ca|Mn|Zn|Fe|Cu|K(?=[\d-]))\d?[-·]?[A-Z]{3}")
_GREEK = re.compile(r"(alpha|beta|gamma|delta)[ -]?(.+)")
# Each of these metals has two common series of salts.
_NO_VALENCE = re.compile(r"(?:iron|copper|mercury|tin) (?!mon|di|tri|tetr)[a-z]+(?:ate|ide|ite)")
_VALENCE = re.compile(r"(?:ferr|cupr|mercur|stann)(?:ous|ic) |\(i+v?\)")
_SAME_STEM = 4


def is_form_of(name: str, heading: str, synonyms: Sequence[str], formula: str) -> bool:
    """An ion, a salt, a reduced coenzyme or a stereoisomer of the compound with this heading."""
    if metal := _METAL_FIRST.match(name):
        return metal[1] not in element_counts(formula)
    if heading.isupper() and name in (f"{heading}H", f"{heading}H2"):
        return True
    name, heading = fold_letters(name), fold_letters(heading)
    return _is_ion(name, heading) or _is_stereoisomer(name, heading, synonyms)


def is_vaguer(name: str, heading: str, synonyms: Sequence[str]) -> bool:
    """`iron oxide` does not say that it is ferric oxide."""
    if not _NO_VALENCE.fullmatch(name := name.lower()) or heading.lower() == name:
        return False
    return any(_VALENCE.search(other.lower()) for other in (heading, *synonyms))


def _is_ion(name: str, heading: str) -> bool:
    """`pyruvate` for Pyruvic Acid, or `guanidinium` for Guanidine."""
    if name.endswith("ate") and " " not in name and heading.endswith("ic acid"):
        return heading.removesuffix("ic acid").endswith(name.removesuffix("ate")[-_SAME_STEM:])
    return name == f"{heading.removesuffix('e')}ium"


def _is_stereoisomer(name: str, heading: str, synonyms: Sequence[str]) -> bool:
    """A Greek letter counts only if the heading has another too: β-estradiol is estradiol."""
    if name.replace("-", "") in (f"allo{heading}", f"epi{heading}"):
        return True
    if not (own := _GREEK.fullmatch(name)) or own[2] != heading:
        return False
    others = filter(None, (_GREEK.fullmatch(fold_letters(other)) for other in synonyms))
    return any(other[2] == heading and other[1] != own[1] for other in others)
