import pytest

from chemid_spacy.formats.folders import would_list
from chemid_spacy.formats.inputs import find_sources


@pytest.mark.parametrize(
    ("names", "kept"),
    [
        ("PMC1.2/PMC1.2.json PMC1.2/PMC1.2.pdf PMC1.2/PMC1.2.txt PMC1.2/PMC1.2.xml", [3]),
        ("PMC1.2/PMC1.2.json PMC1.2/PMC1.2.pdf PMC1.2/PMC1.2.txt PMC1.2/s1.xlsx", [2]),
        ("PMC1.1.pdf PMC1.1.xml.gz PMC2.1.pdf", [1, 2]),
        ("PMC1/a.nxml PMC1/a.pdf PMC1/model.xml", [0]),
        ("PMC1/eupmc_result.json PMC1/fulltext.pdf PMC1/fulltext.xml", [2]),
        ("PMC1/a.txt PMC1/b.txt a.pdf a.xml", [0, 1, 2, 3]),
        ("a.docx a.html a_files/frame.html b_files/b.html ~$a.docx", [0, 1, 3]),
    ],
)
def test_an_article_is_taken_once_in_its_best_form(tmp_path, names, kept):
    paths = [tmp_path / name for name in names.split()]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    assert [s.path for s in find_sources([tmp_path], pytest.fail)] == [paths[n] for n in kept]


def test_linked_folders_are_searched_once_each(tmp_path, caplog):
    for name in ("in/real/a.txt", "disk/deep/b.txt", "beside.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    links = {"in/alias": "in/real", "in/more": "disk", "in/other": "disk/deep", "in/up": "."}
    for name, target in (links | {"disk/back": "in", "in/gone": "unmounted"}).items():
        (tmp_path / name).symlink_to(tmp_path / target)
    errors = []
    assert [s.name for s in find_sources([tmp_path / "in"], errors.append)] == [
        "more/deep/b",
        "real/a",
    ]
    assert [str(error) for error in errors] == [f"{tmp_path}/in/gone: a link to nothing"]
    assert "up: left out, since it links to a folder above" in caplog.text
    assert would_list(tmp_path / "in", tmp_path / "disk/deep/out.csv")
    assert not would_list(tmp_path / "in", tmp_path / "out.csv")
