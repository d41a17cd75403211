"""`chemid summarize`."""

import os
import re
import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from tqdm import tqdm

from chemid_spacy.cli.loading import DEFAULT_MODEL, Model, load_pipeline
from chemid_spacy.cli.messages import SOME_SKIPPED, Skipped, counted, say, user_errors
from chemid_spacy.cli.options import (
    Output,
    Under,
    With,
    check_actions,
    check_output,
    fact_keys,
    listed,
)
from chemid_spacy.formats.destinations import (
    OutputFormat,
    chosen_format,
    open_text_output,
    write_sheet,
)
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.streams import STANDARD_STREAM, extension
from chemid_spacy.summary.choices import PLURALS, Grouping, Selection
from chemid_spacy.summary.facts import Facts, find_linker
from chemid_spacy.summary.reading import read_results

if TYPE_CHECKING:
    from chemid_spacy.summary.corpus import Corpus

_RESULT_FILES = (".jsonl", ".ndjson", ".parquet")
# Not the commas of `2,4-dinitrophenol` or `N,N-dimethyl`.
_BETWEEN_PHRASES = re.compile(r"(?<=[^\W\d][\w*]),\s*(?=[^\W\d]\w)")


class SummaryFormat(StrEnum):
    TSV = "tsv"
    CSV = "csv"
    XLSX = "xlsx"
    HTML = "html"


def summarize(
    results: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="RESULTS",
            readable=False,
            help="JSONL or Parquet from chemid tag, folders of shards, or - for standard input.",
        ),
    ] = None,
    output: Output = STANDARD_STREAM,
    to: Annotated[
        SummaryFormat | None,
        typer.Option(help="The output format. Default: by OUT's extension, or tsv."),
    ] = None,
    by: Annotated[
        Grouping,
        typer.Option(help="A row is a chemical, a drug class, or two chemicals in one sentence."),
    ] = Grouping.CHEMICAL,
    per: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Split each row by year, journal or a kept column."),
    ] = None,
    under: Under = None,
    section: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="Count only these sections, such as title,abstract."),
    ] = None,
    near: Annotated[
        list[str] | None,
        typer.Option(metavar="PHRASE", help="Count only sentences that have it. Repeatable."),
    ] = None,
    with_: With = None,
    top: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Only the first N. Default: all, or 25 on a page."),
    ] = None,
    no_merge: Annotated[
        bool, typer.Option("--no-merge", help="Count every record, also those of the same paper.")
    ] = False,
    model: Model = DEFAULT_MODEL,
) -> None:
    """Count the chemicals, drug classes or pairs over all the articles that were tagged."""
    skipped = Skipped()
    with user_errors(output):
        if not results and sys.stdin.isatty():
            raise InputError("name the results of chemid tag, or pipe them in")
        format = chosen_format(output, to, SummaryFormat)
        keys, selection = fact_keys(with_), Selection(listed(section), _phrases(near or ()))
        paths = [path for each in results or [STANDARD_STREAM] for path in _files(each, skipped)]
        check_output(output, format, paths)
        is_page = format == OutputFormat.HTML
        groupings = [*dict.fromkeys([Grouping.CHEMICAL, Grouping.CLASS, by])] if is_page else [by]
        linker = None
        if keys or under or Grouping.CLASS in groupings:
            nlp = load_pipeline(model, None, None, None)
            linker = find_linker(nlp, model, "classes, --with or --under")
        facts = Facts(linker, keys, under or ())
        if not check_actions(facts, model, Grouping.CLASS in groupings):
            groupings = [each for each in groupings if each != Grouping.CLASS or each == by]

        from chemid_spacy.summary.corpus import open_corpus
        from chemid_spacy.summary.page import write_page
        from chemid_spacy.summary.tables import summary_sheet

        split = per or ("year" if is_page else None)
        with open_corpus(groupings, facts, selection, split, not no_merge) as corpus:
            records = (record for path in paths for record in read_results(path, skipped))
            for record in tqdm(records, unit="article", disable=None, leave=False):
                corpus.add(record)
            if skipped.count and not corpus.articles:
                raise InputError("no article could be read, so nothing was written")
            corpus.finish()
            _check_choices(corpus, per)
            if is_page:
                with open_text_output(output) as file:
                    write_page(corpus, file, top)
            else:
                write_sheet(summary_sheet(corpus, by, top), output, format)
            say(_totals(corpus, by) + ("" if output == STANDARD_STREAM else f" Wrote {output}."))
    if skipped.count:
        say(f"Skipped {skipped.count:,} of the files or records; see above.")
        raise typer.Exit(SOME_SKIPPED)


def _totals(corpus: "Corpus", by: Grouping) -> str:
    rows, merged = corpus.rows_in(by), counted(corpus.papers.merged, "duplicate")
    unlinked = corpus.unlinked_chemicals() if by == Grouping.CHEMICAL else 0
    return (
        f"{counted(corpus.articles, 'article')}, {merged} merged: "
        f"{rows:,} {by if rows == 1 else PLURALS[by]}"
        + (f", {unlinked:,} of them unlinked." if unlinked else ".")
    )


def _phrases(values: Iterable[str]) -> tuple[str, ...]:
    phrases = tuple(part.strip() for value in values for part in _BETWEEN_PHRASES.split(value))
    if not all(re.search(r"\w", phrase) for phrase in phrases):
        raise InputError("--near needs a word or a phrase")
    return phrases


def _files(path: Path, skipped: Skipped) -> list[Path]:
    if path == STANDARD_STREAM or not os.path.isdir(path):
        return [path]
    from chemid_spacy.batch.shards import finished_shards

    if (shards := finished_shards(path, skipped)) is not None:
        return shards
    files = (file for file in path.iterdir() if not file.name.startswith("."))
    if not (known := sorted(file for file in files if extension(file) in _RESULT_FILES)):
        skipped(InputError(f"{path}: no JSONL or Parquet file in this folder"))
    return known


def _check_choices(corpus: "Corpus", per: str | None) -> None:
    if per and corpus.articles and not corpus.has_per():
        raise InputError(
            f"--per {per}: no article in the results has that; "
            f'if the input has it, tag again with --keep "{per}"'
        )
    for name in corpus.selection.sections:
        if not Selection((name,)).section_types & corpus.sections:
            present = ", ".join(sorted(corpus.sections - {""})) or "no named section"
            logger.warning("--section %s: no mention is there; they are in %s", name, present)
