"""An action's outcome, and the question for a roll of real dice."""

from collections.abc import Mapping, Sequence
from typing import Any

from overpen.core.dice.rolled import RollNeeded, new_seed
from overpen.core.odds.offers import Offer
from overpen.core.values import from_json
from overpen.requests import Request, offered, play
from overpen.web.library import LIBRARY
from overpen.web.views.html import render
from overpen.web.views.sent import Sent


def dice_in(sent: Sent) -> dict[str, Any]:
    """The seed is chosen here, so that it stays the same while dice are asked for one roll at a time."""
    seed, ask = sent.number("seed"), bool(sent.text("ask"))
    return {"rolls": sent.rolls(), "seed": new_seed() if ask and seed is None else seed, "ask": ask}


def asking(needed: RollNeeded, seed: int | None, sent: Sent, offers: Sequence[Offer] = ()) -> str:
    return render("parts/ask.html", needed=needed, offers=offers, seed=seed, typed=sent.all("roll"))


def outcome_html(action: str, sent: Sent, roles: Mapping[str, object]) -> str:
    """The outcome, or the question for the next roll. `roles` places it at a table."""
    request = from_json({"action": action, "input": sent.inputs, **dice_in(sent), **roles}, Request)
    try:
        return render("parts/outcome.html", answer=play(request, LIBRARY), typed=sent.all("roll"))
    except RollNeeded as needed:
        return asking(needed, request.seed, sent, offered(request, needed, LIBRARY))
