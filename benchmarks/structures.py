"""Measure structures: on test names in a sentence, on CHEMDNER, against mass spectra, and in time.

python benchmarks/structures.py PART... --data FOLDER, with the structures extra

The folder holds names/opsin-names.tsv (a name and its InChI), names/goslin-lipids.csv.gz (a name
and its formula), chemdner/, and text/ (JSONL files of full texts).
"""

import csv
import gzip
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import spacy
import srsly
import typer
from rdkit import Chem, rdBase
from rdkit.Chem.rdMolDescriptors import CalcExactMolWt
from spacy.language import Language
from spacy.tokens import Span

from chemid_spacy.article.model import CHEMICAL
from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.pipes.entities import Found, add_entities
from chemid_spacy.structures.structure import OPSIN as READ
from chemid_spacy.structures.systematic import OPSIN

RESULTS = Path(__file__).with_name("results") / "structures.json"
FRAMES = (
    "The mixture was treated with {} at room temperature.",
    "We then tested {} in cultured cells.",
    "Samples contained {}, as expected.",
)
LIPIDS, TIMED_ARTICLES, REPEATS = 2000, 100, 1
_CALCULATED = re.compile(
    r"[Cc]alc(?:d|ulated)?\.?,? (?:mass )?for (?:[\[(]M[^\])]*[\])]\S* )?\[?"
    r"(?:(C\d+ ?H\d+[A-Za-z\d]*)|monoisotopic mass (\d+\.\d+))"
)
# M, and the ions that it forms by losing a proton or gaining a proton or sodium.
_ADDUCTS = (0, -1, 1, 23)
Result = dict[str, Any]


class Part(StrEnum):
    NAMES = "names"
    LIPIDS = "lipids"
    CHEMDNER = "chemdner"
    SPECTRA = "spectra"
    SPEED = "speed"


def in_sentences(nlp: Language, names: list[str]) -> Iterator[list[Span]]:
    """The entities that lie within each name."""
    frames = [FRAMES[number % len(FRAMES)] for number in range(len(names))]
    docs = nlp.pipe(frame.format(name) for frame, name in zip(frames, names, strict=True))
    for doc, frame, name in zip(docs, frames, names, strict=True):
        start = frame.index("{")
        yield [e for e in doc.ents if e.start_char < start + len(name) and e.end_char > start]


def verdict(found: Iterable[str | None], expected: str) -> str:
    given = set(found) - {None}
    return "none" if not given else "right" if given == {expected} else "wrong"


def names(nlp: Language, data: Path) -> Result:
    """A name stands for a whole molecule unless OPSIN reads it as a radical or a polymer."""
    with (data / "names/opsin-names.tsv").open(encoding="utf-8") as file, rdBase.BlockLogs():
        rows = [line.rstrip("\n").split("\t")[:2] for line in file]
        molecules = {name: Chem.MolFromInchi(inchi) for name, inchi in rows}
        keys = {
            name: Chem.InchiToInchiKey(inchi) if "=1S/" in inchi else Chem.MolToInchiKey(molecule)
            for name, inchi in rows
            if (molecule := molecules[name]) and "*" not in OPSIN.read(name).smiles
        }
    counts: Counter[str] = Counter()
    for (name, key), entities in zip(keys.items(), in_sentences(nlp, [*keys]), strict=True):
        found = [entity._.inchikey for entity in entities]
        is_flat = verdict((each and each[:14] for each in found), key[:14]) == "right"
        outcome = verdict(found, key)
        counts["other_stereochemistry" if outcome == "wrong" and is_flat else outcome] += 1
        if outcome != "right":
            print(outcome, name, [(e.text, e._.structure_source) for e in entities], sep="\t")
    return _shares(counts)


def lipids(nlp: Language, data: Path) -> Result:
    with gzip.open(data / "names/goslin-lipids.csv.gz", "rt", encoding="utf-8") as file:
        rows = random.Random(0).sample([row for row in csv.reader(file) if row[1]], LIPIDS)
    found = zip(rows, in_sentences(nlp, [name for name, _ in rows]), strict=True)
    return _shares(Counter(verdict((e._.formula for e in ents), row[1]) for row, ents in found))


