import gzip
import io
import tarfile
import tracemalloc

import pytest

from chemid_spacy.formats import streams
from chemid_spacy.formats.inputs import Source, find_sources, read_records


def jats(text):
    return f"<article><body><p>{text}</p></body></article>"


def tar(members):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as package:
        for name, content in members.items():
            (header := tarfile.TarInfo(name)).size = len(content)
            package.addfile(header, io.BytesIO(content.encode()))
    return file.getvalue()


BULK = tar({f"PMC000xxxxxx/PMC{n}.xml": jats(f"zinc {n}") for n in range(3)})


@pytest.mark.parametrize("name", ["a.tar.gz", "a.tgz", "a.tar", "download"])
def test_a_bulk_package_gives_each_article(load, name):
    articles, errors = load(name, BULK if name == "a.tar" else gzip.compress(BULK))
    assert errors == []
    assert [(a.id, a.text) for a in articles] == [
        (f"PMC000xxxxxx/PMC{n}", f"zinc {n}") for n in range(3)
    ]


def test_what_comes_with_an_article_is_not_another(load):
    members = {
        "PMC1/model.xml": "<sbml/>",
        "PMC1/a.pdf": "%PDF-1.4",
        "PMC1/._a.nxml": "\0",
        "PMC1/a.nxml": jats("one"),
        "PMC1/copy.xml": jats("one"),
        "PMC1/notes.txt": "one",
        "PMC2/fulltext.xml": jats("two"),
        "PMC2/f1.jpg": "",
    }
    articles, errors = load("a.tar", tar(members))
    assert ([article.text for article in articles], errors) == (["one", "two"], [])


def test_a_bad_member_is_named_and_the_rest_is_read(load, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 10**6)
    members = {"a.xml": "<article>", "b.xml": jats("a" * 2 * 10**6), "c.xml": jats("zinc")}
    [article], [malformed, large] = load("a.tgz", gzip.compress(tar(members)))
    assert article.text == "zinc"
    assert malformed.startswith("a.xml: line 1") and large.startswith("b.xml: over the limit")


@pytest.mark.parametrize(
    ("content", "kept", "cause"),
    [
        (BULK[:1024], 1, "damaged tar"),
        (BULK[:1100], 1, "damaged tar"),
        (BULK[:1540], 1, "damaged tar"),
        (BULK[:1024] + b"?" + BULK[1025:], 1, "damaged tar"),
        (BULK + BULK, 3, "data follows its end"),
        (gzip.compress(BULK)[:-4], 3, "damaged gzip"),
        (b"<html>Not found</html>", 0, "damaged tar"),
        (tar({"PMC1.txt": "zinc"}), 0, "no .nxml or .xml file"),
    ],
    ids=range(8),
)
def test_a_damaged_package_never_ends_in_silence(load, content, kept, cause):
    articles, [error] = load("a.tar", content)
    assert len(articles) == kept and cause in error


def test_a_folder_includes_its_packages(tmp_path):
    for name in ("a.tar.gz", "b.tgz", "c.zip", "_chemid.json"):
        (tmp_path / name).touch()
    assert [source.name for source in find_sources([tmp_path], pytest.fail)] == ["a", "b"]


def test_a_package_that_cannot_be_opened_again_is_reported_past_where_it_was_left(tmp_path):
    [record] = read_records(Source(tmp_path / "gone.tar", "gone"), None, None, first_member=5)
    assert record.place > (5, 10**9)


def test_memory_does_not_grow_with_the_members(tmp_path):
    def peak(count):
        members = {f"{n}.xml": jats("zinc") for n in range(count)}
        (path := tmp_path / "a.tar").write_bytes(tar(members))
        tracemalloc.start()
        try:
            assert len(list(read_records(Source(path, "a"), None, None, count - 1))) == 1
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert min(peak(3000), peak(3000)) < 2 * peak(100)


def test_bioc_pmc_names_its_json_members_xml(load):
    content = '[{"documents": [{"id": "1", "passages": [{"offset": 0, "text": "zinc"}]}]}]'
    articles, errors = load("a.tar", tar({"PMC1.xml": content, "PMC2.xml": jats("tin")}))
    assert ([article.text for article in articles], errors) == (["zinc", "tin"], [])
