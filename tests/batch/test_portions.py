import pytest

from chemid_spacy.batch.drafts import Drafter
from chemid_spacy.batch.job import START, Job, Position, read_tasks
from chemid_spacy.batch.pipeline import Pipeline
from chemid_spacy.batch.portions import portions_after
from chemid_spacy.batch.progress import Inputs
from chemid_spacy.batch.ray_tasks import sees
from chemid_spacy.formats.inputs import find_sources
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import NO_EXTRAS

JOB = Job(Pipeline("m", (), (), None), None, None, False, "jsonl", "mention")


@pytest.fixture
def plan(tmp_path, monkeypatch):
    """Portions for two workers and shards of 6, from files with these numbers of records."""
    monkeypatch.chdir(tmp_path)

    def plan(counts, after=START):
        for number, count in enumerate(counts):
            (tmp_path / f"{number:02}.jsonl").write_text('{"text": "zinc"}\n' * count)
        inputs = Inputs(find_sources([tmp_path], pytest.fail))
        return portions_after(after, JOB, inputs, Drafter(tmp_path, "jsonl", 6, NO_EXTRAS), 2)

    return plan


def test_portions_hold_each_record_that_is_left_once(plan):
    portions = plan([3] * 20, after := Position(1, 0, 2))
    read = [[at for at, _ in read_tasks(JOB, p.sources, [p.stretch])] for p in portions]
    every = [Position(file, 0, record) for file in range(20) for record in (1, 2, 3)]
    assert sum(read, []) == [position for position in every if position > after]
    assert [*map(len, read)] == [4, *[6] * 8, 3]


@pytest.mark.parametrize("counts", [[3, 3, 3], [1, 1, 1, 1, 9]])
def test_few_files_or_one_with_most_of_the_work_are_not_dealt_out(plan, counts):
    assert plan(counts) == []


def test_a_node_must_see_the_same_files(plan, tmp_path):
    portion = plan([1] * 4)[0]
    files = {portion.sources[0]: portion.marks[0]}
    assert sees(tmp_path, tmp_path, files) and not sees(tmp_path, tmp_path / "drafts", files)
    portion.sources[0].path.write_text("another")
    assert not sees(tmp_path, tmp_path, files)
    with pytest.raises(InputError, match="00.jsonl is not the file that this run began with"):
        portion.tag(None)
