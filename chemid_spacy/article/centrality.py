"""Rank an article's distinct chemicals by how central each is."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.article.model import BROADER, FORM, Mention, Passage

# An article's subject is in its title and abstract; its methods list the reagents.
_SECTION_WEIGHTS = {"TITLE": 5.0, "ABSTRACT": 2.0, "CONCL": 1.5, "METHODS": 0.4, "REF": 0.2}
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_MAX_TITLE = 300


def rank_chemicals(
    text: str, passages: Sequence[Passage], mentions: Sequence[Mention], names: Mapping[str, str]
) -> list[dict[str, Any]]:
    """One dict for each id, and for each unlinked name, the most central first."""
    starts = [passage.start for passage in passages]
    title_end = 0 if any(passage.section for passage in passages) else _title_end(text)
    groups: dict[tuple[str, str], list[tuple[str, str, float]]] = defaultdict(list)
    inexact = Counter(i for m in mentions if m.match in (FORM, BROADER) for i in m.ids)
    for mention in mentions:
        form = text[mention.start : mention.end]
        index = bisect_right(starts, mention.start) - 1
        section = passages[index].section if index >= 0 else ""
        weight = _SECTION_WEIGHTS.get("TITLE" if mention.end <= title_end else section.upper(), 1.0)
        for key in [(concept, "") for concept in mention.ids if concept != NIL] or [("", form)]:
            groups[key].append((form, section, weight))
    chemicals = []
    for (concept, _), uses in groups.items():
        forms = [form for form, _ in Counter(form for form, _, _ in uses).most_common()]
        chemicals.append(
            {
                "id": concept or None,
                "name": names.get(concept, forms[0]),
                "count": len(uses),
                "inexact": inexact[concept],
                "forms": forms,
                "sections": list(dict.fromkeys(section for _, section, _ in uses if section)),
                "centrality": math.fsum(weight for _, _, weight in uses),
            }
        )
    return sorted(chemicals, key=lambda chemical: -chemical["centrality"])


def _title_end(text: str) -> int:
    """Without section types, a short first passage counts as the title."""
    first_break = _BLANK_LINE.search(text, 0, _MAX_TITLE)
    return first_break.start() if first_break else 0
