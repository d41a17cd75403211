"""Find the shards to make again: the damaged ones, and those of a file that reads better now."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping

from chemid_spacy.article.model import Article
from chemid_spacy.batch.job import Job, Stretch, end_of, read_tasks, whole_file
from chemid_spacy.batch.ledger import Entry
from chemid_spacy.batch.progress import Inputs, Progress, Unread


def files_to_retry(job: Job, inputs: Inputs, progress: Progress) -> dict[int, Unread | None]:
    """The unread files that have changed or end otherwise now, each with how it ends."""
    retried: dict[int, Unread | None] = {}
    for index, unread in progress.unread.items():
        [(_, last)] = deque(read_tasks(job, inputs.sources, [whole_file(index)]), maxlen=1)
        now = None
        if not isinstance(last.content, Article):
            now = inputs.unread(index, f"{last.where}: {last.content}")
        if not now or (now.marks, now.cause) != (unread.marks, unread.cause):
            retried[index] = now
    return retried


def shards_of(
    sources: Collection[int], entries: Mapping[int, Entry], progress: Progress
) -> Iterator[Entry]:
    """Those in whose stretch one of the files lies. The last takes in all that came after it."""
    for number, entry in entries.items():
        after, until = entry.stretch
        if number == progress.shards - 1:
            until = max(progress.position, *map(end_of, sources))
        if any(after.source <= source <= until.source for source in sources):
            yield entry._replace(stretch=Stretch(after, until))
