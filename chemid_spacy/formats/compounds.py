"""An article's distinct structures, from the mentions of its record."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from chemid_spacy.article.model import COMPOUND_LABEL, MATCHES, Article
from chemid_spacy.formats.results import Extras, article_record, as_cell

# What `compounds_of` needs of each mention, beside what a record always has.
STRUCTURE_KEYS = ("inchikey", "smiles", "formula", "label", "listed", "structure_source")
COMPOUND_COLUMNS = (
    *("article", "label", "names", "count", "label_count", "ids", "name", "match", "listed"),
    *("formula", "inchikey", "smiles", "structure_source"),
)


def compounds_of(mentions: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """One dict for each InChIKey, in order of first use, with its closest link."""
    by_key = defaultdict(list)
    for mention in mentions:
        if len(mention["inchikey"] or ()) == 1:
            by_key[mention["inchikey"][0]].append(mention)
    compounds = []
    for key, uses in by_key.items():
        names = Counter(" ".join(use["text"].split()) for use in uses if _is_name(use))
        labels = {use["label"]: None for use in uses if use["label"]}
        compounds.append(
            {
                **min(uses, key=_remoteness),
                "inchikey": key,
                "smiles": next((use["smiles"][0] for use in uses if use["smiles"]), None),
                "label": [*labels],
                "names": [name for name, _ in names.most_common()],
                "count": len(uses),
                "label_count": len(uses) - names.total(),
                "listed": any(use["listed"] for use in uses),
            }
        )
    return compounds


def compound_rows(article: Article, extras: Extras) -> Iterator[list[object]]:
    for compound in compounds_of(article_record(article)["mentions"]):
        cells = compound | {"article": article.id, "ids": ",".join(compound["ids"])}
        own = [as_cell(cells[column]) for column in COMPOUND_COLUMNS]
        yield own + extras.cells(article.meta, compound, compound["type"])


def _is_name(mention: Mapping[str, Any]) -> bool:
    return bool(mention["type"] != COMPOUND_LABEL)


def _remoteness(mention: Mapping[str, Any]) -> tuple[int, bool]:
    return (*MATCHES, None).index(mention.get("match")), not _is_name(mention)
