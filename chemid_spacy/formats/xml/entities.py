"""Spell out the characters that a DTD would name, since no DTD is ever fetched."""

import re
import unicodedata
from contextlib import suppress
from html import unescape
from html.entities import html5

from lxml import etree

from chemid_spacy.formats.records import InputError, check_length

# HTML has all of ISO's sets that JATS uses but three of Greek: plain, accented and bold.
_PLAIN = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split()
_ACCENTED = "aac eac eeac iac oac uac ohac idi udi idia udia".split()
_STEMS = zip(_PLAIN + _ACCENTED, "αβγδεζηθικλμνξοπρςστυφχψω" + "άέήίόύώϊϋΐΰ", strict=True)
_GREEK = {f"{stem}gr": letter for stem, letter in _STEMS}
_BONDS = {"single bond": "–", "double bond": "=", "triple bond": "≡", "radical dot": "•"}
_WORDY = re.compile(r"\b(?:greek|small|lower-? ?case|letter|capital|upper-? ?case|symbol|sign)\b")


def named_character(name: str) -> str | None:
    """The character that a picture stands for: `β`, `beta`, `bgr`, `[small beta]`, `Greek beta`."""
    name = name.strip(" &;[]{}\n")
    if len(name) == 1:
        return None if name.isascii() else name
    words = name.lower().replace(",", " ")
    if bond := next((sign for called, sign in _BONDS.items() if words.startswith(called)), None):
        return bond
    letter = _WORDY.sub("", words).strip().replace("lambda", "lamda")
    is_capital = bool(re.search("capital|upper", words)) or name == letter.capitalize()
    for called in (f"greek {'capital' if is_capital else 'small'} letter {letter}", words):
        # Only a letter or a mark such as the prime: Unicode also has a "mouse" and a "pill".
        with suppress(KeyError, UnicodeError):
            if unicodedata.category(found := unicodedata.lookup(called)[0])[0] in "LP":
                return found
    return _GREEK.get(name)


def spell_out_entities(record: etree._Element) -> None:
    entities = list(record.iter(etree.Entity))
    if not entities:
        return
    dtd = record.getroottree().docinfo.internalDTD
    declared = {entity.name: entity.content for entity in dtd.iterentities()} if dtd else {}
    length = 0
    for entity in entities:
        text = declared.get(entity.name, _character(entity.name))
        if text is None:
            raise InputError(f"the entity &{entity.name}; is defined outside the file")
        length += len(text)
        check_length(length)
        entity.tail = unescape(text) + (entity.tail or "")
    etree.strip_elements(record, etree.Entity, with_tail=False)


def _character(name: str) -> str | None:
    if letter := _GREEK.get(name.lower()):
        return letter.upper() if name[0].isupper() else letter
    return html5.get(f"{name.removeprefix('b.')};")
