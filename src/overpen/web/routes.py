"""A route is a plain function from a call to its reply. A server or a browser decides where it runs."""

from collections.abc import Callable, Iterable
from enum import StrEnum, auto
from http import HTTPStatus
from typing import TypeVar
from urllib.parse import unquote

from msgspec import Struct

from overpen.core import limits
from overpen.web.calls import Call, Refused, Reply, as_reply
from overpen.web.refusals import refusal

Handler = TypeVar("Handler", bound=Callable[..., object])


class Work(StrEnum):
    """Only quick work runs beside the pages. Live and long work can be stopped, so it must not write."""

    QUICK = auto()
    LIVE = auto()  # The odds beside a form.
    LONG = auto()
    UPLOAD = auto()  # The body is one file.


class Route(Struct, frozen=True):
    """`handle` takes the call, and each `{name}` in the path."""

    method: str
    path: str
    handle: Callable[..., object]
    work: Work = Work.QUICK

    def names_in(self, path: str) -> dict[str, str] | None:
        """What a path has for each name, if it is this route's. The `%2F` in a name is not a slash."""
        wanted, given = self.path.strip("/").split("/"), path.strip("/").split("/")
        if len(wanted) != len(given):
            return None
        names = {}
        for want, part in zip(wanted, map(unquote, given), strict=True):
            if want.startswith("{") and part:
                names[want[1:-1]] = part
            elif want != part:
                return None
        return names

    def work_for(self, call: Call) -> Work:
        return self.work

    def writes(self, call: Call) -> bool:
        return self.method != "GET" and self.work_for(call) in (Work.QUICK, Work.UPLOAD)

    @property
    def most_bytes(self) -> int:
        return limits.WEB_UPLOAD_BYTES if self.work is Work.UPLOAD else limits.REQUEST_BYTES

    def check_size(self, size: int) -> None:
        if size > (most := self.most_bytes):
            raise Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"This may be at most {most:,} bytes.")

    def answer(self, call: Call) -> Reply:
        try:
            return self.reply(call, self.names_in(call.path) or {})
        except Exception as fault:
            return self.refuse(call, fault)

    def reply(self, call: Call, names: dict[str, str]) -> Reply:
        return as_reply(self.handle(call, **names))

    def refuse(self, call: Call, fault: Exception) -> Reply:
        return refusal(call, fault)


class Routes(list[Route]):
    """The routes of one module, which its decorators add to."""

    def get(self, path: str, work: Work = Work.QUICK) -> Callable[[Handler], Handler]:
        return self._adding("GET", path, work)

    def post(self, path: str, work: Work = Work.QUICK) -> Callable[[Handler], Handler]:
        return self._adding("POST", path, work)

    def _adding(self, method: str, path: str, work: Work) -> Callable[[Handler], Handler]:
        def add(handle: Handler) -> Handler:
            self.append(Route(method, path, handle, work))
            return handle

        return add


def find_route(routes: Iterable[Route], call: Call) -> Route:
    """Of two routes that fit, the one with fewer names is taken."""
    fitting = [route for route in routes if route.names_in(call.path) is not None]
    if not fitting:
        raise Refused(HTTPStatus.NOT_FOUND)
    if taking := [route for route in fitting if route.method == call.method]:
        return min(taking, key=lambda route: route.path.count("{"))
    allowed = {"allow": ", ".join(sorted({route.method for route in fitting}))}
    raise Refused(HTTPStatus.METHOD_NOT_ALLOWED, "This address does not take that method.", allowed)
