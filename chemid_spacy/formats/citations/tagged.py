"""Records with a tag at the start of each line: MEDLINE, RIS and their kin.

The libraries for these read a file whole, and drop a record that lacks its last line.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, TextIO

from chemid_spacy.article.model import Article
from chemid_spacy.formats.citations.citation import best_title, citation_draft
from chemid_spacy.formats.languages import is_foreign
from chemid_spacy.formats.records import InputError, Records, attempt, decoded_lines

Fields = dict[str, list[str]]
# After a tag, for its values with their line breaks kept.
_LINES = " lines"
_ONE_TERM_A_LINE = ("KW", "K")


class Dialect(NamedTuple):
    """`line` matches a tag and its value. Each fact has its tags, the best first."""

    name: str
    line: re.Pattern[str]
    starts: str
    end: str | None
    title: str
    abstract: str
    year: str
    journal: str
    doi: str
    pmid: Callable[[Fields], str]
    others: Callable[[Fields], dict[str, object]]


def _all(fields: Fields, tags: str) -> list[str]:
    return [value for tag in tags.split() for value in fields.get(tag, ())]


def _lines(fields: Fields, tag: str) -> list[str]:
    """EndNote gives the tag once, and then a term on each line."""
    return [line for value in fields.get(tag + _LINES, ()) for line in value.split("\n")]


def _first(fields: Fields, tags: str, pattern: str = r"(?s)\S.*") -> str:
    found = (re.search(pattern, value) for value in _all(fields, tags))
    return next((match[match.lastindex or 0] for match in found if match), "")


def _ris_pmid(fields: Fields) -> str:
    """Each database keeps it under a tag that the others use for other numbers."""
    origin = " ".join(_all(fields, "DB DP UR")).lower()
    tags = {"scopus": "C2", "embase": "C5", "ovid medline": "ID", "pubmed": "AN", "nlm": "AN"}
    tag = next((tag for name, tag in tags.items() if name in origin), "")
    stated = r"(?i)^(?:pmid:? ?|pubmed |\S*pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)(\d+)"
    return _first(fields, f"PM {tag}", r"^\d+$") or _first(fields, "AN C2 C3 M2 N1 UR", stated)


def _medline_others(fields: Fields) -> dict[str, object]:
    return {
        "pmcid": _first(fields, "PMC"),
        "pubmed_revised": _first(fields, "LR"),
        "publication_type": _all(fields, "PT"),
        "mesh_headings": _all(fields, "MH"),
        "keywords": _all(fields, "OT"),
        "language": _all(fields, "LA"),
    }


def _ris_others(fields: Fields) -> dict[str, object]:
    """Only records from MEDLINE have their MeSH headings as keywords. Embase's are its own."""
    origin, kind = " ".join(_all(fields, "DB DP")).lower(), _first(fields, "TY")
    is_medline = re.search("medline|pubmed|nlm", origin) and "embase" not in origin
    # `M3` is the type of work, but some programs put the DOI there.
    types = [value for value in _all(fields, "PT M3") if "/" not in value and "10." not in value]
    return {
        "pmcid": _first(fields, "C2 PMC", r"^PMC\d+"),
        "patent_number": kind == "PAT" and _first(fields, "SN IS M1"),
        "publication_type": types or kind,
        "mesh_headings": _lines(fields, "KW") if is_medline else _all(fields, "MH"),
        "keywords": _lines(fields, "KW"),
        "language": _all(fields, "LA"),
    }


def _web_of_science_others(fields: Fields) -> dict[str, object]:
    return {
        "patent_number": _first(fields, "PN", r"[^;\s]+"),
        "publication_type": _all(fields, "DT"),
        "keywords": _all(fields, "DE ID"),
        "language": _all(fields, "LA"),
    }


def _endnote_others(fields: Fields) -> dict[str, object]:
    return {
        "pmcid": _first(fields, "2", r"^PMC\d+"),
        "patent_number": _first(fields, "0") == "Patent" and _first(fields, "@ N"),
        "publication_type": _first(fields, "9 0"),
        "mesh_headings": _first(fields, "W ~", "PubMed|NLM") and _lines(fields, "K"),
        "keywords": _lines(fields, "K"),
        "language": _all(fields, "G"),
    }


