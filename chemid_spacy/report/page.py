"""Write the page: its shell, one block of JSON for each article and one for all, and its script."""

import json
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any, TextIO

from spacy.language import Language
from spacy.tokens import Doc

from chemid_spacy.report.carried import Carried
from chemid_spacy.report.concepts import packed_concepts
from chemid_spacy.report.records import article_record

# Joined into one module, so each file may use the top-level names of those before it.
_SCRIPTS = (
    *("dom", "articles", "concepts", "store", "applying", "ranking", "lines", "edits"),
    *("text", "groups", "reader", "card", "chooser", "relinking", "adding", "widening"),
    *("tray", "indexes", "keys", "main"),
)


def write_html(
    docs: Iterable[Doc], file: TextIO, nlp: Language | None = None, lookup_url: str | None = None
) -> None:
    """Write one page for all `docs`, taking one at a time. The page is pure ASCII.

    It offers the concepts of `nlp`'s linker to relink to, or else those of the shipped one.
    """
    style = _read("page.css")
    script = "\n".join(_read(f"scripts/{name}.js") for name in _SCRIPTS)
    script = script.encode("ascii", "backslashreplace").decode()
    head, tail = _read("page.html").split("$articles\n")
    hashes = {"style_hash": _csp_hash(style), "script_hash": _csp_hash(script)}
    file.write(Template(head).substitute(style=style, **hashes))
    carried, identity = Carried(), sha256()
    names: dict[str, str] = {}
    for record in map(article_record, map(carried.noting, docs)):
        names |= record.pop("names")
        identity.update(json.dumps([record["id"], record["digest"]]).encode())
        file.write(_data_block("article", record))
    lines, names = carried.lines(), carried.names | names
    identity.update(json.dumps(lines).encode())
    shared = {
        # An unsaved draft belongs to these texts and corrections, wherever the page lies.
        "identity": identity.hexdigest(),
        "lines": lines,
        "lookup": lookup_url,
        "names": list(names.items()),
        "concepts": packed_concepts(names, nlp),
    }
    file.write(_data_block("shared", shared))
    file.write(Template(tail).substitute(script=script))


def _data_block(kind: str, value: Any) -> str:
    # Without `<`, no text can close the element or open a comment.
    data = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" class="{kind}">{data}</script>\n'


def _read(name: str) -> str:
    return files("chemid_spacy.report").joinpath(name).read_text(encoding="utf-8")


def _csp_hash(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
