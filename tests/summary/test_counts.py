"""Counts over a small lexicon with a tree of classes, a regimen and a drug that has no class."""

import random
import re
from collections import Counter
from types import SimpleNamespace

import pytest

from chemid_spacy.formats.results import sentence_around
from chemid_spacy.lexicon.concepts import Concept, Lexicon
from chemid_spacy.lexicon.facts import Extras
from chemid_spacy.summary import tally
from chemid_spacy.summary.choices import Grouping, Selection
from chemid_spacy.summary.corpus import open_corpus
from chemid_spacy.summary.facts import Facts
from chemid_spacy.summary.records import as_record
from chemid_spacy.summary.sentences import bounds_of, sentence_at
from chemid_spacy.summary.tables import summary_sheet

NO_CLASS = "Drugs with no known class"
PARTLY = "Combinations whose ingredients cannot all be listed"
MEDICINE = Extras(is_medicine=True)
CONCEPTS = [
    (Concept("Antineoplastics", "", tree_numbers=("D27.505.954.248",)), Extras(is_medicine=False)),
    (
        Concept("Mitotics", "", tree_numbers=("D27.505.954.248.1",), parents=("Antineoplastics",)),
        Extras(),
    ),
    (Concept("Antidepressants", "", tree_numbers=("D27.505.954.427",)), Extras()),
    (Concept("Paclitaxel", "", actions=("Mitotics",)), MEDICINE),
    (
        Concept("Zorbinib", "", actions=("Antineoplastics",)),
        MEDICINE._replace(action_source="INN stem"),
    ),
    (Concept("Novamide", ""), MEDICINE),
    (Concept("Tryptophan", "", actions=("Antidepressants",)), Extras()),
    (Concept("PAZO", ""), MEDICINE._replace(ingredients=("Paclitaxel", "Zorbinib"))),
    (Concept("PAX", ""), MEDICINE._replace(ingredients=("Paclitaxel",), lacks_ingredients=True)),
]
LEXICON = Lexicon.build(
    "toy",
    [Concept(**vars(concept) | {"name": concept.id}) for concept, _ in CONCEPTS],
    extras={concept.id: extras for concept, extras in CONCEPTS},
)
LINKER = SimpleNamespace(
    linker=SimpleNamespace(dictionary=SimpleNamespace(lexicon=LEXICON)),
    is_under=lambda one, broader, by_action=True: LEXICON.is_under(
        one, LEXICON.get(broader), by_action
    ),
)
# A mention is written as its id, with ~ for a form, ^ for a broader link or ? for no match.
MENTION = re.compile(rf"({'|'.join(concept.id for concept, _ in CONCEPTS)})([~^?]?)")
MATCHES = {"": "exact", "~": "form", "^": "broader", "?": None}


def record(number, text, **meta):
    mentions = [
        {"start": m.start(), "end": m.end(1), "ids": [m[1]], "name": m[1], "match": MATCHES[m[2]]}
        for m in MENTION.finditer(text)
    ]
    return as_record({"id": number, "text": text, "mentions": mentions, **meta})


def table(by, texts, *columns, under=(), per=None, **selection):
    records = (
        record(n, **each) if isinstance(each, dict) else record(n, each)
        for n, each in enumerate(texts)
    )
    facts = Facts(LINKER, under=under)
    with open_corpus(records, [Grouping(by)], facts, Selection(**selection), per) as corpus:
        _, header, rows = summary_sheet(corpus, Grouping(by))
        return [tuple(row[header.index(column)] for column in columns) for row in rows]


def test_a_row_says_how_many_mentions_are_not_exact_unless_the_results_do_not():
    texts = ["Paclitaxel, Paclitaxel~ and Paclitaxel^.", "Zorbinib? and Zorbinib~.", "Novamide."]
    assert table("chemical", texts, "name", "mentions", "inexact") == [
        ("Paclitaxel", 3, 2),
        ("Zorbinib", 2, None),
        ("Novamide", 1, 0),
    ]


def test_a_class_counts_all_under_it_and_names_its_sources():
    texts = ["Paclitaxel~ with Zorbinib.", "Mitotics.", "Novamide."]
    assert table("class", texts, "name", "articles", "mentions", "chemicals", "source") == [
        ("Antineoplastics", 2, 3, "Paclitaxel|Zorbinib|Mitotics", "INN stem|MeSH"),
        ("Mitotics", 2, 2, "Paclitaxel|Mitotics", "MeSH"),
        (NO_CLASS, 1, 1, "Novamide", None),
    ]


def test_a_derivative_and_a_residue_count_for_no_class():
    texts = ["Paclitaxel^ and Novamide^ bind Tryptophan-59.", "We gave Tryptophan."]
    assert table("class", texts, "name", "articles") == [("Antidepressants", 1)]
    under = ["Antidepressants", "Antineoplastics"]
    assert table("chemical", texts, "name", "articles", under=under) == [("Tryptophan", 1)]
    assert ("Tryptophan", 2) in table("chemical", texts, "name", "articles")


