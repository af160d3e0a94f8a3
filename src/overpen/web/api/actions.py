"""Endpoints that resolve, weigh and compare actions."""

from http import HTTPMethod
from typing import Any

from anyio import to_thread
from litestar.exceptions import PermissionDeniedException

from overpen.core.action import Action
from overpen.core.form import Form
from overpen.requests import CompareRequest, Request
from overpen.table import fights, kinds
from overpen.web.api import shapes
from overpen.web.api.answers import answer_json, comparison_json
from overpen.web.api.endpoint import endpoint
from overpen.web.exchange import Call
from overpen.web.guards import READ_ONLY
from overpen.web.library import LIBRARY
from overpen.web.views.controls import choices_of, default_of
from overpen.web.views.games import actions_by_game


@endpoint(HTTPMethod.POST, "/run", shapes.Answer, shapes.Needs, shapes.Odds, takes=Request)
async def run(call: Call, body: Request) -> Any:
    """Resolve an action, ask for its dice, or give its odds."""
    if body.writes and not call.state.game_master:
        raise PermissionDeniedException(READ_ONLY)
    if body.wants_odds:
        return await call.app.state.workers.long.run(answer_json, body)
    return await to_thread.run_sync(answer_json, body)


@endpoint(HTTPMethod.POST, "/compare", shapes.Comparison, takes=CompareRequest)
async def compare(call: Call, body: CompareRequest) -> Any:
    """Give an action's odds for every combination of some inputs."""
    return await call.app.state.workers.long.run(comparison_json, body)


@endpoint(HTTPMethod.GET, "/actions", shapes.Offer)
def list_actions() -> shapes.Offer:
    """List every action and kind of piece with its inputs, and the ready-made fights."""
    return shapes.Offer(
        [_action_info(action) for actions in actions_by_game().values() for action in actions],
        [
            shapes.FormInfo(kind.name, kind.summary, _inputs(kind.form), dict(kind.example))
            for kind in kinds()
        ],
        [fight.name for fight in fights()],
    )


def _action_info(action: Action[Any, Any]) -> shapes.ActionInfo:
    results = list(action.result.__struct_fields__)
    inputs = _inputs(action.form)
    return shapes.ActionInfo(
        action.name, action.summary, inputs, dict(action.example), list(action.rolls), results
    )


def _inputs(form: Form[Any]) -> list[shapes.InputInfo]:
    """Defaults and choices are those of the default rule set."""
    rules = form.rules(None, LIBRARY)
    inputs = []
    for name, field in form.fields.items():
        default, choices = default_of(field, rules), choices_of(form, field, rules, LIBRARY)
        inputs.append(
            shapes.InputInfo(name, field.about.help, field.required and default is None, default, choices)
        )
    return inputs


ENDPOINTS = [run, compare, list_actions]
