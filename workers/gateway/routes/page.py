"""The web page's files, and the OpenAPI document that the page reads too."""

from importlib.resources import files

from fastapi import APIRouter
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from medgist.workers.gateway.context import json_response

router = APIRouter(include_in_schema=False)

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_FILES = {
    file.name: (file.read_bytes(), media_type)
    for file in (files("medgist.workers.gateway") / "page").iterdir()
    if (media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]))
}


@router.api_route("/", methods=["GET", "HEAD"])
async def get_page() -> Response:
    return await get_page_file("index.html")


@router.get("/page/{name}")
async def get_page_file(name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    content, media_type = _FILES[name]
    return Response(content, media_type=media_type)


@router.get("/openapi.json")
async def get_openapi(request: Request) -> Response:
    return json_response(request.app.state.openapi)
