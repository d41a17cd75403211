"""Compare the chemicals found in an article's PDF with those found in its JATS.

Usage: python benchmarks/pdf_against_jats.py PDF JATS
"""

import json
import sys
from collections import Counter
from pathlib import Path

import spacy
from spacy.tokens import Doc

from chemid_spacy import read
from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import CHEMICAL


def mentions(doc: Doc) -> Counter[str]:
    """Offsets differ between the two texts, so mentions are counted by spelling."""
    return Counter(" ".join(e.text.split()) for e in doc.ents if e.label_ == CHEMICAL)


def concepts(doc: Doc) -> Counter[str]:
    return Counter({i for e in doc.ents if e.label_ == CHEMICAL for i in parse_ids(e.kb_id_)})


def agreement(pdf: Counter[str], jats: Counter[str]) -> dict[str, object]:
    both = (pdf & jats).total()
    return {
        "jats": jats.total(),
        "pdf": pdf.total(),
        "both": both,
        "f1": round(200 * both / max(pdf.total() + jats.total(), 1), 1),
        "only_jats": dict(sorted((jats - pdf).items())),
        "only_pdf": dict(sorted((pdf - jats).items())),
    }


def main(pdf_path: Path, jats_path: Path) -> None:
    nlp = spacy.load("en_chemid")
    [pdf], [jats] = (nlp.pipe(read(path, nlp)) for path in (pdf_path, jats_path))
    report = {count.__name__: agreement(count(pdf), count(jats)) for count in (mentions, concepts)}
    print(json.dumps(report, indent=2, ensure_ascii=False))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
