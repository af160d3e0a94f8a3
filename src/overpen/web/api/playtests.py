"""Endpoints that play a table by machine. Neither changes it."""

from http import HTTPMethod
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from overpen.core import limits
from overpen.lab.playtest.running import continued
from overpen.playtests import PlaytestRequest, RankedMove, planned, ranked_moves
from overpen.table import Table
from overpen.web.api.endpoint import Endpoints
from overpen.web.api.shapes import Values
from overpen.web.library import LIBRARY
from overpen.web.routes import Work

ENDPOINTS = Endpoints()


class Estimate(Struct):
    """A mean, and its 95% interval."""

    mean: float
    interval: tuple[float, float]


class PlaytestCell(Struct):
    """A game may add figures of its own. `difference` has each figure less that of the `baseline` cell."""

    input: Values
    wins: dict[str, Estimate]
    draws: Estimate
    turns: Estimate
    rolls: Estimate
    dice: Estimate
    pieces: dict[str, Values]
    teams: dict[str, Values]
    baseline: int | UnsetType = UNSET
    difference: Values | UnsetType = UNSET
    meets: bool | UnsetType = UNSET
    unsure: bool | UnsetType = UNSET


class Playtest(Struct):
    """If time ran out, it is `stopped`, and `fights` are those that were played."""

    table: str
    fights: int
    seed: int
    stopped: bool
    cells: list[PlaytestCell]
    want: Values | None
    verdict: list[str]
    warnings: list[str]
    left_out: list[str]


class AdviceRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Without them, the current table and the piece that acts now."""

    table: str | None = None
    shooter: str | None = None
    id: Any = None


class Moves(Struct):
    moves: list[RankedMove]


@ENDPOINTS.add(HTTPMethod.POST, "/playtest", Playtest, takes=PlaytestRequest, work=Work.LONG)
def playtest(body: PlaytestRequest) -> Any:
    """Play a table's fight to its end many times, as rules and pieces vary."""
    return continued(planned(body, LIBRARY), None, limits.WEB_PLAYTEST_SECONDS).to_json()


@ENDPOINTS.add(HTTPMethod.POST, "/advise", Moves, takes=AdviceRequest, work=Work.LIVE)
def advise(body: AdviceRequest) -> Moves:
    """Rank a piece's legal moves, each as a request that plays it."""
    return Moves(ranked_moves(Table(body.table, LIBRARY), body.shooter))
