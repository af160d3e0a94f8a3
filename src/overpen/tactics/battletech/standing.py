"""Whether a fallen 'Mech tries to get up."""

from collections.abc import Iterator

from overpen.core.fight import Fight, Roles
from overpen.core.pieces import Tactic
from overpen.fight import Move, declare
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.piece import MechPiece, rules_of
from overpen.games.battletech.table.turn import done_by, mech_in, turn_of
from overpen.games.battletech.turn.actions import MOVE, STAND
from overpen.games.battletech.turn.moving import StandInputs
from overpen.games.battletech.turn.piloting import Footing
from overpen.tactics.battletech.fates import chance_to_stand, fires_lying_down
from overpen.tactics.battletech.strength import cost_of_landing, strength_of
from overpen.tactics.game import Advice, as_percent

# What it costs to stay down, in turns of the 'Mech's own fire.
_FIRING_PRONE = 0.8
_UNABLE_TO_FIRE = 4


def tries(fight: Fight, name: str) -> bool:
    """A steady 'Mech goes on trying while it has the MP, unless no roll could do it."""
    mech, stands = mech_in(fight, name), _chance(fight, name)
    return stands > 0 and (mech.tactic is Tactic.STEADY or _gain(mech, rules_of(fight), stands) > 0)


def declared(fight: Fight, name: str) -> Move[StandInputs, Footing]:
    return declare(fight, STAND, Roles(name), {})


def advice(fight: Fight, name: str) -> Iterator[Advice]:
    mech = mech_in(fight, name)
    if stands := _chance(fight, name):
        gain = _gain(mech, rules_of(fight), stands)
        reason = f"The chance to get up is {as_percent(stands)}." + " If it fails, it falls again." * (
            stands < 1
        )
        # One that has chosen to stay down must not keep the next 'Mech waiting.
        if gain > 0 or not mech.moved:
            yield Advice(declared(fight, name), gain, reason + " Staying down is better." * (gain <= 0))
    if mech.prone and not mech.moved and turn_of(fight).now:
        reason = "Stay down, and risk no fall." if stands else "Stay down: it cannot get up in this turn."
        yield Advice(declare(fight, MOVE, Roles(name), {"moved": Moved.NONE.value}), 0, reason)


def _chance(fight: Fight, name: str) -> float:
    mech, rules = mech_in(fight, name), rules_of(fight)
    if not mech.prone or mech.why_idle(rules) or mech.moved is Moved.JUMPED:
        return 0
    return chance_to_stand(mech, rules, mech.heat, done_by(fight, name).spent + mech.hexes)


def _gain(mech: MechPiece, rules: Rules, stands: float) -> float:
    turns = _FIRING_PRONE if fires_lying_down(mech, rules) else _UNABLE_TO_FIRE
    return stands * turns * strength_of(mech, rules).threat - (1 - stands) * cost_of_landing(mech, rules)
