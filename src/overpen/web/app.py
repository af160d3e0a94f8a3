"""The app: every route, behind the guard."""

from litestar import Litestar
from litestar.datastructures import State
from litestar.types import ASGIApp, Receive, Scope, Send

from overpen.web.api import openapi
from overpen.web.exchange import API
from overpen.web.guards import Access, Guard
from overpen.web.pages import assets, home, lab, mech, resolve, study, table, table_edits, tables
from overpen.web.refusals import refusal
from overpen.web.studying import Studier
from overpen.web.workers import Workers

ROUTES = [
    route
    for module in (assets, home, resolve, tables, table, table_edits, mech, lab, study, openapi)
    for route in module.ROUTES
]


def create_app(access: Access) -> ASGIApp:
    studier = Studier()
    app = Litestar(
        ROUTES,
        state=State({"access": access, "workers": Workers(), "studier": studier}),
        on_shutdown=[studier.stop],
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
