"""Run one step of the workflow: `python -m chemid_spacy.training STEP --help`."""

import sys
from importlib import import_module

import typer

# Each step is the function of the same name in its module, imported only when it runs.
STEPS = (
    "get_assets",
    "build_knowledge",
    "convert",
    "replace_names",
    "gather_sources",
    "relabel",
    "average",
    "export",
    "build_lexicon",
    "train_linker",
    "assemble",
    "evaluate",
    "ablate",
    "build_ensemble",
    "analyse",
    "train_biosyn",
    "assemble_paper",
    "prepare_smoke",
)


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in STEPS:
        sys.exit(f"Name a step: {', '.join(STEPS)}")
    step = sys.argv.pop(1)
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(getattr(import_module(f"chemid_spacy.training.{step}"), step))
    app()


if __name__ == "__main__":
    main()
