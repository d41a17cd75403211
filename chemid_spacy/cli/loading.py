"""Load a pipeline with the user's vocabularies, block lists and threshold."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from chemid_spacy.formats.records import InputError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_chemid"
_LINKER = "hybrid_linker"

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


def load_pipeline(
    model: str,
    vocabulary: Sequence[Path] | None,
    block_list: Sequence[Path] | None,
    threshold: float | None,
) -> "Language":
    """Raises InputError or OSError, which `messages.user_errors` shows."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"--threshold must be from 0 to 1, not {threshold}")
    import spacy

    try:
        nlp = spacy.load(model)
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(f"cannot load the pipeline {model}: {error}") from None
    if not (vocabulary or block_list or threshold is not None):
        return nlp
    if not nlp.has_pipe(_LINKER):
        raise InputError(f"{model} has no {_LINKER} for --vocabulary, --block-list or --threshold")
    linker: Any = nlp.get_pipe(_LINKER)
    try:
        for path in vocabulary or ():
            linker.add_vocabulary(path)
        for path in block_list or ():
            linker.add_block_list(path)
    except ValueError as error:
        raise InputError(str(error)) from None
    if threshold is not None:
        linker.threshold = threshold
    return nlp
