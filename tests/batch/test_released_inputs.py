import pytest

from chemid_spacy.batch.progress import Inputs, Progress
from chemid_spacy.batch.released_inputs import sources_as_begun
from chemid_spacy.formats.inputs import Source, find_sources


@pytest.mark.parametrize("names", [["b.txt"], ["a.ris", "b.txt"]])
def test_a_folder_keeps_the_files_that_its_positions_count(tmp_path, names):
    for name in ("papers/a.ris", "papers/b.txt", "elsewhere/c.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    ((papers := tmp_path / "papers") / "linked").symlink_to(tmp_path / "elsewhere")
    begun, today = [Source(papers / name, name[0]) for name in names], find_sources([papers], print)
    assert sources_as_begun([papers], today, tmp_path) == today != begun

    Progress({"inputs": Inputs(begun).digest({})}, shards=1).save(tmp_path / "_chemid.json")
    assert sources_as_begun([papers], today, tmp_path) == begun

    (papers / "b.txt").write_text("changed")
    assert sources_as_begun([papers], today, tmp_path) == today
