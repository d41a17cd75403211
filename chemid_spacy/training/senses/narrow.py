"""Make the tagger's word vectors few and narrow enough for both components to hold a copy."""

from dataclasses import replace

import numpy as np

from chemid_spacy.lexicon.hash_index import HashIndex
from chemid_spacy.lexicon.surroundings import VECTOR_STEP, Floats, WordVectors
from chemid_spacy.lexicon.usage import Usage

_TERMS, WIDTH = 52_000, 64


def narrowed_vectors(usage: Usage, vectors: Floats) -> WordVectors:
    """The commonest terms, along the vectors' principal axes."""
    vectors = vectors[:_TERMS]
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :WIDTH]
    narrow = vectors @ axes
    steps = np.round(narrow / max(narrow.std(), 1e-6) / VECTOR_STEP).clip(-127, 127)
    kept, none = usage.terms.numbers < _TERMS, HashIndex.of(())
    terms = HashIndex(usage.terms.hashes[kept], usage.terms.numbers[kept])
    few = replace(usage, terms=terms, short_forms=none, labelled=none)
    return WordVectors(replace(few, spreads=usage.spreads[:_TERMS]), steps.astype(np.int8))
