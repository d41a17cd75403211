"""Measure the knowledge base: its structures, how its joins agree, and misspelt drug names.

python benchmarks/knowledge.py, after `spacy project run get-assets`
"""

import random
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.facts import MESH_ACTIONS
from chemid_spacy.pipes.hybrid_linker import HybridLinker
from chemid_spacy.pipes.lexicons import linker_of
from chemid_spacy.training.data import corpora
from chemid_spacy.training.knowledge_base.headings import is_class
from chemid_spacy.training.knowledge_base.join import JoinedSources
from chemid_spacy.training.knowledge_base.review import single_medicines
from chemid_spacy.training.knowledge_base.therapies import Stems
from chemid_spacy.training.linker.build_lexicon import joined_sources
from chemid_spacy.training.linker.odd_names import single_word_drugs, slip

RESULTS = Path(__file__).with_name("results") / "knowledge.json"
SLIPS = 1000


def contents(lexicon: Lexicon) -> dict[str, int]:
    counts = Counter(concepts=len(lexicon), names=len(lexicon.names.texts))
    kb_ids = (lexicon.names.kb_ids[number] for number in range(len(lexicon)))
    for concept in filter(None, map(lexicon.get, kb_ids)):
        counts.update(concept.xrefs.keys())
        counts.update(formula=bool(concept.formula), actions=bool(concept.actions))
        counts.update(medicines=bool(concept.is_medicine), ingredients=bool(concept.ingredients))
        counts.update(lacks_ingredients=concept.lacks_ingredients)
        if concept.action_source:
            counts[f"actions_by_{concept.action_source.split()[0].lower()}"] += 1
    compounds = (compound for compound in lexicon.compounds if compound.fact.xrefs)
    counts.update(f"compounds_{compound.match or 'unfiled'}" for compound in compounds)
    return {**counts, "substances_outside_mesh": sum(1 for _ in lexicon.substances)}


def stems(lexicon: Lexicon, joined: JoinedSources) -> dict[str, float]:
    """Each drug that MeSH classes, by the other drugs. A class above or below MeSH's agrees."""
    extras = {kb_id: lexicon.extras_of(kb_id) for kb_id in joined.extras}
    drugs = [
        (inn, kb_id)
        for kb_id, inn in single_medicines(joined, extras).items()
        if inn and lexicon.actions_of(kb_id) and extras[kb_id].action_source == MESH_ACTIONS
    ]
    learned = Stems((inn, lexicon.actions_of(kb_id)) for inn, kb_id in drugs)
    guesses = [(guess, kb_id) for inn, kb_id in drugs for guess in learned.classes_of(inn)]
    agreeing = sum(
        guess in lexicon.classes_of(kb_id)
        or not set(lexicon.classes_of(guess)).isdisjoint(lexicon.actions_of(kb_id))
        for guess, kb_id in guesses
    )
    return {"classes": len(guesses), "percent": _percent(agreeing, guesses)}


def coverage(lexicon: Lexicon, joined: JoinedSources, assets: Path) -> dict[str, float]:
    """Single compounds are told by their MeSH records, not by whether they got a structure."""
    splits = (corpora.read_bc5cdr(assets, split) for split in ("Training", "Development"))
    ids = {i for split in splits for a in split for mention in a.chemicals for i in mention.ids}
    records = [joined.headings.records[i] for i in ids if i in joined.headings.records]
    single = [
        concept
        for record in records
        if not (is_class(record) or record.is_protein or lexicon.kind_of(record.kb_id))
        if (concept := lexicon.get(record.kb_id))
    ]
    found = sum("inchikey" in concept.xrefs for concept in single)
    return {"concepts": len(records), "single": len(single), "percent": _percent(found, single)}


def agreement(joined: JoinedSources) -> dict[str, int]:
    """Of the concepts that two or more joins give a structure, those where they differ."""
    counts: Counter[str] = Counter()
    for structure, votes, *_ in joined.verdicts.values():
        pairs = list(combinations((v.structure for v in votes if v.structure.inchikey), 2))
        differing = [(one, other) for one, other in pairs if one.skeleton != other.skeleton]
        is_other_compound = any(one.parent != other.parent for one, other in differing)
        counts.update(
            compared=bool(pairs),
            other_form=bool(differing) and not is_other_compound,
            other_compound=is_other_compound,
            left_empty=is_other_compound and not (structure and structure.inchikey),
        )
    return dict(counts)


def slips(linker: HybridLinker) -> dict[str, float]:
    """A slip that spells another listed name is no slip, and is left out."""
    lexicon, chance = linker.linker.dictionary.lexicon, random.Random(1)
    drugs = list(single_word_drugs(lexicon))
    slipped = [(slip(name, chance), kb_id) for name, kb_id in chance.choices(drugs, k=SLIPS)]
    cases = [(name, kb_id) for name, kb_id in slipped if not lexicon.names.matching(name)]
    results = linker.link_names([name for name, _ in cases])
    answers = [(tuple(r["ids"]), parse_ids(i)) for r, (_, i) in zip(results, cases, strict=True)]
    return {
        "names": len(cases),
        "right": _percent(sum(given == meant for given, meant in answers), cases),
        "wrong": _percent(sum(given not in ((), meant) for given, meant in answers), cases),
    }


def _percent(count: int, whole: list[Any]) -> float:
    return round(100 * count / len(whole), 1)


def main(assets: Path = Path("assets"), model: str = "en_chemid") -> None:
    linker = linker_of(spacy.load(model))
    lexicon, joined = linker.linker.dictionary.lexicon, joined_sources(assets)
    report = {
        "contents": contents(lexicon),
        "bc5cdr_structures": coverage(lexicon, joined, assets),
        "joins": agreement(joined),
        "stems": stems(lexicon, joined),
        "slips": slips(linker),
    }
    srsly.write_json(RESULTS, report)
    print(srsly.json_dumps(report, indent=2))


if __name__ == "__main__":
    typer.run(main)
