"""Learn word vectors, short forms and the company of chemicals from text that nobody labelled."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from gensim.models import Word2Vec

from chemid_spacy.lexicon.arrays import pack_arrays
from chemid_spacy.lexicon.gazetteer import ANY_CHEMICAL, PROTEIN, Gazetteer
from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.lexicon.usage import Senses, Usage
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.inputs.words import VECTORS, WordEncoder
from chemid_spacy.tagging.networks.cores import usable_cores
from chemid_spacy.text.abbreviations import find_definitions, singular
from chemid_spacy.text.terms import TERM, term_key
from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.unlabelled import unlabelled_articles
from chemid_spacy.training.tagger.fit_company import fit_company
from chemid_spacy.training.tagger.look_alikes import ending_kinds, sightings
from chemid_spacy.training.tagger.parallel import in_parallel

_RARE = "<rare>"
_MIN_ARTICLES, _MIN_USES = 2, 3
# As int8, this many vectors and the network stay well under 50 MB.
_MAX_TERMS, _WIDTH = 150_000, 128
_TERMS_PER_LINE, _TEXTS_PER_JOB = 2000, 500
# A small corpus is read more often.
_MIN_EPOCHS, _MAX_EPOCHS, _TERMS_TO_READ = 5, 25, 50_000_000


def learn_words(
    abstracts: Path, knowledge: Path, assets: Path, output: Path, text: str = ""
) -> None:
    """Read the DocBin ABSTRACTS and the articles in --text, and write the tables to OUTPUT.

    ASSETS give the mentions of NLM-Chem's dev articles.
    """
    articles = (*corpora.read_docs(abstracts), *unlabelled_articles(text))
    texts = [article.text for article in articles]
    Random(0).shuffle(texts)
    jobs = [(texts[i : i + _TEXTS_PER_JOB],) for i in range(0, len(texts), _TEXTS_PER_JOB)]
    defined = [each for job in in_parallel(_definitions, jobs) for each in job]
    known = Knowledge.from_bytes(knowledge.read_bytes())
    senses = count_senses((pair for each in defined for pair in each.items()), known.names)
    terms, vectors = _word_vectors(texts)
    lists = [[name for name, _ in each] for each in corpora.read_mention_lists(assets).values()]
    usage = Usage.of(terms, senses, lists)
    mined = list(sightings(zip(texts, defined, strict=True), usage, known))
    files = WordEncoder(usage, fit_company(mined, vectors), known).to_files()
    output.mkdir(parents=True, exist_ok=True)
    for name, data in {**files, VECTORS: pack_arrays({"vectors": vectors})}.items():
        (output / name).write_bytes(data)
    chemicals = sum(each.is_chemical for each in mined)
    print(f"{chemicals:,} chemicals and {len(mined) - chemicals:,} look-alikes")
    print(f"{len(terms):,} terms and {len(senses):,} short forms from {len(texts):,} texts")


def count_senses(defined: Iterable[tuple[str, str]], names: Gazetteer) -> dict[str, Senses]:
    """A long form is of the kind of the longest name that ends it."""

    @cache
    def sense_of(long: str) -> int:
        kinds = ending_kinds(long, names)
        return 1 if kinds & PROTEIN else 0 if kinds & ANY_CHEMICAL else 2

    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for short, long in defined:
        counts[singular(term_key(short))][sense_of(long)] += 1
    return {short: Senses(*counts[short]) for short in sorted(counts)}


def _definitions(texts: list[str]) -> list[dict[str, str]]:
    return [
        {d.short: text[d.long_start : d.long_end] for d in find_definitions(text) if d.aligned}
        for text in texts
    ]


def _word_vectors(texts: list[str]) -> tuple[list[tuple[str, int]], Floats]:
    """Each term with its number of articles, and its vector. The first vector is no term's."""
    key_of = cache(term_key)

    def keyed() -> Iterator[list[str]]:
        return (list(map(key_of, TERM.findall(text))) for text in texts)

    spreads = Counter(key for keys in keyed() for key in set(keys))
    # One article's own codes would get the vector of that article's sense. Folding may add spaces.
    known = {key for key, n in spreads.items() if n >= _MIN_ARTICLES and key.split() == [key]}
    with tempfile.TemporaryDirectory() as folder:
        path, total = Path(folder) / "terms.txt", 0
        with path.open("w", encoding="utf-8", errors="replace") as file:
            for keys in keyed():
                total += len(keys)
                for start in range(0, len(keys), _TERMS_PER_LINE):
                    line = keys[start : start + _TERMS_PER_LINE]
                    print(" ".join(key if key in known else _RARE for key in line), file=file)
        # A narrow window makes a vector say what kind of word it is, more than its topic.
        learned = Word2Vec(
            corpus_file=str(path),
            vector_size=_WIDTH,
            sg=1,
            window=3,
            negative=6,
            sample=5e-5,
            alpha=0.04,
            min_count=_MIN_USES,
            max_final_vocab=_MAX_TERMS,
            epochs=min(max(_TERMS_TO_READ // total, _MIN_EPOCHS), _MAX_EPOCHS),
            workers=usable_cores(),
        ).wv
    vectors = learned.get_normed_vectors()
    vectors = vectors - vectors.mean(axis=0)
    vectors = np.vstack([np.zeros(_WIDTH), vectors / max(vectors.std(), 1e-6)])
    return [(key, spreads[key] or 1) for key in learned.index_to_key], vectors.astype(np.float32)
