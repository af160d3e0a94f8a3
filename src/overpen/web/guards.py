"""Who may reach the server, and what they may do. Every request passes here first."""

import secrets
from typing import Self
from urllib.parse import quote, urlencode

from litestar import Request, Response
from litestar.datastructures import MutableScopeHeaders
from litestar.enums import ScopeType
from litestar.exceptions import HTTPException, NotAuthorizedException, PermissionDeniedException
from litestar.response import Redirect
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from msgspec import Struct

from overpen.web.exchange import Call, is_browsing
from overpen.web.refusals import refusal

LOOPBACK = "127.0.0.1"
KEY = "key"
READ_ONLY = "The players' link is read-only. Changes are made through the game master's link."

_STYLES = "/static/"  # The page that asks for a key needs them, and they hold nothing of the user's.
_READING = ("GET", "HEAD")
# These are posted, but only calculate; the first refuses a player's change to a table itself.
_CALCULATIONS = ("/api/v1/run", "/api/v1/compare")
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Keys(Struct, frozen=True):
    """The secrets in the two links of a shared server. They last until it stops."""

    game_master: str
    players: str

    @classmethod
    def new(cls) -> Self:
        return cls(secrets.token_urlsafe(16), secrets.token_urlsafe(16))


class Access(Struct, frozen=True):
    """The addresses on the local network that the server answers at, and the keys if it is shared."""

    addresses: tuple[str, ...] = ()
    keys: Keys | None = None

    def answers_to(self, host: str) -> bool:
        name, colon, port = host.lower().rpartition(":")
        if not (colon and port.isdecimal()):
            name = host.lower()
        return name in ("localhost", LOOPBACK, "[::1]", *self.addresses)

    def links(self, keys: Keys, port: int) -> dict[str, str]:
        """Each link, by whom it is for."""
        start = f"http://{(*self.addresses, LOOPBACK)[0]}:{port}"
        return {
            "Game master": f"{start}/?{KEY}={keys.game_master}",
            "Players": f"{start}/table?{KEY}={keys.players}",
        }


class Guard:
    """Wraps the whole app, so that no route, static file or error page can be left outside it."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        call: Call = Request(scope)
        scope.setdefault("state", {}).update(game_master=False, shared=False)
        try:
            answer = self._admit(call)
        except HTTPException as error:
            answer = refusal(call, error)
        app = answer.to_asgi_response(None, call) if answer else self._app
        await app(scope, receive, send_with_headers)

    def _admit(self, call: Call) -> Response[str] | Redirect | None:
        """Raises if the call may not pass. A browser that follows a link is sent on without the key."""
        # Another name that leads here is how a hostile page would get round the same-origin rule.
        if not self._access.answers_to(call.headers.get("host", "")):
            raise PermissionDeniedException("Use the address that overpen serve printed, not another name.")
        if _is_cross_origin(call) and not _follows_link(call):
            raise PermissionDeniedException("A page from another site may link to Overpen, but not use it.")
        if call.method in _READING and call.scope["path"].startswith(_STYLES):
            return None
        keys = self._access.keys
        game_master = keys is None or _is_game_masters(_key_of(call), keys)
        call.state.update(game_master=game_master, shared=keys is not None)
        if not (game_master or call.method in _READING or call.scope["path"] in _CALCULATIONS):
            raise PermissionDeniedException(READ_ONLY)
        if keys and KEY in call.query_params and call.method in _READING and is_browsing(call):
            return _keep_key_in_cookie(call)
        return None


def _is_cross_origin(call: Call) -> bool:
    """Browsers send these headers with every write. Scripts and bots send neither."""
    own = f"http://{call.headers['host']}"
    site = call.headers.get("sec-fetch-site", "none")
    return call.headers.get("origin", own) != own or site not in ("same-origin", "none")


def _follows_link(call: Call) -> bool:
    return call.method in _READING and call.headers.get("sec-fetch-dest") == "document"


def _key_of(call: Call) -> str:
    scheme, _, bearer = call.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return bearer.strip()
    return str(call.query_params.get(KEY) or call.cookies.get(_cookie_name(call), ""))


def _is_game_masters(key: str, keys: Keys) -> bool:
    if secrets.compare_digest(key.encode(), keys.game_master.encode()):
        return True
    if secrets.compare_digest(key.encode(), keys.players.encode()):
        return False
    raise NotAuthorizedException(
        "Ask the game master for the link. It changes each time that Overpen is started.",
        headers={"www-authenticate": "Bearer"},
    )


def _cookie_name(call: Call) -> str:
    """Cookies ignore ports, so each server on a machine names its own."""
    _, port = call.scope["server"] or ("", None)
    return f"overpen-{port}"


def _keep_key_in_cookie(call: Call) -> Redirect:
    """Takes the key out of the address bar, so that a copied address does not give it away."""
    rest = urlencode([pair for pair in call.query_params.multi_items() if pair[0] != KEY])
    path = quote("/" + call.scope["path"].lstrip("/"))
    redirect = Redirect(f"{path}?{rest}" if rest else path, status_code=303)
    redirect.set_cookie(_cookie_name(call), _key_of(call), httponly=True, samesite="lax")
    return redirect
