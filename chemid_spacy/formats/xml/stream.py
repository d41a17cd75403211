"""Stream the records of an XML file, whatever wraps them, each to the reader of its kind."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import count

from lxml import etree

from chemid_spacy.article.model import Article
from chemid_spacy.formats.bioc.documents import bioc_article
from chemid_spacy.formats.bioc.elements import document_of, node_of
from chemid_spacy.formats.bioc.nodes import Node, collection_header
from chemid_spacy.formats.records import InputError, Records, attempt
from chemid_spacy.formats.xml.elsevier import elsevier_article, is_elsevier
from chemid_spacy.formats.xml.entities import spell_out_entities
from chemid_spacy.formats.xml.europe_pmc import europe_pmc_article
from chemid_spacy.formats.xml.jats import jats_article
from chemid_spacy.formats.xml.markup import element_text
from chemid_spacy.formats.xml.parsing import PARSER_OPTIONS, drop_namespaces, local_name
from chemid_spacy.formats.xml.pubmed import deletion, pubmed_article
from chemid_spacy.formats.xml.tei import tei_article
from chemid_spacy.formats.xml.uspto import (
    drop_deleted,
    is_patent_file,
    patent_article,
    patent_documents,
)

# A record's element, and what makes an article of it and a default id.
_READERS: dict[str, Callable[[etree._Element, str], Article]] = {
    "article": lambda e, name: (elsevier_article if is_elsevier(e) else jats_article)(e, name),
    "PubmedArticle": lambda element, _: pubmed_article(_child(element, "MedlineCitation")),
    "MedlineCitation": lambda element, _: pubmed_article(element),
    "BookDocument": lambda element, _: pubmed_article(element),
    "full-text-retrieval-response": elsevier_article,
    "abstracts-retrieval-response": elsevier_article,
    "converted-article": elsevier_article,
    "simple-article": elsevier_article,
    "TEI": tei_article,
    "us-patent-grant": patent_article,
    "us-patent-application": patent_article,
    "result": europe_pmc_article,
}
# BioC's record, which also needs the header of its collection.
_BIOC = "document"
# Each lists many PMIDs.
_DELETIONS = ("DeleteCitation", "DeleteDocument")
_RECORDS = [f"{{*}}{tag}" for tag in (*_READERS, *_DELETIONS, _BIOC)]
# What NCBI's services put in place of an article that they cannot supply.
_REFUSALS = ["{*}error", "{*}ERROR", "{*}Reply"]
# These may rightly hold no record, as the answer to a search that found nothing.
_MAY_BE_EMPTY = {"collection", "PubmedArticleSet", "MedlineCitationSet", "BookDocumentSet"}
# A patent marks its deleted words with processing instructions.
_WITH_PIS = {"remove_pis": False}
_ADVICE = re.compile(r",? (?:try|use|see) (?:XML_PARSE|xml[A-Z]).*", re.DOTALL)


def read_xml(file: io.BufferedReader, name: str) -> Records:
    numbers = count(1)
    if not is_patent_file(file.peek()):
        yield from _read(file, name, numbers, 0)
        return
    for lines_before, document in patent_documents(file):
        try:
            yield from _read(io.BufferedReader(io.BytesIO(document)), name, numbers, lines_before)
        except InputError as error:
            yield error


def _read(file: io.BufferedReader, name: str, numbers: Iterator[int], skipped: int) -> Records:
    head = file.peek()
    skipped += file.read(len(head) - len(head.lstrip())).count(b"\n")
    events = etree.iterparse(file, tag=_RECORDS + _REFUSALS, **PARSER_OPTIONS | _WITH_PIS)
    number, parent, header = 0, None, collection_header({})
    try:
        for _, record in events:
            if not _is_record(record) or any(map(_is_record, record.iterancestors(_RECORDS))):
                continue
            if record.getparent() is not parent:
                parent = record.getparent()
                is_bioc = parent is not None and local_name(parent.tag) == "collection"
                header = collection_header(node_of(parent) if is_bioc else {})
            number = next(numbers)
            where = f"record {number} (line {record.sourceline + skipped})"
            default_id = name if number == 1 else f"{name}:{number}"
            if local_name(record.tag) in _DELETIONS:
                yield from (attempt(where, deletion, pmid) for pmid in record.iter("{*}PMID"))
            else:
                yield attempt(where, _article, record, header, default_id)
            _release(record)
    except etree.XMLSyntaxError as error:
        cause = next(iter(events.error_log.filter_from_fatals()), None)
        if number and not cause and events.error_log.filter_domains(etree.ErrorDomains.NAMESPACE):
            # Raised once all is read. JATS may leave `mml:` and `xlink:` for its DTD to declare.
            return
        line, message = (cause.line, cause.message) if cause else (error.lineno, error.msg)
        stated = _ADVICE.sub("", message).strip()
        raise InputError(
            f"line {max(line, 1) + skipped}: malformed XML, so reading stopped: {stated}"
        ) from None
    root = local_name(events.root.tag)
    is_empty = root in _MAY_BE_EMPTY or events.root.find("{*}resultList") is not None
    if not number and not is_empty:
        raise InputError(f"XML of an unknown kind: no record that can be read in its <{root}>")


def _is_record(element: etree._Element) -> bool:
    """Many services wrap their answer in a `<result>`."""
    parent = element.getparent()
    is_listed = parent is not None and local_name(parent.tag) == "resultList"
    return is_listed or local_name(element.tag) != "result"


def _article(record: etree._Element, header: Node, default_id: str) -> Article:
    spell_out_entities(record)
    drop_deleted(record)
    etree.strip_elements(record, etree.PI, with_tail=False)
    drop_namespaces(record)
    if record.tag == _BIOC:
        return bioc_article(document_of(record), header, default_id)
    if record.tag not in _READERS:
        reason = record.get("error") or element_text(record)
        raise InputError(f"an error message in place of an article: {reason:.200}")
    return _READERS[record.tag](record, default_id)


def _child(element: etree._Element, tag: str) -> etree._Element:
    if (child := element.find(tag)) is None:
        raise InputError(f"a <{element.tag}> with no <{tag}>")
    return child


def _release(record: etree._Element) -> None:
    record.clear()
    for element in (record, *record.iterancestors()):
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]
