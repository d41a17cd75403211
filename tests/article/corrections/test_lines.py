import json

import pytest

from chemid_spacy.article.corrections.lines import merged, read_corrections

REJECT = {"action": "reject", "scope": "everywhere", "text": "lipid"}
LINK = {"action": "link", "scope": "mention", "article": "7", "text": "β-CD", "id": "D047392"}
DONE = {"action": "done", "article": "7", "digest": "ab"}


def read(path, *lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return read_corrections(path)


def test_a_file_as_editors_save_and_join_it(tmp_path):
    lines = [json.dumps(line, ensure_ascii=False) for line in (REJECT, LINK)]
    (path := tmp_path / "c.txt").write_bytes("\ufeff{}\r\n\r\n\ufeff {} ".format(*lines).encode())
    corrections = read_corrections(path)
    assert [c.source for c in corrections] == lines
    assert corrections[1].ids == ("MESH:D047392",) and corrections[1].where == f"{path}, line 3"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ([1], "expected an object"),
        (REJECT | {"action": "drop"}, "'action' must be one of"),
        ({"action": "reject", "text": "a"}, "'scope' is missing"),
        (REJECT | {"scope": "article"}, "'article' is missing"),
        (REJECT | {"text": "lipid "}, "start or end with a space"),
        (REJECT | {"action": "link"}, "'id' is missing"),
        (LINK | {"id": " "}, "write NIL"),
        (LINK | {"label": "GENE"}, "'label' must be one of"),
        (LINK | {"start": "3"}, "'start' must be a whole number"),
        (LINK | {"occurrence": [3, 2]}, "'occurrence' must be two numbers"),
        ({"name": "lead", "id": "D007854", "article": "7"}, "applies everywhere"),
        (DONE | {"mentions": [[0, 5, "NIL", "CHEMICAL"], [4, 6, "NIL", "CHEMICAL"]]}, "in order"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(ValueError, match=f"c.jsonl, line 2: .*{cause}"):
        read(tmp_path / "c.jsonl", REJECT, line)


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "c.jsonl").write_text(json.dumps(REJECT), encoding="utf-16")
    with pytest.raises(ValueError, match="save it as UTF-8"):
        read_corrections(tmp_path / "c.jsonl")


def test_merging_names_conflicts_and_not_repeats(tmp_path):
    first = read(tmp_path / "a.jsonl", REJECT, LINK, {"name": "CUR", "block": True})
    second = read(tmp_path / "b.jsonl", REJECT, LINK | {"id": "NIL"}, {"name": "CUR", "id": "X:1"})
    kept, conflicts = merged([*first, *second])
    assert kept == second
    assert [message.replace(f"{tmp_path}/", "") for message in conflicts] == [
        "a.jsonl, line 2: 'β-CD' in article 7 conflicts with b.jsonl, line 2, which holds",
        "a.jsonl, line 3: 'CUR' conflicts with b.jsonl, line 3, which holds",
    ]


def test_a_later_file_takes_a_line_back(tmp_path):
    first = read(tmp_path / "a.jsonl", REJECT, LINK)
    second = read(tmp_path / "b.jsonl", {"action": "remove", "fingerprint": first[0].fingerprint})
    assert merged([*first, *second]) == (first[1:], [])
