import re

import pytest

from chemid_spacy.article.model import Mark
from chemid_spacy.pipes.citations import without_citations
from chemid_spacy.pipes.entities import Found


@pytest.mark.parametrize(
    ("marked", "kept"),
    [
        ("cisplatin ^12,13", "cisplatin"),
        ("DMSO^14", "DMSO"),
        ("5-FU.^3–5", "5-FU"),
        ("Ca^2+", "Ca2+"),
        ("I^131", "I131"),
        ("Ser^473", "Ser473"),
    ],
)
def test_only_a_citation_is_cut_off(marked, kept):
    text = re.sub(r"\^", "", marked)
    raised = Mark(marked.index("^"), len(text), "sup")
    [span] = without_citations([Found(0, len(text), 1.0)], text, [raised])
    assert text[span.start : span.end] == kept
