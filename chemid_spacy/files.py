"""Read files as Docs for `nlp.pipe`, and write tagged Docs to a file."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from chemid_spacy.formats.article import CHEMICAL, Article, Mention, without_references
from chemid_spacy.formats.bioc_xml import write_bioc_xml
from chemid_spacy.formats.destinations import OutputFormat, Rows, open_output, output_format
from chemid_spacy.formats.identifiers import parse_ids
from chemid_spacy.formats.json_files import write_bioc_json, write_jsonl
from chemid_spacy.formats.plain_text import text_article
from chemid_spacy.formats.pubtator import write_pubtator
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import (
    CHEMICAL_COLUMNS,
    MENTION_COLUMNS,
    chemical_rows,
    mention_rows,
)
from chemid_spacy.formats.sources import STANDARD_STREAM, Source, find_sources, read_articles
from chemid_spacy.formats.tables import write_table
from chemid_spacy.pipes.extensions import passages_of
from chemid_spacy.report import write_html

__all__ = ["InputError", "read", "write"]

_BIOC_KEY = "chemid_bioc"
_ARTICLE_WRITERS = {
    OutputFormat.JSONL: write_jsonl,
    OutputFormat.BIOC_XML: write_bioc_xml,
    OutputFormat.BIOC_JSON: write_bioc_json,
    OutputFormat.PUBTATOR: write_pubtator,
}


def read(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    nlp: Language,
    *,
    format: str | None = None,
    text_column: str | None = None,
    references: bool = False,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Doc]:
    """Yield an untagged Doc for each article in files and folders.

    A bad file or record raises InputError, or is passed to `on_error` and skipped.
    """
    on_error = on_error or _raise
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    for source in find_sources(map(Path, listed), on_error):
        yield from read_source(source, nlp, format, text_column, references, on_error)


def write(
    docs: Iterable[Doc],
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    by: str = "mention",
) -> None:
    """Write tagged Docs in `format`, or in the format that the extension names."""
    path = Path(path)
    chosen = output_format(path, format, by)
    with open_output(path) as binary:
        file: Any = codecs.getwriter("utf-8")(binary)
        if chosen == OutputFormat.SPACY:
            binary.write(DocBin(docs=docs, store_user_data=True).to_bytes())
        elif chosen == OutputFormat.HTML:
            write_html(docs, file)
        elif chosen in _ARTICLE_WRITERS:
            _ARTICLE_WRITERS[chosen]((_article(doc, n) for n, doc in enumerate(docs, 1)), file)
        else:
            if chosen == OutputFormat.CSV and path != STANDARD_STREAM:
                # Without it Excel garbles the Greek letters.
                binary.write(codecs.BOM_UTF8)
            header = MENTION_COLUMNS if by == Rows.MENTION else CHEMICAL_COLUMNS
            write_table(header, _rows(docs, by), file, "," if chosen == OutputFormat.CSV else "\t")
        binary.flush()


def read_source(
    source: Source,
    nlp: Language,
    format: str | None,
    text_column: str | None,
    references: bool,
    on_error: Callable[[InputError], None],
) -> Iterator[Doc]:
    for article in read_articles(source, on_error, format, text_column):
        article = article if references else without_references(article)
        if len(article.text) > nlp.max_length:
            limit = f"the pipeline's max_length of {nlp.max_length:,} characters"
            on_error(InputError(f"{source}: article {article.id}: longer than {limit}"))
            continue
        doc = nlp.make_doc(article.text)
        doc._.article_id = article.id
        doc._.passages = [vars(passage).copy() for passage in article.passages]
        if article.bioc:
            doc.user_data[_BIOC_KEY] = article.bioc
        yield doc


def _raise(error: InputError) -> None:
    raise error


def _article(doc: Doc, number: int) -> Article:
    """A Doc made from a string has no id or passages: it gets its number and its paragraphs."""
    article_id = str(number if doc._.article_id is None else doc._.article_id)
    if doc._.passages is None:
        article = text_article(article_id, doc.text)
    else:
        article = Article(article_id, doc.text, passages_of(doc))
    mentions = tuple(
        Mention(
            entity.start_char,
            entity.end_char,
            CHEMICAL,
            parse_ids(entity.kb_id_),
            entity._.chem_name,
            None if entity._.link_score is None else round(float(entity._.link_score), 4),
        )
        for entity in doc.ents
        if entity.label_ == CHEMICAL
    )
    return replace(article, mentions=mentions, bioc=doc.user_data.get(_BIOC_KEY))


def _rows(docs: Iterable[Doc], by: str) -> Iterator[list[object]]:
    for number, doc in enumerate(docs, 1):
        article = _article(doc, number)
        if by == Rows.CHEMICAL:
            yield from chemical_rows(article.id, doc._.chemicals)
        else:
            sentences = doc.sents if doc.has_annotation("SENT_START") else ()
            yield from mention_rows(article, [sentence.start_char for sentence in sentences])
