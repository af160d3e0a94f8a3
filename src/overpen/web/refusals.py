"""How a fault reaches the caller: as a page for a person, and otherwise in the API's error shape."""

import logging
from http import HTTPStatus

import msgspec
from litestar import MediaType, Response
from litestar.exceptions import HTTPException

from overpen.core.errors import InputError, OverpenError, StorageError
from overpen.table import NoSuchTable, StaleRevision
from overpen.web.exchange import Call, is_browsing, page

_STATUSES: dict[type[OverpenError], HTTPStatus] = {
    NoSuchTable: HTTPStatus.NOT_FOUND,
    StaleRevision: HTTPStatus.CONFLICT,
    InputError: HTTPStatus.BAD_REQUEST,
    OverpenError: HTTPStatus.UNPROCESSABLE_ENTITY,
}
_PLAINER = {
    HTTPStatus.NOT_FOUND: "There is nothing at this address.",
    HTTPStatus.METHOD_NOT_ALLOWED: "This address does not take that method.",
}


def refusal(call: Call, fault: Exception) -> Response[str]:
    status, error = _status_and_error(fault)
    if isinstance(error, StorageError) and not call.state.game_master:
        error = StorageError("The game master's data cannot be read.")  # The full message has its path.
    if is_browsing(call):
        response = page(
            call, "refusal.html", message=error.message, admitted=status != HTTPStatus.UNAUTHORIZED
        )
    else:
        shape = call.state.get("echo", {}) | error.to_json()
        response = Response(msgspec.json.encode(shape).decode(), media_type=MediaType.JSON)
    response.status_code = status
    response.headers.update(getattr(fault, "headers", None) or {})
    return response


def _status_and_error(fault: Exception) -> tuple[int, OverpenError]:
    if isinstance(fault, OverpenError):
        return next(status for kind, status in _STATUSES.items() if isinstance(fault, kind)), fault
    if isinstance(fault, HTTPException):
        return fault.status_code, OverpenError(_PLAINER.get(HTTPStatus(fault.status_code), fault.detail))
    logging.getLogger(__name__).error("A request failed.", exc_info=fault)
    message = "Overpen has a bug. The terminal that it runs in has the details."
    return HTTPStatus.INTERNAL_SERVER_ERROR, OverpenError(message)
