"""Learn the senses from the uses that are sure, and then from the ambiguous ones in turn."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.lexicon.hash_index import HashIndex
from chemid_spacy.lexicon.senses import (
    FLATTENED,
    GENERAL_IDS,
    NO_CHEMICAL,
    SOME_CHEMICAL,
    Readings,
    Senses,
    chances,
    name_row,
    pooled,
    sense_key,
)
from chemid_spacy.lexicon.surroundings import Floats, Numbers, WordVectors
from chemid_spacy.lexicon.usage import Usage
from chemid_spacy.training.senses.inventory import UNSURE, Inventory
from chemid_spacy.training.senses.namesakes import is_like_its_kin, namesake_weights
from chemid_spacy.training.senses.network import SenseNetwork
from chemid_spacy.training.senses.uses import Uses

_PASSES = (2.0, 4.0)
_MAX_USES, _MAX_GENERAL_USES = 400, 50_000
_GENERAL_SHARE = 0.1
_MIN_ARTICLES = 4
_SURE = 0.75
_SAMPLE, _ALIKE = 2000, 0.7
# What articles define a name as says only so much about those that do not define it.
_DEFINITION_WEIGHT = 0.5
_ROUNDS = 8

Shares = dict[int, float]


def fit_senses(
    articles: Sequence[Uses],
    inventory: Inventory,
    vectors: WordVectors,
    usage: Usage,
    wide_vectors: Floats,
) -> Senses:
    """`usage` numbers the `wide_vectors`, which know rarer words than `vectors` do."""
    torch.manual_seed(0)
    around, topics = np.vstack([a.around for a in articles]), np.stack([a.topic for a in articles])
    owners = np.arange(len(articles)).repeat([len(each.around) for each in articles])
    labels = np.concatenate(
        [np.repeat(n, each.counts) for n, each in zip(inventory.labels, articles, strict=True)]
    ).astype(np.int64)
    unsure = _ambiguous_uses(articles, inventory)
    described = [inventory.described(sense) for sense in range(len(inventory.kb_ids))]
    names = _name_vectors(described, inventory.kb_ids, usage, wide_vectors)
    heads = np.array([_rarest(words, vectors.usage) for words in described], np.uint16)
    network = SenseNetwork(vectors, names, heads)
    counts, shares = inventory.counts, dict[str, Shares]()
    for passes in _PASSES:
        rows, senses = _balanced(labels, inventory.kb_ids)
        network.learn(around[rows], topics, owners[rows], senses, passes)
        model = network.senses(inventory.kb_ids, range(len(inventory.kb_ids)))
        if not shares:
            sample = model.readings(around[rows[:_SAMPLE]], topics[owners[rows[:_SAMPLE]]])
            counts = {key: _distinct(each, model, sample) for key, each in counts.items()}
            shares = {key: _normalised(each) for key, each in counts.items()}
        for key in sorted(unsure.keys() & counts.keys()):
            uses, choices = np.concatenate(unsure[key]), np.array(list(counts[key]))
            fits = model.fits(model.readings(around[uses], topics[owners[uses]]), choices)
            are_vague = np.array([inventory.kb_ids[sense] == NIL for sense in choices])
            shares[key], said = _mixture(counts[key], are_vague, fits, list(map(len, unsure[key])))
            best = choices[said.argmax(axis=1)]
            is_sure = (said.max(axis=1) > _SURE) & (best >= len(GENERAL_IDS))
            labels[uses] = np.where(is_sure, best, UNSURE)
    weights = {}
    for word in sorted(inventory.words & unsure.keys()):
        kin = np.array(inventory.kin_of(word), int)
        if len(unsure[word]) >= _MIN_ARTICLES and not is_like_its_kin(word, kin, model):
            own, alike = around[np.concatenate(unsure[word])], around[np.isin(labels, kin)]
            if (fitted := namesake_weights(word, own, alike, model)) is not None:
                weights[word] = fitted
    return replace(
        _kept(network, inventory.kb_ids, shares),
        word_weights=np.array(list(weights.values()), np.float16),
        by_word=HashIndex.of((word, row) for row, word in enumerate(weights)),
    )


def _distinct(counts: Shares, model: Senses, sample: Readings) -> Shares:
    """A misspelt long form makes a sense of its own, which fits just where the true one does."""
    named = [sense for sense in counts if model.kb_ids[sense] not in (NIL, NO_CHEMICAL)]
    doubted = [sense for sense in counts if sense >= len(GENERAL_IDS) and sense not in named]
    if not (named and doubted):
        return counts
    chief = max(named, key=counts.__getitem__)
    fits = sample.read @ model.meanings[[SOME_CHEMICAL, chief, *doubted]].T
    likeness = np.nan_to_num(np.corrcoef((fits[:, 1:] - fits[:, :1]).T)[0, 1:])
    same = {sense for sense, like in zip(doubted, likeness, strict=True) if like > _ALIKE}
    return {sense: count for sense, count in counts.items() if sense not in same}


def _ambiguous_uses(articles: Sequence[Uses], inventory: Inventory) -> dict[str, list[Numbers]]:
    """For each name, the rows of its uses in each article that does not define it."""
    groups, row = defaultdict[str, list[Numbers]](list), 0
    for article, labels in zip(articles, inventory.labels, strict=True):
        for name, count, label in zip(article.names, article.counts, labels, strict=True):
            if label == UNSURE:
                groups[sense_key(name.text)].append(np.arange(row, row + count))
            row += count
    return groups


def _rarest(words: list[str], usage: Usage) -> int:
    """The word that says most of a name, as `ascorbic` does in `ascorbic acid`."""
    return max((usage.look_up(word)[0] for word in words if len(word) > 3), default=0)


def _name_vectors(
    described: list[list[str]], kb_ids: Sequence[str], usage: Usage, vectors: Floats
) -> Floats:
    """The mean of a name's words, its last word, and whether it is a chemical."""
    rows = np.zeros((len(kb_ids), 2 * vectors.shape[1] + 1), np.float32)
    for sense, kb_id in enumerate(kb_ids):
        words = (word for word in described[sense] if len(word) > 2 or word.istitle())
        if numbers := [number for word in words if (number := usage.look_up(word)[0])]:
            rows[sense, :-1] = np.hstack([vectors[numbers].mean(axis=0), vectors[numbers[-1]]])
        rows[sense, -1] = 3 * bool(kb_id)
    return rows


