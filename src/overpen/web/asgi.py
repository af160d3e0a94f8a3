"""The pages and the API, as an application for a server."""

from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any

import anyio
from msgspec.structs import replace

from overpen.web import guards
from overpen.web.api import openapi
from overpen.web.app import PAGES
from overpen.web.exchange import Call, Refused, Reply
from overpen.web.refusals import refusal
from overpen.web.routes import Route, Work, find_route
from overpen.web.workers import Workers

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

ROUTES = [*PAGES, *openapi.ROUTES]

# A worker takes a while to replace, so work that is about to end anyway is left to.
_SECONDS_OF_GRACE = 1
_GONE = Refused(HTTPStatus.BAD_REQUEST, "The caller left before the answer was ready.")


class Application:
    """Every call passes the guard first, so that no route, static file or error page is left outside it."""

    def __init__(self, guard: guards.Guard) -> None:
        self._guard = guard
        self._workers = Workers()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        reply = await self._reply(_call_in(scope), receive)
        headers = guards.HEADERS | reply.all_headers()
        if reply.status != HTTPStatus.NO_CONTENT:
            headers["content-length"] = str(len(reply.content))
        encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": reply.status, "headers": encoded})
        await send({"type": "http.response.body", "body": reply.content})

    async def _reply(self, call: Call, receive: Receive) -> Reply:
        refuse: Callable[[Call, Exception], Reply] = refusal
        try:
            call = self._guard.admit(call)
            if redirect := self._guard.key_put_away(call):
                return redirect
            route = find_route(ROUTES, call)
            call = replace(call, content=await _content(route, receive))
            refuse = route.refuse
            guards.check_rights(route, call)
            if route.work_for(call) in (Work.LIVE, Work.LONG):
                return await self._while_wanted(route, call, receive)
            return await self._workers.answer(route, call)
        except Exception as fault:
            return refuse(call, fault)

    async def _while_wanted(self, route: Route, call: Call, receive: Receive) -> Reply:
        async def stop_when_the_caller_leaves() -> None:
            await receive()  # Once the body has been read, that is the only message left to come.
            await anyio.sleep(_SECONDS_OF_GRACE)
            tasks.cancel_scope.cancel()

        reply = None
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(stop_when_the_caller_leaves)
            reply = await self._workers.answer(route, call)
            tasks.cancel_scope.cancel()
        return reply or route.refuse(call, _GONE)


def _call_in(scope: Message) -> Call:
    return Call(
        method=scope["method"],
        path=scope["raw_path"].decode("latin-1"),
        query=scope["query_string"].decode(errors="replace"),
        headers={name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]},
    )


async def _content(route: Route, receive: Receive) -> bytes:
    """The body, which is not read beyond the route's limit, whatever length it claims."""
    content = bytearray()
    while (message := await receive())["type"] == "http.request":
        content += message.get("body", b"")
        route.check_size(len(content))
        if not message.get("more_body"):
            return bytes(content)
    raise _GONE
