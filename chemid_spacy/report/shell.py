"""What both pages are made of: a shell with its styles and scripts, around blocks of data."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Mapping
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any, TextIO

_SHARED_SCRIPTS = ("dom", "search", "substance", "citation")
_CITATION_KEYS = ("title", "year", "journal", "doi", "pmid")


def write_shell(
    file: TextIO, folder: str, scripts: Iterable[str], blocks: Iterable[str], connects: bool = False
) -> None:
    """The page is pure ASCII. Unless it `connects` to its own server, it can make no request.

    The scripts become one module, so each may use the top-level names of those before it.
    """
    style = _read("shared/base.css") + _read(f"{folder}/page.css")
    paths = [*(f"shared/{name}" for name in _SHARED_SCRIPTS), *(f"{folder}/{s}" for s in scripts)]
    script = "\n".join(_read(f"{path}.js") for path in paths)
    script = script.encode("ascii", "backslashreplace").decode()
    policy = f"default-src 'none'; style-src '{_csp_hash(style)}'; script-src '{_csp_hash(script)}'"
    policy += "; connect-src 'self'" * connects
    head, tail = _read("shared/shell.html").split("$data\n")
    file.write(
        Template(head).substitute(policy=policy, style=style, body=_read(f"{folder}/page.html"))
    )
    for block in blocks:
        file.write(block)
    file.write(Template(tail).substitute(script=script))


def data_block(kind: str, value: Any) -> str:
    # Without `<`, no text can close the element or open a comment.
    data = _json(value).replace("<", "\\u003c")
    return f'<script type="application/json" class="{kind}">{data}</script>\n'


def packed(value: Any) -> str:
    """JSON, gzipped and in base64."""
    return b64encode(gzip.compress(_json(value).encode(), 6, mtime=0)).decode()


def citation(meta: Mapping[str, Any]) -> dict[str, str]:
    """What names a paper. An input's other columns may be private."""
    return {key: str(meta[key]) for key in _CITATION_KEYS if meta.get(key)}


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _read(name: str) -> str:
    return files("chemid_spacy.report").joinpath(name).read_text(encoding="utf-8")


def _csp_hash(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
