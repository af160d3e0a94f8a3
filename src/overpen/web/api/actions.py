"""Endpoints that resolve an action, give its odds, and compare it over its inputs."""

from http import HTTPMethod
from typing import Any

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice.budget import Budget
from overpen.core.form import Form
from overpen.games import actions_by_game
from overpen.requests import CompareRequest, Request, answer
from overpen.table import fights, kinds
from overpen.web.api import shapes
from overpen.web.api.endpoint import Endpoints
from overpen.web.forms.layout import default_of
from overpen.web.forms.odds import bounded_comparison
from overpen.web.library import LIBRARY
from overpen.web.routes import Work

ENDPOINTS = Endpoints()


_BUDGET = Budget(seconds=limits.WEB_API_SECONDS, sampling_seconds=limits.WEB_API_SECONDS)


def _classify(body: Request) -> tuple[Work, bool]:
    return Work.LONG if body.wants_odds else Work.QUICK, body.writes


@ENDPOINTS.add(
    HTTPMethod.POST, "/run", shapes.Answer, shapes.Needs, shapes.Odds, takes=Request, classify=_classify
)
def run(body: Request) -> Any:
    """Resolve an action, ask for its dice, or give its odds."""
    return answer(body, LIBRARY, _BUDGET)


@ENDPOINTS.add(HTTPMethod.POST, "/compare", shapes.Comparison, takes=CompareRequest, work=Work.LONG)
def compare(body: CompareRequest) -> Any:
    """Give an action's odds for every combination of some inputs."""
    return bounded_comparison(body).to_json(body.long_fractions)


@ENDPOINTS.add(HTTPMethod.GET, "/actions", shapes.Offer)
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
        default = default_of(field, rules)
        choices = [] if field.about.shelf else form.choices(name, rules, LIBRARY)
        inputs.append(
            shapes.InputInfo(name, field.about.help, field.required and default is None, default, choices)
        )
    return inputs
