"""The API's routes, and the OpenAPI document that describes them."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from overpen.core.action import Action
from overpen.core.fields import Field
from overpen.core.shelf import RULES
from overpen.core.values import to_json
from overpen.core.version import VERSION
from overpen.games import actions_by_game
from overpen.web.api import actions, playtests, shapes, tables
from overpen.web.api.endpoint import Endpoint
from overpen.web.calls import API, Call
from overpen.web.routes import Routes

Schema = dict[str, Any]

ENDPOINTS = [*actions.ENDPOINTS, *playtests.ENDPOINTS, *tables.ENDPOINTS]
ROUTES = Routes(ENDPOINTS)

_SCHEMAS = "#/components/schemas/"
_JSON_TYPES = {int: "integer", float: "number", bool: "boolean"}


def document() -> Schema:
    used = (kind for each in ENDPOINTS for kind in (each.takes, *each.gives) if kind)
    kinds = list(dict.fromkeys([shapes.Refusal, *used]))
    references, schemas = msgspec.json.schema_components(kinds, ref_template=_SCHEMAS + "{name}")
    by_kind = dict(zip(kinds, references, strict=True))
    offered = [action for group in actions_by_game().values() for action in group]
    schemas |= {action.name: _inputs(action) for action in offered}
    for request in ("Request", "CompareRequest"):
        schemas[request]["anyOf"] = [_naming(action) for action in offered]
    paths: dict[str, Schema] = {}
    for each in ENDPOINTS:
        paths.setdefault(each.path, {})[each.method.lower()] = _operation(each, by_kind)
    examples = {action.name: {"value": _example(action)} for action in offered}
    paths[f"{API}/run"]["post"]["requestBody"]["content"]["application/json"]["examples"] = examples
    key = {"type": "http", "scheme": "bearer", "description": "The key in a shared server's link."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Overpen", "version": VERSION},
        "paths": paths,
        "security": [{}, {"key": []}],
        "components": {"schemas": schemas, "securitySchemes": {"key": key}},
    }


def _operation(each: Endpoint, schemas: Mapping[type, Schema]) -> Schema:
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
        for name in re.findall(r"{(\w+)}", each.path)
    ]
    in_query = [{"name": name, "in": "query", "schema": {"type": "integer"}} for name in each.numbers]
    answers = [schemas[kind] for kind in each.gives]
    operation = {
        "operationId": each.handle.__name__,
        "summary": each.handle.__doc__,
        "parameters": in_path + in_query,
        "responses": {
            str(each.status.value): _json("The answer.", {"anyOf": answers} if answers[1:] else answers[0]),
            "4XX": _json("What is wrong, and the field at fault.", schemas[shapes.Refusal]),
        },
    }
    return operation | ({"requestBody": _json("The request.", schemas[each.takes])} if each.takes else {})


def _json(description: str, schema: Schema) -> Schema:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _naming(action: Action[Any, Any]) -> Schema:
    return {"properties": {"action": {"const": action.name}, "input": {"$ref": _SCHEMAS + action.name}}}


def _example(action: Action[Any, Any]) -> Schema:
    return {"action": action.name, "input": to_json(action.example)}


def _inputs(action: Action[Any, Any]) -> Schema:
    """None is marked as required, since a table or a comparison may supply any of them."""
    properties = {name: _input(field) for name, field in action.form.fields.items()}
    return {
        "type": "object",
        "description": action.summary,
        "properties": properties,
        "additionalProperties": False,
    }


def _input(field: Field) -> Schema:
    schema: Schema = {"description": field.about.help}
    if field.kind in _JSON_TYPES:
        bounds = {} if field.kind is bool else {"minimum": field.about.low, "maximum": field.about.high}
        return schema | {"type": _JSON_TYPES[field.kind], **bounds}
    if field.name != RULES and not field.about.table and (choices := field.choices()):
        return schema | {"enum": choices}
    return schema


@ROUTES.get(f"{API}/openapi.json")
def served(call: Call) -> Schema:
    return document()
