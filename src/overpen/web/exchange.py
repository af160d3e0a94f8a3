"""Reading calls and making responses, in the few ways that all routes share."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl, quote

from anyio import to_thread
from litestar import MediaType, Request, Response, post
from litestar.exceptions import HTTPException
from litestar.handlers import HTTPRouteHandler

from overpen.core import limits
from overpen.web.views.html import render
from overpen.web.views.sent import Sent, address

Call = Request[Any, Any, Any]
API = "/api/v1"


def is_browsing(call: Call) -> bool:
    """Whether a person is opening a page, as against a script or one of our pages asking for data."""
    return "text/html" in call.headers.get("accept", "") and not call.scope["path"].startswith(API)


async def body_of(call: Call, most: int = limits.REQUEST_BYTES) -> bytes:
    """The body, which is not read beyond `most` bytes, whatever length it claims."""
    body = bytearray()
    async for chunk in call.stream():
        body += chunk
        if len(body) > most:
            raise HTTPException(f"This may be at most {most:,} bytes.", status_code=413)
    return bytes(body)


def in_address(call: Call) -> Sent:
    return Sent.of(call.query_params.multi_items())


def posting(path: str) -> Callable[[Callable[[Sent], object]], HTTPRouteHandler]:
    """Makes a route of a function that takes a posted form. It runs off the event loop."""

    def route(work: Callable[[Sent], object]) -> HTTPRouteHandler:
        async def handle(request: Call) -> Any:
            form = parse_qsl((await body_of(request)).decode(errors="replace"))
            return _response(await to_thread.run_sync(work, Sent.of(form)))

        return post(path)(handle)

    return route


def uploading(path: str, work: Callable[[Sent, bytes], object]) -> HTTPRouteHandler:
    """A route for a file, which is the whole body. A worker process reads it, and its name is no path."""

    async def handle(request: Call) -> Any:
        content = await body_of(request, limits.WEB_UPLOAD_BYTES)
        return _response(await request.app.state.workers.long.run(work, in_address(request), content))

    return post(path)(handle)


def _response(result: object) -> Response[Any]:
    """Text is sent as plain text, and other data as JSON."""
    if isinstance(result, Response):
        return result
    return Response(
        result, status_code=200, media_type=MediaType.TEXT if isinstance(result, str) else MediaType.JSON
    )


def going_to(path: str, values: Mapping[str, object], **controls: object) -> dict[str, str]:
    """The answer that sends a page's script on to another page."""
    return {"next": address(path, values, **controls)}


def html(text: str, status: int = 200) -> Response[str]:
    return Response(text, media_type=MediaType.HTML, status_code=status)


def page(call: Call, template: str, **context: object) -> Response[str]:
    return html(render(template, game_master=call.state.game_master, shared=call.state.shared, **context))


def download(content: bytes, name: str, media_type: str) -> Response[bytes]:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, media_type=media_type, headers=headers)
