"""Build what the linker knows beside its lexicon: other things' names, stems and short forms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.article.model import Article
from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.facts import BIOLOGIC, DRUG_CLASS, MESH_ACTIONS
from chemid_spacy.lexicon.foreign import ForeignNames
from chemid_spacy.lexicon.keys import is_plural, name_key, tidy
from chemid_spacy.lexicon.names import Name, NameTable
from chemid_spacy.lexicon.sources import indra
from chemid_spacy.lexicon.sources.mesh_release import read_full_mesh
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.options import is_curated
from chemid_spacy.text.abbreviations import find_definitions, singular
from chemid_spacy.text.spelling import uninverted
from chemid_spacy.training.knowledge_base.drug_names import ENGLISH_WORDS

_WORD = re.compile(r"(?<![\w-])[a-z]{2,}(?![\w-])")
_CLASS_NAME = re.compile(r"([A-Za-z]+?)(?:e?s|(?:ic|o|e)? (?:Compounds|Acids|Derivatives|Salts))")
_STRUCTURAL_TREES = ("D01", "D02", "D03", "D04", "D09", "D10", "D13")
_STEM_LENGTHS = range(4, 11)
_MIN_MEMBERS, _MIN_SHARE = 4, 0.7


def foreign_names(tables: Path, articles: Iterable[Article]) -> ForeignNames:
    """`articles` add the words that a dictionary lacks, such as inflected and technical ones."""
    outside, inside = Counter[str](), Counter[str]()
    for article in articles:
        chemicals = set(_WORD.findall(" ".join(_names_in(article)).lower()))
        inside.update(map(name_key, chemicals))
        outside.update(set(_WORD.findall(article.text)) - chemicals)
    words = [word for word, count in outside.items() if count > 1 + 2 * inside[name_key(word)]]
    words += (tables / ENGLISH_WORDS).read_text(encoding="utf-8").split()
    records = (r for r in read_full_mesh(tables) if r.is_descriptor and not r.is_under(("D",)))
    terms = (uninverted(name) for record in records for name in record.names)
    return ForeignNames.of(words, terms, indra.read_gene_names(tables))


def _names_in(article: Article) -> Iterator[str]:
    return (article.text[mention.start : mention.end] for mention in article.chemicals)


def class_stems(lexicon: Lexicon) -> dict[str, str]:
    """The narrowest action that most drugs with an ending share, or the class named like it."""
    members: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    for name, actions in _drugs(lexicon):
        sizes.update(actions)
        for length in _STEM_LENGTHS:
            if len(name) > length + 1:
                members[name[-length:]].append(actions)
    stems = {}
    for stem, drugs in members.items():
        counts = Counter(action for actions in drugs for action in actions)
        named = {name.kb_id for name in lexicon.names.matching(stem)}
        shared = [
            action
            for action, count in counts.items()
            if count >= _MIN_MEMBERS and (count >= _MIN_SHARE * len(drugs) or action in named)
        ]
        if shared := [a for a in shared if lexicon.kind_of(a) == DRUG_CLASS and named <= {a}]:
            stems[stem] = min(shared, key=lambda action: (sizes[action], action))
    return stems


def _drugs(lexicon: Lexicon) -> Iterator[tuple[str, tuple[str, ...]]]:
    for number in range(len(lexicon)):
        kb_id = lexicon.names.kb_ids[number]
        name = name_key((lexicon.name_of(kb_id) or "").partition(" ")[0])
        if name.isalpha() and (actions := lexicon.actions_of(kb_id)):
            if lexicon.extras_of(kb_id).action_source != MESH_ACTIONS:
                continue
            if lexicon.composition_of(kb_id) or lexicon.kind_of(kb_id) == BIOLOGIC:
                yield name, actions


def class_roots(lexicon: Lexicon) -> dict[str, str]:
    """From each structural class with a one-word name: `pyrimidin` from Pyrimidines."""
    roots: dict[str, str] = {}
    for kb_id in map(lexicon.names.kb_ids.__getitem__, range(len(lexicon))):
        concept = lexicon.get(kb_id) if kb_id.startswith("MESH:D") else None
        if concept and any(tree.startswith(_STRUCTURAL_TREES) for tree in concept.tree_numbers):
            for name in (concept.name, *concept.synonyms) if is_plural(concept.name) else ():
                if (word := _CLASS_NAME.fullmatch(name)) and len(root := name_key(word[1])) > 3:
                    if name == concept.name or root not in roots:
                        roots[root] = kb_id
    return roots


def short_forms(texts: Iterable[str], dictionary: Dictionary) -> NameTable:
    """How many texts define each short form as each concept, or as something else."""
    counts: Counter[tuple[str, str]] = Counter()
    for text in texts:
        for definition in find_definitions(text):
            if definition.aligned:
                options = dictionary.options(
                    tidy(text[definition.long_start : definition.long_end])
                )
                kb_id = options[0].kb_id if is_curated(options) else NIL
                counts[singular(tidy(definition.short)), kb_id] += 1
    chemical = {
        short for short, kb_id in counts if kb_id != NIL and not dictionary.is_bare_protein(kb_id)
    }
    return NameTable.build(
        Name(short, NIL if dictionary.is_bare_protein(kb_id) else kb_id, count)
        for (short, kb_id), count in sorted(counts.items())
        if short in chemical
    )
