"""List the commonest sure links whose text is none of the concept's curated names, to be read.

python benchmarks/unlisted_links.py ARTICLES [EVERY_NTH] > links.tsv
"""

import sys
from collections import Counter
from itertools import islice
from typing import Any

import spacy

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.lexicon.keys import tidy
from chemid_spacy.training.data.unlabelled import unlabelled_articles

_SURE, _SHOWN = 0.8, 500


def main(folder: str, step: str = "1") -> None:
    nlp = spacy.load("en_chemid")
    linker: Any = nlp.get_pipe("hybrid_linker")
    articles = Counter[tuple[str, str, str]]()
    for doc in nlp.pipe(a.text for a in islice(unlabelled_articles(folder), 0, None, int(step))):
        # A defined short form stands or falls with its long form.
        sure = (e for e in doc.ents if e._.link_score > _SURE and e._.link_stage != "abbreviation")
        articles.update(
            {(tidy(e.text), e.kb_id_, e._.chem_name) for e in sure if e.kb_id_ != "NIL"}
        )

    def is_curated(text: str, kb_id: str) -> bool:
        concepts = filter(None, map(linker.concept, parse_ids(kb_id)))
        names = {name.lower().removesuffix("s") for c in concepts for name in (c.name, *c.synonyms)}
        return text.lower().removesuffix("s") in names

    unlisted = (
        (count, *link) for link, count in articles.most_common() if not is_curated(*link[:2])
    )
    for row in islice(unlisted, _SHOWN):
        print(*row, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
