"""Counting a phase's actions. Going over is a warning, since the game master rules."""

from enum import Enum

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.turn import TURNS, Combatant, combatant, zone_of


class Cost(Enum):
    NOTHING = "no action"
    MOVEMENT = "movement"
    FREE = "a free action"
    SIMPLE = "a simple action"
    COMPLEX = "a complex action"
    EXCLUSIVE = "an exclusive complex action"


def _in_actions(fight: Fight, cost: Cost) -> int:
    if cost in (Cost.COMPLEX, Cost.EXCLUSIVE):
        return rules_of(fight).phase.simple_actions
    return int(cost is Cost.SIMPLE)


def overruns(fight: Fight, name: str, *costs: Cost) -> list[str]:
    """Why these actions do not fit. There are no phases until initiative is rolled."""
    allowed, used = rules_of(fight).phase, combatant(fight, name).phase
    if (zone := zone_of(fight, name)) and costs != (Cost.NOTHING,):
        return [f"{name} is suppressing {zone}, an exclusive action that allows no other in its phase."]
    if not fight.turn(TURNS).turn:
        return []
    if Cost.EXCLUSIVE in costs and (used.actions or used.free_actions):
        return [f"Suppression is an exclusive action, and {name} has already acted in this phase."]
    left, over = max(allowed.simple_actions - used.actions, 0), []
    for cost in costs:
        if _in_actions(fight, cost) > left:
            has = f"only {left} of its {allowed.simple_actions} simple actions" if left else "no actions"
            over.append(f"This is {cost.value}, and {name}'s phase has {has} left.")
        if cost is Cost.FREE and used.free_actions >= allowed.free_actions:
            over.append(f"This takes a free action, and {name}'s phase has none left.")
    return over


def fits(fight: Fight, name: str | None, *costs: Cost) -> bool:
    """Whether a move is one to list."""
    return name is not None and not overruns(fight, name, *costs)


def actor_of(fight: Fight, roles: Roles) -> Combatant:
    if roles.actor is None:
        raise InputError("Name whoever makes this move as the shooter.", "shooter")
    return combatant(fight, roles.actor)


def character_of(fight: Fight, roles: Roles) -> Character:
    actor = actor_of(fight, roles)
    assert isinstance(actor, Character)
    return actor


def if_it_fits(fight: Fight, roles: Roles, cost: Cost, *choices: Values) -> tuple[Values, ...]:
    return choices if fits(fight, roles.actor, cost) else ()


def check_up(fight: Fight, name: str, verb: str) -> None:
    if combatant(fight, name).condition.down:
        state, tracks = ("down", "boxes or stun") if fight.piece(name, Character) else ("destroyed", "boxes")
        raise InputError(f"{name} is {state}, and cannot {verb}. Set {tracks} to overrule that.", "shooter")


def check_action(fight: Fight, name: str | None, verb: str, *costs: Cost) -> list[str]:
    """Refuse someone who is down, and warn of one who is out of turn or out of actions."""
    if name is None:
        return []
    check_up(fight, name, verb)
    acting = fight.turn(TURNS).acting
    in_turn = acting in (None, name) or costs == (Cost.FREE,)
    does = "fires" if verb == "fire" else "acts"
    return [f"{name} {does} out of turn: {acting} acts now."] * (not in_turn) + overruns(fight, name, *costs)


def tell_cost(dice: Dice, fight: Fight, name: str | None, *costs: Cost) -> None:
    if name is None or not fight.turn(TURNS).turn or costs == (Cost.NOTHING,):
        return
    used = combatant(spend(fight, Roles(name), *costs), name).phase.actions
    left = max(rules_of(fight).phase.simple_actions - used, 0)
    note = dice.house if Cost.EXCLUSIVE in costs else dice.book
    template = "This is {}, which leaves {} with {:simple action|simple actions} in this phase."
    note(template, " and ".join(cost.value for cost in costs), name, left)


def spend(fight: Fight, roles: Roles, *costs: Cost) -> Fight:
    """Any action loses an aim. The targets are those of an attack, which later ones must count."""
    if roles.actor is None or costs == (Cost.NOTHING,):
        return fight
    phase = combatant(fight, roles.actor).phase.without_aim()
    if fight.turn(TURNS).turn:
        phase = replace(
            phase,
            actions=phase.actions + sum(_in_actions(fight, cost) for cost in costs),
            free_actions=phase.free_actions + costs.count(Cost.FREE),
            attacked=tuple(dict.fromkeys((*phase.attacked, *roles.targets[:1]))),
        )
    return fight.change(roles.actor, phase=phase)
