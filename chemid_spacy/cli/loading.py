"""Load a pipeline with the user's vocabularies, block lists and threshold."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chemid_spacy.batch.pipeline import Pipeline

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_chemid"


class Scope(StrEnum):
    BIOLOGICS = "biologics"
    DRUG_CLASSES = "drug-classes"


Model = Annotated[str, typer.Option(metavar="NAME_OR_PATH", help="The spaCy pipeline to run.")]
Vocabularies = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Your own names and ids. Repeatable.")
]
BlockLists = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Names never to tag. Repeatable.")
]
Threshold = Annotated[
    float | None, typer.Option(help="From 0 to 1: leave links that score below it unlinked.")
]
Corrections = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Corrections saved from the review page. Repeatable."),
]
Also = Annotated[
    list[Scope] | None, typer.Option(help="Find these too, with their own type. Repeatable.")
]


def chosen_pipeline(
    model: str,
    vocabulary: Sequence[Path] | None,
    block_list: Sequence[Path] | None,
    threshold: float | None,
    corrections: Sequence[Path] | None = None,
    also: Sequence[Scope] | None = None,
    gpu: bool = False,
) -> Pipeline:
    tables = tuple(vocabulary or ()), tuple(block_list or ())
    scopes = tuple(dict.fromkeys(map(str, also or ())))
    return Pipeline(model, *tables, threshold, gpu, tuple(corrections or ()), scopes)


def load_pipeline(
    model: str,
    vocabulary: Sequence[Path] | None,
    block_list: Sequence[Path] | None,
    threshold: float | None,
) -> "Language":
    """Raises InputError or OSError, which `messages.user_errors` shows."""
    return chosen_pipeline(model, vocabulary, block_list, threshold).load()
