"""BibTeX, an entry at a time."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TextIO

from chemid_spacy.article.model import Article
from chemid_spacy.formats.citations.citation import best_title, citation_draft
from chemid_spacy.formats.draft import unsigned
from chemid_spacy.formats.indexing import parted_keywords
from chemid_spacy.formats.records import InputError, Records, attempt, decoded_lines
from chemid_spacy.formats.tex import tex_text

_START = re.compile(r"\s*@\w+\s*[{(]")
# Exports leave `%`, `&` and `_` bare, so only what is surely TeX is taken for it.
_TEX = re.compile(
    r"\$(?P<math>[^\s$]{1,200}|[^$]{0,200}[\\_^][^$]{0,200})\$"
    r"|\\text(?P<script>sub|super)script\s*(?P<scripted>\{(?:[^{}]|\{[^{}]*\})*\})"
    r"|(?P<accented>\\(?:[\"'`^~=.]|[cvuHkr](?![a-zA-Z]))\s*(?:\{\\?\w\}|\\?\w))"
    r"|\\(?P<name>[a-zA-Z]+) ?|\\(?P<escaped>.)|[{}]|(?<! )~|---?"
)
_PLAIN = {"~": " ", "--": "–", "---": "—", ",": " ", ";": " ", "\\": " ", "-": "", "/": ""}
_PMID_NOTE = re.compile(r"\bPMID: ?(\d+)")


def read_bibtex(file: TextIO, name: str) -> Records:
    from bibtexparser import model, parse_string

    # It logs each bad entry, which is reported here with its file and line.
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    strings: dict[str, str] = {}
    count = 0
    for line, source in _entries(file):
        for block in parse_string(source).blocks:
            # An entry with a key or field twice over is still readable.
            block = getattr(block, "ignore_error_block", None) or block
            where = f"entry at line {line + (block.start_line or 0)}"
            if isinstance(block, model.String):
                strings[block.key.lower()] = block.value
            elif isinstance(block, model.Entry):
                count += 1
                yield attempt(where, _article, block, strings, f"{name}:{count}")
            elif isinstance(block, model.ParsingFailedBlock):
                count += 1
                yield InputError(f"{where}: not valid BibTeX; check its braces and commas")


def _entries(file: TextIO) -> Iterator[tuple[int, str]]:
    start = 1
    lines: list[str] = []
    for number, line in enumerate(decoded_lines(file), 1):
        if _START.match(line):
            yield start, "".join(lines)
            start, lines = number, []
        lines.append(line)
    yield start, "".join(lines)


def _article(entry: Any, strings: dict[str, str], default_id: str) -> Article:
    fields = {field.key.lower(): str(field.value) for field in entry.fields}

    def text(*keys: str) -> str:
        value = next(filter(None, map(fields.get, keys)), "")
        return _TEX.sub(_untexed, " ".join(strings.get(value.lower(), value).split()))

    title = best_title(map(text, ("title", "origtitle", "booktitle")))
    draft = citation_draft(title, [text("abstract")])
    if not draft.parts:
        raise InputError("no title or abstract")
    noted = _PMID_NOTE.search(text("note"))
    eprint = text("eprint") if text("eprinttype").lower() in ("pmid", "pubmed") else ""
    keywords = [text("keywords", "keyword"), text("author_keywords")]
    return draft.article(
        entry.key.strip() or default_id,
        year=text("year", "date"),
        journal=unsigned(text("journal", "journaltitle", "booktitle")),
        doi=re.sub(r"[{}\\]", "", fields.get("doi", "")),
        pmid=text("pmid", "pubmed_id", "pubmed-id") or eprint or (noted and noted[1]),
        pmcid=text("pmcid", "pmc"),
        patent_number=entry.entry_type.lower() == "patent" and text("number"),
        publication_type=text("type", "document_type") or entry.entry_type,
        mesh_headings=text("mesh", "mesh_terms"),
        keywords=[*map(parted_keywords, keywords)],
        language=text("language", "langid"),
    )


def _untexed(match: re.Match[str]) -> str:
    if match["math"]:
        return tex_text(match["math"])
    if match["script"]:
        return tex_text(("_" if match["script"] == "sub" else "^") + match["scripted"])
    if match["accented"] or match["name"]:
        return _character(match[0].strip()) or tex_text(match[0])
    if match["escaped"]:
        return _PLAIN.get(match["escaped"], match["escaped"])
    return _PLAIN.get(match[0], "")


@lru_cache(maxsize=4096)
def _character(command: str) -> str:
    """A command at a time, since pylatexenc would take longer over an abstract than tagging."""
    from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

    known = get_default_latex_context_db().get_macro_spec(command[1:])
    if command[1:].isalpha():
        sign = known and known.simplify_repl
        return sign if isinstance(sign, str) and "%" not in sign else ""
    return str(LatexNodes2Text().latex_to_text(command))
