"""Listening: on this machine alone, or on the local network too."""

import errno
import os
import socket
from contextlib import ExitStack
from ipaddress import IPv4Address

import ifaddr
import uvicorn

from overpen.core.errors import InputError
from overpen.web.asgi import Application
from overpen.web.guards import KEY, LOOPBACK, Access, Guard, Keys
from overpen.web.pages.study import STUDY_RUNNER

USUAL_PORT = 8266
_PORTS_TRIED = 20


def local_addresses() -> tuple[str, ...]:
    """This machine's addresses that the internet cannot reach, the likeliest to be the Wi-Fi first."""
    found = {IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4}
    local = [str(ip) for ip in sorted(found) if not (ip.is_global or ip.is_loopback or ip.is_link_local)]
    return tuple(sorted(local, key=lambda address: not address.startswith("192.168.")))


class Server:
    """Listens from the moment that it is made, so its address can be opened before it runs."""

    def __init__(self, port: int | None = None, *, share: bool = False) -> None:
        self.access = Access(local_addresses(), Keys.new()) if share else Access()
        self._sockets = _listen(self.access.addresses, port)
        self.port: int = self._sockets[0].getsockname()[1]
        config = uvicorn.Config(
            Application(Guard(self.access, self.port)),
            lifespan="off",
            log_level="warning",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = uvicorn.Server(config)

    @property
    def url(self) -> str:
        """The address for a browser on this machine."""
        keys = self.access.keys
        return f"http://{LOOPBACK}:{self.port}/" + (f"?{KEY}={keys.game_master}" if keys else "")

    def run(self) -> None:
        """Serve until interrupted or stopped."""
        # Workers start as `python -m`, which would import any random.py in the user's current folder.
        os.environ["PYTHONSAFEPATH"] = "1"
        try:
            self._uvicorn.run(self._sockets)
        finally:
            STUDY_RUNNER.stop()

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _listen(addresses: tuple[str, ...], port: int | None) -> list[socket.socket]:
    """Sockets on the given port, or else on the first free one from the usual."""
    for tried in range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return _sockets(addresses, tried)
        except OSError as error:
            why = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
    raise InputError(f"Port {tried} {why}. Give another with --port, or 0 for any that is free.", "port")


def _sockets(addresses: tuple[str, ...], port: int) -> list[socket.socket]:
    with ExitStack() as opened:
        first = opened.enter_context(socket.create_server((LOOPBACK, port)))
        port = first.getsockname()[1]
        others = [opened.enter_context(socket.create_server((ip, port))) for ip in addresses]
        opened.pop_all()
    for listener in (first, *others):
        # Otherwise each answer's body waits for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return [first, *others]
