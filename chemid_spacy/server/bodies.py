"""Read a request's options and body."""

import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import HTTPException, Query, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from chemid_spacy.formats.destinations import OutputFormat, Rows
from chemid_spacy.formats.kinds import InputFormat
from chemid_spacy.server.guard import SHORT_BYTES
from chemid_spacy.server.orders import Options, Tag, Upload

Model = TypeVar("Model", bound=BaseModel)
_MOST_FILES = 1000
_FILE_NAME = re.compile(r"(?is)(?:.*[/\\])?(.*?)((?:\.[a-z0-9]{1,12})?(?:\.gz)?)")
# gzip and zip, whose size says little of the work in them.
_PACKED = (b"\x1f\x8b", b"PK")
With = Annotated[list[str] | None, Query(alias="with", description="As `--with`")]


class Texts(BaseModel):
    """One article, or several. Their ids count from 1."""

    model_config = ConfigDict(extra="forbid")
    text: str | None = None
    texts: list[str] | None = None


class Names(BaseModel):
    model_config = ConfigDict(extra="forbid")
    names: list[str]


class PlainText(BaseModel):
    text: str = Field(examples=["Cisplatin was dissolved in DMSO."])


def documented(model: type[BaseModel], takes_files: bool = False) -> dict[str, Any]:
    """The schema of a body that the route reads by itself."""
    content: dict[str, Any] = {"application/json": {"schema": model.model_json_schema()}}
    if takes_files:
        files = {"type": "array", "items": {"type": "string", "format": "binary"}}
        form = {"type": "object", "properties": {"files": files, "text": {"type": "string"}}}
        content["multipart/form-data"] = {"schema": form}
    return {"requestBody": {"required": True, "content": content}}


async def tag_options(
    request: Request,
    to: Annotated[OutputFormat | None, Query(description="Default: JSON")] = None,
    by: Rows = Rows.MENTION,
    input_format: Annotated[InputFormat | None, Query(alias="from")] = None,
    text_column: Annotated[str | None, Query(alias="text-column")] = None,
    references: bool = False,
    encoding: str | None = None,
    keep: Annotated[list[str] | None, Query()] = None,
    with_: With = None,
    under: Annotated[list[str] | None, Query()] = None,
    substructure: Annotated[list[str] | None, Query()] = None,
    skip: Annotated[bool, Query(description="Leave out bad files and records")] = False,
) -> Options:
    known = "to by from text-column references encoding keep with under substructure skip"
    _refuse_others(request, known.split())
    reading = input_format, text_column, references, encoding
    filters = tuple(under or ()), tuple(substructure or ())
    return Options(to, by, *reading, _listed(keep), _keys(with_), *filters, skip)


async def link_options(request: Request, with_: With = None) -> Options:
    _refuse_others(request, ["with"])
    return Options(keys=_keys(with_))


async def parsed(request: Request, model: type[Model]) -> Model:
    body = await request.body()
    request.scope["is_long"] = len(body) > SHORT_BYTES
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        raise HTTPException(422, f"the JSON body: {explained(error.errors())}") from None


async def articles(request: Request, options: Options) -> Tag:
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return await _form(request, options)
    body = await parsed(request, Texts)
    if (body.text is None) == (body.texts is None):
        raise HTTPException(422, "give either text or texts")
    return Tag(body.texts or [] if body.text is None else [body.text], [], options)


def explained(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors, without the input that they quote."""
    lines = [
        f"{'.'.join(map(str, e['loc']))}: {e['msg']}".removeprefix(": ") for e in [*errors][:5]
    ]
    return "; ".join(lines)


async def _form(request: Request, options: Options) -> Tag:
    order, size, is_packed = Tag([], [], options), 0, False
    async with request.form(max_files=_MOST_FILES) as form:
        for key, value in form.multi_items():
            if isinstance(value, UploadFile):
                is_packed |= (await value.read(2)) in _PACKED
                path = request.scope["folder"] / str(len(order.uploads))
                order.uploads.append(await run_in_threadpool(_saved, value, path))
                size += value.size or 0
            elif key == "text":
                order.texts.append(value)
                size += len(value)
            else:
                raise HTTPException(422, f"{key!r:.40} is not a file; options go in the address")
    if not (order.texts or order.uploads):
        raise HTTPException(422, "the form has no file and no text")
    request.scope["is_long"] = is_packed or size > SHORT_BYTES
    return order


def _saved(upload: UploadFile, path: Path) -> Upload:
    """Only the extension of the sender's name reaches the path."""
    parts: Any = _FILE_NAME.fullmatch((upload.filename or "")[-255:])
    upload.file.seek(0)
    with (path := path.with_name(path.name + parts[2])).open("xb") as file:
        shutil.copyfileobj(upload.file, file)
    return Upload(path, parts[1] or "upload")


def _refuse_others(request: Request, known: list[str]) -> None:
    for name in request.query_params.keys() - set(known):
        raise HTTPException(422, f"{name!r:.40} is no option; choose among {', '.join(known)}")


def _listed(values: list[str] | None) -> tuple[str, ...]:
    items = (item.strip() for value in values or () for item in value.split(","))
    return tuple(dict.fromkeys(filter(None, items)))


def _keys(values: list[str] | None) -> tuple[str, ...]:
    return _listed([value.lower() for value in values or ()])
