"""The scripts, styles and icon. A name is looked up among them, and never opened as a path."""

from http import HTTPStatus
from pathlib import Path

from overpen.web.calls import Call, Refused, Reply
from overpen.web.routes import Routes

ROUTES = Routes()

# Not from `mimetypes`: on Windows that reads a registry which other programs change.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {path.name: path for path in (Path(__file__).parents[1] / "static").iterdir()}


@ROUTES.get("/static/{name}")
def asset(call: Call, name: str) -> Reply:
    path = _FILES.get(name)
    if path is None or path.suffix not in _MEDIA_TYPES:
        raise Refused(HTTPStatus.NOT_FOUND)
    return Reply(path.read_bytes(), _MEDIA_TYPES[path.suffix])
