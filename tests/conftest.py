import os
import re
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

from chemid_spacy.pipes.entities import Found, add_entities

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

# Some tests fork and limit the size of files, which would leave Python's bytecode cut short.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: setattr(sys, "dont_write_bytecode", True))


@pytest.fixture(scope="session")
def shipped():
    """The trained pipeline. Tests must not change it."""
    return spacy.load("en_chemid")


@pytest.fixture(scope="session")
def blank():
    return spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "chemid.Tokenizer.v1"}}})


@pytest.fixture(scope="session")
def marked(blank):
    """Make a Doc from text in which each entity stands in braces."""

    def make(source, nlp=blank):
        text, found = "", []
        for index, part in enumerate(source.replace("}", "{").split("{")):
            if index % 2:
                found.append(Found(len(text), len(text) + len(part), 0.9))
            text += part
        doc = nlp.make_doc(text)
        add_entities(doc, found, text)
        return doc

    return make


@pytest.fixture(scope="session")
def show():
    """Write a Doc back with each entity in braces."""

    def write(doc):
        text = doc.text
        for e in reversed(doc.ents):
            text = f"{text[: e.start_char]}{{{e.text}}}{text[e.end_char :]}"
        return text

    return write


def pytest_addoption(parser):
    parser.addoption("--may-skip", metavar="REGEX", help="fail on a skip for any other reason")
    # Write these as --option=FILE, or pytest looks for tests in FILE.
    parser.addoption("--list-passed", metavar="FILE", help="list the tests that pass in this file")
    parser.addoption("--except-listed", metavar="FILE", help="leave out the tests that it lists")


def pytest_collection_modifyitems(config, items):
    """CI runs with the extras whatever did not pass without them, so no test is left over."""
    if path := config.getoption("--except-listed"):
        listed = set(Path(path).read_text(encoding="utf-8").split("\n"))
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in listed])
        items[:] = [item for item in items if item.nodeid not in listed]


def pytest_terminal_summary(terminalreporter, config):
    if path := config.getoption("--list-passed"):
        passed = (f"{report.nodeid}\n" for report in terminalreporter.stats.get("passed", ()))
        Path(path).write_text("".join(passed), encoding="utf-8")


def pytest_sessionfinish(session):
    """A missing browser or extra would otherwise let CI pass without those tests."""
    if (allowed := session.config.getoption("--may-skip")) is None:
        return
    terminal = session.config.pluginmanager.get_plugin("terminalreporter")
    for reason in {report.longrepr[2] for report in terminal.stats.get("skipped", ())}:
        if not re.search(allowed, reason):
            terminal.write_line(f"\nERROR: these tests must run. {reason}", red=True)
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
