"""Errors and warnings on standard error, and the exit status that follows from them."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from tqdm import tqdm

from chemid_spacy.batch.tally import counted as counted
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.streams import STANDARD_STREAM

SOME_SKIPPED, FAILED = 1, 2
# What a shell reports for a program that SIGPIPE ended.
PIPE_CLOSED = 141


class Skipped:
    """Names and counts each bad file or record."""

    def __init__(self) -> None:
        self.count = 0
        self.messages: list[str] = []

    def __call__(self, error: InputError) -> None:
        self.count += 1
        self.messages.append(str(error))
        say(f"skipped: {error}")


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"warning: {record.getMessage()}")


def say(message: str) -> None:
    """Print above the progress bar. Control characters from a file stay off the terminal."""
    printable = (c if c.isprintable() else repr(c)[1:-1] for c in message)
    tqdm.write("".join(printable), file=sys.stderr)


@contextmanager
def user_errors(output: Path | None = None) -> Iterator[None]:
    """Show warnings, and end on a user's error with its message in place of a traceback.

    A failed write does not say which file it was for, so it is put down to `output`.
    """
    logger.addHandler(handler := _Warnings())
    try:
        yield
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        if isinstance(error, OSError) and (name := error.filename or output):
            name = "standard output" if name == STANDARD_STREAM else name
            say(f"error: {name}: {error.strerror or error}")
        else:
            say(f"error: {error}")
        raise typer.Exit(FAILED) from None
    finally:
        logger.removeHandler(handler)