def _balanced(labels: Numbers, kb_ids: Sequence[str]) -> tuple[Numbers, Numbers]:
    """The rows to learn from, and their senses. Some also stand for all of their kind."""
    random, seen = np.random.default_rng(0), Counter[int]()
    rows, senses = [], []
    for row in random.permutation(np.flatnonzero(labels != UNSURE)).tolist():
        seen[sense := labels.item(row)] += 1
        if seen[sense] <= (_MAX_GENERAL_USES if sense < len(GENERAL_IDS) else _MAX_USES):
            rows.append(row)
            senses.append(sense)
    general = [n for n in range(0, len(rows), round(1 / _GENERAL_SHARE)) if kb_ids[senses[n]]]
    rows += [rows[n] for n in general]
    return np.array(rows, int), np.array(senses + [SOME_CHEMICAL] * len(general), int)


def _mixture(
    counts: Shares, are_vague: NDArray[np.bool_], fits: Floats, sizes: list[int]
) -> tuple[Shares, Floats]:
    """The senses' shares that best explain the articles, and each use's chances given them.

    An unlisted chemical fits wherever any chemical does, so it never gains on its first share.
    """
    evidence = np.stack([pooled(each) for each in np.split(fits, np.cumsum(sizes)[:-1])])
    given = _DEFINITION_WEIGHT * np.array(list(counts.values()), np.float32)
    shares = first = given / given.sum()
    for _ in range(_ROUNDS):
        shares = given + chances(np.log(shares) + evidence).sum(axis=0)
        shares /= shares.sum()
        shares = np.where(are_vague, np.minimum(shares, first), shares)
        shares /= shares.sum()
    said = chances(FLATTENED * np.log(shares) + (fits + evidence.repeat(sizes, axis=0)) / 2)
    return dict(zip(counts, shares.tolist(), strict=True)), said


def _normalised(counts: Shares) -> Shares:
    return {sense: count / sum(counts.values()) for sense, count in counts.items()}


def _kept(network: SenseNetwork, kb_ids: Sequence[str], shares: Mapping[str, Shares]) -> Senses:
    """Only the concepts, and the senses that some name may have."""
    concepts = {sense for sense, kb_id in enumerate(kb_ids) if kb_id not in (NIL, NO_CHEMICAL)}
    rows = sorted(concepts.union(range(len(GENERAL_IDS)), *shares.values()))
    numbers = {sense: number for number, sense in enumerate(rows)}
    names = (
        (key, name_row(numbers[sense], share))
        for key, each in sorted(shares.items())
        for sense, share in each.items()
    )
    by_id = HashIndex.of((kb_ids[sense], numbers[sense]) for sense in sorted(concepts))
    return replace(network.senses(kb_ids, rows), by_name=HashIndex.of(names), by_id=by_id)
