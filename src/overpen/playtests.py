"""Playtests and advice at a kept table, as the command line, Python and the web app all ask for them."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from overpen import tactics
from overpen.core.errors import InputError
from overpen.core.fight import COVER, SHOOTER, TARGET
from overpen.core.shelf import Shelf
from overpen.core.values import to_json
from overpen.lab.playtest.plan import USUAL_FIGHTS, Plan, plan_for
from overpen.lab.playtest.wording import described
from overpen.table import Entry, Table, replay
from overpen.tactics.playout import Event


class PlaytestRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Play a table's fight to its end, so many times for every combination of `vary`."""

    table: str | None = None
    fights: int = USUAL_FIGHTS
    turns: int = tactics.USUAL_TURNS
    seed: int | None = None
    vary: dict[str, list[Any] | str] = {}
    want: str | None = None
    revision: int | None = None
    id: Any = None


class RankedMove(Struct, frozen=True):
    """A legal move as the request that plays it, with its worth beside the piece's other moves, and why."""

    request: dict[str, Any]
    score: float
    reason: str


def planned(request: PlaytestRequest, shelf: Shelf) -> Plan:
    table, options = Table(request.table, shelf), asdict(request)
    asked = {name: options[name] for name in ("fights", "turns", "seed", "vary", "want")}
    return plan_for(table.name, table.fight(request.revision), shelf, **asked)


def _script(plan: Plan, cell: int, number: int) -> list[Event]:
    if not (0 <= cell < len(plan.variants) and 0 <= number < plan.fights):
        raise InputError("This playtest has no such fight.", "fight")
    return tactics.Playtester(plan.variants[cell].fight, plan.turns).script(plan.seed, number)


def fight_log(plan: Plan, shelf: Shelf, cell: int = 0, number: int = 0) -> list[Entry]:
    """One of the fights that are counted, move by move."""
    script = _script(plan, cell, number)
    return [entry for _, entry in replay.retold(plan.variants[cell].fight, script, shelf)]


def keep_fight(name: str, plan: Plan, shelf: Shelf, cell: int = 0, number: int = 0) -> Table:
    """One of the fights that are counted, as a new table."""
    script, variant = _script(plan, cell, number), plan.variants[cell]
    setting = f", with {described(variant.input)}" if variant.input else ""
    headline = f"Set up fight {number + 1} of a playtest of {plan.name}, from seed {plan.seed}{setting}."
    return replay.keep(name, variant.fight, script, headline, shelf)


def ranked_moves(table: Table, shooter: str | None) -> list[RankedMove]:
    """The legal moves of a piece, or of whoever acts now, best first."""
    ranked = []
    for advice in tactics.advise(table.fight(), shooter):
        move, roles = advice.move, advice.move.roles
        targets = {"targets": roles.targets} if roles.targets[1:] else {TARGET: roles.target}
        named = {SHOOTER: roles.actor, **targets, COVER: roles.cover}
        request = {"action": move.action.name, "table": table.name, "input": move.given}
        request |= {role: name for role, name in named.items() if name}
        ranked.append(RankedMove(to_json(request), advice.score, advice.reason))
    return ranked
