import csv
import json

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from spacy.tokens import DocBin, Span

from chemid_spacy import InputError, read, write
from chemid_spacy.article.alignment import aligned
from chemid_spacy.formats.inputs import Source, read_articles
from chemid_spacy.pipes.tokenizer import ChemTokenizer
from chemid_spacy.report.links import Link

BIOC = {
    "id": "7",
    "passages": [
        {"offset": 0, "infons": {"type": "title"}, "text": "zinc"},
        {"offset": 5, "infons": {"section_type": "REF"}, "text": "On zinc"},
        {"offset": 20, "text": "We ate. It had zinc. Good."},
    ],
}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.tokenizer = ChemTokenizer(nlp.vocab)
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "CHEMICAL", "pattern": "zinc"}])
    return nlp


@pytest.fixture
def bioc(tmp_path):
    (tmp_path / "in.json").write_text(json.dumps(BIOC))
    return tmp_path / "in.json"


def read_back(path):
    return list(read_articles(Source(path, "a"), pytest.fail))


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="," if path.suffix == ".csv" else "\t"))


def test_references_are_left_out_unless_asked_for(nlp, bioc):
    [doc] = read(str(bioc), nlp)
    assert (doc._.article_id, doc.text) == ("7", "zinc\n\nWe ate. It had zinc. Good.")
    assert doc._.passages[1] == {"start": 6, "end": 32, "source_offset": 20, "section": ""}
    assert "On zinc" in next(read([bioc], nlp, references=True)).text


def test_errors_are_raised_or_handed_over(nlp, bioc, tmp_path):
    paths, errors = [tmp_path / "missing.txt", bioc], []
    with pytest.raises(InputError, match="missing.txt: No such file"):
        list(read(paths, nlp))
    assert len(list(read(paths, nlp, on_error=errors.append))) == len(errors) == 1


def test_an_article_past_the_pipelines_length_is_an_input_error(bioc):
    with pytest.raises(InputError, match="article 7: longer than .* 5 characters"):
        list(read(bioc, spacy.lang.en.English(max_length=5)))


def test_tables_give_the_files_offsets_and_the_sentence(nlp, bioc, tmp_path):
    write(nlp.pipe(read(bioc, nlp)), tmp_path / "a.csv")
    found = [(r["start"], r["section"], r["sentence"]) for r in rows_of(tmp_path / "a.csv")]
    assert found == [("0", "TITLE", "zinc"), ("35", "", "It had zinc.")]
    write(nlp.pipe(read(bioc, nlp)), tmp_path / "a.tsv", by="chemical")
    assert [(r["name"], r["count"]) for r in rows_of(tmp_path / "a.tsv")] == [("zinc", "2")]


def test_text_without_full_stops_is_not_repeated_whole(nlp, tmp_path):
    write([nlp("1 " * 2000 + "zinc" + " 1" * 2000)], tmp_path / "a.tsv")
    assert len(rows_of(tmp_path / "a.tsv")[0]["sentence"]) == 1004


def test_stored_docs_can_still_be_written_as_their_bioc(nlp, bioc, tmp_path):
    write(nlp.pipe(read(bioc, nlp)), tmp_path / "a.spacy")
    write(DocBin().from_disk(tmp_path / "a.spacy").get_docs(nlp.vocab), tmp_path / "a.xml")
    [article] = read_back(tmp_path / "a.xml")
    assert "On zinc" in article.text
    assert [article.source_offset(mention.start) for mention in article.mentions] == [0, 35]


def test_a_failure_leaves_the_old_output_and_nothing_else(nlp, tmp_path):
    def docs():
        yield nlp("zinc")
        raise KeyboardInterrupt

    (path := tmp_path / "a.jsonl").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(docs(), path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize("name", ["a.jsonl", "a.xml", "a.json", "a.pubtator"])
def test_no_docs_make_a_valid_file(tmp_path, name):
    write([], tmp_path / name)
    assert read_back(tmp_path / name) == []


AWKWARD = [
    "zinc",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    "\f",
    "\u2028",
    "|t|",
    '"',
    "<&",
    "=",
    "\0",
    "𝛼",
]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=15).map("".join)


def visible(text):
    """XML writes control characters as spaces, and PubTator has no line breaks."""
    return "".join(c for c in text if c.isprintable() and c != " ")


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(text=TEXTS)
def test_every_writer_reads_back_the_same(nlp, tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("round")
    (folder / "in.jsonl").write_text(json.dumps({"id": "a&1", "text": text}))
    [doc] = read(folder / "in.jsonl", nlp)
    assert doc.text == text
    words = [token for token in doc if token.text.isprintable() and not token.is_space][::2]
    doc.ents = [
        Span(doc, t.i, t.i + 1, "CHEMICAL", kb_id=["NIL", "A:1,B:2"][t.i % 2]) for t in words
    ]
    expected = [(t.text, [(), ("A:1", "B:2")][t.i % 2]) for t in words]
    for name in ("a.jsonl", "a.xml", "a.json.gz", "a.pubtator"):
        write([doc], folder / name)
        [article] = read_back(folder / name)
        assert (article.id, visible(article.text), article.warnings) == ("a&1", visible(text), ())
        assert [(article.text[m.start : m.end], m.ids) for m in article.mentions] == expected
        if name != "a.pubtator":
            offsets = [article.source_offset(mention.start) for mention in article.mentions]
            assert offsets == [token.idx for token in words]
    [original] = read_back(folder / "a.jsonl")
    assert aligned(read_back(folder / "a.pubtator")[0], original).mentions == original.mentions
    for name in ("a.csv", "a.tsv"):
        write([doc], folder / name)
        spans = [text[int(row["start"]) : int(row["end"])] for row in rows_of(folder / name)]
        assert spans == [token.text for token in words]
    write([doc], folder / "a.spacy")
    [stored] = DocBin().from_disk(folder / "a.spacy").get_docs(nlp.vocab)
    assert stored.text == text and [e.kb_id_ for e in stored.ents] == [e.kb_id_ for e in doc.ents]
    write([doc], folder / "a.html")
    [data] = html.parse(folder / "a.html").xpath("//script[@class='article']/text()")
    page = json.loads(data)
    assert page["text"] == text
    units = text.encode("utf-16-le")
    shown = [
        (units[2 * a : 2 * b].decode("utf-16-le"), tuple(Link(*page["links"][index]).ids))
        for a, b, index, *_ in page["mentions"]
    ]
    assert shown == expected
