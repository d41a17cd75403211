"""Write the page: its shell, one block of JSON for each article, and its script."""

import json
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import TextIO

from spacy.tokens import Doc

from chemid_spacy.report.records import article_record

# Joined into one module, so each file may use the top-level names of those before it.
_SCRIPTS = ("dom", "articles", "corrections", "card", "tray", "reader", "indexes", "main")


def write_html(docs: Iterable[Doc], file: TextIO) -> None:
    """Write one page for all `docs`, taking one at a time. The page is pure ASCII."""
    style = _read("page.css")
    script = "\n".join(_read(f"scripts/{name}.js") for name in _SCRIPTS)
    script = script.encode("ascii", "backslashreplace").decode()
    head, tail = _read("page.html").split("$articles\n")
    hashes = {"style_hash": _csp_hash(style), "script_hash": _csp_hash(script)}
    file.write(Template(head).substitute(style=style, **hashes))
    for record in map(article_record, docs):
        # Without `<`, no text can close the element or open a comment.
        data = json.dumps(record, separators=(",", ":")).replace("<", "\\u003c")
        file.write(f'<script type="application/json">{data}</script>\n')
    file.write(Template(tail).substitute(script=script))


def _read(name: str) -> str:
    return files("chemid_spacy.report").joinpath(name).read_text(encoding="utf-8")


def _csp_hash(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
