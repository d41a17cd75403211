import gzip
import io
import json
import socket
from pathlib import Path

import pytest
import requests

from chemid_spacy import read, write

TEXT = "Rats received curcumin (CUR) in ethanol.\n\nβ-Carotene and CUR reduced the swelling."
EXPORT = Path(__file__).parents[2] / "samples/liver-injury.nbib"


@pytest.fixture
def ask(server):
    with requests.Session() as session:
        session.trust_env = False
        yield lambda path, method="POST", **more: session.request(method, server.url + path, **more)


@pytest.fixture
def begin(server):
    """Send a request's head, and any part of its body, on a connection that stays open."""
    opened = []

    def begin(length, body=b""):
        opened.append(socket.create_connection(("127.0.0.1", int(server.url.split(":")[2])), 60))
        head = f"POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
        opened[-1].sendall(head.encode() + body)
        return opened[-1]

    yield begin
    for connection in opened:
        connection.close()


def requests_in_hand(server):
    return [*server.temporary.glob("chemid-serve-*/*")]


def test_texts_come_back_as_the_records_of_jsonl(ask, shipped):
    write([shipped(TEXT), shipped("")], expected := io.StringIO(), format="jsonl")
    reply = ask("/tag", json={"texts": [TEXT, ""]}).json()
    assert reply["articles"] == [*map(json.loads, expected.getvalue().splitlines())]
    assert reply["warnings"] == ["the request: article 2: no text"] and reply["skipped"] == []
    [article] = ask("/tag?with=cas", json={"text": "We gave mix B and aspirin."}).json()["articles"]
    assert [(m["ids"], m["cas"]) for m in article["mentions"]] == [
        (["LAB:7"], []),
        (["MESH:D001241"], ["50-78-2"]),
    ]


@pytest.mark.parametrize("to", ["csv", "bioc-xml"])
def test_an_upload_gives_what_its_file_would(ask, shipped, tmp_path, to):
    (tmp_path / "a.nbib").write_text("\n\n".join(EXPORT.read_text().split("\n\n")[:2]))
    (tmp_path / "b.txt").write_text(TEXT)
    paths = sorted(tmp_path.iterdir())
    write(shipped.pipe(read(paths, shipped)), tmp_path / "out", format=to)
    files = [("files", (f"../folder/{path.name}", path.read_bytes())) for path in paths]
    assert ask(f"/tag?to={to}", files=files).content == (tmp_path / "out").read_bytes()


def test_a_bad_record_refuses_the_request_unless_it_may_be_skipped(ask):
    files = {"files": ("secret.jsonl", '{"id": "a", "text": "zinc"}\n{')}
    refused, skipped = ask("/tag", files=files), ask("/tag?skip=true", files=files)
    assert refused.status_code == 422 and refused.json()["detail"].startswith(
        "secret.jsonl: line 2"
    )
    assert skipped.json()["skipped"] == [refused.json()["detail"]]
    assert len(skipped.json()["articles"]) == 1 and skipped.headers["Chemid-Skipped"] == "1"


@pytest.mark.parametrize(
    ("path", "request_", "message"),
    [
        ("/tag", {"data": "secret"}, "Invalid JSON"),
        ("/tag", {"data": '{"text": "\\ud800"}'}, "Invalid JSON"),
        ("/tag", {"json": {}}, "either text or texts"),
        ("/tag", {"json": {"texts": ["a", 1]}}, "texts.1: Input should be a valid string"),
        ("/tag", {"json": {"text": "a", "path": "a.txt"}}, "path: Extra inputs"),
        ("/tag?to=doc", {"json": {"text": "a"}}, "query.to: Input should be 'jsonl'"),
        ("/tag?too=csv", {"json": {"text": "a"}}, "'too' is no option"),
        ("/tag?with=colour", {"json": {"text": "a"}}, "--with colour is not known"),
        ("/tag?by=chemical", {"json": {"text": "a"}}, "is for tsv and csv"),
        ("/tag", {"files": {"files": ("secret.ris", "")}}, "secret.ris: holds no article"),
        ("/tag", {"files": {"files": ("secret.docx", "a")}}, "secret.docx: not a readable"),
        ("/link", {"json": {"names": "zinc"}}, "names: Input should be a valid array"),
        ("/plain", {"json": {}}, "text: Field required"),
    ],
)
def test_bad_input_is_refused_with_its_cause(ask, path, request_, message):
    reply = ask(path, **request_)
    assert reply.status_code == 422 and message in reply.json()["detail"]


def test_names_are_linked(ask):
    links = ask("/link?with=cas", json={"names": ["aspirin", "", "mix B"]}).json()["links"]
    assert [(link["ids"], link["cas"]) for link in links] == [
        (["MESH:D001241"], ["50-78-2"]),
        ([], []),
        (["LAB:7"], []),
    ]


def test_plain_answers_as_bern2_does(ask, shipped):
    reply = ask("/plain", json={"text": TEXT}).json()
    assert sorted(reply) == ["annotations", "text", "timestamp"] and reply["text"] == TEXT
    assert [a["mention"] for a in reply["annotations"]] == [e.text for e in shipped(TEXT).ents]
    assert reply["annotations"][0] == {
        "id": ["mesh:D003474"],
        "is_neural_normalized": False,
        "mention": "curcumin",
        "obj": "drug",
        "prob": pytest.approx(shipped(TEXT).ents[0]._.chem_confidence),
        "span": {"begin": 14, "end": 22},
    }


def test_health_and_the_schema(ask, shipped):
    about = {"status": "ok", "model": "en_chemid", "version": shipped.meta["version"]}
    assert ask("/health", "GET").json() == about
    assert [*ask("/openapi.json", "GET").json()["paths"]] == ["/tag", "/link", "/plain", "/health"]
    assert ask("/health", "GET", headers={"Host": "example.org"}).status_code == 403


def test_a_body_past_the_limit_is_refused_before_it_comes(ask, begin):
    assert b" 413 " in begin(10**6 + 1).recv(100)
    chunked = ask("/tag", data=(b" " * 10**5 for _ in range(11)))
    assert (chunked.status_code, chunked.json()["detail"][-4:]) == (413, "1 MB")


def test_long_requests_have_a_queue_of_their_own(ask, begin, server, until):
    waiting = [begin(200_000) for _ in range(8)]
    until(lambda: len(requests_in_hand(server)) == 8)
    assert b" 503 " in begin(200_000).recv(100)
    assert ask("/plain", json={"text": "zinc"}).ok
    for connection in waiting:
        connection.close()
    until(lambda: not requests_in_hand(server))


def test_a_long_job_blocks_nothing_and_stops_when_its_client_leaves(ask, begin, server, until):
    body = json.dumps({"text": "STALL secret"}).encode().ljust(200_000)
    connection = begin(len(body), body)
    [stalled] = until(lambda: [*server.site.glob("stalled-*")])
    assert ask("/health", "GET").ok and ask("/tag", json={"text": "zinc"}).ok
    connection.close()
    until(lambda: not requests_in_hand(server))
    assert not Path("/proc", stalled.name.removeprefix("stalled-")).exists()
    stalled.unlink()


def test_a_worker_that_dies_or_fails_is_replaced(ask):
    died = ask("/tag", json={"text": "DIE secret"})
    assert died.status_code == 500 and "the worker died" in died.json()["detail"]
    failed = ask("/tag", files={"files": ("a.txt.gz", gzip.compress(b"RAISE secret"))})
    assert (failed.status_code, failed.json()) == (500, {"detail": "the worker failed: KeyError"})
    assert ask("/tag", json={"text": "zinc"}).ok
