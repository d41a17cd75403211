"""Leave out what an article also has in English. Spanish "se" would pass for selenium."""

from collections.abc import Sequence

from lxml import etree

from chemid_spacy.formats.languages import is_foreign, language_name

_LANGUAGE = etree.XPath("string(ancestor-or-self::*[@xml:lang][1]/@xml:lang)")


def stated_language(element: etree._Element) -> str:
    return language_name(_LANGUAGE(element))


def in_english(parts: Sequence[etree._Element]) -> list[etree._Element]:
    """Without those that are marked as in another language, unless no others have any text."""
    english = [part for part in parts if not is_foreign(stated_language(part))]
    has_text = any(text.strip() for part in english for text in part.itertext())
    return english if has_text else list(parts)
