"""`chemid gold`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from chemid_spacy.article.corrections.anchors import find_place, text_digest
from chemid_spacy.article.corrections.lines import (
    DONE,
    REMOVE,
    Correction,
    merged,
    read_corrections,
)
from chemid_spacy.article.model import Article, without_references
from chemid_spacy.cli.messages import SOME_SKIPPED, Skipped, counted, say, user_errors
from chemid_spacy.cli.options import Encoding, check_output
from chemid_spacy.formats.destinations import Rows, chosen_format
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.inputs import find_sources, read_articles
from chemid_spacy.formats.kinds import InputFormat
from chemid_spacy.formats.records import InputError


class GoldFormat(StrEnum):
    JSONL = "jsonl"
    BIOC_XML = "bioc-xml"
    BIOC_JSON = "bioc-json"
    PUBTATOR = "pubtator"


def gold(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT", help="The files that the page was made from.")
    ],
    corrections: Annotated[
        list[Path], typer.Option(metavar="FILE", help="Saved from the review page. Repeatable.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="The file to write.")
    ],
    to: Annotated[
        GoldFormat | None, typer.Option(help="The output format. Default: by OUT's extension.")
    ] = None,
    input_format: Annotated[
        InputFormat | None, typer.Option("--from", help="As for chemid tag.")
    ] = None,
    text_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="As for chemid tag.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Write the articles that were marked done on the review page, as gold annotations."""
    skipped = Skipped()
    with user_errors(output):
        format = chosen_format(output, to, GoldFormat)
        if format not in tuple(GoldFormat):
            raise InputError("name the format with --to")
        marks, sources = _done_marks(corrections), find_sources(inputs, skipped)
        check_output(output, format, [*corrections, *(source.path for source in sources)])
        articles = (
            article
            for source in sources
            for article in read_articles(source, skipped, input_format, text_column, encoding)
        )
        done = list(_done_articles(articles, marks))
        for mark in (mark for own in marks.values() for mark in own):
            cause = "is not in the input, or its text has changed"
            skipped(InputError(f"{mark.where}: the done article {mark.article} {cause}"))
        if not done:
            raise InputError("no done article is in the input, so nothing was written")
        from chemid_spacy.batch.writing import write_extracts

        write_extracts(done, output, format, Rows.MENTION)
    mentions = counted(sum(len(article.mentions) for article in done), "mention")
    say(f"{counted(len(done), 'article')}: {mentions}. Wrote {output}.")
    if skipped.count:
        raise typer.Exit(SOME_SKIPPED)


def _done_marks(paths: list[Path]) -> dict[str | None, list[Correction]]:
    try:
        lines = [line for path in paths for line in read_corrections(path)]
    except ValueError as error:
        raise InputError(str(error)) from None
    kept, conflicts = merged(line for line in lines if line.action in (DONE, REMOVE))
    for conflict in conflicts:
        logger.warning("%s", conflict)
    if not kept:
        raise InputError(f"{', '.join(map(str, paths))}: no article is marked done")
    marks: dict[str | None, list[Correction]] = {}
    for mark in kept:
        marks.setdefault(mark.article, []).append(mark)
    return marks


def _done_articles(
    articles: Iterable[Article], marks: dict[str | None, list[Correction]]
) -> Iterator[Article]:
    """Takes each mark that fits out of `marks`."""
    for article in (article for article in articles if marks.get(article.id)):
        # A reference list that the curator never saw would pass for one without chemicals.
        for seen in (article, replace(without_references(article), bioc=None)):
            digest = text_digest(seen.text)
            if fitting := [m for m in marks[article.id] if find_place(m, seen.text, digest)]:
                marks[article.id].remove(fitting[0])
                yield replace(seen, mentions=fitting[0].mentions)
