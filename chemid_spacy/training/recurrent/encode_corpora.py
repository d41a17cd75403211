"""Work out the rows of the labelled corpora once, for all the stages of training."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from chemid_spacy.article.model import CHEMICAL, Article
from chemid_spacy.formats.bioc.annotated import read_annotated_bioc
from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.pipes.tokenizer import ChemTokenizer
from chemid_spacy.tagging import heads
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.tagging.word_encoding import WordEncoder
from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.convert import gold_doc
from chemid_spacy.training.data.gather_sources import require_sources, source_path
from chemid_spacy.training.data.replace_names import renamed
from chemid_spacy.training.recurrent.excerpts import excerpts
from chemid_spacy.training.recurrent.learn_words import read_encoder
from chemid_spacy.training.recurrent.lessons import Lesson, targets_of, write_lessons
from chemid_spacy.training.recurrent.parallel import in_parallel

_HEADS = {"drugprot": heads.DRUGPROT, "chemdner": heads.DRUGPROT, "bc5cdr": heads.BC5CDR}
_LABELS = {CHEMICAL: 0, "GENE": 1, "DISEASE": 1}
_UNRELATED = 0.5


def encode_corpora(
    assets: Path, corpus: Path, words: Path, output: Path, sources: str = "drugprot,bc5cdr"
) -> None:
    """Write the articles, their copies and the abstracts of --sources to OUTPUT.

    CORPUS is the folder that holds `docs` and `lexicon`.
    """
    names = [name.strip() for name in sources.split(",")]
    paths = {name: source_path(name, corpus / "docs") for name in names}
    require_sources(path for name, path in paths.items() if name in _HEADS)
    if not paths.keys() & _HEADS.keys():
        raise SystemExit(f"The sources must name some abstracts: {', '.join(_HEADS)}")
    jobs = [(_full_texts, assets, corpus / "lexicon"), (_abstracts, paths)]
    in_parallel(lambda work, *given: work(*given, read_encoder(words), output), jobs)


def lesson_of(encoder: WordEncoder, article: Article, **about: int) -> Lesson:
    """NLM-Chem does not tag the chemical in `dopamine receptor`, so the longer mention wins."""
    encoding = encoder.encode(article.text)
    by_length = sorted(article.mentions, key=lambda mention: mention.start - mention.end)
    spans = (TaggedSpan(m.start, m.end, _LABELS[m.label], 1) for m in by_length)
    return Lesson(encoding.rows, targets_of(encoding.words, spans), **about)  # type: ignore[arg-type]


def _full_texts(assets: Path, lexicon: Path, encoder: WordEncoder, output: Path) -> None:
    concepts, random = Lexicon.from_folder(lexicon), Random(0)

    def copies_of(article: Article) -> Iterator[Article]:
        """With other names in place of its chemicals: twice whole, and once in short texts."""
        *whole, cut = (renamed(article, concepts, _UNRELATED, random) for _ in range(3))
        yield from (*whole, *excerpts(cut, random))

    articles, copies, docs, tokenizer = [], [], DocBin(), ChemTokenizer(Vocab())
    for number, article in enumerate(read_annotated_bioc(assets / corpora.NLM_CHEM_TRAIN)):
        fold, chemicals = number % corpora.N_FOLDS, tuple(article.chemicals)
        articles.append(lesson_of(encoder, Article("", article.text, (), chemicals), fold=fold))
        for copy in copies_of(article):
            copies.append(lesson_of(encoder, copy, fold=fold))
            docs.add(gold_doc(tokenizer, copy)[0])
    write_lessons(articles, output / "articles.npz")
    write_lessons(copies, output / "copies.npz")
    # `evaluate` counts their names as seen.
    docs.to_disk(output / "copies.spacy")


def _abstracts(paths: dict[str, Path], encoder: WordEncoder, output: Path) -> None:
    lessons = [
        lesson_of(encoder, abstract, head=_HEADS[name], is_partial=name == "chemdner")
        for name, path in paths.items()
        if name in _HEADS
        for abstract in corpora.read_docs(path, corpora.ALL_KINDS)
    ]
    write_lessons(lessons, output / "abstracts.npz")
