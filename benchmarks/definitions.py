"""Score the finder of definitions on Ab3P's abstracts (Sohn et al. 2008).

python benchmarks/definitions.py ab3p-abbreviations.txt.gz
"""

import gzip
import sys
from pathlib import Path

import srsly

from chemid_spacy.evaluation.scorer import Counts
from chemid_spacy.text.abbreviations import find_definitions


def main(path: Path) -> None:
    gold, found = set(), set()
    with gzip.open(path, "rt", encoding="latin-1") as file:
        records = [
            each.strip("\n").split("\n") for each in file.read().split("\n\n") if each.strip()
        ]
    for pmid, *lines in records:
        text = "\n\n".join(line for line in lines if not line.startswith(("  ", "//")))
        pairs = (line.strip().split("|")[:2] for line in lines if line.startswith("  "))
        gold |= {(pmid, *pair) for pair in pairs}
        definitions = (each for each in find_definitions(text) if each.aligned)
        found |= {(pmid, d.short, text[d.long_start : d.long_end]) for d in definitions}
    right = len(gold & found)
    scores = Counts(len(gold), right, len(found), right).as_dict()
    srsly.write_json(Path(__file__).parent / "results/definitions.json", scores)
    print(scores)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
