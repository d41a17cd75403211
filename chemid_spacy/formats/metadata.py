"""Bring what every format says of its paper to one spelling."""

import math
import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

from chemid_spacy.formats.indexing import LISTED_KEYS, listed

# Beside the citation, these tell whether two records are one paper, and which of them stands.
IDENTITY_KEYS = ("pmcid", "patent_number", "pubmed_version", "pubmed_revised", "pubmed_deleted")

DOI = re.compile(r"\b10\.\d{1,9}(?:\.\d+)*/\S+")
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
# As a spreadsheet shows a date: `3/4/20`, `03.04.20`, `4-Mar-20` or `Mar-20`.
_SHORT_YEAR = re.compile(
    r"(?:\d\d?([/.])\d\d?\1|\d-\d\d?-|\d\d?[- ][a-z]{3,9}[- ]|[a-z]{3}-|[a-z]{3,9} \d\d?, )"
    r"(\d\d)(?: \d\d?:[\d: apm]+)?",
    re.I,
)
# A date that has lost its format, from 1954 to 2036.
_DAY_NUMBER, _EXCEL_DAY_ZERO = re.compile(r"[2-4]\d{4}(?:\.\d+)?"), date(1899, 12, 30)
_DAY = re.compile(r"(\d{4})[-/]?(\d\d)[-/]?(\d\d)(?!\d)")
_PMCID = re.compile(r"(?:\bPMC|^(?=\d+(?:\.0)?$))(\d+)", re.I)
_PMID = re.compile(
    r"(?:pmid:? ?|pubmed |\S*pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)?([1-9]\d{0,8})(?:\.0|/)?", re.I
)
_THOUSANDS = re.compile(r"\d{1,3}(?:[,. ']\d{3})+")
_SCIENTIFIC = re.compile(r"(\d)[.,](\d+)[eE]\+?(\d\d?)")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_DEPTH = 20


def citation_meta(
    title: object = None,
    year: object = None,
    journal: object = None,
    doi: object = None,
    pmid: object = None,
    **others: object,
) -> dict[str, Any]:
    """Only what is known. A year is found in any date, and a DOI or PMID in its address.

    `others` are of `IDENTITY_KEYS` and `LISTED_KEYS`.
    """
    found_pmid = _PMID.fullmatch(_digits(pmid))
    found_doi = DOI.search(unquote(link) if (link := _line(doi)).startswith("http") else link)
    meta = {
        "title": _line(title),
        "year": _year(_line(year)),
        "journal": _line(journal),
        "doi": found_doi and found_doi[0].rstrip(".,;"),
        "pmid": found_pmid and found_pmid[1],
        **{key: _other(key, value) for key, value in others.items() if value},
    }
    return {key: value for key, value in meta.items() if value}


def is_deletion(meta: Mapping[str, Any]) -> bool:
    """Whether this is no article, but PubMed's notice that it has withdrawn one."""
    return meta.get("pubmed_deleted") is True


def storable(value: Any, depth: int = 0) -> Any:
    """The value in a form that both msgpack and JSON can write."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, list) and depth < _MAX_DEPTH:
        return [storable(item, depth + 1) for item in value]
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        return {storable(key): storable(item, depth + 1) for key, item in value.items()}
    # A workbook gives a plain date as a time at midnight.
    return str(value).removesuffix(" 00:00:00")


def _year(text: str) -> int | None:
    if full := _YEAR.search(text):
        return int(full[1])
    if _DAY_NUMBER.fullmatch(text):
        return (_EXCEL_DAY_ZERO + timedelta(int(text[:5]))).year
    if not (short := _SHORT_YEAR.fullmatch(text)):
        return None
    # A paper may be dated to next year's issue, but no later.
    year = 2000 + int(short[2])
    return year if year <= date.today().year + 1 else year - 100


def _other(key: str, value: object) -> object:
    if key in LISTED_KEYS:
        return storable(listed(key, value))
    text = _line(value)
    match key:
        case "pmcid":
            return (found := _PMCID.search(text)) and f"PMC{found[1]}"
        case "patent_number":
            return re.search(r"\d", text) and re.sub(r"[\W_]", "", text).upper()
        case "pubmed_version":
            return (found := re.fullmatch(r"(\d{1,4})(?:\.0)?", text)) and int(found[1])
        case "pubmed_revised":
            return (found := _DAY.match(text)) and "-".join(found.groups())
        case "pubmed_deleted":
            return text.casefold() == "true"
    raise TypeError(f"{key!r} is no key of an article's metadata")


def _digits(value: object) -> str:
    """Without a spreadsheet's marks between thousands, or its exponent if no digit is lost."""
    text = normalize("NFKC", _line(value))
    if (number := _SCIENTIFIC.fullmatch(text)) and len(number[2]) == int(number[3]):
        return number[1] + number[2]
    return re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text


def _line(value: object) -> str:
    return "" if value is None else storable(" ".join(str(value).split()))
