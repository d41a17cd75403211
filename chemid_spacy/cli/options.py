"""The options that `tag`, `link` and `summarize` share, and the checks on them."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TextIO

import typer

from chemid_spacy.formats.destinations import OutputFormat
from chemid_spacy.formats.folders import logger, would_list
from chemid_spacy.formats.kinds import EXTENSIONS
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.streams import STANDARD_STREAM, extension
from chemid_spacy.summary.facts import FACTS, Facts

Output = Annotated[
    Path,
    typer.Option(
        "--output", "-o", metavar="OUT", readable=False, help="A file, or - for standard output."
    ),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The encoding of text files. Default: UTF-8.")
]
With = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="KEYS", help=f"Add any of these: {', '.join(FACTS)}."),
]
Under = Annotated[
    list[str] | None,
    typer.Option(metavar="CLASS", help="Keep only this MeSH class, by name or id. Repeatable."),
]
Substructure = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SMARTS", help="Keep only structures that contain this pattern. Repeatable."
    ),
]
_BINARY = (OutputFormat.SPACY, OutputFormat.PARQUET, OutputFormat.XLSX)


def listed(values: Iterable[str] | None) -> tuple[str, ...]:
    """The items of an option that may be repeated, or hold several between commas."""
    items = (item.strip() for value in values or () for item in value.split(","))
    return tuple(dict.fromkeys(filter(None, items)))


def fact_keys(values: Iterable[str] | None) -> tuple[str, ...]:
    keys = listed(value.lower() for value in values or ())
    if unknown := [key for key in keys if key not in FACTS]:
        raise InputError(f"--with {unknown[0]} is not known; choose among {', '.join(FACTS)}")
    return keys


def check_actions(facts: Facts, model: str, counts_classes: bool = False) -> bool:
    """Whether the lexicon has the actions that are asked for. A pipeline of 0.2.0 has none."""
    if not (counts_classes or facts.under or "actions" in facts.keys) or facts.knows_actions:
        return True
    logger.warning(
        "the lexicon of %s has no pharmacological actions, so no drug is found in its class", model
    )
    return False


def check_output(output: Path, format: OutputFormat, inputs: Iterable[Path]) -> None:
    """Refuse binary on a terminal, and writing to an input, also by way of `>` or `>>`."""
    if output == STANDARD_STREAM and format in _BINARY and sys.stdout.isatty():
        raise InputError(f"the {format} format is binary; name a file with -o")
    if written := _file_status(output, sys.stdout):
        for path in inputs:
            if (status := _file_status(path, sys.stdin)) and os.path.samestat(status, written):
                known_as = "" if path == STANDARD_STREAM else f" ({path})"
                name = output if output != STANDARD_STREAM else f"standard output{known_as}"
                raise InputError(f"{name} is also an input; write somewhere else")


def check_outside(output: Path, inputs: Iterable[Path], is_folder: bool) -> None:
    """Refuse an output in an input folder, where the next run would take it for articles."""
    if not is_folder and extension(output) not in EXTENSIONS:
        return
    for folder in filter(os.path.isdir, inputs):
        if output.resolve() == folder.resolve() or would_list(folder, output):
            raise InputError(
                f"{output} is in the input {folder}, where the next run would read it; "
                "write somewhere else"
            )


def refuse_pipes(paths: Iterable[Path], option: str) -> None:
    for path in paths:
        if path == STANDARD_STREAM or (os.path.exists(path) and not os.path.isfile(path)):
            name = "standard input" if path == STANDARD_STREAM else path
            raise InputError(f"{option} needs files that it can read again, and {name} is not one")


def _file_status(path: Path, stream: TextIO) -> os.stat_result | None:
    try:
        status = os.fstat(stream.fileno()) if path == STANDARD_STREAM else path.stat()
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None
