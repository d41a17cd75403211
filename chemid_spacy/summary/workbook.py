"""The workbook of `chemid tag`, with sheets for chemicals, articles and mentions."""

from collections import defaultdict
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
from chemid_spacy.summary.columns import stored_name
from chemid_spacy.summary.corpus import Corpus, open_corpus
from chemid_spacy.summary.facts import Facts
from chemid_spacy.summary.records import Record, as_record
from chemid_spacy.summary.tables import summary_sheet
from chemid_spacy.summary.tally import Places

_COUNTS = ("mentions", "chemicals", "merged_with")


def write_results_workbook(
    tagged: Iterable[tuple[Article, list[list[object]]]],
    file: IO[bytes],
    extras: Extras,
    facts: Facts,
) -> None:
    """`tagged` has each article with its mention rows. Every sheet holds a paper once."""
    columns = [*CITATION_KEYS, *(k for k in extras.keep if k.casefold() not in CITATION_KEYS)]
    records = (_record(article, rows, columns) for article, rows in tagged)
    with open_corpus(records, [Grouping.CHEMICAL], facts, columns=columns) as corpus:
        names = [free_name(name, ("article", *_COUNTS), "article_") for name in columns]
        sheets = [
            summary_sheet(corpus, Grouping.CHEMICAL, typed=extras.typed),
            Sheet("articles", ["article", *names, *_COUNTS], _articles(corpus, columns)),
            Sheet("mentions", extras.header(MENTION_COLUMNS), _mentions(corpus)),
        ]
        write_workbook(sheets, file)
        if merged := corpus.papers.merged:
            logger.warning("merged %d of the records into another of the same paper", merged)
        if deleted := corpus.papers.deleted:
            logger.warning("left out %d of the records, which PubMed has deleted", deleted)


def _record(article: Article, rows: list[list[object]], columns: list[str]) -> Record:
    fields = article_record(article)
    for mention, row in zip(fields["mentions"], rows, strict=True):
        mention["row"] = row
    kept = {stored_name(name): value_of(article.meta, name) for name in columns}
    return as_record(fields | kept)


def _articles(corpus: Corpus, columns: list[str]) -> Iterator[list[object]]:
    for _, records in corpus.papers:
        parts = records.values()
        standing = max(parts, key=lambda part: len(part.copies))
        kinds: Places = defaultdict(bytearray)
        for part in parts:
            corpus.finder(part, 0, 0, kinds)
        keys = {share.key for kind in kinds for _, share in corpus.rows.shares_of(kind)}
        yield [
            standing.id,
            *(as_cell(standing.meta.get(stored_name(name))) for name in columns),
            sum(len(part.mentions) for part in parts),
            len(keys),
            as_cell(standing.copies),
        ]


def _mentions(corpus: Corpus) -> Iterator[list[object]]:
    for _, records in corpus.papers:
        for mention in (mention for part in records.values() for mention in part.mentions):
            yield [
                " ".join(cell.split()) if isinstance(cell, str) else cell for cell in mention.row
            ]
