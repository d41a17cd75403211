"""What a Word run looks like, by its own properties, its styles and the document's defaults."""

from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from chemid_spacy.formats.draft import SUB, SUP

_SIGNS = {"subscript": SUB, "superscript": SUP}
_OFF = ("0", "false", "off")


class Look(NamedTuple):
    """Word takes the font of ASCII characters from one setting, and of the others from another."""

    sign: str | None
    is_bold: bool
    is_hidden: bool
    ascii_font: str
    other_font: str


class Styles:
    def __init__(self, root: etree._Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in root.iter("style")}
        self._defaults = _settings(root.find("docDefaults/rPrDefault/rPr"))
        self._inherited: dict[tuple[str, str], dict[str, str]] = {}

    def name(self, paragraph: etree._Element) -> str:
        """It is in English whatever the language of Word."""
        style = self._styles.get(attribute(paragraph.find("pPr/pStyle")))
        return "" if style is None else attribute(style.find("name")).lower()

    def look(self, run: etree._Element, paragraph: etree._Element) -> Look:
        # A run of an equation has two `rPr`.
        own = run.findall("rPr")
        settings = {key: value for each in own for key, value in _settings(each).items()}
        styles = attribute(paragraph.find("pPr/pStyle")), settings.get("rStyle", "")
        if styles not in self._inherited:
            chain = [each for style in styles for each in [*self._lineage(style)][::-1]]
            merged = {key: value for each in chain for key, value in _settings(each).items()}
            self._inherited[styles] = self._defaults | merged
        settings = self._inherited[styles] | settings
        return Look(
            _SIGNS.get(settings.get("vertAlign", "")),
            settings.get("b", "0") not in _OFF,
            settings.get("vanish", "0") not in _OFF,
            settings.get("ascii", ""),
            settings.get("hAnsi", settings.get("ascii", "")),
        )

    def _lineage(self, name: str) -> Iterator[etree._Element | None]:
        """The run properties of a style, and then of those that it is based on."""
        seen = set()
        while name not in seen and (style := self._styles.get(name)) is not None:
            seen.add(name)
            yield style.find("rPr")
            name = attribute(style.find("basedOn"))


def attribute(element: etree._Element | None, name: str = "val", default: str = "") -> str:
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if key.endswith(f"}}{name}")), default)


def _settings(properties: etree._Element | None) -> dict[str, str]:
    settings = {}
    for child in () if properties is None else properties:
        if child.tag in ("rStyle", "vertAlign", "b", "vanish"):
            settings[child.tag] = attribute(child)
        elif child.tag == "rFonts":
            for slot in ("ascii", "hAnsi"):
                if font := attribute(child, f"{slot}Theme") or attribute(child, slot):
                    settings[slot] = font
    return settings
