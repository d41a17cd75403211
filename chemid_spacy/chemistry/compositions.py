"""Write a composition in one way, so that equal compositions are equal strings."""

import re
from collections import Counter
from collections.abc import Mapping

# A formula without its charge, and the charge.
Composition = tuple[str, int]

_ELEMENT = re.compile(r"([A-Z][a-z]?)(\d*)")


def hill_formula(counts: Mapping[str, float]) -> str:
    """Carbon, hydrogen, deuterium, then the rest by alphabet; without carbon, all by alphabet."""
    first = ("C", "H", "D") if counts.get("C") else ()
    order = (*first, *sorted(symbol for symbol in counts if symbol not in first))
    return "".join(s if counts[s] == 1 else f"{s}{counts[s]:g}" for s in order if counts.get(s))


def element_counts(formula: str) -> Counter[str]:
    """Of a formula that has only symbols and numbers; empty for any other text."""
    counts: Counter[str] = Counter()
    if not _ELEMENT.sub("", formula):
        for symbol, number in _ELEMENT.findall(formula):
            counts[symbol] += int(number or 1)
    return counts
