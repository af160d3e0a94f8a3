"""The scripts, styles and icon. A name is looked up among them, and never opened as a path."""

from pathlib import Path

from litestar import Response, get
from litestar.exceptions import NotFoundException

from overpen.web.exchange import Call

# Not from `mimetypes`: on Windows that reads a registry which other programs change.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {path.name: path for path in (Path(__file__).parents[1] / "static").iterdir()}


@get("/static/{name:str}", sync_to_thread=True)
def asset(request: Call) -> Response[bytes]:
    path = _FILES.get(request.path_params["name"])
    if path is None or path.suffix not in _MEDIA_TYPES:
        raise NotFoundException
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])


ROUTES = [asset]
