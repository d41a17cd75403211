"""A corpus as a table, with a row for each chemical, class, pair or compound."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.formats.results import as_cell, free_name
from chemid_spacy.formats.tables.sheet_writing import Sheet
from chemid_spacy.summary.choices import PLURALS, Grouping
from chemid_spacy.summary.corpus import Corpus, Count

_NAMES = {
    Grouping.PAIR: ["id_a", "name_a", "id_b", "name_b"],
    Grouping.COMPOUND: ["inchikey", "name"],
}
_COUNTS = {
    Grouping.CHEMICAL: ("mentions", "spellings"),
    Grouping.CLASS: ("mentions", "chemicals"),
    Grouping.PAIR: ("sentences",),
    Grouping.COMPOUND: ("mentions", "spellings"),
}
_DETAILS = {
    Grouping.CHEMICAL: ("inexact", "note"),
    Grouping.CLASS: ("inexact", "source"),
    Grouping.PAIR: (),
    Grouping.COMPOUND: ("labels", "ids", "match", "listed", "formula", "smiles"),
}


def summary_sheet(
    corpus: Corpus, grouping: Grouping, top: int | None = None, typed: bool = False
) -> Sheet:
    """The rows with the most articles come first. With --per, each is split by that column."""
    names, keys = _NAMES.get(grouping, ["id", "name"]), corpus.facts.keys
    keys = [key for key in keys if key not in (*names, *_DETAILS[grouping])]
    typed = (typed or corpus.typed) and grouping == Grouping.CHEMICAL
    rest = ["articles", *_COUNTS[grouping], "example", "example_article"]
    sides = ("_a", "_b") if grouping == Grouping.PAIR else ("",)
    rest += [f"{key}{side}" for side in sides for key in keys]
    rest += [*_DETAILS[grouping], *["type"] * typed]
    per = [free_name(corpus.per, names + rest, "article_")] if corpus.per else []
    return Sheet(PLURALS[grouping], names + per + rest, _rows(corpus, grouping, top, keys, typed))


def row_facts(corpus: Corpus, concept_id: str | None, name: str) -> dict[str, Any]:
    facts = corpus.facts
    return facts.of([concept_id]) if concept_id else facts.of([], facts.unii_of(name))


def _rows(
    corpus: Corpus, grouping: Grouping, top: int | None, keys: list[str], typed: bool
) -> Iterator[list[object]]:
    is_split, has_forms = bool(corpus.per), grouping != Grouping.PAIR
    for total in corpus.ranked(grouping, top):
        named = corpus.named(grouping, total.key)
        facts = _facts(corpus, grouping, total, keys) if keys else ()
        for count in corpus.split(grouping, total.key) if is_split else [total]:
            forms, label = corpus.forms(grouping, count)
            details = corpus.details(grouping, count)
            details["inexact"] = count.inexact
            row: list[object] = [*chain(*named)]
            if is_split:
                row.append(count.per)
            row += count.articles, count.uses
            if has_forms:
                row.append("|".join(forms))
            row += *corpus.example(count), *facts, *map(details.get, _DETAILS[grouping])
            yield [*row, label] if typed else row


def _facts(corpus: Corpus, grouping: Grouping, total: Count, keys: list[str]) -> list[object]:
    named = corpus.named(grouping, total.key)
    if grouping == Grouping.COMPOUND:
        link = corpus.details(grouping, total)
        known = [corpus.facts.own(named[0][1], parse_ids(link["ids"]), link["match"])]
    else:
        known = [row_facts(corpus, *each) for each in named]
    return [as_cell(each.get(key)) for each in known for key in keys]
