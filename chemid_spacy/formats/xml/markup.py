"""The text of inline JATS, PubMed and MathML markup, with names neither broken nor glued."""

import re

from lxml import etree

from chemid_spacy.formats.draft import END, SCRIPT_SIGNS, SUB, SUP, emboldened, scripted, unsigned
from chemid_spacy.formats.tex import tex_text
from chemid_spacy.formats.xml.entities import named_character

# Marks a boundary that becomes a space only where two words would touch. XML cannot hold it.
SEAM = "\0"

_STYLES = set(
    "b i u bold italic underline overline sc sub sup inf roman monospace sans-serif "
    "fixed-case named-content styled-content abbrev chem-struct x target "
    "milestone-start milestone-end underline-start underline-end overline-start "
    "overline-end".split()
)
# Journals draw a double bond as a picture, whose source holds text of its own.
_PICTURES = {"svg", "glyph-data"}
_FORMULAS = {"inline-formula", "disp-formula", "DispFormula", "alternatives"}
_UNREAD = set(
    "alt-text long-desc object-id permissions index-term annotation annotation-xml mphantom "
    "sec-meta".split()
)
_TOUCHING = re.compile(rf"(?<=[\w)\]+−])([{SCRIPT_SIGNS}]*+)\0++(?=[{SCRIPT_SIGNS}]*+\w)")
_INVISIBLE = re.compile("[\0\u00ad\u200b\u2060-\u2064]")
_XML_SPACE = re.compile(r"[ \t\r\n]+")
_SCRIPTS = {"sub": SUB, "inf": SUB, "sup": SUP}
_MATH_SCRIPTS = {"msub": [SUB], "msup": [SUP], "msubsup": [SUB, SUP]}
_ABOVE_OR_BELOW = ("mover", "munder", "munderover")
_ARROW = "[←-⇿⟵-⟿⤀-⥿]"
# A reaction's conditions, set as the scripts of its arrow.
_OPENS, _PLAIN = f"[{SUB}{SUP}]", f"[^{SCRIPT_SIGNS}]"
_ON_ARROW = re.compile(rf"({_ARROW}) ?((?:{_OPENS}(?:{_PLAIN}|{_OPENS}{_PLAIN}*+{END})*+{END})+)")
_FORMULA_PART = re.compile(r"[A-Z][A-Za-z]{0,3}")
_OXYGEN = re.compile(r"O\b")


def element_text(element: etree._Element | None) -> str:
    return "" if element is None else finished(inline_text(element))


def first_text(root: etree._Element, *paths: str) -> str:
    """Of the first element or attribute that has any, trying the XPaths in turn."""
    found = (each for path in paths for each in root.xpath(path))
    texts = (str(each) if isinstance(each, str) else element_text(each) for each in found)
    return next(filter(None, texts), "")


def finished(text: str) -> str:
    return unsigned(tidied(text))


def tidied(text: str) -> str:
    """With its seams and spaces settled, and its scripts still signed for a `Draft`."""
    text = _TOUCHING.sub(r"\1 ", text) if SEAM in text else text
    text = _ON_ARROW.sub(_off_arrow, text) if END in text else text
    return _XML_SPACE.sub(" ", _INVISIBLE.sub("", text)).strip()


def _off_arrow(found: re.Match[str]) -> str:
    conditions = re.sub(f"{END}(?=[{SUB}{SUP}])", f"{END} ", found[2])
    return f" {found[1]} {conditions} "


def inline_text(element: etree._Element) -> str:
    tag = element.tag
    if tag in _UNREAD:
        return ""
    if tag in ("break", "br"):
        return " "
    if tag in _PICTURES:
        return SEAM
    if tag in ("private-char", "inline-graphic") and (character := _drawn_character(element)):
        return character
    if tag == "math":
        return _math_text(element)
    if tag == "tex-math":
        return tex_text(element.text or "")
    if tag == "alternatives":
        return _best_alternative(element)
    parts = [head_of(element)]
    for child in element:
        is_repeat = child.tag == "tex-math" and element.find("math") is not None
        parts += ["" if is_repeat else inline_text(child), tail_of(child)]
    if tag in _SCRIPTS:
        return scripted("".join(parts), _SCRIPTS[tag])
    if tag in ("b", "bold"):
        return emboldened("".join(parts))
    if tag in _FORMULAS:
        return "".join(parts).strip()
    return "".join(parts) if tag in _STYLES else f"{SEAM}{''.join(parts)}{SEAM}"


def head_of(element: etree._Element) -> str:
    return _before(next(iter(element), None), element.text or "")


def tail_of(element: etree._Element) -> str:
    """Indenting a file puts line breaks around each `<sub>` of a formula."""
    following = element.getnext()
    tail = _before(following, element.tail or "")
    rest = tail.lstrip()
    if element.tag == "sub" and "\n" in tail.removesuffix(rest):
        if _OXYGEN.match(rest) or (_is_subscript(following) and _FORMULA_PART.fullmatch(rest)):
            return rest
    return tail


def _before(following: etree._Element | None, text: str) -> str:
    rest = text.rstrip()
    return rest if _is_subscript(following) and "\n" in text[len(rest) :] else text


def _is_subscript(element: etree._Element | None) -> bool:
    return element is not None and element.tag == "sub"


def _drawn_character(element: etree._Element) -> str | None:
    """A character that the publisher's font lacked is a picture, with its name beside it."""
    names = element.xpath("@name | @description | @alt | .//alt-text/text()")
    return next(filter(None, map(named_character, names)), None)


def _best_alternative(alternatives: etree._Element) -> str:
    """The first version of the same formula that has any text, TeX last."""
    readable = (child for child in alternatives if "graphic" not in child.tag)
    texts = map(inline_text, sorted(readable, key=lambda child: child.tag == "tex-math"))
    return next((text for text in texts if finished(text)), "")


def _math_text(element: etree._Element) -> str:
    tag = element.tag
    if tag in _UNREAD:
        return ""
    if tag == "mspace":
        return " "
    if tag == "mglyph":
        return _drawn_character(element) or SEAM
    parts = [_math_text(child) for child in element]
    # Words over an arrow or under a brace, as against a bar, an index or an oxidation number.
    if tag in _ABOVE_OR_BELOW and parts:
        if re.search(r"[^\W\d]{2}", "".join(parts[1:])) or re.fullmatch(_ARROW, parts[0].strip()):
            return f" {' '.join(parts)} "
    for index, sign in enumerate(_MATH_SCRIPTS.get(tag, [])[: len(parts[1:])], 1):
        parts[index] = scripted(parts[index], sign)
    if tag == "mmultiscripts":
        marker = element.find("mprescripts")
        split = len(parts) if marker is None else element.index(marker)
        parts = _in_pairs(parts[split + 1 :]) + parts[:split][:1] + _in_pairs(parts[1:split])
    if tag == "msqrt":
        parts.insert(0, "√")
    if tag == "mfenced":
        inside = element.get("separators", ",").strip()[:1].join(parts)
        return element.get("open", "(") + inside + element.get("close", ")")
    own = element.text or ""
    separator = {"mfrac": "/", "mtable": " ", "mtr": " "}.get(tag, "")
    return (own if tag == "mtext" else own.strip(" \t\r\n")) + separator.join(parts)


def _in_pairs(scripts: list[str]) -> list[str]:
    return [scripted(text, SUP if index % 2 else SUB) for index, text in enumerate(scripts)]
