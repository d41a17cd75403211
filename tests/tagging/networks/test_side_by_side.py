import os
import subprocess
import sys
import threading
from itertools import count, islice

import pytest

from chemid_spacy.tagging.networks.side_by_side import side_by_side


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("n_batches", [0, 1, 300])
def test_results_come_in_order(threads, n_batches):
    with side_by_side(str, threads) as run:
        assert list(run(iter(range(n_batches)))) == list(map(str, range(n_batches)))


def test_batches_run_together_before_any_is_asked_for():
    everyone = threading.Barrier(3, timeout=30)
    with side_by_side(lambda _: everyone.wait(), 3) as run:
        results = run(iter("ab"))
        assert {everyone.wait(), *results} == {0, 1, 2}


def test_the_caller_runs_later_batches_while_it_waits():
    begun, helped = threading.Event(), threading.Event()

    def network(batch):
        if batch == "first":
            begun.set()
            assert helped.wait(30)
        helped.set()
        return threading.current_thread()

    with side_by_side(network, 2) as run:
        results = run(iter(["first", "second"]))
        assert begun.wait(30)
        first, second = results
    assert first is not second and second is threading.current_thread()


def test_a_long_text_is_not_cut_up_all_at_once():
    batches = count()
    with side_by_side(str, 2) as run:
        assert list(islice(run(islice(batches, 10_000)), 2)) == ["0", "1"]
    assert next(batches) < 200


def test_an_error_reaches_the_caller_and_leaves_no_thread():
    before = set(threading.enumerate())
    with pytest.raises(ZeroDivisionError), side_by_side(lambda n: 1 / n, 2) as run:
        list(run(iter([1, 0, 2])))
    assert set(threading.enumerate()) <= before


def test_closing_a_stream_waits_for_no_thread():
    busy, closed, seen = threading.Event(), threading.Event(), []

    def network(batch):
        if batch == "slow":
            busy.set()
            seen.append(closed.wait(10))

    def stream():
        with side_by_side(network, 2) as run:
            results = run(iter(["quick", "slow"]))
            busy.wait(10)
            yield from results

    results = stream()
    next(results)
    results.close()
    assert not seen
    closed.set()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_finish_its_parents_batches():
    program = """
import os, signal
from chemid_spacy.tagging.networks.side_by_side import side_by_side

with side_by_side(abs, 2) as run:
    results = run(iter(range(300)))
    if os.fork():
        os.wait()
    else:
        signal.alarm(30)
        print(sum(results))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "44850\n"


def test_a_thread_can_go_on_after_the_main_one_has_ended():
    program = """
import threading
from chemid_spacy.tagging.networks.side_by_side import side_by_side

def work():
    threading.main_thread().join()
    with side_by_side(abs, 2) as run:
        print(*run(iter([-1, -2])))

threading.Thread(target=work).start()
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1 2\n"
