"""The chemicals that UNII knows and MeSH does not."""

import re
from collections.abc import Container, Iterable, Iterator

from chemid_spacy.lexicon.concepts import MEDICINE
from chemid_spacy.lexicon.named_lines import NamedLines
from chemid_spacy.lexicon.names import Source, key_of
from chemid_spacy.lexicon.sources.unii import INN_TAGS, UniiSubstance, respelled, tags_of
from chemid_spacy.text.spelling import uninverted
from chemid_spacy.training.knowledge_base.drug_names import usable_names
from chemid_spacy.training.knowledge_base.therapies import NUTRIENT_TAGS

_ORGANIC_MATTER = re.compile(
    r"\b(WHOLE|ROOT|LEAF|FLOWER|FLOWERING|FRUIT|SEED|BARK|POLLEN|STEM|TOP|WOOD|JUICE|OIL|BULB|TWIG"
    r"|RHIZOME|TUBER|EXTRACT|COOKED|RAW|CELLS?|VIRUS|VACCINE|ANTIGEN|STRAIN|VECTOR|INSERT|SEROTYPE"
    r"|ALLERGEN|AUTOLOGOUS|ALLOGENEIC|RECEPTOR|GENE|TRANSGENE|UNSPECIFIED)\b|CEL$|VEC$"
)
_LOCANT = re.compile(r"(?:^|[-( ])(?:\d+'*|[NO])(?:,\d+'*|,N'*)*-[A-Z(]{3}")
_CHEMICAL_ENDING = re.compile(r"[A-Z]{3}(?:IC ACID|IDE|ATE|ITE|ANE|ENE|OL|ONE|AMINE)\b")


def unlisted_substances(substances: Iterable[UniiSubstance], taken: Container[str]) -> NamedLines:
    """Each is found by its UNII and by its names, less those whose keys are `taken`."""
    return NamedLines.of(_rows(substances, taken))


def is_chemical(substance: UniiSubstance) -> bool:
    """UNII's list of names has no classes, so this goes by the names."""
    if _ORGANIC_MATTER.search(substance.display_name):
        return False
    return any(
        name.tag in INN_TAGS
        or _LOCANT.search(name.listed)
        or (name.source == Source.UNII_SYSTEMATIC and _CHEMICAL_ENDING.search(name.listed))
        for name in substance.names
    ) and not any(name.tag == "LANGUAL" or " WHOLE" in name.listed for name in substance.names)


def _rows(
    substances: Iterable[UniiSubstance], taken: Container[str]
) -> Iterator[tuple[list[str], tuple[str, ...]]]:
    chemicals = [(s, respelled(s.display_name)) for s in substances if is_chemical(s)]
    displayed = {key_of(name) for _, name in chemicals}
    for substance, display_name in chemicals:
        # Another substance's synonym must not make a display name ambiguous.
        texts = (name.text for name in usable_names(substance))
        names = [text for text in texts if key_of(text) not in displayed]
        names += [display_name] * (len(display_name) > 4)
        free = [uninverted(name) for name in names if key_of(name) not in taken]
        tags = tags_of([substance])
        marks = [MEDICINE] * bool(tags & INN_TAGS and not tags & NUTRIENT_TAGS)
        yield [substance.unii, *free], (uninverted(display_name), substance.unii, *marks)
