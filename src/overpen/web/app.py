"""The app: every route, behind the guard."""

import mimetypes
from pathlib import Path

from litestar import Litestar
from litestar.datastructures import State
from litestar.static_files import create_static_files_router
from litestar.types import ASGIApp, Receive, Scope, Send

from overpen.web.api import openapi
from overpen.web.exchange import API
from overpen.web.guards import Access, Guard
from overpen.web.lanes import Lanes
from overpen.web.pages import home, lab, mech, resolve, table, table_edits
from overpen.web.refusals import refusal

_ROUTED = (home, resolve, table, table_edits, mech, lab, openapi)


def create_app(access: Access) -> ASGIApp:
    # Windows takes these from a registry that other programs change, and browsers insist on them.
    for ending, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, ending)
    static = create_static_files_router("/static", [Path(__file__).with_name("static")])
    app = Litestar(
        [static, *(route for module in _ROUTED for route in module.ROUTES)],
        state=State({"access": access, "lanes": Lanes()}),
        exception_handlers={Exception: refusal, 500: refusal},
        request_max_body_size=None,  # Each route that reads a body gives body_of its limit.
        openapi_config=None,
        logging_config=None,
    )
    return Guard(_with_slashes_in_names(app), access)


def _with_slashes_in_names(app: ASGIApp) -> ASGIApp:
    """The API is routed on the path as it was sent, in which the `%2F` of a piece's name is not a slash."""

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path", "").startswith(API):
            scope["path"] = scope["raw_path"].partition(b"?")[0].decode("latin-1")
        await app(scope, receive, send)

    return route
