"""Let the teachers label text by NLM-Chem's guidelines, with all that each article says."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from chemid_spacy.lexicon.gazetteer import ANY_CHEMICAL, OTHER_TERM
from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.pipes.gold import CHANCES, CORPUS, UNLABELLED
from chemid_spacy.pipes.text import doc_text
from chemid_spacy.pipes.tokenizer import ChemTokenizer
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.text.words import split_words
from chemid_spacy.training.data.unlabelled import unlabelled_articles
from chemid_spacy.training.tagger.folds import FOLDS, fold_pipeline, load_tagger, read_judge
from chemid_spacy.training.tagger.parallel import in_parallel

_MIN_CHANCE = 0.03
_SAMPLED_CHARACTERS, _MIN_CHEMICAL_WORDS = 15_000, 0.012
_PARAGRAPH, _SHARE_IN_PARAGRAPHS = re.compile(r".+(?:\n.+)*"), 0.4
_ABSTRACTS, _TEXT = "abstracts", "text"


def label_text(
    teachers: Path,
    judges: Path,
    abstracts: Path,
    output: Path,
    text: str = "",
    words: int = 1_000_000,
    gpu: int = -1,
) -> None:
    """For each of the TEACHERS' folds, write two model-labelled DocBins to OUTPUT.

    One has about --words words of --text. The other has as many of ABSTRACTS, which keep their own
    labels for their own head.
    """
    texts = [article.text for article in unlabelled_articles(text)]
    Random(0).shuffle(texts)
    output.mkdir(parents=True, exist_ok=True)
    shared = teachers, judges, abstracts, output, words, gpu
    jobs = [(fold, texts[fold :: len(FOLDS)], *shared) for fold in FOLDS]
    count = sum(in_parallel(_label_fold, jobs, 1 if gpu >= 0 else len(jobs)))
    print(f"{count:,} texts are model-labelled in {output}")


def label(teacher: ChemNer, doc: Doc) -> int:
    """Give the Doc the teacher's mentions and then its doubts. Returns the number of words."""
    reading = teacher.read(doc_text(doc))
    spans, doubts = reading.spans(teacher.judge), list[TaggedSpan]()
    if teacher.judge and len(reading.rows):
        doubts = sorted(reading.judged(teacher.judge), key=lambda span: -span.confidence)
    chances = {(start, end): chance for start, end, _, chance in spans}
    for start, end, _, chance in doubts:
        if chance > _MIN_CHANCE:
            chances.setdefault(reading.view.original(start, end), chance)
    doc.user_data[CHANCES] = [(*place, float(chance)) for place, chance in chances.items()]
    return len(reading.rows)


def paragraphs(doc: Doc) -> Iterator[Doc]:
    """Those with a span, each alone. The student must then guess what only the article told."""
    for found in _PARAGRAPH.finditer(doc_text(doc)):
        start, end = found.span()
        spans = [
            (a - start, b - start, p) for a, b, p in doc.user_data[CHANCES] if start <= a < b <= end
        ]
        if spans:
            part = ChemTokenizer(doc.vocab)(found[0])
            part.user_data.update({CORPUS: UNLABELLED, CHANCES: spans})
            yield part


def _label_fold(
    fold: int,
    texts: list[str],
    teachers: Path,
    judges: Path,
    abstracts: Path,
    output: Path,
    words: int,
    gpu: int,
) -> int:
    teacher = load_tagger(fold_pipeline(teachers, fold), gpu)
    teacher.judge = read_judge(judges, fold)
    gold = list(DocBin(store_user_data=True).from_disk(abstracts).get_docs(Vocab()))
    random = Random(fold)
    random.shuffle(gold)
    count = 0
    for name, docs in (
        (_ABSTRACTS, gold),
        (_TEXT, _chemical_docs(texts, teacher.encoder.knowledge)),
    ):
        labelled, wanted = DocBin(store_user_data=True), words
        for doc in docs:
            wanted -= label(teacher, doc)
            is_cut = name == _TEXT and random.random() < _SHARE_IN_PARAGRAPHS
            for part in paragraphs(doc) if is_cut else [doc]:
                labelled.add(part)
            if wanted <= 0:
                break
        labelled.to_disk(output / f"{name}-{fold}.spacy")
        count += len(labelled)
    return count


def _chemical_docs(texts: list[str], knowledge: Knowledge) -> Iterator[Doc]:
    """The articles in which names of chemicals are not rare."""
    vocab = Vocab()
    for text in texts:
        words = split_words(text[:_SAMPLED_CHARACTERS])
        names = knowledge.names.match(words, max_words=1)
        is_chemical = (names.kinds & ANY_CHEMICAL > 0) & (names.kinds & OTHER_TERM == 0)
        if is_chemical.sum() > _MIN_CHEMICAL_WORDS * len(words):
            doc = ChemTokenizer(vocab)(text)
            doc.user_data[CORPUS] = UNLABELLED
            yield doc
