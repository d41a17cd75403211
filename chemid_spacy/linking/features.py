"""Describe each candidate by the numbers that the ranker reads."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.lexicon.keys import is_plural, name_key, numbers_in
from chemid_spacy.linking.context import Context
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.text.abbreviations import is_acronym

# The first columns of the ranker's input say why a candidate was proposed.
_EVIDENCE = (
    *("no_concept", "listed", "alias", "own_option", "own_weight", "part", "is_head", "all_parts"),
    *("class_votes", "article_spelling", "apposed", "abbreviated", "first_letter"),
    *("meaning_option", "uncurated"),
)
# Further columns come last, so that a ranker which was trained without them still runs.
_FURTHER_EVIDENCE = (
    *("defined_share", "defined_count", "whole_word", "root", "root_place", "part_class"),
    *("letter_code", "kin_in_article", "slip", "slip_share"),
)

_CODE = re.compile(r"[A-Za-z]{1,5}[ -]?\d[\d,-]+[A-Za-z]?")
JOINER = re.compile(r"\s(?:and|or|with|plus)\s|[/·:+]")


@dataclass(frozen=True)
class Candidates:
    """`kb_ids[0]` is NIL, the class for names that no candidate fits."""

    query_key: str
    kb_ids: list[str]
    keys: list[str]
    features: NDArray[np.float32]
    further: NDArray[np.float32]


def described(
    name: str,
    query: str,
    evidence: dict[str, dict[str, float]],
    spellings: dict[str, list[str]],
    dictionary: Dictionary,
    context: Context,
    uses: Mapping[str, int],
) -> Candidates:
    """`evidence` and `spellings` are by id, and `uses` counts the ids' mentions in the article."""
    query_key = name_key(query)
    spellings[NIL].append("")
    flat = [key for kb_id in evidence for key in spellings[kb_id]]
    overlaps = dict(
        zip(flat, dictionary.lexicon.names.trigrams.overlaps(query_key, flat).tolist(), strict=True)
    )
    cosines = {key: math.sqrt(math.prod(shares)) for key, shares in overlaps.items()}
    keys = [max(spellings[kb_id], key=cosines.__getitem__) for kb_id in evidence]
    best = max(cosines.values())
    numbers = set(numbers_in(query_key))
    about_query = [
        best,
        is_acronym(query),
        math.log1p(len(query_key)) / 3,
        min(len(numbers), 4) / 4,
        min(query.count(" "), 3) / 3,
        context.defines(name),
        math.log1p(context.counts[name]) / 3,
        bool(JOINER.search(query)),
        max(reasons.get("all_parts", 0.0) for reasons in evidence.values()) > 0.95,
    ]
    foreign = dictionary.foreign
    more_about_query = [
        name in context.unvouched,
        foreign.is_word(query) or foreign.is_term(query),
        foreign.is_gene(query),
        foreign.is_word(query.rpartition(" ")[2]),
        is_plural(query),
        query.isalpha() and query[1:].islower(),
        bool(context.formula(name)),
        bool(_CODE.fullmatch(query)),
        len(name) <= 2,
        len(name) == 1,
        dictionary.lexicon.substance(query) is not None,
    ]
    rows, further = [], []
    for (kb_id, reasons), key in zip(evidence.items(), keys, strict=True):
        key_numbers = set(numbers_in(key))
        about_name = [
            *overlaps[key],
            cosines[key],
            best - cosines[key],
            bool(key_numbers - numbers),
            bool(numbers - key_numbers),
            key[-4:] == query_key[-4:],
            key[:4] == query_key[:4],
            abs(len(key) - len(query_key)) <= 2,
        ]
        about_concept = [
            kb_id.startswith("MESH:D"),
            min(kb_id.count(","), 2),
            math.log1p(dictionary.usage.get(kb_id, 0.0)) / 2,
            kb_id in uses,
            math.log1p(uses.get(kb_id, 0)) / 3,
        ]
        why = [reasons.get(reason, 0.0) for reason in _EVIDENCE]
        rows.append([*why, *about_name, *about_concept, *about_query])
        more_about_name = [
            dictionary.is_compound(kb_id),
            1 / (1 + _differing_letters(key, query_key)),
            bool(key) and key in query_key,
            query_key in key,
            is_plural(dictionary.lexicon.name_of(kb_id) or ""),
        ]
        more_why = [reasons.get(reason, 0.0) for reason in _FURTHER_EVIDENCE]
        further.append([*more_why, *more_about_name, *more_about_query])
    arrays = (np.array(table, dtype=np.float32) for table in (rows, further))
    return Candidates(query_key, list(evidence), keys, *arrays)


def _differing_letters(first: str, second: str) -> int:
    """How much of the longer one lies between the beginning and the end that they share."""
    start = len(commonprefix([first, second]))
    end = len(commonprefix([first[start:][::-1], second[start:][::-1]]))
    return max(len(first), len(second)) - start - end
