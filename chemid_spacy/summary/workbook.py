"""The workbook of `chemid tag`, with sheets for chemicals, articles and mentions."""

import json
from collections.abc import Iterable, Iterator
from typing import IO

from chemid_spacy.article.model import Article
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.results import (
    CITATION_KEYS,
    MENTION_COLUMNS,
    Extras,
    article_record,
    as_cell,
    free_name,
    value_of,
)
from chemid_spacy.formats.tables.sheet_writing import Sheet, write_workbook
from chemid_spacy.summary.choices import Grouping
from chemid_spacy.summary.corpus import Corpus, open_corpus
from chemid_spacy.summary.facts import Facts
from chemid_spacy.summary.tables import summary_sheet

_COUNTS = ("mentions", "chemicals", "merged_with")


def write_results_workbook(
    tagged: Iterable[tuple[Article, list[list[object]]]],
    file: IO[bytes],
    extras: Extras,
    facts: Facts,
) -> None:
    """`tagged` has each article with its mention rows. Every sheet holds a paper once."""
    columns = [*CITATION_KEYS, *(k for k in extras.keep if k.casefold() not in CITATION_KEYS)]
    with open_corpus([Grouping.CHEMICAL], facts) as corpus:
        corpus.db.execute("CREATE TABLE mention_rows (paper INTEGER PRIMARY KEY, rows TEXT)")
        for article, rows in tagged:
            about = {name: as_cell(value_of(article.meta, name)) for name in columns}
            number = corpus.add(article_record(article), about)
            corpus.db.execute("INSERT INTO mention_rows VALUES (?, ?)", (number, json.dumps(rows)))
        corpus.finish()
        corpus.typed |= extras.typed
        names = [free_name(name, ("article", *_COUNTS), "article_") for name in columns]
        sheets = [
            summary_sheet(corpus, Grouping.CHEMICAL),
            Sheet("articles", ["article", *names, *_COUNTS], _articles(corpus, columns)),
            Sheet("mentions", extras.header(MENTION_COLUMNS), _mentions(corpus)),
        ]
        write_workbook(sheets, file)
        if merged := corpus.papers.merged:
            logger.warning("merged %d of the records into another of the same paper", merged)


def _articles(corpus: Corpus, columns: list[str]) -> Iterator[list[object]]:
    corpus.db.execute("CREATE INDEX hits_by_paper ON hits (paper, key)")
    for article, about, copies, rows, chemicals in corpus.db.execute(
        "SELECT id, about, copies, rows,"
        " (SELECT COUNT(DISTINCT key) FROM hits WHERE paper = number)"
        " FROM papers JOIN mention_rows AS m ON m.paper = number ORDER BY number"
    ):
        cells = map(json.loads(about).get, columns)
        yield [article, *cells, len(json.loads(rows)), chemicals, as_cell(json.loads(copies))]


def _mentions(corpus: Corpus) -> Iterator[list[object]]:
    query = "SELECT rows FROM papers JOIN mention_rows ON paper = number ORDER BY number"
    for (rows,) in corpus.db.execute(query):
        for cells in json.loads(rows):
            yield [" ".join(cell.split()) if isinstance(cell, str) else cell for cell in cells]
