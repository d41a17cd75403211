"""The entry point of `chemid`."""

import signal
import sys

import typer

from chemid_spacy.cli.customize import customize
from chemid_spacy.cli.evaluate import evaluate
from chemid_spacy.cli.finetune import finetune
from chemid_spacy.cli.link import link
from chemid_spacy.cli.tag import tag

app = typer.Typer(
    help="Find the chemicals in articles and link them to MeSH.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(tag)
app.command()(evaluate)
app.command()(link)
app.command()(customize)
app.command()(finetune)


def main() -> None:
    # Unwind on `kill` as on Ctrl-C, which removes the partial output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    app(prog_name="chemid")
