import asyncio
from base64 import b64encode

import pytest
from typer.testing import CliRunner

from chemid_spacy.cli.main import app

pytest.importorskip("fastapi", reason="needs the server extra")

from starlette.responses import Response  # noqa: E402

from chemid_spacy.server.guard import Guard, Rules  # noqa: E402

BASIC = "Basic " + b64encode(b"anyone:sesame").decode()


@pytest.mark.parametrize(
    ("token", "headers", "status"),
    [
        (None, {"host": "localhost:8000", "origin": "http://localhost:8000"}, 200),
        (None, {"host": "[::1]:8000"}, 200),
        (None, {"host": "localhost.example.org"}, 403),
        (None, {"host": "["}, 403),
        (None, {}, 403),
        (None, {"host": "localhost:8000", "origin": "http://localhost:9000"}, 403),
        (None, {"host": "localhost:8000", "origin": "null"}, 403),
        ("sesame", {"host": "localhost"}, 401),
        ("sesame", {"host": "lab", "authorization": "Bearer sésame"}, 401),
        ("sesame", {"host": "lab", "authorization": "Basic é"}, 401),
        ("sesame", {"host": "lab", "authorization": "Bearer sesame"}, 200),
        ("sesame", {"host": "lab", "authorization": BASIC, "origin": "https://lab"}, 200),
        ("sesame", {"host": "lab", "authorization": BASIC, "origin": "https://example.org"}, 403),
    ],
)
def test_who_may_ask(tmp_path, token, headers, status):
    async def send(message):
        sent.append(message)

    sent, raw = [], [(key.encode(), value.encode()) for key, value in headers.items()]
    scope = {"type": "http", "path": "/tag", "headers": raw}
    asyncio.run(Guard(Response(), Rules(tmp_path, token, 1))(scope, None, send))
    assert sent[0]["status"] == status and not [*tmp_path.iterdir()]


def test_another_address_needs_a_token():
    result = CliRunner().invoke(app, ["serve", "--host", "0.0.0.0"], env={"CHEMID_TOKEN": None})
    assert result.exit_code == 2 and "needs --token" in result.stderr
