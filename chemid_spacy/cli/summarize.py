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
    Substructure,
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
from chemid_spacy.formats.folders import folders_in, logger
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.streams import STANDARD_STREAM, extension
from chemid_spacy.structures.extra import require_structures
from chemid_spacy.structures.sdf import write_sdf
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
    SDF = "sdf"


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
        Grouping | None,
        typer.Option(
            help="What a row is. A pair is two chemicals in a sentence. Default: chemical."
        ),
    ] = None,
    per: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Split each row by year, journal or a kept column."),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Count only papers that have it. Repeatable."),
    ] = None,
    drugs: Annotated[
        bool, typer.Option("--drugs", help="Count only medicines: no metabolites or reagents.")
    ] = False,
    under: Under = None,
    substructure: Substructure = None,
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
    """Count the chemicals, drug classes, pairs or compounds over all the tagged articles."""
    skipped = Skipped()
    with user_errors(output):
        if not results and sys.stdin.isatty():
            raise InputError("name the results of chemid tag, or pipe them in")
        format = chosen_format(output, to, SummaryFormat)
        is_sdf = format == OutputFormat.SDF
        by = by or (Grouping.COMPOUND if is_sdf else Grouping.CHEMICAL)
        if is_sdf and by != Grouping.COMPOUND:
            raise InputError(f"an SD file holds compounds, so it cannot be --by {by}")
        if by == Grouping.COMPOUND:
            require_structures("SDF" if is_sdf else "--by compound")
        keys, conditions = fact_keys(with_), tuple(map(_condition, where or ()))
        selection = Selection(listed(section), _phrases(near or ()), conditions, drugs)
        paths = [path for each in results or [STANDARD_STREAM] for path in _files(each, skipped)]
        check_output(output, format, paths)
        is_page = format == OutputFormat.HTML
        groupings = [*dict.fromkeys([Grouping.CHEMICAL, Grouping.CLASS, by])] if is_page else [by]
        linker = find_linker(load_pipeline(model, None, None, None), model, "summarize")
        facts = Facts(linker, keys, under or (), substructure or ())
        if not check_actions(facts, model, Grouping.CLASS in groupings):
            groupings = [each for each in groupings if each != Grouping.CLASS or each == by]

        from chemid_spacy.report.summary_page import write_page
        from chemid_spacy.summary.corpus import open_corpus
        from chemid_spacy.summary.drugs import Drugs
        from chemid_spacy.summary.tables import summary_sheet

        split = per or ("year" if is_page else None)
        if drugs and not Drugs(linker).are_known:
            raise InputError(f"--drugs: the lexicon of {model} does not say what is a medicine")
        complete = facts.with_structures if by == Grouping.COMPOUND or substructure else None
        read = (record for path in paths for record in read_results(path, skipped, complete))
        records = tqdm(read, unit="article", disable=None, leave=False)
        with open_corpus(
            records, groupings, facts, selection, split, not no_merge, is_page
        ) as corpus:
            if not corpus.papers.records:
                raise InputError("no article could be read, so nothing was written")
            _check_choices(corpus, per)
            if is_page:
                with open_text_output(output) as file:
                    write_page(corpus, file, top)
            elif is_sdf:
                _, header, rows = summary_sheet(corpus, by, top)
                with open_text_output(output) as file:
                    write_sdf(header, rows, file, header.index("name"), header.index("smiles"))
            else:
                write_sheet(summary_sheet(corpus, by, top), output, format)
            say(_totals(corpus, by) + ("" if output == STANDARD_STREAM else f" Wrote {output}."))
    if skipped.count:
        say(f"Skipped {skipped.count:,} of the files or records; see above.")
        raise typer.Exit(SOME_SKIPPED)


def _totals(corpus: "Corpus", by: Grouping) -> str:
    rows, merged = corpus.rows_in(by), counted(corpus.papers.merged, "duplicate")
    unlinked = corpus.unlinked_chemicals() if by == Grouping.CHEMICAL else 0
    papers = corpus.papers
    others = papers.records - papers.merged - papers.deleted - corpus.articles
    return (
        f"{counted(corpus.articles, 'article')}, {merged} merged"
        + f", {papers.deleted:,} deleted by PubMed" * bool(papers.deleted)
        + f", {others:,} left out by --where" * bool(others)
        + ": "
        f"{rows:,} {by if rows == 1 else PLURALS[by]}"
        + (f", {unlinked:,} of them unlinked." if unlinked else ".")
    )


def _phrases(values: Iterable[str]) -> tuple[str, ...]:
    phrases = tuple(part.strip() for value in values for part in _BETWEEN_PHRASES.split(value))
    if not all(re.search(r"\w", phrase) for phrase in phrases):
        raise InputError("--near needs a word or a phrase")
    return phrases


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not (equals and column.strip()):
        raise InputError(f'--where {text}: write COLUMN=VALUE, as in "publication_type=Review"')
    return column.strip(), value.strip()


def _files(path: Path, skipped: Skipped) -> list[Path]:
    """The results in a folder and in those below it. Of a folder of shards, the finished ones."""
    if path == STANDARD_STREAM or not os.path.isdir(path):
        return [path]
    from chemid_spacy.batch.shards import finished_shards

    # Later records revise earlier ones, so the order is that of the names, as in `chemid tag`.
    found: dict[Path, list[Path]] = {}
    for name, names in folders_in(path, skipped):
        if (shards := finished_shards(folder := Path(name), skipped)) is not None:
            found[folder] = shards
        else:
            files = (folder / each for each in names if not each.startswith("."))
            found |= {file: [file] for file in files if extension(file) in _RESULT_FILES}
    if not found:
        skipped(InputError(f"{path}: no JSONL or Parquet file in this folder"))
    return [file for name in sorted(found) for file in found[name]]


def _not_kept(option: str, column: str) -> InputError:
    return InputError(
        f"{option} {column}: no article in the results has that; "
        f'if the input has it, tag again with --keep "{column}"'
    )


def _check_choices(corpus: "Corpus", per: str | None) -> None:
    if per and corpus.articles and not corpus.has_per():
        raise _not_kept("--per", per)
    for column, value in corpus.conditions.unmet:
        if not (examples := corpus.conditions.examples[column]):
            raise _not_kept("--where", column)
        known = "; ".join(map(str, examples))
        logger.warning("--where %s=%s: no article has that; some have %s", column, value, known)
    for name in corpus.selection.sections:
        if not Selection((name,)).section_types & corpus.finder.sections:
            present = ", ".join(sorted(corpus.finder.sections - {""})) or "no named section"
            logger.warning("--section %s: no mention is there; they are in %s", name, present)
