import os

import pytest

from chemid_spacy.formats.records import InputError
from chemid_spacy.structures import opsin as module


def test_one_process_serves_every_name_and_is_replaced_when_it_fails(extra, caplog, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")
    opsin = module.Opsin()
    assert opsin.read("a" * 1001).smiles == "" and opsin._java is None
    assert opsin.read("methylphenol").is_ambiguous
    process = opsin._java.process
    # Neither a line break nor a tab puts the answers out of step.
    odd = ["ethane\nmethane\t-h", "\ud800", "propane"]
    assert [opsin.read(name).smiles for name in odd] == ["", "", "CCC"]
    assert opsin._java.process is process

    process.kill()
    assert opsin.read("ethane").smiles == "CC" and "OPSIN died at 'ethane'" in caplog.text
    process = opsin._java.process
    monkeypatch.setattr(process.stdin, "write", len)
    opsin.seconds = 0.01
    assert opsin.read("butane").smiles == "" and "left unread" in caplog.text
    assert opsin._java is None and process.poll() is not None


def test_a_fork_does_not_use_its_parents_process(extra, monkeypatch):
    opsin = module.Opsin()
    opsin._java, opsin._owner = object(), os.getpid() + 1
    monkeypatch.setattr(module, "_jar", lambda: "absent.jar")
    with pytest.raises(InputError, match="OPSIN did not start: .*absent.jar"):
        opsin.read("ethane")
