"""What a name cannot mean, however like it a concept's name is."""

import re
from collections.abc import Callable, Mapping

from chemid_spacy.article.identifiers import NIL, parse_ids
from chemid_spacy.chemistry.phrases import ester_parts
from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.facts import DRUG_CLASS
from chemid_spacy.lexicon.keys import name_key
from chemid_spacy.linking.composition import agreement, certain_formula
from chemid_spacy.linking.context import Context
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.options import AGREED, ALIAS, ESTABLISHED, LISTED, STEM, is_curated
from chemid_spacy.linking.slips import are_homologues

_PLACEHOLDER = re.compile(
    r"\W*(?:NA|ND|NS|NR|No|na|nd|no|(?i:n[/.] ?[adsr]|nan|nil|null|none|tb[ad]|x+|yes|[\d.,]+"
    r"|placebos?|(?:study |other )?(?:drug|medication|compound)s?(?: \w)?))?\W*"
)
_ROLE = re.compile(
    r".[ -](?:inhibitor|(?:ant)?agonist|blocker|modulator|drug|agent|antibiotic|class)s?$", re.I
)
_WITH_ASIDE = re.compile(r"(.+?) ?[(\[]([^()\[\]]+)[)\]]")
_WORD = re.compile(r"[^\W\d_]{2,}")
# A generic name or a code, as against a systematic name, which annotators link to its class.
_ONE_NAME = re.compile(r"[A-Za-z]+[^s]|[A-Za-z]{1,5}[ -]?\d[\d,-]+[A-Za-z]?")
_FORM_TREES = ("D20", "D26", "D27.720", "D27.888")


def is_no_chemical(name: str, dictionary: Dictionary) -> bool:
    """For a name that no tagger vouches for: a placeholder, plain words, a disease or a gene."""
    if _PLACEHOLDER.fullmatch(name):
        return True
    foreign, options = dictionary.foreign, dictionary.options(name)
    if name in foreign and name not in ELEMENTS and not certain_formula(name):
        if not options or options[0].match not in (ALIAS, LISTED, AGREED, STEM):
            return not _is_respelled(name, dictionary)
        kb_id, weight, match = options[0]
        is_shared = foreign.is_gene(name) and not name.islower() and not name.istitle()
        is_weak = weight < ESTABLISHED and (match == ALIAS or is_shared)
        if foreign.is_word(name) and _is_form_or_mixture(kb_id, dictionary):
            return True
        return is_weak or (foreign.is_gene(name) and dictionary.is_bare_protein(kb_id))
    words = _WORD.findall(name)
    is_prose = len(words) > 1 and all(map(foreign.is_word, words)) and not is_curated(options)
    return is_prose and not any(is_curated(dictionary.options(word)) for word in words)


def without_role(name: str, dictionary: Dictionary) -> str:
    """A list may say what a drug does, as in `Amlodipine (calcium channel blocker)`."""
    if not (parts := _WITH_ASIDE.fullmatch(name)) or dictionary.spelled(name):
        return name
    kinds = (dictionary.lexicon.kind_of(option.kb_id) for option in dictionary.options(parts[2]))
    return parts[1] if _ROLE.search(parts[2]) or DRUG_CLASS in kinds else name


def _is_form_or_mixture(kb_id: str, dictionary: Dictionary) -> bool:
    """MeSH files tablets, dust and poisons among its chemicals."""
    concept = dictionary.lexicon.get(kb_id)
    if not concept or not concept.tree_numbers or concept.actions or concept.xrefs.get("unii"):
        return False
    trees = (tree for tree in concept.tree_numbers if tree.startswith("D"))
    return all(tree.startswith(_FORM_TREES) for tree in trees)


def _is_respelled(name: str, dictionary: Dictionary) -> bool:
    """`IRON` and `acetate` are words, and variants of a listed name."""
    options = dictionary.options(name)
    is_same = options and name_key(dictionary.lexicon.name_of(options[0].kb_id) or "") == name_key(
        name
    )
    return is_curated(options) and bool(is_same or name.endswith(("ate", "ine", "ide")))


def vetoes(
    name: str, context: Context, dictionary: Dictionary, linked: Mapping[str, str]
) -> Callable[[str], bool]:
    """Whether the ranker may not answer with an id. `linked` has the article's settled names."""
    lexicon, query = dictionary.lexicon, context.fullest(name)
    attested = {linked.get(other) for other in context.appositions.get(name, ())}
    attested |= {option.kb_id for option in dictionary.options(query)}
    formula, ester = context.formula(name), ester_parts(query)
    acids = {option.kb_id for option in dictionary.options(ester[0])} if ester else set()
    is_unlisted = lexicon.substance(query) is not None
    slips = dictionary.slips(query)
    nearest = [option.kb_id for option in slips if option.weight == slips[0].weight]

    def is_part_or_class(kb_id: str) -> bool:
        heading = name_key(lexicon.name_of(kb_id) or "")
        is_class = kb_id.startswith("MESH:D") and not dictionary.is_compound(kb_id)
        return is_class or name_key(query).startswith(heading)

    def is_vetoed(kb_id: str) -> bool:
        if kb_id == NIL:
            return False
        if formula and (fits := agreement(formula, kb_id, lexicon)) is not None:
            return not fits
        if kb_id in attested:
            return False
        if nearest and nearest != [kb_id] and (kb_id in nearest or dictionary.is_compound(kb_id)):
            return True
        if dictionary.is_compound(kb_id) and are_homologues(query, lexicon.name_of(kb_id) or ""):
            return True
        if is_unlisted and (_ONE_NAME.fullmatch(query) or not is_part_or_class(kb_id)):
            return True
        if kb_id in acids or (formula and not kb_id.startswith("MESH:D")):
            return True
        if name in context.unvouched and dictionary.is_bare_protein(kb_id):
            return True
        return any(_is_member(query, concept, dictionary) for concept in parse_ids(kb_id))

    return is_vetoed


def _is_member(name: str, concept_id: str, dictionary: Dictionary) -> bool:
    """Losartan is one of the `sartans`, and dopamine is no `dopamine blocker`."""
    if _ROLE.search(name):
        return dictionary.is_compound(concept_id)
    if not name.isalpha() or not name[1:].islower():
        return False
    key, member = name_key(name), name_key(dictionary.lexicon.name_of(concept_id) or "")
    return member != key and member.endswith(key) and dictionary.is_compound(concept_id)
