"""An endpoint is declared once, and both its route and its part of the OpenAPI document come from that."""

from collections.abc import Awaitable, Callable, Mapping
from http import HTTPMethod, HTTPStatus
from inspect import iscoroutinefunction
from typing import Any
from urllib.parse import unquote

import msgspec
from anyio import to_thread
from litestar import MediaType, Response, route
from litestar.handlers import HTTPRouteHandler
from msgspec import Struct

from overpen.core.fields import read_value
from overpen.core.values import to_json
from overpen.requests import read_json, read_request
from overpen.web.exchange import API, Call, body_of

Work = Callable[..., Any | Awaitable[Any]]


class Endpoint(Struct, frozen=True, kw_only=True):
    """`work` takes the names in the path, the `numbers` in the query, and the `body` if there is one.

    A plain function runs off the event loop. A coroutine is also given the `call`.
    """

    method: HTTPMethod
    path: str
    work: Work
    gives: tuple[type, ...]
    takes: type[Struct] | None = None
    numbers: tuple[str, ...] = ()
    status: HTTPStatus = HTTPStatus.OK

    def route(self) -> HTTPRouteHandler:
        async def handle(request: Call) -> Response[bytes]:
            arguments = await self._arguments(request)
            if iscoroutinefunction(self.work):
                answer = await self.work(call=request, **arguments)
            else:
                answer = await to_thread.run_sync(lambda: to_json(self.work(**arguments)))
            content = msgspec.json.encode(request.state.get("echo", {}) | answer)
            return Response(content, media_type=MediaType.JSON, status_code=self.status)

        path = API + self.path.replace("}", ":str}")
        return route(path, http_method=self.method.value, status_code=self.status)(handle)  # type: ignore[arg-type]

    async def _arguments(self, call: Call) -> dict[str, Any]:
        arguments: dict[str, Any] = {name: unquote(value) for name, value in call.path_params.items()}
        given = (name for name in self.numbers if name in call.query_params)
        arguments |= {name: read_value(call.query_params[name], int, name) for name in given}
        if self.takes:
            data = read_json(await body_of(call) or b"{}")
            if isinstance(data, Mapping) and "id" in data and "id" in self.takes.__struct_fields__:
                call.state.echo = {"id": msgspec.Raw(msgspec.json.encode(data["id"]))}
            arguments["body"] = read_request(data, self.takes)
        return arguments


def endpoint(method: HTTPMethod, path: str, *gives: type, **more: Any) -> Callable[[Work], Endpoint]:
    """Declares a function to be an endpoint. Its docstring is its summary."""
    return lambda work: Endpoint(method=method, path=path, work=work, gives=gives, **more)
