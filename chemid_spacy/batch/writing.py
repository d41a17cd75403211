"""Write in two steps, so that a worker can take the first and send less than a Doc."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span

from chemid_spacy.article.identifiers import NIL, parse_ids
from chemid_spacy.article.model import COMPOUND_LABEL, LABELS, Article, Mention
from chemid_spacy.formats.bioc.elements import write_bioc_xml
from chemid_spacy.formats.bioc.pubtator import write_pubtator
from chemid_spacy.formats.compounds import COMPOUND_COLUMNS, compound_rows
from chemid_spacy.formats.destinations import (
    DELIMITED,
    OutputFormat,
    Rows,
    Target,
    open_output,
    open_text_output,
    output_format,
    write_sheet,
)
from chemid_spacy.formats.json_files import write_bioc_json, write_jsonl
from chemid_spacy.formats.metadata import is_deletion
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import (
    CHEMICAL_COLUMNS,
    MENTION_COLUMNS,
    NO_EXTRAS,
    Described,
    Extras,
    chemical_rows,
    facts_of,
    mention_rows,
)
from chemid_spacy.formats.tables.parquet import write_parquet
from chemid_spacy.formats.tables.sheet_writing import Sheet
from chemid_spacy.pipes.conversion import doc_to_article
from chemid_spacy.pipes.hybrid_linker import HybridLinker
from chemid_spacy.pipes.structures import ChemStructures
from chemid_spacy.report import write_html
from chemid_spacy.structures.sdf import write_sdf
from chemid_spacy.structures.structure import Structure, structure_values
from chemid_spacy.summary.facts import Facts, chosen_extras, find_linker
from chemid_spacy.summary.workbook import write_results_workbook

NEED_DOCS = (OutputFormat.SPACY, OutputFormat.HTML)
_TEXT_WRITERS: dict[OutputFormat, Any] = {
    OutputFormat.JSONL: write_jsonl,
    OutputFormat.BIOC_XML: write_bioc_xml,
    OutputFormat.BIOC_JSON: write_bioc_json,
    OutputFormat.PUBTATOR: write_pubtator,
}
_RECORDS = (OutputFormat.JSONL, OutputFormat.PARQUET)
_COLUMNS = {
    Rows.MENTION: MENTION_COLUMNS,
    Rows.CHEMICAL: CHEMICAL_COLUMNS,
    Rows.COMPOUND: COMPOUND_COLUMNS,
}
_NO_FACTS = Facts(None)


class ArticleRows(list[list[object]]):
    """An article's rows of a table. A workbook needs the article too."""

    meta: Mapping[str, Any]
    article: Article


def write(
    docs: Iterable[Doc],
    path: str | os.PathLike[str] | IO[Any],
    *,
    format: str | None = None,
    by: str = "mention",
    keep: Sequence[str] = (),
    with_: Sequence[str] = (),
    nlp: Language | None = None,
) -> None:
    """Write tagged Docs to a path or an open file, in `format` or the one that its name ends in.

    `with_` takes its facts from the linker of `nlp`, or else from the shipped one.
    """
    target = Path(path) if isinstance(path, str | os.PathLike) else path
    name = target if isinstance(target, Path) else Path(str(getattr(path, "name", "the open file")))
    chosen = output_format(name, format, by)
    keep, keys = ((each,) if isinstance(each, str) else tuple(each) for each in (keep, with_))
    extras = chosen_extras(chosen, by, keep, keys)
    linker = find_linker(nlp, "nlp", "with_") if nlp else HybridLinker() if keys else None
    facts = Facts(linker, keys)
    extracts = (extract(doc, chosen, by, n, extras, facts) for n, doc in enumerate(docs, 1))
    write_extracts(extracts, target, chosen, by, extras, facts, nlp)


def facts_for(nlp: Language, model: str, extras: Extras, format: OutputFormat) -> Facts:
    """`nlp` is left as it is, since other jobs may share it."""
    is_page = format == OutputFormat.HTML
    try:
        linker = find_linker(nlp, model, "--with, --under or structures")
    except InputError:
        needs_structures = extras.substructure or (extras.structures and not is_page)
        if extras.facts or extras.under or needs_structures:
            raise
        return _NO_FACTS
    facts = Facts(linker, extras.facts, extras.under, extras.substructure)
    if extras.structures and not any(isinstance(pipe, ChemStructures) for _, pipe in nlp.pipeline):
        # Corrections made on the page must fit the mentions of a run without structures.
        facts.last_component = ChemStructures(nlp, mend_spans=not is_page)
    return facts


def extract(
    doc: Doc,
    format: OutputFormat,
    by: str,
    number: int = 1,
    extras: Extras = NO_EXTRAS,
    facts: Facts = _NO_FACTS,
) -> Any:
    """What the format's writer needs of a Doc: itself, its Article or its rows."""
    if format in NEED_DOCS:
        return doc
    by = _rows_of(format, by)
    article = _described(doc_to_article(doc, number), doc, facts, by == Rows.COMPOUND)
    if format not in (*DELIMITED, OutputFormat.XLSX, OutputFormat.SDF):
        return article
    if by == Rows.COMPOUND:
        rows = ArticleRows(compound_rows(article, extras.beside(COMPOUND_COLUMNS)))
    elif by == Rows.CHEMICAL:
        rows = ArticleRows(_chemical_rows(article, doc._.chemicals, extras, facts))
    else:
        sentences = doc.sents if doc.has_annotation("SENT_START") else ()
        rows = ArticleRows(mention_rows(article, [each.start_char for each in sentences], extras))
    rows.meta = article.meta
    if format == OutputFormat.XLSX:
        rows.article = article
    return rows


