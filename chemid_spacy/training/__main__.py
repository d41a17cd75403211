"""Run one step of the workflow: `python -m chemid_spacy.training STEP --help`."""

import re
import sys
from importlib import import_module
from time import time

import typer

from chemid_spacy.training.step_log import log_step

# Each step is the function of the same name in its module, imported only when it runs.
_MODULES = (
    "data.get_assets",
    "data.convert",
    "data.replace_names",
    "data.gather_sources",
    "data.prepare_smoke",
    "tagger.build_knowledge",
    "tagger.learn_words",
    "senses.learn_senses",
    "tagger.train_tagger",
    "tagger.train_judge",
    "tagger.export",
    "linker.build_lexicon",
    "linker.train_linker",
    "linker.train_biosyn",
    "assemble",
    "evaluate",
    "experiments.ablate",
    "experiments.build_ensemble",
    "experiments.analyse",
    "experiments.assemble_paper",
)
STEPS = {module.rpartition(".")[2]: module for module in _MODULES}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in STEPS:
        sys.exit(f"Name a step: {', '.join(STEPS)}")
    step = sys.argv.pop(1)
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(getattr(import_module(f"chemid_spacy.training.{STEPS[step]}"), step))
    arguments, start = unquoted(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:], time()
    try:
        app(arguments)
    except SystemExit as stop:
        if not stop.code and "--help" not in arguments:
            log_step(step, arguments, time() - start)
        raise


def unquoted(arguments: list[str]) -> list[str]:
    """On Windows `spacy project run` splits a command at its quotes, but leaves them in."""
    return [re.sub(r'^"(.*)"$', r"\1", argument) for argument in arguments]


if __name__ == "__main__":
    main()
