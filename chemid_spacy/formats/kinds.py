"""The table of input formats, and how a file's format is told."""

import io
import re
from collections.abc import Callable
from enum import StrEnum
from typing import Any, NamedTuple, Self, TextIO

from chemid_spacy.formats.bioc.pubtator import read_pubtator
from chemid_spacy.formats.citations import tagged
from chemid_spacy.formats.citations.bibtex import read_bibtex
from chemid_spacy.formats.json_files import read_json
from chemid_spacy.formats.pdf.document import read_pdf
from chemid_spacy.formats.plain_text import read_text
from chemid_spacy.formats.records import InputError, Records, as_text, codec_name
from chemid_spacy.formats.tables.articles import is_table, read_table, read_workbook, tabbed_header
from chemid_spacy.formats.tables.roles import no_text_column
from chemid_spacy.formats.xml.stream import read_xml
from chemid_spacy.formats.xml.web_page import read_web_page
from chemid_spacy.formats.xml.word import read_word


class Input(NamedTuple):
    """An open file, the id of an article in it that has none, and the user's options."""

    stream: io.BufferedReader
    name: str
    column: str | None = None
    encoding: str | None = None

    @property
    def text(self) -> TextIO:
        return as_text(self.stream, self.encoding)


Reader = Callable[[Input], Records]


def _tagged(dialect: tagged.Dialect) -> Reader:
    return lambda file: tagged.read_tagged(file.text, file.name, dialect)


_PREAMBLE = r"(?:[^\n]{0,200}\n){0,12}?"
_HTML = r"(?is)(?:<\?xml.{0,99}?>\s*|<!--.{0,999}?-->\s*){0,3}<(?:!doctype\s+)?html\b"
_XML = (
    r"<(?:\?xml|!DOCTYPE|(?:collection|article|pmc-articleset|Pubmed\w+|TEI|responseWrapper"
    r"|full-text-retrieval-response|us-patent-\w+)[\s>])"
)
_JSON = r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:'
_MEDLINE = r"(?:<?\d+[.:>]?\s*)?(?:PMID|PMC |OWN |UI  |VN  )- "
_BIBTEX = rf"(?:%[^\n]*\n\s*)*+{_PREAMBLE}\s*@(?i:string\{{|\w+ ?\{{[^,=\n]*,\s*[\w-]+\s*=)"
# Exports that are laid out for people to read: how each starts, and the format to save instead.
_PRINTOUTS = {
    "PubMed's Abstract (text)": (r"(?s)1[.:] .*?\nPMID: \d+[^\n]*\s+2[.:] ", "PubMed"),
    "Scopus's plain text": (r"Scopus\s+EXPORT DATE:", "RIS"),
    "Embase's plain text": (rf"{_PREAMBLE}RECORD 1\s+TITLE\n", "RIS"),
    "Ovid's plain text": (rf"{_PREAMBLE}<1>\s+(?:Accession Number|Unique Identifier)\n", "RIS"),
    "Cochrane's plain text": (r"Record #1 of \d+\s+ID: ", "RIS"),
    "RefWorks' tagged": (r"RT [A-Z][^\n]{0,40}\n(?:[A-Z][A-Z\d] [^\n]*\n){2}", "RIS"),
}
_AS_TEXT = "or give --from text to tag it all as one article"


class InputFormat(StrEnum):
    """Each has its name, extensions and reader, and perhaps a pattern for how its files start."""

    TEXT = "text", ".text .txt .md .bioc", lambda f: read_text(f.text, f.name)
    JSONL = "jsonl", ".jsonl .ndjson", lambda f: read_json(f.text, f.name, f.column, True)
    JSON = "json", ".json .biocjson", lambda f: read_json(f.text, f.name, f.column, False), _JSON
    CSV = "csv", ".csv", lambda f: read_table(f.text, f.name, ",", f.column)
    TSV = "tsv", ".tsv", lambda f: read_table(f.text, f.name, "\t", f.column)
    XLSX = "xlsx", ".xlsx", lambda f: read_workbook(f.stream, f.name, f.column)
    PUBTATOR = "pubtator", ".pubtator", lambda f: read_pubtator(f.text), r"(#.*\n\s*)*[^|\s]+\|t\|"
    HTML = "html", ".html .htm .xhtml", lambda f: read_web_page(f.stream, f.name, f.encoding), _HTML
    XML = "xml", ".xml .nxml .biocxml .tei .tar .tgz", lambda f: read_xml(f.stream, f.name), _XML
    PDF = "pdf", ".pdf", lambda f: read_pdf(f.stream, f.name), r"%PDF-\d"
    DOCX = "docx", ".docx", lambda f: read_word(f.stream, f.name)
    MEDLINE = "medline", ".nbib .medline", _tagged(tagged.MEDLINE), _MEDLINE
    RIS = "ris", ".ris", _tagged(tagged.RIS), rf"{_PREAMBLE}TY(?:  ?|\t)-\s+[A-Za-z]"
    WOS = "wos", ".ciw", _tagged(tagged.WEB_OF_SCIENCE), r"FN .*\nVR \d|PT [A-Z]\s+AU "
    ENDNOTE = "endnote", ".enw", _tagged(tagged.ENDNOTE), r"%0 \w"
    BIBTEX = "bibtex", ".bib .bibtex", lambda f: read_bibtex(f.text, f.name), _BIBTEX

    extensions: list[str]
    read: Reader
    start: str | None

    def __new__(
        cls, name: str, extensions: str = "", read: Any = None, start: str | None = None
    ) -> Self:
        member = str.__new__(cls, name)
        member._value_, member.extensions = name, extensions.split()
        member.read, member.start = read, start
        return member


EXTENSIONS = {suffix: format for format in InputFormat for suffix in format.extensions}
CITATION_FORMATS = (
    InputFormat.MEDLINE,
    InputFormat.RIS,
    InputFormat.WOS,
    InputFormat.ENDNOTE,
    InputFormat.BIBTEX,
)
# The formats that turn up under another's extension: BioC-PMC names its JSON `.xml`.
_MISNAMED = {InputFormat.XML: (InputFormat.JSON,)} | dict.fromkeys(
    CITATION_FORMATS, CITATION_FORMATS
)


def detect(suffix: str, file: Input) -> InputFormat:
    """By extension. Content decides for the rest, since exports of every kind come as `.txt`."""
    named = EXTENSIONS.get(suffix)
    head = _head(file)
    is_open = named in (None, InputFormat.TEXT)
    for format in InputFormat if is_open or named is None else _MISNAMED.get(named, ()):
        if format.start and re.match(format.start, head):
            return format
    if named and not is_open:
        return named
    if is_table(head, file.column):
        return InputFormat.TSV
    for printout, (start, better) in _PRINTOUTS.items():
        if re.match(start, head):
            raise InputError(
                f"records in {printout} format; save them in the format {better}, {_AS_TEXT}"
            )
    if named and (header := tabbed_header(head)):
        raise InputError(f"a table with {no_text_column(header, file.column)}, {_AS_TEXT}")
    if named or not suffix:
        return InputFormat.TEXT
    if saved_as := {".xls": ".xlsx", ".ods": ".xlsx", ".doc": ".docx", ".odt": ".docx"}.get(suffix):
        raise InputError(f"{suffix} files are not read; save it as {saved_as}")
    raise InputError(f"unknown extension; name the format with --from ({', '.join(InputFormat)})")


def _head(file: Input) -> str:
    codec = codec_name(file.encoding)
    text = file.stream.peek().decode(codec, "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip(" \n")
