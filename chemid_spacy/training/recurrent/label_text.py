"""Let the teachers label text that nobody has, with all that each article says."""

from pathlib import Path
from random import Random

import numpy as np

from chemid_spacy.lexicon.likeness import N_GRADES
from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.tagging import features
from chemid_spacy.tagging.bio import OUTSIDE, TaggedSpan
from chemid_spacy.tagging.encoding import FIRST_WORD_FEATURE
from chemid_spacy.tagging.grammar import BY_RULE
from chemid_spacy.tagging.heads import main_tags
from chemid_spacy.training.data.unlabelled import unlabelled_articles
from chemid_spacy.training.recurrent.batches import WIDTH
from chemid_spacy.training.recurrent.folds import FOLDS, load_tagger
from chemid_spacy.training.recurrent.lessons import Lesson, targets_of, write_lessons
from chemid_spacy.training.recurrent.parallel import in_parallel

_MIN_CHEMICAL_WORDS = 0.008
_NOTABLE, _PLAIN_KEPT = 0.2, 0.15
_MIN_CHANCE = 0.03


def label_text(teachers: Path, output: Path, text: str = "", words: int = 1_000_000) -> None:
    """Write about --words words of --text for each of the TEACHERS' folds to OUTPUT."""
    texts = [article.text for article in unlabelled_articles(text)]
    Random(0).shuffle(texts)
    jobs = [
        (teachers / str(fold), texts[fold :: len(FOLDS)], words, output / f"{fold}.npz")
        for fold in FOLDS
    ]
    print(f"{sum(in_parallel(_label, jobs)):,} articles are model-labelled in {output}")


def soft_lesson(teacher: ChemNer, text: str, random: np.random.Generator) -> Lesson:
    """The stretches with chemicals or with look-alikes of them, and a few of the others."""
    reading = teacher.read(text)
    words, spans = reading.view.analysis.words, reading.spans(teacher.judge)
    spans = [span._replace(confidence=1) if span.confidence == BY_RULE else span for span in spans]
    if teacher.judge:
        # What the grammar struck out is not in doubt.
        settled = {span[:2] for span in (*spans, *teacher.judge.spans(reading.case))}
        chances = zip(
            reading.case.candidates.places, teacher.judge.chances(reading.case), strict=True
        )
        doubtful = (
            TaggedSpan(*at, 0, p) for at, p in chances if p > _MIN_CHANCE and at not in settled
        )
        spans += sorted(doubtful, key=lambda span: -span.confidence)
    targets = targets_of(words, spans)
    outside = np.minimum(targets[:, OUTSIDE], main_tags(reading.probabilities)[:, OUTSIDE])
    is_notable = np.minimum.reduceat(outside, np.arange(0, len(words), WIDTH)) < 1 - _NOTABLE
    is_kept = (is_notable | (random.random(len(is_notable)) < _PLAIN_KEPT)).repeat(WIDTH)
    return Lesson(reading.rows[is_kept[: len(words)]], targets[is_kept[: len(words)]])


def _label(folder: Path, texts: list[str], words: int, output: Path) -> int:
    teacher, random, lessons = load_tagger(folder), np.random.default_rng(0), list[Lesson]()
    for text in texts:
        if words > 0 and _has_chemistry(teacher, text):
            lessons.append(soft_lesson(teacher, text, random))
            words -= len(lessons[-1].rows)
    write_lessons(lessons, output)
    return len(lessons)


def _has_chemistry(teacher: ChemNer, text: str) -> bool:
    known = teacher.encoder.encode(text).rows[:, FIRST_WORD_FEATURE:]
    is_chemical = (known[:, features.CHEMICAL_NAME] > 0) & (
        known[:, features.LIKENESS] > N_GRADES // 2
    )
    return is_chemical.sum() > _MIN_CHEMICAL_WORDS * len(known)
