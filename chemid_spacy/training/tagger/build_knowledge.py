"""Build the tagger's tables of names from MeSH, ChEBI, HGNC and the linker's lexicon."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from chemid_spacy.lexicon import gazetteer
from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.gazetteer import Gazetteer
from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.lexicon.likeness import MIN_LETTERS, N_BUCKETS, ngram_buckets
from chemid_spacy.lexicon.medicines import Medicines
from chemid_spacy.lexicon.mesh import MeshRecord
from chemid_spacy.lexicon.names import Source
from chemid_spacy.lexicon.sources import indra
from chemid_spacy.lexicon.sources.mesh_release import read_full_mesh
from chemid_spacy.text.spelling import fold_word, uninverted
from chemid_spacy.text.words import word_texts
from chemid_spacy.training.knowledge_base.medicine_names import graded_medicines
from chemid_spacy.training.linker.side_tables import class_stems, foreign_names

# A concept's category is the first of these trees that it falls under.
_CATEGORY_TREES = (
    *("D08.811", "D12.776", "D08.211", "D08", "D12.125", "D12.644", "D13.444", "D13.695"),
    *("D13", "D01.268", "D01", "D04.210", "D10", "D09.698", "D09", "D05.750", "D03", "D04"),
    *("D02", "D06", "D05", "D25", "D20", "D23", "D26", "D27", "D"),
    *("A", "B", "C", "E", "F", "G", "J", ""),
)
_CHEBI_CATEGORY = 2 * len(_CATEGORY_TREES) + 1
_GENE_CATEGORY = _CHEBI_CATEGORY + 1
# The substances that MeSH lacks come after the linker's sources of names.
_SUBSTANCE_CATEGORY = _GENE_CATEGORY + 1 + Source.WORD - Source.PUBCHEM

Name = tuple[str, int, int]


def build_knowledge(tables: Path, lexicon: Path, output: Path) -> None:
    """Write the tagger's knowledge of names to OUTPUT, from TABLES and the linker's LEXICON."""
    mesh = read_full_mesh(tables)
    listed = list(tqdm(_names(mesh, tables), desc="Reading names", unit=" names", mininterval=2))
    concepts = Lexicon.from_folder(lexicon)
    names = [*listed, *_linker_names(mesh, concepts)]
    knowledge = Knowledge(
        Gazetteer.build((name for name in names if not _is_symbol(name[0])), case_sensitive=False),
        Gazetteer.build((name for name in names if _is_symbol(name[0])), case_sensitive=True),
        _fit_likeness(listed),
        Medicines.of(graded_medicines(concepts, foreign_names(tables, ()), class_stems(concepts))),
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(knowledge.to_bytes())
    print(f"{len(knowledge.names.hashes):,} names, {len(knowledge.symbols.hashes):,} symbols")


def _names(mesh: list[MeshRecord], tables: Path) -> Iterator[Name]:
    for record in mesh:
        kind, category = _kind(record), _category(record)
        for name in record.names:
            if record.is_protein and not record.is_descriptor:
                # "Notch1 protein, mouse" is written "Notch1".
                yield name.partition(", ")[0].removesuffix(" protein"), kind, category
            else:
                yield uninverted(name), kind, category
    for name in indra.read_chebi_names(tables).values():
        yield name, gazetteer.CHEBI_NAME, _CHEBI_CATEGORY
    for name in indra.read_gene_names(tables):
        yield name, gazetteer.PROTEIN, _GENE_CATEGORY


def _linker_names(mesh: list[MeshRecord], lexicon: Lexicon) -> Iterator[Name]:
    """Brands, codes and synonyms from outside MeSH. Each source is a category."""
    chemicals = {record.kb_id for record in mesh if record.is_chemical}
    for text, kb_id, _, source in map(lexicon.names.sourced, range(len(lexicon.names.texts))):
        if Source.PUBCHEM <= source < Source.WORD and kb_id in chemicals:
            yield text, gazetteer.CHEBI_NAME, _GENE_CATEGORY + 1 + source - Source.PUBCHEM
    for name, *_ in lexicon.substances:
        yield name, gazetteer.CHEBI_NAME, _SUBSTANCE_CATEGORY


def _kind(record: MeshRecord) -> int:
    if record.is_protein:
        return gazetteer.PROTEIN
    if not record.is_chemical:
        return gazetteer.OTHER_TERM
    return gazetteer.DESCRIPTOR_CHEMICAL if record.is_descriptor else gazetteer.SUPPLEMENT_CHEMICAL


def _category(record: MeshRecord) -> int:
    trees = record.trees or ("",)
    rank = next(
        rank
        for rank, prefix in enumerate(_CATEGORY_TREES)
        if any(tree.startswith(prefix) for tree in trees)
    )
    return 1 + 2 * rank + record.is_descriptor


def _is_symbol(name: str) -> bool:
    """Short names would collide with ordinary words if their case were ignored."""
    letters = [char for char in name if char.isalpha()]
    return len(letters) < 3 or (
        len(letters) < 7 and " " not in name and name[1:] != name[1:].lower()
    )


def _fit_likeness(names: list[Name]) -> NDArray[np.float16]:
    """A logistic regression that tells the words of chemical names from those of other names."""
    balance: Counter[str] = Counter()
    for name, kind, _ in names:
        for word in word_texts(name):
            if len(word) >= MIN_LETTERS and word.isalpha() and word[1:].islower():
                balance[word.lower()] += 1 if kind & gazetteer.ANY_CHEMICAL else -1
    words = sorted(word for word, votes in balance.items() if votes)
    buckets = [ngram_buckets(fold_word(word)) for word in words]
    columns = np.concatenate(buckets)
    counts = csr_matrix(
        (np.ones(len(columns)), columns, np.cumsum([0, *map(len, buckets)])),
        shape=(len(words), N_BUCKETS),
    )
    model = LogisticRegression(C=0.1, fit_intercept=False, solver="liblinear", random_state=0)
    model.fit(counts, [balance[word] > 0 for word in words])
    return model.coef_[0].astype(np.float16)
