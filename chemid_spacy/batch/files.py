"""Read files as Docs for `nlp.pipe`."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from chemid_spacy.formats.inputs import find_sources, read_articles
from chemid_spacy.formats.records import InputError
from chemid_spacy.pipes.conversion import article_to_doc


def read(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    nlp: Language,
    *,
    format: str | None = None,
    text_column: str | None = None,
    references: bool = False,
    on_error: Callable[[InputError], None] | None = None,
    encoding: str | None = None,
) -> Iterator[Doc]:
    """Yield an untagged Doc for each article in files and folders.

    A bad file or record raises InputError, or is passed to `on_error` and skipped.
    """
    on_error = on_error or _raise
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    for source in find_sources(map(Path, listed), on_error):
        for article in read_articles(source, on_error, format, text_column, encoding):
            doc = article_to_doc(article, nlp, references)
            if isinstance(doc, InputError):
                on_error(InputError(f"{source}: {doc}"))
            else:
                yield doc


def _raise(error: InputError) -> None:
    raise error
