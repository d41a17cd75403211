"""The entry point of `chemid`."""

import gc
import signal
import sys

import typer

from chemid_spacy.cli.customize import customize
from chemid_spacy.cli.evaluate import evaluate
from chemid_spacy.cli.finetune import finetune
from chemid_spacy.cli.gold import gold
from chemid_spacy.cli.link import link
from chemid_spacy.cli.messages import PIPE_CLOSED
from chemid_spacy.cli.serve import serve
from chemid_spacy.cli.summarize import summarize
from chemid_spacy.cli.tag import tag

app = typer.Typer(
    help="Find the chemicals in articles and link them to MeSH.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(tag)
app.command()(summarize)
app.command()(evaluate)
app.command()(link)
app.command()(serve)
app.command()(customize)
app.command()(gold)
app.command()(finetune)


def main() -> None:
    # Unwind on `kill` or a closed terminal as on Ctrl-C, which removes the partial output.
    for name in ("SIGTERM", "SIGHUP"):
        # `nohup` has asked that a closed terminal be ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _unwind)
    # Python would search spaCy's many objects for cycles again and again, and once more at exit.
    gc.set_threshold(20_000)
    try:
        app(prog_name="chemid")
    except SystemExit as ending:
        # Typer ends with status 1 on a closed pipe, which here means that records were skipped.
        if isinstance(ending.__context__, BrokenPipeError):
            sys.exit(PIPE_CLOSED)
        raise
    finally:
        gc.freeze()


def _unwind(number: int, _: object) -> None:
    # A closed terminal sends its signal twice, and the second would cut the tidying short.
    signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)
