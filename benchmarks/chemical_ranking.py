"""Compare the order of `doc._.chemicals` with plain counts, against PubMed's ChemicalList.

Usage: python benchmarks/chemical_ranking.py PUBMED_XML...
"""

import json
import sys
from pathlib import Path
from statistics import mean

import spacy
from lxml import etree

from chemid_spacy import read


def indexed_chemicals(path: Path) -> dict[str, set[str]]:
    tree = etree.parse(path, etree.XMLParser(resolve_entities=False))
    return {
        citation.findtext("PMID"): {
            f"MESH:{name.get('UI')}" for name in citation.iterfind("ChemicalList//NameOfSubstance")
        }
        for citation in tree.iter("MedlineCitation")
    }


def average_precision(ranking: list[str], indexed: set[str]) -> float:
    places = [place for place, concept in enumerate(ranking, 1) if concept in indexed]
    return mean(hits / place for hits, place in enumerate(places, 1))


def main(paths: list[Path]) -> None:
    nlp = spacy.load("en_chemid")
    gold = {pmid: ids for path in paths for pmid, ids in indexed_chemicals(path).items() if ids}
    rankings: dict[str, list[tuple[list[str], set[str]]]] = {"centrality": [], "count": []}
    for doc in nlp.pipe(doc for doc in read(paths, nlp) if doc._.article_id in gold):
        indexed = gold[doc._.article_id]
        chemicals = [chemical for chemical in doc._.chemicals if chemical["id"]]
        # Order matters only where some of the chemicals are indexed and some are not.
        if 0 < sum(chemical["id"] in indexed for chemical in chemicals) < len(chemicals):
            first_seen = {
                c["id"]: next(e.start for e in doc.ents if c["id"] in e.kb_id_) for c in chemicals
            }
            by_count = sorted(chemicals, key=lambda c: (-c["count"], first_seen[c["id"]]))
            for order, ranked in (("centrality", chemicals), ("count", by_count)):
                rankings[order].append(([chemical["id"] for chemical in ranked], indexed))
    report = {
        order: {
            "abstracts": len(cases),
            "first_is_indexed": round(100 * mean(r[0] in ids for r, ids in cases), 1),
            "mean_average_precision": round(100 * mean(average_precision(*c) for c in cases), 1),
        }
        for order, cases in rankings.items()
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
