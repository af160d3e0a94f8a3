"""The pages and the API, as an application for a server.

Calculations run in worker processes, so that none holds up a table and any can be stopped.
"""

import logging
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any

import anyio
from anyio import BrokenWorkerProcess, CapacityLimiter, move_on_after, to_process, to_thread
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import OverpenError
from overpen.web import guards
from overpen.web.api import openapi
from overpen.web.app import PAGES
from overpen.web.calls import Call, Refused, Reply
from overpen.web.refusals import refusal
from overpen.web.routes import Route, Work, find_route

# When the server stops, Python 3.11 can reap a worker twice, and then warns that it did not know it.
logging.getLogger("asyncio").addFilter(lambda record: "Unknown child process" not in str(record.msg))


class _Queue:
    """A bounded queue in front of a few workers."""

    def __init__(self, workers: int = 2) -> None:
        self._limiter = CapacityLimiter(workers)
        self._taken = 0

    async def answer(self, route: Route, call: Call) -> Reply:
        if self._taken >= limits.WEB_WAITING:
            busy = "Too many calculations are waiting. Try again in a moment."
            raise Refused(HTTPStatus.TOO_MANY_REQUESTS, busy)
        self._taken += 1
        try:
            with move_on_after(limits.WEB_SECONDS):
                return await to_process.run_sync(route.answer, call, cancellable=True, limiter=self._limiter)
        except (KeyboardInterrupt, BrokenWorkerProcess):  # Ctrl-C reaches workers too, and they pass it on.
            raise OverpenError("The calculation was stopped before it had finished.") from None
        finally:
            self._taken -= 1
        raise OverpenError(
            f"This was stopped after {limits.WEB_SECONDS} seconds. Ask for less, or use the command line."
        )


class _Workers:
    """Each kind of work has its own queue, so that odds and uploads never wait behind a comparison."""

    def __init__(self) -> None:
        self._queues = {work: _Queue() for work in Work if work is not Work.QUICK}

    async def answer(self, route: Route, call: Call) -> Reply:
        if (work := route.work_for(call)) is Work.QUICK:
            return await to_thread.run_sync(route.answer, call)
        try:
            return await self._queues[work].answer(route, call)
        except OverpenError as error:
            return route.refuse(call, error)


Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

ROUTES = [*PAGES, *openapi.ROUTES]

# A worker is slow to replace, so work whose caller has left gets a moment to finish before it is killed.
_SECONDS_OF_GRACE = 1
_GONE = Refused(HTTPStatus.BAD_REQUEST, "The caller left before the answer was ready.")


class Application:
    """Every call passes the guard first, so that no route, static file or error page is left outside it."""

    def __init__(self, guard: guards.Guard) -> None:
        self._guard = guard
        self._workers = _Workers()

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
            if redirect := self._guard.redirect_without_key(call):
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
