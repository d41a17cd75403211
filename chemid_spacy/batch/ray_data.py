"""Run a job on Ray Data, as tasks, which Ray tries again on any node that is left."""

import logging
import os
import pickle
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

from chemid_spacy.batch import ray_tasks
from chemid_spacy.batch.cores import worker_count
from chemid_spacy.batch.drafts import Drafter
from chemid_spacy.batch.job import Position, Result, Stretch
from chemid_spacy.batch.portions import Done, Portion, portions_after
from chemid_spacy.batch.progress import Inputs
from chemid_spacy.batch.tagger import Tagger
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.inputs import Source
from chemid_spacy.formats.records import InputError

_NODE = "ray.io/node-id"
_LOOKING_SECONDS = 300


class Cluster:
    """Needs a `ray_session`."""

    def __init__(self, tagger: Tagger, workers: int | None) -> None:
        import ray
        import ray.data

        if not (cpus := int(ray.cluster_resources().get("CPU", 0))):
            raise InputError("the Ray cluster has no CPUs to tag on")
        _configure(ray.data.DataContext.get_current())
        self.recipe, self.workers = ray_tasks.Recipe.of(tagger), worker_count(workers, cpus)
        self._most_tasks = workers and self.workers
        self._here = {_NODE: ray.get_runtime_context().get_node_id()}
        counter = ray.remote(ray_tasks.Attempts).options(num_cpus=0, label_selector=self._here)
        self._attempts = counter.remote()

    def results(
        self, sources: list[Source], stretches: Sequence[Stretch]
    ) -> Generator[Result, None, None]:
        """One task reads on this machine, and the others tag."""
        import ray

        reading = pickle.dumps((self.recipe.job, sources, stretches, os.getcwd()))
        batches = ray.data.from_items([{"data": reading}]).map_batches(
            ray_tasks.read, batch_size=None, num_cpus=0, label_selector=self._here
        )
        for results in self._tagged(batches):
            yield from results

    def portions(
        self, after: Position, inputs: Inputs, drafter: Drafter
    ) -> Generator[Done, None, None] | None:
        """Each task reads, tags and writes some files. None where that cannot be done."""
        import ray

        if not (planned := portions_after(after, self.recipe.job, inputs, drafter, self.workers)):
            return None
        if not _is_shared(drafter.folder, [planned[0], planned[-1]]):
            logger.warning("not every node shares the files, so this one reads and writes all")
            return None
        items = [
            {"where": os.fsencode(str(each.sources[min(each.sources)])), "data": pickle.dumps(each)}
            for each in planned
        ]
        return self._tagged(ray.data.from_items(items, override_num_blocks=len(items)))

    def _tagged(self, dataset: Any) -> Generator[Any, None, None]:
        import ray

        replies = dataset.map_batches(
            ray_tasks.tag,
            fn_args=(self.recipe, self._attempts),
            batch_size=None,
            compute=ray.data.TaskPoolStrategy(size=self._most_tasks),
            num_cpus=1,
        )
        try:
            for block in replies.iter_batches(batch_size=None):
                for reply in map(pickle.loads, block["data"]):
                    if isinstance(reply, InputError):
                        raise reply
                    yield reply
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None) or error
            raise InputError(f"Ray gave up: {' '.join(str(cause).split()):.600}") from None


def _configure(context: Any) -> None:
    context.execution_options.preserve_order = True
    # Each batch is a block of its own, which goes to the next free worker.
    context.target_max_block_size = 1
    context.enable_progress_bars = context.print_on_execution_start = False
    # Ray Data logs each failure with a traceback. Its log file still gets them.
    for handler in logging.getLogger("ray.data").handlers:
        if handler.name == "console":
            handler.setLevel(logging.CRITICAL)


def _is_shared(drafts: Path, samples: list[Portion]) -> bool:
    """Whether each node that can tag sees this run's new folder, and these files as they are."""
    import ray

    files = {each.sources[index]: each.marks[index] for each in samples for index in each.sources}
    nodes = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    look = ray.remote(num_cpus=0)(ray_tasks.sees)
    on_each = (look.options(label_selector={_NODE: node["NodeID"]}) for node in nodes)
    try:
        looking = [each.remote(os.getcwd(), drafts, files) for each in on_each]
        return all(ray.get(looking, timeout=_LOOKING_SECONDS))
    except ray.exceptions.RayError:
        return False
