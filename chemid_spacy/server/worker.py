"""A worker's process: it loads the pipeline, and answers orders until its pipe ends."""

import logging
import os
import shutil
import signal
import sys
import time
import traceback
import warnings
from contextlib import suppress
from multiprocessing import parent_process
from multiprocessing.connection import Connection, wait
from pathlib import Path

from chemid_spacy.batch.cores import limit_threads
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.records import InputError
from chemid_spacy.server.answers import Answers
from chemid_spacy.server.orders import REPLY, Answered, Order, Progress
from chemid_spacy.server.pool import Setup, WorkerError

_SECONDS_BETWEEN_NEWS = 0.2
_MOST_WARNINGS = 100


class _Warnings(logging.Handler):
    def __init__(self, answers: Answers) -> None:
        super().__init__()
        self.answers = answers

    def emit(self, record: logging.LogRecord) -> None:
        if len(self.answers.warnings) < _MOST_WARNINGS:
            self.answers.warnings.append(record.getMessage())


def work(setup: Setup, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if setup.gives_way and hasattr(os, "nice"):
        os.nice(5)
    told = 0.0

    def tell(progress: Progress) -> None:
        nonlocal told
        if progress.done == progress.total or time.monotonic() - told > _SECONDS_BETWEEN_NEWS:
            told = time.monotonic()
            pipe.send(progress)

    try:
        answers = Answers(setup.pipeline, tell)
    except (InputError, OSError) as error:
        pipe.send(error)
        return
    limit_threads(nlp := answers.tagger.nlp, setup.threads)
    # The libraries' messages may quote a user's file, so none reaches the server's log.
    warnings.simplefilter("ignore")
    logging.getLogger().addHandler(logging.NullHandler())
    logger.addHandler(_Warnings(answers))
    with suppress(EOFError, ConnectionError):
        nlp("We gave zinc.")
        pipe.send(
            {"model": f"{nlp.meta['lang']}_{nlp.meta['name']}", "version": nlp.meta["version"]}
        )
        while True:
            order, folder = pipe.recv()
            pipe.send(Progress())
            pipe.send(_answer(answers, order, folder))
    # A server that was killed could not remove its requests' files.
    if (server := parent_process()) and wait([server.sentinel], timeout=1):
        shutil.rmtree(setup.folder, ignore_errors=True)


def _answer(answers: Answers, order: Order, folder: Path) -> Answered | Exception:
    answers.warnings, answers.skipped = [], []
    try:
        with (reply := folder / REPLY).open("wb") as file:
            answers.write(order, file)
    except InputError as error:
        return InputError(str(error))
    except Exception as error:
        # Without its message, for the same reason.
        print(*traceback.format_tb(error.__traceback__), type(error), sep="", file=sys.stderr)
        cause = error.strerror if isinstance(error, OSError) else type(error).__name__
        return WorkerError(f"the worker failed: {cause}")
    return Answered(reply, len(answers.skipped))
