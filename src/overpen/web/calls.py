"""A call and its reply, as plain values that need no server."""

from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import parse_qsl, quote

import msgspec
from msgspec import Struct

from overpen.core.errors import OverpenError
from overpen.web.forms.params import Params, address
from overpen.web.html import render

API = "/api/v1"

_FORM = "application/x-www-form-urlencoded"


class Call(Struct, frozen=True, kw_only=True):
    """The path and the query are as they were sent, and the path starts from the app's `root`."""

    method: str = "GET"
    path: str
    query: str = ""
    headers: Mapping[str, str] = {}
    content: bytes = b""
    root: str = "/"
    game_master: bool = False
    shared: bool = False
    links: Mapping[str, str] = {}
    in_browser: bool = False

    @property
    def in_query(self) -> list[tuple[str, str]]:
        return parse_qsl(self.query, keep_blank_values=True)

    @property
    def params(self) -> Params:
        """What is in the address, and in the form if one was posted."""
        if fault := (params := self.params_to_draw).fault:
            raise fault
        return params

    @property
    def params_to_draw(self) -> Params:
        """The same with any fault left in, for a page that shows its form so that it can be put right."""
        is_form = self.headers.get("content-type", "").startswith(_FORM)
        posted = parse_qsl(self.content.decode(errors="replace")) if is_form else []
        return Params.of(self.in_query + posted)

    @property
    def is_browsing(self) -> bool:
        """Whether a person is opening a page, as against a script or one of our pages asking for data."""
        return "text/html" in self.headers.get("accept", "") and not self.path.startswith(API)


class Reply(Struct, frozen=True):
    content: bytes = b""
    media_type: str = "text/plain"
    status: int = HTTPStatus.OK
    headers: Mapping[str, str] = {}

    def all_headers(self) -> dict[str, str]:
        charset = "; charset=utf-8" if self.media_type.startswith("text/") else ""
        return {"content-type": self.media_type + charset, **self.headers}


class Refused(OverpenError):
    """A refusal that has a status of its own."""

    def __init__(
        self,
        status: int,
        message: str = "There is nothing at this address.",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers or {}


def as_reply(result: object) -> Reply:
    """Text is sent as plain text, and other data as JSON."""
    if isinstance(result, Reply):
        return result
    if result is None:
        return Reply(status=HTTPStatus.NO_CONTENT)
    return Reply(result.encode()) if isinstance(result, str) else json(result)


def json(data: object, status: int = HTTPStatus.OK) -> Reply:
    return Reply(msgspec.json.encode(data), "application/json", status)


def going_to(path: str, table: str | None = None) -> dict[str, str]:
    """The answer to a form marked `data-goes`, which names the page to open next."""
    return {"next": address(path, table=table)}


def page(call: Call, template: str, **context: object) -> Reply:
    """A whole page, or a part of one for its script to put in place."""
    who = {"game_master": call.game_master, "shared": call.shared, "in_browser": call.in_browser}
    return Reply(render(template, root=call.root, **who, **context).encode(), "text/html")


def download(content: bytes, name: str, media_type: str) -> Reply:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Reply(content, media_type, headers=headers)