def test_a_regimen_counts_for_each_ingredient_and_says_when_some_are_unknown():
    texts = ["PAZO or Paclitaxel.", "PAX."]
    assert table("chemical", texts, "name", "articles", "mentions", "note") == [
        ("Paclitaxel", 2, 3, None),
        ("PAX", 1, 1, "also counted for Paclitaxel; its ingredients cannot all be listed"),
        ("PAZO", 1, 1, "also counted for Paclitaxel|Zorbinib"),
        ("Zorbinib", 1, 1, None),
    ]
    assert table("class", texts, "name", "mentions", "chemicals") == [
        ("Antineoplastics", 3, "Paclitaxel|Zorbinib"),
        ("Mitotics", 3, "Paclitaxel"),
        (PARTLY, 1, "PAX"),
    ]
    assert ("Zorbinib", 1) in table("chemical", ["PAZO^."], "name", "inexact", drugs=True)
    assert table("pair", texts, "name_a", "name_b", "sentences") == [("Paclitaxel", "Zorbinib", 1)]


def test_drugs_keeps_the_medicines_themselves():
    texts = ["Tryptophan, Zorbinib^, Paclitaxel~ and Novamide."]
    assert table("chemical", texts, "name", drugs=True) == [("Novamide",), ("Paclitaxel",)]
    assert table("pair", texts, "name_a", "name_b", drugs=True) == [("Novamide", "Paclitaxel")]
    assert ("Antidepressants",) not in table("class", texts, "name", drugs=True)


PAPERS = [
    {"text": "Paclitaxel.", "year": 2020, "publication_type": ["Journal Article", "Case Reports"]},
    {"text": "Paclitaxel, Zorbinib.", "year": 2021, "publication_type": "Journal Article|Review"},
    {"text": "Zorbinib, Zorbinib, Zorbinib.", "year": "2021"},
]


def test_a_paper_is_in_each_of_its_splits_but_once_in_the_ranking():
    columns = "name", "publication_type", "articles"
    assert table("chemical", PAPERS, *columns, per="publication_type") == [
        ("Zorbinib", "Journal Article", 1),
        ("Zorbinib", "Review", 1),
        ("Zorbinib", None, 1),
        ("Paclitaxel", "Case Reports", 1),
        ("Paclitaxel", "Journal Article", 2),
        ("Paclitaxel", "Review", 1),
    ]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ([("publication_type", "case report")], [("Paclitaxel", 1)]),
        ([("Year", "2021")], [("Zorbinib", 2), ("Paclitaxel", 1)]),
        ([("year", "2020"), ("year", "2021")], [("Zorbinib", 2), ("Paclitaxel", 2)]),
        ([("year", "2021"), ("publication_type", "")], [("Zorbinib", 1)]),
    ],
)
def test_where_picks_papers(where, expected):
    assert table("chemical", PAPERS, "name", "articles", where=tuple(where)) == expected


def test_batches_change_no_count(monkeypatch):
    draw, names = random.Random(0), ["Paclitaxel", "Paclitaxel~", "Zorbinib", "Novamide"]
    papers = [
        {"text": " and ".join(draw.choices(names, k=4)) + ".", "year": draw.randrange(2020, 2023)}
        for _ in range(60)
    ]
    columns = "name", "year", "articles", "mentions", "inexact", "example_article"
    whole = table("chemical", papers, *columns, per="year")
    uses = Counter((m[1], p["year"]) for p in papers for m in MENTION.finditer(p["text"]))
    assert {row[:2]: row[3] for row in whole} == uses
    for name, value in {"_BATCH_USES": 12, "_BATCH_KINDS": 30, "_PLACES_KEPT": 3}.items():
        monkeypatch.setattr(tally, name, value)
    assert table("chemical", papers, *columns, per="year") == whole


def test_quotes_come_from_as_many_papers_as_can_be():
    texts = ["Zorbinib or Zorbinib~. Then Zorbinib. " * 4, "No Zorbinib."]
    records = map(record, range(2), texts)
    with open_corpus(records, [Grouping.CHEMICAL], Facts(None)) as corpus:
        [count] = corpus.ranked(Grouping.CHEMICAL)
        quotes = corpus.quotes(Grouping.CHEMICAL, count, 2)
        assert [(quote.article, quote.marks) for quote in quotes] == [
            ("0", [(0, 8), (12, 20)]),
            ("1", [(3, 11)]),
        ]
        all_quotes = corpus.quotes(Grouping.CHEMICAL, count, 99)
        assert sum(len(quote.marks) for quote in all_quotes) == count.uses == 13


def test_a_sentence_is_the_same_without_splitting_the_whole_text():
    draw = random.Random(0)
    words = ["zinc", "Urea.", "e.g.", "Fig.", "3", "end.\n\n", *["word"] * 60]
    text = " ".join(draw.choices(words, k=2000))
    bounds = bounds_of(text)
    for found in re.finditer(r"zinc|Urea\. \w+", text):
        assert sentence_at(text, *found.span()) == sentence_around(bounds, *found.span())