def write_extracts(
    extracts: Iterable[Any],
    path: Target,
    format: OutputFormat,
    by: str,
    extras: Extras = NO_EXTRAS,
    facts: Facts = _NO_FACTS,
    nlp: Language | None = None,
) -> None:
    by = _rows_of(format, by)
    if format in _RECORDS:
        extracts = (replace(each, meta=extras.recorded(each.meta)) for each in extracts)
    elif format in NEED_DOCS:
        extracts = (doc for doc in extracts if not is_deletion(doc._.meta))
    elif format in _TEXT_WRITERS:
        extracts = (article for article in extracts if not is_deletion(article.meta))
    if format in DELIMITED or by == Rows.COMPOUND:
        header = extras.beside(_COLUMNS[by]).header(_COLUMNS[by])
        sheet = Sheet(f"{by}s", header, chain.from_iterable(extracts))
        if format == OutputFormat.SDF:
            with open_text_output(path) as file:
                write_sdf(header, sheet.rows, file, *map(header.index, ("names", "smiles")))
        else:
            write_sheet(sheet, path, format)
    elif format == OutputFormat.HTML:
        with open_text_output(path) as file:
            write_html(extracts, file, nlp)
    elif format in _TEXT_WRITERS:
        with open_text_output(path) as file:
            _TEXT_WRITERS[format](extracts, file)
    else:
        with open_output(path) as binary:
            if format == OutputFormat.SPACY:
                binary.write(_doc_bin(extracts, extras))
            elif format == OutputFormat.PARQUET:
                write_parquet(extracts, binary, extras)
            else:
                tagged = ((rows.article, rows) for rows in extracts)
                write_results_workbook(tagged, binary, extras, facts)
            binary.flush()


def _rows_of(format: OutputFormat, by: str) -> Rows:
    return Rows.COMPOUND if format == OutputFormat.SDF else Rows(by)


def _doc_bin(docs: Iterable[Doc], extras: Extras) -> bytes:
    """Of each article's metadata it holds what a record would."""
    stored = DocBin(store_user_data=True)
    for doc in docs:
        meta = doc._.meta
        doc._.meta = {k: value for k, value in extras.recorded(meta).items() if value is not None}
        stored.add(doc)
        doc._.meta = meta
    return stored.to_bytes()


def _described(article: Article, doc: Doc, facts: Facts, needs_structures: bool) -> Article:
    """With the mentions of compound labels, and the values of --with."""
    mentions: list[Mention] = []
    chemicals = iter(article.mentions)
    for entity in doc.ents:
        if entity.label_ not in LABELS and entity.label_ != COMPOUND_LABEL:
            continue
        mention = next(chemicals) if entity.label_ in LABELS else _label(entity)
        if facts.keys or needs_structures:
            structure, label = _structure(entity), entity._.compound_label
            name = entity._.full_name or article.text[mention.start : mention.end]
            values = facts.own(name, mention.ids, mention.match, structure, label)
            if needs_structures and not structure:
                raise InputError("compounds need structures: nlp.add_pipe('chem_structures') first")
            if needs_structures and structure:
                values |= structure_values(structure, label)
            mention = Described(**vars(mention), facts=values)
        mentions.append(mention)
    return replace(article, mentions=tuple(mentions))


def _label(entity: Span) -> Mention:
    said = entity._
    score = said.link_score and round(float(said.link_score), 4)
    link = parse_ids(entity.kb_id_), said.chem_name, score, said.link_match
    return Mention(entity.start_char, entity.end_char, COMPOUND_LABEL, *link)


def _structure(entity: Span) -> Structure | None:
    if not (source := (said := entity._).structure_source):
        return None
    return Structure(source, said.smiles, said.inchikey, said.formula, said.is_listed)


def _chemical_rows(
    article: Article, ranked: list[dict[str, Any]], extras: Extras, facts: Facts
) -> Iterable[list[object]]:
    uses = defaultdict(list)
    for mention in article.chemicals:
        for key in (*mention.ids, article.text[mention.start : mention.end]):
            uses[key].append(mention)
    # A mention may join a chemical of the class with one outside it.
    ranked = [chemical for chemical in ranked if facts.admits([chemical["id"] or NIL])]
    for chemical, row in zip(ranked, chemical_rows(article.id, ranked), strict=True):
        mentions = uses[chemical["id"] or chemical["forms"][0]]
        values = facts.of([chemical["id"]]) if chemical["id"] else dict(facts_of(mentions[-1]))
        for key in {"match", "label"}.intersection(values):
            values[key] = [*dict.fromkeys(facts_of(mention)[key] for mention in mentions)]
        yield row + extras.cells(article.meta, values, mentions[-1].label)
