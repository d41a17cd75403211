"""`chemid tag`."""

import os
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from tqdm import tqdm

from chemid_spacy.cli.loading import (
    DEFAULT_MODEL,
    BlockLists,
    Model,
    Threshold,
    Vocabularies,
    load_pipeline,
)
from chemid_spacy.cli.messages import SOME_SKIPPED, Skipped, counted, say, user_errors
from chemid_spacy.formats.article import CHEMICAL
from chemid_spacy.formats.destinations import OutputFormat, Rows, output_format
from chemid_spacy.formats.identifiers import parse_ids
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.sources import STANDARD_STREAM, InputFormat, find_sources, logger

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_ARTICLES_PER_MEMORY_ZONE = 200


def tag(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUT", readable=False, help="Files, folders, or - for standard input."
        ),
    ] = None,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            readable=False,
            help="A file, or - for standard output.",
        ),
    ] = STANDARD_STREAM,
    to: Annotated[
        OutputFormat | None,
        typer.Option(help="The output format. Default: by OUT's extension, or tsv."),
    ] = None,
    by: Annotated[Rows, typer.Option(help="What a row of tsv or csv stands for.")] = Rows.MENTION,
    input_format: Annotated[
        InputFormat | None,
        typer.Option("--from", help="The input format. Default: by extension and content."),
    ] = None,
    text_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column or JSON key with the text.")
    ] = None,
    references: Annotated[
        bool, typer.Option("--references", help="Tag reference lists too.")
    ] = False,
    model: Model = DEFAULT_MODEL,
    vocabulary: Vocabularies = None,
    block_list: BlockLists = None,
    threshold: Threshold = None,
) -> None:
    """Tag the chemicals in files, folders or standard input."""
    skipped, tally = Skipped(), _Tally()
    with user_errors():
        if not inputs and sys.stdin.isatty():
            raise InputError("name a file or folder to tag, or pipe text in")
        to = output_format(output, to, by)
        if to == OutputFormat.SPACY and output == STANDARD_STREAM and sys.stdout.isatty():
            raise InputError("the spacy format is binary; name a file with -o")
        sources = find_sources(inputs or [STANDARD_STREAM], skipped)
        read_paths = [source.path for source in sources] + (vocabulary or []) + (block_list or [])
        _refuse_to_replace(output, read_paths)
        nlp = load_pipeline(model, vocabulary, block_list, threshold)
        from chemid_spacy.files import read_source, write

        def untagged() -> Iterator["Doc"]:
            for source in (
                bar := tqdm(sources, unit="file", disable=None, leave=False, miniters=0)
            ):
                for doc in read_source(source, nlp, input_format, text_column, references, skipped):
                    yield doc
                    bar.set_postfix_str(counted(tally.articles, "article"), refresh=False)
                    bar.update(0)
            if skipped.count and not tally.articles:
                raise InputError("no article could be read, so nothing was written")

        with closing(_tagged(untagged(), nlp, tally)) as docs:
            write(docs, output, format=to, by=by)
    say(f"{tally}." + ("" if output == STANDARD_STREAM else f" Wrote {output}."))
    if skipped.count:
        say(f"Skipped {skipped.count:,} of the files or records; see above.")
        raise typer.Exit(SOME_SKIPPED)


@dataclass
class _Tally:
    articles: int = 0
    mentions: int = 0
    unlinked: int = 0
    concepts: set[str] = field(default_factory=set)
    article_ids: set[str] = field(default_factory=set)

    def add(self, doc: "Doc") -> None:
        if doc._.article_id in self.article_ids:
            logger.warning("more than one article has the id %s", doc._.article_id)
        self.article_ids.add(doc._.article_id)
        links = [parse_ids(entity.kb_id_) for entity in doc.ents if entity.label_ == CHEMICAL]
        self.articles += 1
        self.mentions += len(links)
        self.unlinked += links.count(())
        self.concepts.update(*links)

    def __str__(self) -> str:
        return (
            f"{counted(self.articles, 'article')}: {counted(self.mentions, 'mention')}, "
            f"{self.mentions - self.unlinked:,} linked to {counted(len(self.concepts), 'chemical')}"
        )


def _tagged(docs: Iterator["Doc"], nlp: "Language", tally: _Tally) -> Generator["Doc", None, None]:
    """A Doc is valid only until the next is asked for, which keeps the vocabulary small."""
    before = None
    while tally.articles != before:
        before = tally.articles
        with nlp.memory_zone():
            for doc in map(nlp, islice(docs, _ARTICLES_PER_MEMORY_ZONE)):
                tally.add(doc)
                yield doc


def _refuse_to_replace(output: Path, inputs: Iterable[Path]) -> None:
    if output == STANDARD_STREAM or not output.is_file():
        return
    for path in inputs:
        is_same = False
        with suppress(OSError):
            status = os.fstat(sys.stdin.fileno()) if path == STANDARD_STREAM else path.stat()
            is_same = os.path.samestat(status, output.stat())
        if is_same:
            raise InputError(f"{output} is also an input; write somewhere else")
