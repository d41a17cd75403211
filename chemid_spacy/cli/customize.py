"""`chemid customize`."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chemid_spacy.cli.loading import DEFAULT_MODEL, BlockLists, Model, Vocabularies, load_pipeline
from chemid_spacy.cli.messages import counted, say, user_errors
from chemid_spacy.formats.records import InputError

if TYPE_CHECKING:
    from spacy.language import Language


def customize(
    output: Annotated[Path, typer.Argument(help="A new folder for the pipeline.")],
    lexicon: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="MeSH XML, CTD chemicals or a scispacy knowledge base to link to. Repeatable.",
        ),
    ] = None,
    vocabulary: Vocabularies = None,
    block_list: BlockLists = None,
    model: Model = DEFAULT_MODEL,
) -> None:
    """Save a copy of the pipeline with another lexicon or your own names."""
    with user_errors():
        require_new_folder(output)
        nlp = load_pipeline(model, vocabulary, block_list, None)
        from chemid_spacy.pipes.lexicons import rebuild_lexicon

        try:
            if lexicon:
                rebuild_lexicon(nlp, lexicon)
                say(f"The lexicon holds {counted(nlp.meta['vocabulary']['concepts'], 'concept')}.")
        except ValueError as error:
            raise InputError(str(error)) from None
        save_pipeline(nlp, output)


def require_new_folder(output: Path) -> None:
    if output.exists():
        raise InputError(f"{output} already exists; name a new folder")


def save_pipeline(nlp: "Language", output: Path) -> None:
    """The folder appears whole or not at all."""
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        nlp.to_disk(Path(folder) / "pipeline")
        (Path(folder) / "pipeline").rename(output)
    say(f"Wrote {output}. Load it with spacy.load or --model.")