def chemdner(nlp: Language, data: Path) -> Result:
    """On the annotators' spans."""

    def rows(table: str) -> list[list[str]]:
        with gzip.open(data / f"chemdner/development.{table}.txt.gz", "rt", encoding="utf-8") as f:
            return [line.rstrip("\n").split("\t") for line in f]

    marked = defaultdict(list)
    for pmid, part, start, end, _, kind in rows("annotations"):
        marked[pmid].append((part, int(start), int(end), kind))
    linker, structures = nlp.get_pipe("hybrid_linker"), nlp.get_pipe("chem_structures")
    counts: dict[str, Counter[str]] = {"SYSTEMATIC": Counter(), "TRIVIAL": Counter()}
    for pmid, title, abstract in rows("abstracts"):
        text, shifts = f"{title}\n\n{abstract}", {"T": 0, "A": len(title) + 2}
        gold = sorted((a + shifts[p], b + shifts[p], kind) for p, a, b, kind in marked[pmid])
        doc, apart = nlp.make_doc(text), list[Found]()
        for a, b, _ in gold:
            if text[a:b] == text[a:b].strip() and not (apart and a < apart[-1].end):
                apart.append(Found(a, b, None))
        add_entities(doc, apart, text)
        found = {(e.start_char, e.end_char): e for e in structures(linker(doc)).ents}
        for a, b, kind in gold:
            if kind in counts:
                entity = found.get((a, b))
                counts[kind][entity._.structure_source if entity else "none: other span"] += 1
    return {
        kind.lower(): {
            "with_structure": _percent(sum(n for s, n in c.items() if "none" not in s), c.total()),
            **_shares(c),
        }
        for kind, c in counts.items()
    }


def spectra(nlp: Language, data: Path) -> Result:
    """Each name that opens a paragraph, against the first calculated formula or mass after it."""
    counts: Counter[str] = Counter()
    for doc in nlp.pipe(text for text in _texts(data) if _CALCULATED.search(text)):
        text = doc.text
        titles = [e for e in doc.ents if e.label_ == CHEMICAL and text[e.start_char - 1] == "\n"]
        ends = [*(entity.start_char for entity in titles[1:]), len(text)]
        for entity, end in zip(titles, ends, strict=False):
            printed = _CALCULATED.search(text, entity.end_char, min(end, entity.end_char + 3000))
            if printed and entity._.structure_source == READ:
                counts[outcome := "agrees" if _agrees(entity, printed) else "differs"] += 1
                if outcome == "differs":
                    print(entity.text, entity._.formula, printed[0], sep="\t")
    return {"count": counts.total(), "agrees": counts["agrees"], "differs": counts["differs"]}


def _agrees(entity: Span, printed: re.Match[str]) -> bool:
    if printed[2]:
        mass = CalcExactMolWt(Chem.MolFromSmiles(entity._.smiles))
        return any(abs(float(printed[2]) - mass - adduct) < 0.02 for adduct in _ADDUCTS)
    ion, own = element_counts(printed[1].replace(" ", "")), element_counts(entity._.formula)
    ion.subtract(own)
    return abs(ion.pop("H", 0)) <= 1 and ion.pop("Na", 0) in (0, 1) and not any(ion.values())


def speed(nlp: Language, data: Path) -> Result:
    """The whole command, start included. The runs take turns, so that any load meets them all."""
    with TemporaryDirectory() as folder:
        articles = Path(folder, "articles.jsonl")
        texts = islice(_texts(data), 0, TIMED_ARTICLES * 18, 18)
        srsly.write_jsonl(articles, ({"id": n, "text": text} for n, text in enumerate(texts)))

        def seconds(workers: int, *options: str) -> float:
            command = [str(Path(sys.executable).with_name("chemid")), "tag", str(articles)]
            command += ["-o", f"{folder}/out.jsonl", "--workers", str(workers), *options]
            start = time.perf_counter()
            subprocess.run(command, check=True)
            return time.perf_counter() - start

        def ratio(workers: int) -> float:
            turns = (
                seconds(workers, "--with", "smiles") / seconds(workers) for _ in range(REPEATS)
            )
            return round(median(turns), 2)

        return {"articles": TIMED_ARTICLES, "one_process": ratio(1), "two_workers": ratio(2)}


def _texts(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("text/*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            yield from (json.loads(line)["text"] for line in file)


def _shares(counts: Counter[str]) -> Result:
    shares = {key.replace(": ", "_").replace(" ", "_"): n for key, n in counts.most_common()}
    whole = counts.total()
    return {"count": whole, **{key: _percent(n, whole) for key, n in shares.items()}}


def _percent(count: int, whole: int) -> float:
    return round(100 * count / whole, 1)


def main(parts: list[Part], data: Path = Path("assets"), model: str = "en_chemid") -> None:
    nlp = spacy.load(model)
    nlp.add_pipe("chem_structures")
    measures: list[Callable[[Language, Path], Result]] = [names, lipids, chemdner, spectra, speed]
    report = json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}
    for measure in measures:
        if measure.__name__ in parts:
            report[measure.__name__] = measure(nlp, data)
            srsly.write_json(RESULTS, report)
    print(srsly.json_dumps(report, indent=2))


if __name__ == "__main__":
    typer.run(main)
