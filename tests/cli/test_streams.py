"""Redirections, pipes and terminals, in real processes."""

import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest


@pytest.fixture
def start(chemid, plain_install, stub_model):
    started = []

    def start(line, **options):
        code = "from chemid_spacy.cli.main import main; main()"
        command = [sys.executable, "-c", code, *line.split(), "--model", stub_model]
        started.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()


@pytest.mark.parametrize("line", ["tag a.jsonl", "tag", "link --file a.jsonl", "summarize a.jsonl"])
def test_appending_to_an_input_is_refused(start, corpus, line):
    corpus("a.jsonl", 2)
    before = Path("a.jsonl").read_text()
    with open("a.jsonl") as source, open("a.jsonl", "a") as file:
        process = start(line, stdin=source, stdout=file)
    assert "is also an input" in process.communicate()[1] and process.returncode == 2
    assert Path("a.jsonl").read_text() == before


@pytest.mark.parametrize("line", ["tag a.jsonl", "link zinc --json"])
def test_a_closed_pipe_ends_quietly_with_its_own_status(start, corpus, line):
    corpus("a.jsonl", 2)
    process = start(line, stdout=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


def test_a_closed_terminal_leaves_no_partial_file(start, corpus, events):
    corpus("a.jsonl", 3, {2: "STALL"})
    process = start(
        "tag a.jsonl -o out.tsv", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    )
    while not events("stalled"):
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(signal.SIGHUP)
    assert process.wait() == 129 and os.listdir() == ["a.jsonl"]


def test_control_characters_stay_off_a_terminal(start, corpus):
    corpus("a.jsonl", 1, {0: "zinc \x1b[2J \x9b2J"})
    ours, theirs = pty.openpty()
    assert start("tag a.jsonl --to pubtator", stdout=theirs).wait() == 0
    assert "zinc  [2J  2J" in os.read(ours, 4096).decode()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("to", ["tsv", "xlsx"])
def test_a_full_disk_names_the_file(chemid, to):
    result = chemid(f"tag -o /dev/full --to {to}", "zinc")
    assert result.exit_code == 2 and "/dev/full: No space left" in result.stderr
