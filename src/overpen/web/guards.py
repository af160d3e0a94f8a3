"""Who may reach the server, and what they may do."""

import secrets
from http import HTTPStatus
from typing import Self
from urllib.parse import quote, unquote, urlencode

from msgspec import Struct
from msgspec.structs import replace

from overpen.web.calls import Call, Refused, Reply
from overpen.web.routes import Route

LOOPBACK = "127.0.0.1"
KEY = "key"
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'self'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}

_STYLES = "/static/"  # The page that asks for a key needs them, and they hold nothing of the user's.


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
    def __init__(self, access: Access, port: int) -> None:
        self._access = access
        self._port = port
        self._cookie = f"overpen-{port}"  # Cookies ignore ports, so each server on a machine names its own.

    def admit(self, call: Call) -> Call:
        """The call, marked with who makes it. Raises if it may not pass."""
        # Another name that leads here is how a hostile page would get round the same-origin rule.
        if not self._access.answers_to(call.headers.get("host", "")):
            raise _forbidden("Use the address that overpen serve printed, not another name.")
        if _is_cross_origin(call) and not _follows_link(call):
            raise _forbidden("A page from another site may link to Overpen, but not use it.")
        if call.method == "GET" and call.path.startswith(_STYLES):
            return call
        if (keys := self._access.keys) is None:
            return replace(call, game_master=True)
        if _is_game_masters(self._key_of(call), keys):
            return replace(call, shared=True, game_master=True, links=self._access.links(keys, self._port))
        return replace(call, shared=True)

    def redirect_without_key(self, call: Call) -> Reply | None:
        """Moves a link's key into a cookie, so that a copied address does not give it away."""
        if not (call.shared and call.method == "GET" and call.is_browsing and KEY in dict(call.in_query)):
            return None
        rest = urlencode([pair for pair in call.in_query if pair[0] != KEY])
        path = quote("/" + unquote(call.path).lstrip("/"))
        cookie = f"{self._cookie}={self._key_of(call)}; Path=/; HttpOnly; SameSite=lax"
        headers = {"location": f"{path}?{rest}" if rest else path, "set-cookie": cookie}
        return Reply(status=HTTPStatus.SEE_OTHER, headers=headers)

    def _key_of(self, call: Call) -> str:
        scheme, _, bearer = call.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return bearer.strip()
        # Not `http.cookies`, which gives up at the first odd cookie of any other program on this machine.
        cookies = dict(each.strip().partition("=")[::2] for each in call.headers.get("cookie", "").split(";"))
        return dict(call.in_query).get(KEY) or cookies.get(self._cookie, "")


def check_rights(route: Route, call: Call) -> None:
    if route.writes(call) and not call.game_master:
        raise _forbidden("The players' link is read-only. Changes are made through the game master's link.")


def _forbidden(message: str) -> Refused:
    return Refused(HTTPStatus.FORBIDDEN, message)


def _is_cross_origin(call: Call) -> bool:
    """Browsers send these headers with every write. Scripts and bots send neither."""
    own = f"http://{call.headers['host']}"
    site = call.headers.get("sec-fetch-site", "none")
    return call.headers.get("origin", own) != own or site not in ("same-origin", "none")


def _follows_link(call: Call) -> bool:
    return call.method == "GET" and call.headers.get("sec-fetch-dest") == "document"


def _is_game_masters(key: str, keys: Keys) -> bool:
    if secrets.compare_digest(key.encode(), keys.game_master.encode()):
        return True
    if secrets.compare_digest(key.encode(), keys.players.encode()):
        return False
    raise Refused(
        HTTPStatus.UNAUTHORIZED,
        "Ask the game master for the link. It changes each time that Overpen is started.",
        headers={"www-authenticate": "Bearer"},
    )
