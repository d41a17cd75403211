"""Learn what short forms and words mean where they stand, and score that on other articles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from chemid_spacy.evaluation.calibration import calibration
from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.names import NameTable
from chemid_spacy.lexicon.senses import (
    FLATTENED,
    GENERAL_IDS,
    SENSES_FILE,
    Senses,
    chances,
    pooled,
)
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.tagging.inputs.words import read_encoder, read_vectors
from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.unlabelled import unlabelled_articles
from chemid_spacy.training.senses.fit_senses import fit_senses
from chemid_spacy.training.senses.inventory import Inventory
from chemid_spacy.training.senses.narrow import narrowed_vectors
from chemid_spacy.training.senses.uses import DEFINED, Uses, uses_in
from chemid_spacy.training.tagger.parallel import in_parallel

_TEXTS_PER_JOB, _HELD_OUT = 1000, 20


def learn_senses(abstracts: Path, words: Path, lexicon: Path, output: Path, text: str = "") -> None:
    """Read the DocBin ABSTRACTS and the articles in --text, and write the senses to OUTPUT.

    One article in twenty is kept out, and gives the scores in OUTPUT/scores.json.
    """
    encoder, wide = read_encoder(words), read_vectors(words)
    vectors = narrowed_vectors(encoder.usage, wide)
    articles = [*unlabelled_articles(text), *corpora.read_docs(abstracts, corpora.ALL_KINDS)]
    jobs = (
        (articles[start : start + _TEXTS_PER_JOB], vectors, encoder.knowledge.names)
        for start in range(0, len(articles), _TEXTS_PER_JOB)
    )
    uses = [each for job in in_parallel(uses_in, jobs) for each in job]
    taught = [each for number, each in enumerate(uses, 1) if number % _HELD_OUT]
    # Without the annotators' aliases, the senses cannot flatter the linker's cross-validation.
    dictionary = Dictionary(Lexicon.from_folder(lexicon), NameTable.build([]))
    inventory = Inventory((u.names for u in taught), dictionary, encoder.knowledge, encoder.usage)
    senses = fit_senses(taught, inventory, vectors, encoder.usage, wide)
    output.mkdir(parents=True, exist_ok=True)
    (output / SENSES_FILE).write_bytes(senses.to_bytes())
    scores = _scores(senses, uses[_HELD_OUT - 1 :: _HELD_OUT], inventory)
    srsly.write_json(output / "scores.json", scores)
    print(f"{len(senses.kb_ids):,} senses. Held out: {scores}")


def _scores(senses: Senses, articles: Sequence[Uses], inventory: Inventory) -> dict[str, Any]:
    outcomes = list(_outcomes(senses, articles, inventory))
    share = 100 / max(len(outcomes), 1)
    return {
        "short_forms": len(outcomes),
        "commonest_sense": round(share * sum(by_share for *_, by_share in outcomes), 1),
        "in_context": round(share * sum(is_right for _, is_right, _ in outcomes), 1),
        "calibration": calibration(outcome[:2] for outcome in outcomes),
    }


def _outcomes(
    senses: Senses, articles: Sequence[Uses], inventory: Inventory
) -> Iterator[tuple[float, bool, bool]]:
    """For each defined short form with rival meanings, read as if it were undefined.

    The answer's chance, whether it is right, and whether the commonest sense would have been.
    """
    for article in articles:
        parts = np.split(article.around, np.cumsum(article.counts)[:-1])
        for name, around in zip(article.names, parts, strict=False):
            if name.kind != DEFINED or not (prior := senses.prior(name.text)):
                continue
            kb_ids = [senses.kb_ids[sense] for sense in prior.senses]
            if len({senses.kb_ids[n] for n in prior.senses if n >= len(GENERAL_IDS)}) > 1:
                readings = senses.readings(around, np.tile(article.topic, (len(around), 1)))
                evidence = pooled(senses.fits(readings, prior.senses))
                before, after = (
                    _likeliest(kb_ids, chances(scores).tolist())
                    for scores in (prior.log_shares, FLATTENED * prior.log_shares + evidence)
                )
                truth = inventory.kb_ids[inventory.label(name)]
                yield after[1], after[0] == truth, before[0] == truth


def _likeliest(kb_ids: Sequence[str], shares: Sequence[float]) -> tuple[str, float]:
    totals: Any = Counter()
    for kb_id, share in zip(kb_ids, shares, strict=True):
        totals[kb_id] += share
    return totals.most_common(1)[0]
