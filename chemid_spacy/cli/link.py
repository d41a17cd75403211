"""`chemid link`."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer
from tqdm import tqdm

from chemid_spacy.article.model import BROADER
from chemid_spacy.cli.loading import DEFAULT_MODEL, Model, Threshold, Vocabularies, load_pipeline
from chemid_spacy.cli.messages import counted, say, user_errors
from chemid_spacy.cli.options import (
    Encoding,
    Output,
    Substructure,
    Under,
    With,
    check_actions,
    check_output,
    fact_keys,
)
from chemid_spacy.formats.destinations import (
    OutputFormat,
    chosen_format,
    open_text_output,
    write_sheet,
)
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.records import InputError, as_text, decoded_lines
from chemid_spacy.formats.results import as_cell, free_name
from chemid_spacy.formats.streams import STANDARD_STREAM, extension, open_input
from chemid_spacy.formats.tables.rows import column_index, read_rows
from chemid_spacy.formats.tables.sheet_writing import Sheet
from chemid_spacy.structures.sdf import write_sdf
from chemid_spacy.summary.facts import Facts, chosen_extras, find_linker

_COLUMNS = ("ids", "name", "score", "stage")
_IN_SDF = ("listed", "formula", "inchikey", "smiles", "structure_source")
_SMILES = len(_COLUMNS) + _IN_SDF.index("smiles")
_NAMES_REMEMBERED = 10_000

Linked = tuple[list[Any], dict[str, Any]]


class LinkFormat(StrEnum):
    TSV = "tsv"
    CSV = "csv"
    XLSX = "xlsx"
    JSONL = "jsonl"
    SDF = "sdf"


def link(
    names: Annotated[
        list[str] | None, typer.Argument(help="Default: a name on each line of standard input.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file", metavar="FILE", help="A name on each line, or a table for --column."
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON lines, with the candidates.")
    ] = False,
    model: Model = DEFAULT_MODEL,
    vocabulary: Vocabularies = None,
    threshold: Threshold = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Link this column of a CSV, TSV or .xlsx file."),
    ] = None,
    output: Output = STANDARD_STREAM,
    to: Annotated[
        LinkFormat | None,
        typer.Option(help="The output format. Default: by OUT's extension, or tsv."),
    ] = None,
    encoding: Encoding = None,
    with_: With = None,
    under: Under = None,
    substructure: Substructure = None,
) -> None:
    """Link bare names, or a table's column of them, without an article."""
    with user_errors(output):
        if not names and not file and sys.stdin.isatty():
            raise InputError("give names, --file FILE, or pipe names in")
        if names and column:
            raise InputError("--column reads its names from the table; leave out the others")
        format = chosen_format(output, LinkFormat.JSONL if as_json else to, LinkFormat)
        keys, source = fact_keys(with_), file or (None if names else STANDARD_STREAM)
        chosen_extras(format, keys=keys, substructure=substructure or ())
        needed = _IN_SDF if format == OutputFormat.SDF else ("smiles",) if substructure else ()
        keys = tuple(dict.fromkeys([*needed, *keys]))
        check_output(output, format, [*filter(None, [source]), *(vocabulary or ())])
        if source and column:
            header, *rows = read_rows(source, column, encoding)
            header += [""] * (max(map(len, rows), default=0) - len(header))
        else:
            lines = _lines(source, encoding) if source else []
            header, rows = ["text"], [[name] for name in chain(names or (), lines)]
        nlp = load_pipeline(model, vocabulary, None, threshold)
        facts = Facts(find_linker(nlp, model, "chemid link"), keys, under or (), substructure or ())
        index = column_index(header, column or "text")
        link_one = lru_cache(_NAMES_REMEMBERED)(facts.link)
        check_actions(facts, model)
        linked = [
            (row, link_one("" if row[index] is None else str(row[index])))
            for row in tqdm(rows, unit="row", disable=None, leave=False, delay=1)
        ]
        found = sum(bool(result["ids"]) for _, result in linked)
        linked = [(row, result) for row, result in linked if _passes(result, facts)]
        if format == OutputFormat.JSONL:
            with open_text_output(output) as text:
                text.writelines(_json_lines(header if column else None, linked))
        elif format == OutputFormat.SDF:
            sheet = _sheet(header, linked, keys)
            with open_text_output(output) as text:
                write_sdf(sheet.header, sheet.rows, text, index, len(header) + _SMILES)
        else:
            write_sheet(_sheet(header, linked, keys), output, format, keep_spacing=bool(column))
        if output != STANDARD_STREAM:
            given = {"--under": under, "--substructure": substructure}
            filters = " and ".join(option for option in given if given[option])
            kept = f", {len(linked):,} kept by {filters}" if filters else ""
            say(f"{counted(len(rows), 'row')}, {found:,} linked{kept}. Wrote {output}.")


def _lines(path: Path, encoding: str | None) -> list[str]:
    """A blank line is an empty name, so that the results line up with the input."""
    if extension(path) == ".xlsx":
        raise InputError(f"{path}: name its column of names with --column")
    if extension(path) in (".csv", ".tsv"):
        logger.warning("%s: each whole line is taken as a name; for a table, give --column", path)
    try:
        with open_input(path) as stream:
            return [line.strip() for line in decoded_lines(as_text(stream, encoding))]
    except InputError as error:
        name = "standard input" if path == STANDARD_STREAM else path
        raise InputError(f"{name}: {error}") from None


def _passes(result: dict[str, Any], facts: Facts) -> bool:
    is_under = facts.admits(result["ids"], result["match"] != BROADER)
    return is_under and facts.contains(result.get("smiles", ()))


def _sheet(header: list[str], linked: Iterable[Linked], keys: Sequence[str]) -> Sheet:
    columns = [*dict.fromkeys([*_COLUMNS, *keys, "match"])]

    def rows() -> Iterator[list[object]]:
        for row, result in linked:
            cells = result | {"ids": ",".join(result["ids"])}
            gap = [None] * (len(header) - len(row))
            yield [*row, *gap, *(as_cell(cells[column]) for column in columns)]

    return Sheet("links", header + [free_name(name, header, "link_") for name in columns], rows())


def _json_lines(header: list[str] | None, linked: Iterable[Linked]) -> Iterator[str]:
    keys: list[str] = []
    for name in header or ():
        keys.append(free_name(name, keys, "_"))
    for row, result in linked:
        cells = {"row": dict(zip(keys, row, strict=False))} if header else {}
        yield json.dumps(result | cells, ensure_ascii=False, default=str) + "\n"
