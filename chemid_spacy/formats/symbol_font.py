"""The Symbol font has Greek letters and signs at the codes of other characters."""

import re

# Adobe's encoding, 32 codes a line. A space stands for a piece of a tall bracket, or for nothing.
_LOW = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?"
    "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
    "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼ "
)
_HIGH = (
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵"
    "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓"
    "◊⟨®©™∑           ⟩∫             "
)
SYMBOLS = dict(enumerate(_LOW, 0x20)) | dict(enumerate(_HIGH, 0xA0))
# Word moves the font's codes to U+F000 and up.
WORD_SHIFT = 0xF000
SHIFTED = {code + WORD_SHIFT: sign for code, sign in SYMBOLS.items()}
# Text that is pasted from Word takes these along. Its other codes may be another font's bullets.
PASTED = {code: SHIFTED[code] for code in (*range(0xF061, 0xF07B), 0xF044, 0xF0A2)}
_NAME = re.compile(r"\W*(?:symbol(?: ?(?:ps)? ?mt| regular)?|standard symbols (?:l|ps))\W*", re.I)


def is_symbol_font(name: str) -> bool:
    """Not "Segoe UI Symbol" or "OpenSymbol", which are in Unicode."""
    return bool(_NAME.fullmatch(name))
