"""The API's calculations, in a form that a worker process can run."""

from typing import Any

from overpen.core import limits
from overpen.core.dice.budget import Budget
from overpen.requests import CompareRequest, Request, answer
from overpen.web.library import LIBRARY
from overpen.web.views.comparison import bounded

_BUDGET = Budget(seconds=limits.WEB_API_SECONDS, sampling_seconds=limits.WEB_API_SECONDS)


def answer_json(request: Request) -> dict[str, Any]:
    return answer(request, LIBRARY, _BUDGET)


def comparison_json(request: CompareRequest) -> dict[str, Any]:
    return bounded(request).to_json(request.long_fractions)
