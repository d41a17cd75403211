"""Read the articles that nobody labelled."""

import sys
from collections.abc import Iterator
from pathlib import Path

from chemid_spacy.article.model import Article
from chemid_spacy.formats.inputs import find_sources, read_articles


def unlabelled_articles(folder: str) -> Iterator[Article]:
    def skip(error: Exception) -> None:
        print(f"Skipped {error}", file=sys.stderr)

    count = 0
    for source in find_sources([Path(folder)] if folder else [], skip):
        for article in read_articles(source, skip):
            count += 1
            yield article
    if folder and not count:
        raise SystemExit(f"{folder} holds no article that can be read")
