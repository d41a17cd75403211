"""`chemid finetune`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import CHEMICAL, Article, Mention
from chemid_spacy.cli.customize import require_new_folder, save_pipeline
from chemid_spacy.cli.loading import DEFAULT_MODEL, Model, load_pipeline
from chemid_spacy.cli.messages import SOME_SKIPPED, Skipped, counted, say, user_errors
from chemid_spacy.formats.inputs import find_sources, logger, read_articles
from chemid_spacy.formats.records import InputError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_RATE = 5e-4
_LINKER = "hybrid_linker"
_HELD_OUT_EVERY = 5
_COLUMNS = ("precision", "recall", "f1")


def finetune(
    annotated: Annotated[
        list[Path], typer.Argument(help="BioC, PubTator, JSONL or DocBin files to learn from.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="A new folder for the pipeline.")
    ],
    dev: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Articles to score. Default: every fifth, held out."),
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=0, help="Batches to train on. Default: three epochs.")
    ] = None,
    rate: Annotated[
        float, typer.Option(min=0, max=0.01, help="The peak learning rate.")
    ] = DEFAULT_RATE,
    gpu: Annotated[bool, typer.Option("--gpu", help="Train on the first CUDA GPU.")] = False,
    model: Model = DEFAULT_MODEL,
) -> None:
    """Teach the tagger and the linker your own annotations, and score them before and after."""
    skipped = Skipped()
    with user_errors():
        require_new_folder(output)
        train = _read(annotated, skipped)
        train, held_out = (train, _read(dev, skipped)) if dev else _split(train)
        try:
            import torch

            from chemid_spacy.tagging.stored.taggers import NOT_TRAINABLE
            from chemid_spacy.training.tagger.adapt import adapt
        except ModuleNotFoundError as error:
            raise InputError(f"training needs {error.name}: install en_chemid[train]") from None
        if gpu and not torch.cuda.is_available():
            raise InputError("--gpu needs a CUDA GPU and a CUDA build of torch")
        nlp = load_pipeline(model, None, None, None)
        tagger: Any = dict(nlp.pipeline).get("chem_ner")
        if tagger is None or tagger.model.name != "chemid_onnx":
            raise InputError(f"{model} has no ONNX chem_ner to fine-tune")
        if tagger.is_outdated:
            raise InputError(f"{model}: {NOT_TRAINABLE}")
        say(f"Training on {counted(len(train), 'article')}, scoring on {len(held_out):,}.")
        before = _scores(nlp, held_out, [])
        adapt(tagger, train, steps, rate, "cuda" if gpu else "cpu")
        learns_links = steps != 0 and nlp.has_pipe(_LINKER)
        after = _scores(nlp, held_out, train if learns_links else [])
        # Once they are scored, the held-out articles' corrections need not go to waste.
        if learns_links:
            _learn_links(nlp, train if dev else [*train, *held_out])
        save_pipeline(nlp, output)
    has_ids = any(mention.ids for article in held_out for mention in article.chemicals)
    headings = [
        "strict span",
        *(f"{column:>11}" for column in _COLUMNS),
        *["      id f1"] * has_ids,
    ]
    typer.echo("".join(headings))
    for name, scores in (("before", before), ("after", after)):
        typer.echo(
            f"{name:11}" + "".join(f"{score:11.2f}" for score in scores[: len(headings) - 1])
        )
    if skipped.count:
        raise typer.Exit(SOME_SKIPPED)


def _read(paths: list[Path], skipped: Skipped) -> list[Article]:
    articles: list[Article] = []
    for path in paths:
        if path.suffix == ".spacy":
            articles += _docbin_articles(path)
        else:
            for source in find_sources([path], skipped):
                articles += read_articles(source, skipped)
    if not any(article.chemicals for article in articles):
        raise InputError(f"{', '.join(map(str, paths))}: no annotations of type Chemical")
    return articles


def _docbin_articles(path: Path) -> Iterator[Article]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        docs = DocBin().from_disk(path).get_docs(Vocab())
    except ValueError:
        raise InputError(f"{path}: not a DocBin file") from None
    for number, doc in enumerate(docs, 1):
        mentions = (
            Mention(entity.start_char, entity.end_char, CHEMICAL, parse_ids(entity.kb_id_))
            for entity in doc.ents
            if entity.label_.upper() == CHEMICAL
        )
        yield Article(f"{path}:{number}", doc.text, (), tuple(mentions))


def _split(articles: list[Article]) -> tuple[list[Article], list[Article]]:
    if len(articles) < 2:
        raise InputError("one article cannot both train and score: add more, or give --dev")
    train = [article for i, article in enumerate(articles) if i % _HELD_OUT_EVERY]
    return train, articles[::_HELD_OUT_EVERY]


def _learn_links(nlp: "Language", articles: list[Article]) -> None:
    from chemid_spacy.pipes.lexicons import linker_of
    from chemid_spacy.training.linker.adapt_links import learn_links

    names, unknown = learn_links(linker_of(nlp), articles)
    if names:
        say(f"Learned the links of {counted(len(names), 'name')}, such as {names[0]!r}.")
    if unknown:
        absent = f"{counted(len(unknown), 'id')}, such as {unknown[0]}"
        logger.warning("the lexicon lacks %s; give their names as a --vocabulary", absent)


def _scores(nlp: "Language", articles: list[Article], taught: list[Article]) -> list[float]:
    """The span scores and the id F1, with the links of `taught` learned for this scoring alone."""
    from chemid_spacy.evaluation.scorer import Counts, by_article
    from chemid_spacy.pipes.extensions import mentions_of
    from chemid_spacy.training.linker.adapt_links import learn_links

    component: Any = dict(nlp.pipeline).get(_LINKER)
    if taught:
        untaught = component.linker
        learn_links(component, taught)
    found = [replace(article, mentions=mentions_of(nlp(article.text))) for article in articles]
    if taught:
        component.linker = untaught
    spans, ids = (
        sum(by_article(articles, found, measure), Counts()).as_dict()
        for measure in ("strict_span", "strict_identifier")
    )
    return [*(spans[column] for column in _COLUMNS), ids["f1"]]
