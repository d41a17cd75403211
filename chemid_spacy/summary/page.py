"""A corpus as one page. It needs no script: each number is a link to its sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from chemid_spacy.formats.results import as_cell
from chemid_spacy.formats.tables.sheet_writing import mesh_url
from chemid_spacy.formats.tables.writing import CONTROLS
from chemid_spacy.summary import chart
from chemid_spacy.summary.choices import PLURALS, Grouping
from chemid_spacy.summary.corpus import Corpus, Count, Quote
from chemid_spacy.summary.tables import row_facts

_TOP, _LINES = 25, 5
_MAX_COLUMNS = 80
# With more years than this the table scrolls, so the latest come first.
_COLUMNS_IN_VIEW = 12
# For each table, so that the page's size does not grow with the corpus.
_MAX_SENTENCES = 6_000
_MAX_FORMS = 12
_YEARS = frozenset(range(1600, 2200))


@dataclass
class _Row:
    anchor: str
    named: list[tuple[str | None, str]]
    total: Count
    forms: list[str]
    facts: list[tuple[str, object]]
    cells: dict[Any, Count]


def write_page(corpus: Corpus, file: TextIO, top: int | None = None) -> None:
    articles = corpus.values_of_per(_MAX_COLUMNS)
    values = sorted(articles, key=lambda value: (value is None, isinstance(value, str), value or 0))
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: CONTROLS.sub(" ", value) if type(value) is str else value,
    )
    environment.filters |= {"number": "{:,}".format, "mesh_url": mesh_url, "pieces": _pieces}
    parts = environment.get_template("page.html").generate(
        corpus=corpus,
        tables=[_table(corpus, grouping, values, top or _TOP) for grouping in corpus.groupings],
        values=values,
        has_columns=corpus.has_per(),
        articles=articles,
        left_out=corpus.articles - sum(articles.values()),
        layout=chart,
    )
    for part in parts:
        file.write(part)


def _table(corpus: Corpus, grouping: Grouping, values: list[Any], top: int) -> dict[str, Any]:
    rows = []
    for number, total in enumerate(corpus.ranked(grouping, top), 1):
        named = corpus.named(grouping, total.key)
        facts = [item for each in named for item in row_facts(corpus, *each).items()]
        rows.append(
            _Row(
                f"{grouping}-{number}",
                named,
                total,
                [form for form in corpus.forms(grouping, total)[0][:_MAX_FORMS] if form],
                [(key, as_cell(value)) for key, value in facts if value not in (None, [])],
                {
                    count.per: count
                    for count in corpus.split(grouping, total.key)
                    if count.per in values
                },
            )
        )
    limit = _fair_share([count.uses for row in rows for count in row.cells.values()])
    columns = [value for value in values if any(value in row.cells for row in rows)]
    is_yearly = "year" in (corpus.per or "").casefold()
    years = [value for value in columns if is_yearly and value in _YEARS]
    if len(years) > _COLUMNS_IN_VIEW:
        columns = [*reversed(years), *(value for value in columns if value not in years)]
    drawn = rows[:_LINES] if len(years) > 1 else []
    counts = (row.cells[year].articles for row in drawn for year in years if year in row.cells)
    return {
        "name": PLURALS[grouping],
        "uses": "sentences" if grouping == Grouping.PAIR else "mentions",
        "rows": rows,
        "columns": columns if corpus.has_per() else [],
        "all": corpus.rows_in(grouping),
        "darkest": max((count.articles for row in rows for count in row.cells.values()), default=1),
        "drawn": drawn,
        "years": years,
        "chart": chart.Chart.of(years, counts) if drawn else None,
        "quotes": lambda count: (
            quotes := corpus.quotes(grouping, count, limit),
            len(quotes) if sum(len(q.marks) for q in quotes) >= count.uses else count.uses,
        ),
    }


def _fair_share(sizes: list[int]) -> int:
    """The most sentences that each number may have, with small ones leaving theirs to the rest."""
    left = _MAX_SENTENCES
    for done, size in enumerate(sorted(sizes)):
        if size > (share := left // (len(sizes) - done)):
            return max(share, 1)
        left -= size
    return _MAX_SENTENCES


def _pieces(quote: Quote) -> Iterator[tuple[str, bool]]:
    """The sentence in parts, each with whether it is a mention."""
    done = 0
    for start, end in quote.marks:
        if start >= done:
            yield quote.text[done:start], False
            yield quote.text[start:end], True
            done = end
    yield quote.text[done:], False
