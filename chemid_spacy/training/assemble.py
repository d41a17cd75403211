"""Put the trained components together as the pipeline that `spacy.load` finds."""

from importlib.metadata import version
from pathlib import Path

from spacy.util import load_config, load_model_from_config

from chemid_spacy.pipes.lexicons import describe_lexicon
from chemid_spacy.training.step_log import training_record


def assemble(
    config: Path, tagger: Path, linker: Path, output: Path, recipe: Path | None = None
) -> None:
    """Write the pipeline that CONFIG describes to OUTPUT.

    With the folder of the tagger's configs as --recipe, its metadata says how it was made.
    """
    nlp = load_model_from_config(load_config(config), auto_fill=True)
    for name, folder in (("chem_ner", tagger), ("hybrid_linker", linker)):
        nlp.get_pipe(name).from_disk(folder)  # type: ignore[attr-defined]
    nlp.meta.update(
        name="chemid",
        version=version("en_chemid"),
        description="Finds the chemicals in full-text articles and links them to MeSH.",
        license="MIT",
        spacy_version=">=3.8.0,<3.9.0",
    )
    describe_lexicon(nlp)
    if recipe:
        nlp.meta["training"] = training_record(recipe)
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    print(f"The pipeline is in {output}")
