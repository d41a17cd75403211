"""Train the linker, and cross-validate it with each article's own aliases left out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import spacy
import srsly
from numpy.typing import NDArray
from tqdm import tqdm

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.evaluation.calibration import calibration
from chemid_spacy.evaluation.links import compare_stages, score_at
from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.senses import Senses
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.in_context import ambiguous_names
from chemid_spacy.linking.linker import Linker
from chemid_spacy.linking.ranker import Ranker
from chemid_spacy.linking.retired import current_aliases
from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.pipes.hybrid_linker import DEFAULT_THRESHOLD, HybridLinker
from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.unlabelled import unlabelled_articles
from chemid_spacy.training.linker import side_tables
from chemid_spacy.training.linker.fit_ranker import Case, fit_ranker
from chemid_spacy.training.linker.link_corpus import (
    ABSTRACT,
    MENTION_LIST,
    Linked,
    aliases_of,
    read_link_corpus,
)
from chemid_spacy.training.linker.name_encoder import train_name_encoder
from chemid_spacy.training.linker.odd_names import odd_names
from chemid_spacy.training.linker.trials import (
    Spans,
    Trial,
    cases_of,
    make_trials,
    match_precisions,
    odd_cases,
)
from chemid_spacy.training.tagger.panel import NLM_CHEM, read_predictions

_THRESHOLDS = (0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def train_linker(
    assets: Path,
    lexicon: Path,
    output: Path,
    metrics: Path,
    tagger: str = "",
    text: str = "",
    predictions: Path | None = None,
    senses_scores: Path | None = None,
) -> None:
    """Write the hybrid_linker component to OUTPUT, and its cross-validated scores to METRICS.

    --tagger is a chem_ner folder. Its mistakes teach the ranker, and the linker takes its senses.
    --text is a folder of unlabelled articles, which show what short forms usually stand for. The
    out-of-fold --predictions replace the tagger's spans in the articles that it learned from.
    """
    concepts = Lexicon.from_folder(lexicon)
    corpus = read_link_corpus(assets)
    abstracts = corpora.read_drugprot(assets)
    articles = [*(source.article for source in corpus if source.kind != MENTION_LIST), *abstracts]
    dictionary = Dictionary(
        concepts,
        current_aliases(concepts, aliases_of(corpus)),
        side_tables.foreign_names(assets / "lexicon", articles),
        side_tables.class_stems(concepts),
        roots=side_tables.class_roots(concepts),
    )
    unlabelled = list(unlabelled_articles(text))
    texts = (article.text for article in (*abstracts, *unlabelled))
    dictionary = replace(dictionary, short_forms=side_tables.short_forms(texts, dictionary))
    embeddings = train_name_encoder(concepts)
    unseen = read_predictions(predictions)[NLM_CHEM] if predictions else {}
    spans: dict[str, Spans] = {
        key: [(span.start, span.end) for span in found] for key, found in unseen.items()
    }
    component = _load_tagger(tagger) if tagger else None
    senses = component.senses if component else None
    spans |= tagged_spans(component, [each for each in corpus if each.article.id not in unseen])
    made = make_trials(concepts, corpus, dictionary, spans)
    trials = list(tqdm(made, "Candidates", len(corpus), mininterval=5))
    odd = odd_cases(dictionary, odd_names(concepts, articles))

    validated = list(held_out(trials, embeddings, odd, senses))
    development = {article.id for article in corpora.read_bc5cdr(assets, "Development")}
    full_texts = [trial for trial in validated if trial.source.kind != ABSTRACT]
    report = cross_validation(full_texts)
    report["calibration"] = {
        "nlm_chem": calibration(_outcomes(full_texts)),
        "bc5cdr_development": calibration(
            _outcomes(t for t in validated if t.source.article.id in development)
        ),
        "ambiguous": calibration(
            _outcomes((t for t in validated if t.source.kind != MENTION_LIST), only_ambiguous=True)
        ),
    }
    if senses_scores:
        report["senses"] = srsly.read_json(senses_scores)
    metrics.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(metrics, report)
    if unlabelled:
        listed = "".join(f"{article.id}\n" for article in unlabelled)
        metrics.with_name("unlabelled-articles.txt").write_text(listed, encoding="utf-8")
    print(f"Cross-validated identifier F1 on gold spans: {report['hybrid']['f1']}")

    ranker = fit_ranker(embeddings, [*cases_of(trials), *odd])
    linker = Linker(dictionary, ranker, match_precisions(trials), senses=senses)
    HybridLinker.holding(linker).to_disk(output)


def _load_tagger(folder: str) -> ChemNer:
    return cast(ChemNer, spacy.blank("en").add_pipe("chem_ner")).from_disk(folder)


def tagged_spans(component: ChemNer | None, corpus: Sequence[Linked]) -> dict[str, Spans]:
    if component is None:
        return {}
    articles = [source.article for source in corpus if source.kind != MENTION_LIST]
    return {
        article.id: [(found.start, found.end) for found in component.find(article.text)]
        for article in tqdm(articles, "Tagging", mininterval=5)
    }


def held_out(
    trials: list[Trial],
    embeddings: NDArray[np.float16],
    odd: list[Case],
    senses: Senses | None = None,
) -> Iterator[Trial]:
    """Each trial with the ranker and the precisions of the other folds."""
    for fold in tqdm(range(corpora.N_FOLDS), "Cross-validation"):
        others = [trial for trial in trials if trial.source.fold != fold]
        ranker = fit_ranker(embeddings, [*cases_of(others), *odd])
        precisions = match_precisions(others)
        for trial in trials:
            if trial.source.fold == fold:
                linker = replace(trial.linker, ranker=ranker, precisions=precisions)
                # A bare list of mentions has no words around them to read.
                if trial.source.kind != MENTION_LIST:
                    linker = replace(linker, senses=senses)
                yield replace(trial, linker=linker)


def without_fold(linker: Linker, corpus: list[Linked], fold: int) -> Linker:
    """The linker as it would be had it never seen the fold, whose articles can then score it."""
    if not isinstance(linker.ranker, Ranker):
        raise ValueError("only a linker with the default ranker can be trained again")
    trials = list(make_trials(linker.dictionary.lexicon, corpus, linker.dictionary))
    others = [trial for trial in trials if trial.source.fold != fold]
    dictionary = next(t.linker.dictionary for t in trials if t.source.fold == fold)
    ranker = fit_ranker(linker.ranker.embeddings, cases_of(others))
    return Linker(dictionary, ranker, match_precisions(others), senses=linker.senses)


def cross_validation(trials: list[Trial]) -> dict[str, Any]:
    articles = [trial.source.article for trial in trials]
    links = [trial.linker.link(trial.context) for trial in trials]
    return {
        "articles": len(trials),
        **compare_stages([(t.source.article, t.linker) for t in trials], DEFAULT_THRESHOLD),
        "by_threshold": {str(cut): score_at(articles, links, cut) for cut in _THRESHOLDS},
    }


def _outcomes(
    trials: Iterable[Trial], only_ambiguous: bool = False
) -> Iterator[tuple[float, bool]]:
    """For each linked mention, of the tagger where there is one. An ambiguous name counts once."""
    for trial in trials:
        read = trial.tagged or trial
        counts, senses = read.context.counts, trial.linker.senses
        if only_ambiguous:
            counts = Counter(dict(ambiguous_names(read.context, senses) if senses else ()).keys())
        for name, link in trial.linker.link(read.context).items():
            if link.kb_id != NIL and name in read.gold:
                yield from [(link.score, link.kb_id == read.gold[name])] * counts[name]
