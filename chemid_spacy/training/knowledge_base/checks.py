"""Check a finished lexicon against itself."""

from collections import defaultdict
from collections.abc import Iterator

from chemid_spacy.article.model import EXACT
from chemid_spacy.lexicon.codes import STRUCTURES, readings
from chemid_spacy.lexicon.concepts import Concept, Lexicon
from chemid_spacy.lexicon.mesh import MeshRecord
from chemid_spacy.training.knowledge_base.headings import is_macromolecule
from chemid_spacy.training.knowledge_base.structure_table import Structure

# Where one source is known to be wrong or silent, and only the others put it right.
_KNOWN = {
    "Dieldrin": ("cas", "60-57-1"),
    "Endrin": ("cas", "72-20-8"),
    "elaidic acid": ("cas", "112-79-8"),
    "Oleic Acid": ("cas", "112-80-1"),
    "Oxygen": ("chebi", "CHEBI:15379"),
    "Superoxides": ("chebi", "CHEBI:18421"),
    "Docosahexaenoic Acids": ("chebi", "CHEBI:36005"),
}


def faults(lexicon: Lexicon) -> Iterator[str]:
    """A line for each thing that is wrong."""
    holders: dict[tuple[str, str], list[str]] = defaultdict(list)
    for concept in filter(
        None, (lexicon.get(lexicon.names.kb_ids[n]) for n in range(len(lexicon)))
    ):
        yield from (f"{concept.name}: {fault}" for fault in _faults_of(concept, lexicon))
        for registry, values in concept.xrefs.items():
            for value in values if registry not in STRUCTURES else ():
                holders[registry, value].append(concept.name)
        for code in lexicon.extras_of(concept.id).codes:
            holders["a form's code", code].append(concept.name)
    for (registry, value), names in holders.items():
        if len(names) > 1:
            yield f"{registry} {value} is on {' and '.join(names)}"
    for compound in lexicon.compounds:
        if compound.kb_id and compound.kb_id not in lexicon:
            yield f"a compound is filed under {compound.kb_id}, which is no concept"
        elif compound.kb_id and compound.match != EXACT:
            own = lexicon.get(compound.kb_id)
            for key in compound.fact.xrefs.get("inchikey", ()):
                if own and key in own.xrefs.get("inchikey", ()):
                    yield f"{own.name}: a form has the concept's own structure"


def _faults_of(concept: Concept, lexicon: Lexicon) -> Iterator[str]:
    is_protein = is_macromolecule(MeshRecord("", (), concept.tree_numbers))
    if is_protein and concept.formula and Structure(concept.formula, 0).is_small:
        yield f"a protein has a small molecule's formula, {concept.formula}"
    for registry, values in concept.xrefs.items():
        for value in values:
            if (registry, value) not in (code[:2] for code in readings(value, is_typed=True)):
                yield f"its {registry} {value} would not be read back as one"
            elif registry == "cas" and not _has_check_digit(value):
                yield f"the CAS number {value} fails its check digit"
    if known := _KNOWN.get(concept.name):
        if known[1] not in concept.xrefs.get(known[0], ()):
            yield f"its {known[0]} is {concept.xrefs.get(known[0])}, not {known[1]}"
    yield from (
        f"its ingredient {i} is no concept" for i in concept.ingredients if i not in lexicon
    )


def _has_check_digit(cas_number: str) -> bool:
    check, *digits = map(int, reversed(cas_number.replace("-", "")))
    return sum(place * digit for place, digit in enumerate(digits, 1)) % 10 == check
