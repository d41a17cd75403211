"""Undo what typesetting does to a systematic name."""

import re

_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—―−﹣－", "-"),
        **dict.fromkeys("′’‘ʹʼ´`", "'"),
        **dict.fromkeys('″”“ʺ"', "''"),
        **dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff"),
        **dict(zip("₀₁₂₃₄₅₆₇₈₉，（）［］", "0123456789,()[]", strict=True)),
        **{"∗": "*", "‴": "'''", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff"},
    }
)
_LOCANT = r"(?:\d+[a-zA-Z]{0,2}|[NOSREZα-ω])['*]*"
_STRAY_SPACE = re.compile(
    rf"(?<=[(\[{{]) | (?=[)\]}},'-])|(?<=-) |(?<=[\dA-Z'*α-ωa-c],) (?={_LOCANT}[-,)\]( ])"
)
_BOTH_HANDS = re.compile(r"(?<=\d)R[,/]S(?=[,)])")
_DOTTED = re.compile(r"\b(tert|sec)\.[ -]?", re.IGNORECASE)
# A hyphen at the end of a line may be the typesetter's.
_BROKEN_WORD = re.compile(r"(?<=[a-z]{2})- ?(?=[a-z]{2})")
# In `(5-methyl-4-isoxazole)methanone` the locant says where the ring is bound.
_RING_AS_GROUP = re.compile(r"((?<![,\d])\d-[A-Za-z]+(?:ol|in|en))e(?=\)[(a-z])")
_AFTER_BRACKET = re.compile(r"(?<=[)\]}]) (?=[a-z(\[{])")


def mended(name: str) -> str:
    """Changes that never alter the meaning."""
    name = _STRAY_SPACE.sub("", " ".join(name.translate(_CHARACTERS).split()))
    return _BOTH_HANDS.sub("RS", _DOTTED.sub(r"\1-", name))


def spellings(name: str) -> list[str]:
    """A mended name, then what it may be if it is no name as it stands."""
    joined = _BROKEN_WORD.sub("", name)
    closed = _AFTER_BRACKET.sub("", _closed_up(joined))
    slips = _RING_AS_GROUP.sub(r"\1yl", name).replace("(R,S)-", "(RS)-")
    return [*dict.fromkeys([name, joined, closed, slips])]


def _closed_up(name: str) -> str:
    """Without the spaces inside its brackets."""
    kept, depth = [], 0
    for character in name:
        depth += (character in "([{") - (character in ")]}")
        kept.append("" if character == " " and depth > 0 else character)
    return "".join(kept)
