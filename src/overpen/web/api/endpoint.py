"""An endpoint is declared once, and both its route and its part of the OpenAPI document come from that."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from http import HTTPMethod, HTTPStatus
from typing import Any

import msgspec
from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.fields import read_value
from overpen.core.values import to_json
from overpen.requests import read_json, read_request
from overpen.web.calls import API, Call, Reply, json
from overpen.web.refusals import refusal
from overpen.web.routes import Handler, Route, Work


class Endpoint(Route, frozen=True, kw_only=True):
    """`handle` takes the names in the path, the `numbers` in the query, and the `body` if there is one.

    `classify` is for an endpoint whose body decides its kind of work, and whether it writes.
    """

    gives: tuple[type, ...]
    takes: type[Struct] | None = None
    numbers: tuple[str, ...] = ()
    status: HTTPStatus = HTTPStatus.OK
    classify: Callable[[Any], tuple[Work, bool]] | None = None

    def work_for(self, call: Call) -> Work:
        return self.classify(self._arguments(call)["body"])[0] if self.classify else self.work

    def writes(self, call: Call) -> bool:
        return self.classify(self._arguments(call)["body"])[1] if self.classify else super().writes(call)

    def reply(self, call: Call, names: dict[str, str]) -> Reply:
        answer = self.handle(**names, **self._arguments(call))
        return json(self._echo(call) | to_json(answer), self.status)

    def refuse(self, call: Call, fault: Exception) -> Reply:
        return refusal(call, fault, self._echo(call))

    def _arguments(self, call: Call) -> dict[str, Any]:
        given = dict(call.in_query)
        arguments = {name: read_value(given[name], int, name) for name in self.numbers if name in given}
        if self.takes:
            arguments["body"] = read_request(read_json(call.content or b"{}", self.most_bytes), self.takes)
        return arguments

    def _echo(self, call: Call) -> dict[str, object]:
        """A request's `id` comes back with its answer, and with its refusal."""
        if self.takes and "id" in self.takes.__struct_fields__:
            with suppress(InputError, RecursionError):
                if isinstance(data := read_json(call.content), Mapping) and "id" in data:
                    return {"id": msgspec.Raw(msgspec.json.encode(data["id"]))}
        return {}


class Endpoints(list[Endpoint]):
    def add(self, method: HTTPMethod, path: str, *gives: type, **more: Any) -> Callable[[Handler], Handler]:
        """Declares a function to be an endpoint. Its docstring is its summary."""

        def declare(handle: Handler) -> Handler:
            self.append(Endpoint(method.value, API + path, handle, gives=gives, **more))
            return handle

        return declare
