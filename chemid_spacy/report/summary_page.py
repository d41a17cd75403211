"""Write the summary page: blocks of JSON for the rows of its tables, and one for all they share."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any, TextIO

from chemid_spacy.formats.results import as_cell
from chemid_spacy.report.lookup import synonyms_of
from chemid_spacy.report.quotations import Quotations, shares_of
from chemid_spacy.report.shell import data_block, packed, write_shell
from chemid_spacy.report.substances import Substance, Substances, charged, only_smiles
from chemid_spacy.summary.choices import PLURALS, Grouping
from chemid_spacy.summary.corpus import Corpus, Count
from chemid_spacy.summary.tables import row_facts

_SCRIPTS = ("corpus", "panel", "tables", "main")
_SHOWN_AT_FIRST = 25
_MAX_COLUMNS, _MAX_FORMS = 80, 12
# Pairs grow with the square of the chemicals, and a drawing takes milliseconds.
_MAX_PAIRS, _ROWS_DRAWN = 2_000, 1_000
_ROWS_PER_BLOCK = 5_000


def write_page(corpus: Corpus, file: TextIO, top: int | None = None) -> None:
    """The page shows each table's `top` rows at first, and can search or show the rest."""
    write_shell(file, "summary", _SCRIPTS, _Writer(corpus, top or _SHOWN_AT_FIRST).blocks())


class _Writer:
    def __init__(self, corpus: Corpus, top: int) -> None:
        self.corpus, self.top = corpus, top
        self.quotations, self.substances = Quotations(), Substances()
        commonest = corpus.values_of_per(_MAX_COLUMNS + 1)
        self.has_all_values = len(commonest) <= _MAX_COLUMNS
        self.values = sorted(
            islice(commonest.items(), _MAX_COLUMNS),
            key=lambda item: (item[0] is None, isinstance(item[0], str), item[0] or 0),
        )
        self.columns = {value: column for column, (value, _) in enumerate(self.values)}

    def blocks(self) -> Iterator[str]:
        corpus = self.corpus
        switches = (False, True) if corpus.knows_drugs else (False,)
        for number, (grouping, is_drugs) in enumerate(product(corpus.groupings, switches)):
            view, name = corpus.only_drugs(is_drugs), PLURALS[grouping]
            title = "Drug classes" if grouping == Grouping.CLASS else name.capitalize()
            table = {"name": name, "title": title, "isDrugs": is_drugs}
            yield data_block("table", table | {"total": view.rows_in(grouping)})
            rows = self._rows(view, grouping)
            while block := list(islice(rows, _ROWS_PER_BLOCK)):
                yield data_block("rows", packed([number, block]))
        shared = {
            "articles": corpus.articles,
            "records": corpus.papers.records,
            "merged": corpus.papers.merged,
            "deleted": corpus.papers.deleted,
            "under": corpus.facts.under,
            "substructure": corpus.facts.substructure,
            **{
                key: getattr(corpus.selection, key)
                for key in ("sections", "near", "where", "drugs")
            },
            "per": corpus.per if corpus.has_per() else None,
            "values": self.values,
            "hasAllValues": self.has_all_values,
            "top": self.top,
            "substances": self.substances.rows(),
            **self.quotations.rows(),
        }
        yield data_block("shared", packed(shared))

    def _rows(self, view: Corpus, grouping: Grouping) -> Iterator[dict[str, Any]]:
        def cells(total: Count) -> list[Count]:
            return [each for each in view.split(grouping, total.key) if each.per in self.columns]

        most = max(self.top, _MAX_PAIRS) if grouping == Grouping.PAIR else None
        sizes = ([c.uses for c in cells(total) or [total]] for total in view.ranked(grouping, most))
        shares = iter(shares_of(sizes, self.top))
        for rank, total in enumerate(view.ranked(grouping, most)):
            share, named = next(shares, 0), view.named(grouping, total.key)
            details, (forms, _) = view.details(grouping, total), view.forms(grouping, total)
            has_facts = view.facts.keys and grouping != Grouping.COMPOUND
            facts = (item for each in named if has_facts for item in row_facts(view, *each).items())
            parts = [(self.columns[each.per], each) for each in cells(total)] or [(-1, total)]
            yield {
                "key": total.key,
                "named": [self._described(*each, details, rank < _ROWS_DRAWN) for each in named],
                "articles": total.articles,
                "uses": total.uses,
                "inexact": total.inexact,
                # A class is found by any of its chemicals.
                "forms": [
                    *filter(None, forms if grouping == Grouping.CLASS else forms[:_MAX_FORMS])
                ],
                "details": details,
                "facts": [[key, as_cell(value)] for key, value in facts if value not in (None, [])],
                "cells": [
                    [
                        column,
                        count.articles,
                        count.uses,
                        self.quotations.of(view, grouping, count, share),
                    ]
                    for column, count in parts
                ],
            }

    def _described(
        self, concept_id: str | None, name: str, details: dict[str, Any], is_drawn: bool
    ) -> Sequence[Any]:
        """Its id, its name, its synonyms and the number of its substance."""
        if "smiles" in details:
            substance = Substance(details["formula"], details["smiles"])
            return concept_id, name, (), self.substances.number(substance, is_drawn)
        # The lexicon's own record, since a user's vocabulary may be private.
        drugs = self.corpus.drugs
        if not (concept := concept_id and drugs.lexicon and drugs.lexicon.get(concept_id)):
            return concept_id, name, (), None
        classes = tuple(map(drugs.name, dict.fromkeys([*concept.actions, *concept.parents])))
        formula = charged(concept.formula, concept.charge)
        substance = Substance(formula, only_smiles(concept.xrefs), classes)
        return concept_id, name, synonyms_of(concept), self.substances.number(substance, is_drawn)
