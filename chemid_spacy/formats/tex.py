"""The text of a TeX formula: enough for `\\mathrm{H_2O_2}`, `\\alpha` or `\\frac{1}{2}`."""

import re
from html.entities import html5

from chemid_spacy.formats.draft import SUB, SUP, scripted, unsigned

_TOKEN = re.compile(r"\\[a-zA-Z]+\s*|\\.|\s*[_^{}$]\s*|.")
# HTML's names serve for the other commands, but lack these or mean something else by them.
_SIGNS = (
    {"cdot": "·", "circ": "°", "quad": " ", "qquad": " ", "dot": "", "tilde": ""}
    | dict.fromkeys(("sc", "textsc", "it", "textit"), "")
    | {"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_"}
    | {"to": "→", "sqrt": "√", "over": "/", "infty": "∞", "partial": "∂", "neq": "≠"}
    | {"rightleftharpoons": "⇌", "leftrightharpoons": "⇋", "limits": ""}
    | {"ldots": "…", "cdots": "…", "dots": "…", "degree": "°", "cr": " "}
    | {name: f" {name} " for name in "log ln exp sin cos tan lim min max".split()}
)
_ESCAPES = dict.fromkeys(" ;:\\", " ") | {sign: sign for sign in "%&{}#"}
_FRACTIONS = {"frac", "dfrac", "tfrac", "cfrac", "sfrac", "nicefrac"}
# Their argument is no text.
_SETTINGS = {"begin", "end", "label", "hspace", "vspace", "phantom", "color", "textcolor"}
# A reaction's conditions stand over or under its arrow.
_LONG_ARROW = re.compile(r"x(?:long)?(\w*(?:arrow|harpoon)s?)")
_STACKED = {"overset", "underset", "stackrel"}
_ONE_TERM = re.compile(r"[^\s+−=/×·-]*|[−-]?[\d.]+|\([^()]*\)")


def tex_text(source: str) -> str:
    """With its scripts signed for a `Draft`."""
    body = source.rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
    tokens = _TOKEN.findall(" ".join(body.split()))[::-1]
    parts = []
    while tokens:
        parts.append(_next_text(tokens))
    return "".join(parts)


def _next_text(tokens: list[str]) -> str:
    """Take one character, group or command off the end of the reversed tokens."""
    token = tokens.pop() if tokens else ""
    bare = token.strip()
    if bare == "{":
        parts = []
        while tokens and tokens[-1].strip() != "}":
            parts.append(_next_text(tokens))
        del tokens[-1:]
        return "".join(parts)
    if bare in ("_", "^"):
        return scripted(_next_text(tokens), SUB if bare == "_" else SUP)
    if token.startswith("\\"):
        return _command(bare[1:], tokens) if bare[1:].isalpha() else _ESCAPES.get(token[1:], "")
    return {"}": "", "$": "", "~": " ", "&": " "}.get(bare, token)


def _command(name: str, tokens: list[str]) -> str:
    if name in _FRACTIONS:
        terms = (_next_text(tokens).strip() for _ in range(2))
        return "/".join(t if _ONE_TERM.fullmatch(unsigned(t)) else f"({t})" for t in terms)
    if arrow := _LONG_ARROW.fullmatch(name):
        below = _optional_text(tokens)
        return _spaced(_command(arrow[1], []) or "→", _next_text(tokens), below)
    if name in _STACKED:
        note, base = _next_text(tokens), _next_text(tokens)
        return _spaced(base, note)
    if name in _SETTINGS:
        if _next_text(tokens) in ("array", "tabular") and name == "begin":
            _next_text(tokens)
        return " " if name == "hspace" else ""
    # Springer writes upright Greek as `\upalpha`.
    spellings = (name, name.removeprefix("up"), name.removeprefix("text"))
    sign = _SIGNS.get(name, next(filter(None, (html5.get(f"{s};") for s in spellings)), ""))
    # A change of font belongs with its group, which `_` may be waiting for.
    return sign or (_next_text(tokens) if tokens and tokens[-1].strip() == "{" else "")


def _optional_text(tokens: list[str]) -> str:
    """Take an argument in square brackets, if one is next."""
    parts = []
    if tokens[-1:] == ["["]:
        tokens.pop()
        while tokens and tokens[-1] != "]":
            parts.append(_next_text(tokens))
        del tokens[-1:]
    return "".join(parts)


def _spaced(*parts: str) -> str:
    return f" {' '.join(filter(None, map(str.strip, parts)))} "
