"""How a fault reaches the caller: as a page for a person, and otherwise in the API's error shape."""

import logging
from collections.abc import Mapping
from copy import copy
from http import HTTPStatus

from msgspec.structs import replace

from overpen.core.errors import InputError, OverpenError, StorageError
from overpen.table import NoSuchTable, StaleRevision
from overpen.web.calls import API, Call, Refused, Reply, json, page
from overpen.web.wording import for_a_page

_STATUSES: dict[type[OverpenError], HTTPStatus] = {
    NoSuchTable: HTTPStatus.NOT_FOUND,
    StaleRevision: HTTPStatus.CONFLICT,
    InputError: HTTPStatus.BAD_REQUEST,
    OverpenError: HTTPStatus.UNPROCESSABLE_ENTITY,
}


def refusal(call: Call, fault: Exception, echo: Mapping[str, object] | None = None) -> Reply:
    error = fault if isinstance(fault, OverpenError) else _bug(call, fault)
    if isinstance(error, Refused):
        status, headers = error.status, error.headers
    else:
        status, headers = next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), {}
    if isinstance(error, StorageError) and not call.game_master:
        error = StorageError("The game master's data cannot be read.")  # The full message has its path.
    if not call.path.startswith(API):
        error = copy(error)
        error.message = for_a_page(error.message)
    if call.is_browsing:
        reply = page(call, "refusal.html", message=error.message, admitted=status != HTTPStatus.UNAUTHORIZED)
    else:
        reply = json({**(echo or {}), **error.to_json()})
    return replace(reply, status=status, headers=headers)


def _bug(call: Call, fault: Exception) -> Refused:
    logging.getLogger(__name__).error("A request failed.", exc_info=fault)
    log = "The browser's console" if call.in_browser else "The terminal that it runs in"
    return Refused(HTTPStatus.INTERNAL_SERVER_ERROR, f"Overpen has a bug. {log} has the details.")
