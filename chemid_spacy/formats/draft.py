"""Build an Article passage by passage, with its subscripts, superscripts and tables marked."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from chemid_spacy.article.model import PASSAGE_BREAK, Article, Mark, article_from
from chemid_spacy.formats.metadata import citation_meta
from chemid_spacy.formats.records import check_length
from chemid_spacy.formats.sections import Outline
from chemid_spacy.formats.symbol_font import PASTED

# While a text is put together these enclose its scripts and its bold numbers.
# Unicode keeps them for such inner use.
SUB, SUP, END, BOLD = SCRIPT_SIGNS = "\ufdd0\ufdd1\ufdd2\ufdd4"
_KINDS = {SUB: "sub", SUP: "sup", BOLD: "bold"}
# Chemists set a compound's number in bold: `3a`, `(5)`, `3a–w`.
_LIKE_A_LABEL = re.compile(r"(?=.{1,20}$)\(?\d{1,3}(?!\d|[a-z]{3})")
_PRIVATE = re.compile("[\uf000-\uf0ff]")
_SIGN = re.compile(f"[{SCRIPT_SIGNS}]")
_UNSEEN = " \t\r\n\xa0\0\u00ad\u200b\u2060\u2061\u2062\u2063\u2064"


def scripted(text: str, sign: str) -> str:
    """The signs hug the letters, so that tidying the space around them comes out the same."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    core = text[start:end].strip(_UNSEEN)
    return text.replace(core, f"{sign}{core}{END}", 1) if core else text


def emboldened(text: str) -> str:
    """Signed only if it may be a compound's label."""
    return scripted(text, BOLD) if _LIKE_A_LABEL.match(unsigned(text).strip(_UNSEEN)) else text


def unsigned(text: str) -> str:
    return _SIGN.sub("", text)


def script_marks(text: str, offset: int) -> list[Mark]:
    """Where the scripts lie once the signs are gone. One that is never closed is no script."""
    marks, opened = [], []
    for count, sign in enumerate(_SIGN.finditer(text)):
        position = offset + sign.start() - count
        if sign[0] != END:
            opened.append((position, _KINDS[sign[0]]))
        elif opened and (start := opened.pop())[0] < position:
            marks.append(Mark(start[0], position, start[1]))
    return sorted(marks, key=lambda mark: (mark.start, -mark.end))


class Draft:
    """Its marks come in the order in which they open, so a table before its rows."""

    def __init__(self) -> None:
        self.parts: list[tuple[str, str]] = []
        self.marks: list[Mark] = []
        self.outline = Outline()
        self._end = self._next_start = 0

    def add(self, text: str, section: str) -> None:
        text = text.translate(PASTED) if _PRIVATE.search(text) else text
        if plain := unsigned(text):
            self.marks += script_marks(text, self._next_start) if plain != text else []
            self.parts.append((plain, section))
            self._end = self._next_start + len(plain)
            self._next_start = self._end + len(PASSAGE_BREAK)
            check_length(self._end)

    @contextmanager
    def marking(self, kind: str) -> Iterator[None]:
        """Mark the passages added meanwhile. An empty cell stays, to hold its column."""
        first, start = len(self.marks), self._next_start
        yield
        inner = self.marks[first:]
        del self.marks[first:]
        if start < self._next_start:
            self.marks.append(Mark(start, self._end, kind))
            self.marks += (m if m.start >= start else Mark(start, start, m.kind) for m in inner)
        elif kind == "cell":
            self.add_empty_cells(1)

    def add_empty_cells(self, count: int) -> None:
        self.marks += [Mark(self._end, self._end, "cell")] * count

    def article(self, default_id: str, article_id: str = "", /, **facts: Any) -> Article:
        """`facts` are those of `citation_meta`. The id is the PMID or DOI unless one is given."""
        title = next((text for text, section in self.parts if section == "TITLE"), None)
        meta = citation_meta(title=title, **facts)
        name = article_id or meta.get("pmid") or meta.get("doi") or default_id
        return replace(article_from(name, self.parts), meta=meta, marks=tuple(self.marks))