MEDLINE = Dialect(
    "MEDLINE",
    re.compile(r"(?=.{4}[-–])([A-Z][A-Z0-9]{1,3})\s*[-–](?:\s|$)(.*)"),
    starts="PMID PMC OWN UI",
    end=None,
    title="TI TT BTI",
    abstract="AB OAB",
    year="DP YR",
    journal="JT TA",
    doi="AID LID DO SO",
    pmid=lambda fields: _first(fields, "PMID"),
    others=_medline_others,
)
RIS = Dialect(
    "RIS",
    re.compile(r"([A-Z][A-Z0-9])(?:\s\s|\t)[-–](?:\s|$)(.*)"),
    starts="TY",
    end="ER",
    title="TI T1 CT BT TT ST OP",
    abstract="AB N2",
    year="PY Y1 DA",
    journal="JF T2 JO JA J2 J1",
    doi="DO DI M3 L3",
    pmid=_ris_pmid,
    others=_ris_others,
)
# Pasting or retyping leaves one space before the hyphen, which elsewhere could be prose.
_NARROW_RIS = RIS._replace(line=re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)(.*)"))
WEB_OF_SCIENCE = Dialect(
    "Web of Science",
    re.compile(r"(?!FN|VR|EF)([A-Z][A-Z0-9])(?:\s|$)(.*)"),
    starts="PT",
    end="ER",
    title="TI FT",
    abstract="AB",
    year="PY EA",
    journal="SO",
    doi="DI",
    pmid=lambda fields: _first(fields, "PM"),
    others=_web_of_science_others,
)
ENDNOTE = Dialect(
    "EndNote",
    re.compile(r"%(\S)\s(.*)"),
    starts="0",
    end=None,
    title="T Q (",
    abstract="X",
    year="D",
    journal="J B",
    doi="R",
    pmid=lambda fields: _first(fields, "M") if _first(fields, "W ~", "PubMed|NLM") else "",
    others=_endnote_others,
)


def read_tagged(file: TextIO, name: str, dialect: Dialect) -> Records:
    for count, (line, fields, is_whole) in enumerate(_records(file, dialect), 1):
        yield attempt(
            f"record at line {line}", _article, fields, dialect, f"{name}:{count}", is_whole
        )


def _records(file: TextIO, dialect: Dialect) -> Iterator[tuple[int, Fields, bool]]:
    """Each record's first line and fields, and whether the file goes on to its end."""
    fields: dict[str, list[list[str]]] = {}
    value: list[str] = []
    start, has_text, starts = 0, False, dialect.starts.split()

    def record(is_whole: bool) -> tuple[int, Fields, bool]:
        joined = {tag: [" ".join(v).strip() for v in values] for tag, values in fields.items()}
        for tag in fields.keys() & _ONE_TERM_A_LINE:
            joined[tag + _LINES] = ["\n".join(lines) for lines in fields[tag]]
        fields.clear()
        return start, joined, is_whole

    for number, line in enumerate(decoded_lines(file), 1):
        if not fields and dialect is RIS and line.startswith("TY -"):
            dialect = _NARROW_RIS
        if not (match := dialect.line.match(line)):
            # Between records, such lines are a database's numbering or its name.
            if text := line.strip():
                value += [text] if fields else []
                has_text = True
        elif match[1] == dialect.end:
            yield from [record(True)] if fields else []
        elif match[1] == "OABL":
            # The language of the other abstract just above it.
            if is_foreign(match[2]) and fields.get("OAB") and fields["OAB"][-1] is value:
                fields["OAB"].pop()
        else:
            if match[1] in starts and match[1] in fields:
                yield record(True)
            start = start if fields else number
            fields.setdefault(match[1], []).append(value := [match[2].strip()])
    if fields:
        yield record(dialect.end is None)
    elif has_text and not start:
        raise InputError(f"no {dialect.name} record; name the format with --from")


def _article(fields: Fields, dialect: Dialect, default_id: str, is_whole: bool) -> Article:
    # Some programs give one abstract under both of its tags.
    abstracts = dict.fromkeys(_all(fields, dialect.abstract))
    draft = citation_draft(best_title(_all(fields, dialect.title)), abstracts)
    if not draft.parts:
        raise InputError("no title or abstract")
    article = draft.article(
        default_id,
        year=_first(fields, dialect.year, r"\d{4}") or _first(fields, dialect.year),
        journal=_first(fields, dialect.journal),
        doi=_first(fields, dialect.doi, r"^(?!.*\[pii\]).*\b10\.\d+/.*"),
        pmid=dialect.pmid(fields),
        **dialect.others(fields),
    )
    return article if is_whole else replace(article, warnings=("the file ends inside this record",))
