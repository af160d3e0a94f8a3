"""A zone of suppressive fire, which stays on the table for a turn and ties up its shooter."""

from msgspec.structs import replace

from overpen.core.dice import NO_DICE
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Kind, Roles
from overpen.core.form import Values
from overpen.core.limits import RATING
from overpen.core.pieces import Card
from overpen.core.shelf import Shelf
from overpen.games.shadowrun.inputs import Area, Conditions, Gun
from overpen.games.shadowrun.rate_of_fire import rate_of_fire
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.suppression import declare
from overpen.games.shadowrun.table.carrying import weapon_for
from overpen.games.shadowrun.table.guns import after_firing, check_shooter, draw_gunner
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.table.turn import TURNS, Zone, combatant, combatants, count_of
from overpen.games.shadowrun.terms import BANDS
from overpen.games.shadowrun.weapon import load, rpm_of


def draw_new_zone(fight: Fight, name: str, given: Values) -> Values:
    """A shooter with fewer rounds left than the rate of fire fires them all."""
    shooter = combatant(fight, name)
    drawn = draw_gunner(fight, name, given)
    weapon = given.get("weapon", shooter.weapon)
    if weapon is None or "rpm" in given:
        return drawn
    rules = rules_of(fight)
    rate = rate_of_fire(rpm_of(weapon, rules) or 0, rules)
    left = shooter.loaded.get(weapon.name, 0)
    return drawn | {"rounds": left} if 0 < left < rate else drawn


def draw_zone(fight: Fight, zone: Zone, given: Values) -> Values:
    declared = {"weapon": zone.weapon} if zone.weapon else {}
    drawn = draw_gunner(fight, zone.shooter, {**declared, **given})
    band = None if "distance" in given else zone.range
    return drawn | {"rounds": zone.rounds, "squares": zone.squares, "range": band}


def declared(fight: Fight, shooter: str, gun: Gun, area: Area, conditions: Conditions, rules: Rules) -> Zone:
    """The zone that some fire makes, if the rules allow it."""
    rounds, band, squares = declare(NO_DICE, gun, load(NO_DICE, gun, rules), area, conditions, rules)
    zone = Zone(shooter=shooter, rounds=rounds, squares=squares, range=BANDS[band], weapon=gun.weapon)
    turn = fight.turn(TURNS)
    if (acting := combatants(fight).get(turn.acting or "")) is None:
        # With nobody acting, it has no initiative to start on, and so lasts through the coming turn.
        return replace(zone, until_turn=turn.turn + 2)
    now = count_of(acting, fight)
    if rules.house_suppression:
        return replace(zone, until_turn=turn.turn + 1, until_pass=turn.initiative_pass, until_initiative=now)
    then = now - rules.turn.initiative_per_pass
    return replace(
        zone, until_turn=turn.turn, until_pass=turn.initiative_pass + 1, until_initiative=max(then, -RATING)
    )


def opened(fight: Fight, name: str, zone: Zone) -> Fight:
    """All of a zone's rounds are spent at the start, however many targets enter it."""
    return after_firing(fight, Roles(zone.shooter), zone.weapon, zone.rounds or 0, Cost.EXCLUSIVE).put(
        name, zone
    )


def _read(values: Values, zone: Zone | None, fight: Fight, shelf: Shelf) -> Values:
    if (name := values.get("shooter") or (zone and zone.shooter)) is None:
        return values
    name = fight.called(name, "shooter")
    if (shooter := combatants(fight).get(name)) is None:
        raise InputError(f"{name} is not a character or a vehicle, and so cannot suppress.", "shooter")
    named = {"weapon": weapon_for(values["weapon"], shooter.weapons, shelf)} if values.get("weapon") else {}
    return {**values, "shooter": name, **named}


def _placed(fight: Fight, name: str) -> tuple[Fight, list[str]]:
    asked, fight = fight.every(Zone)[name], fight.without(name)
    drawn = draw_new_zone(fight, asked.shooter, {"weapon": asked.weapon} if asked.weapon else {})
    rounds = asked.rounds or drawn.get("rounds")
    gun = Gun(weapon=drawn["weapon"], damage=drawn["damage"], ammo=drawn["ammo"], rounds=rounds)
    area, conditions = Area(squares=asked.squares), Conditions(range=asked.range)
    zone = declared(fight, asked.shooter, gun, area, conditions, rules_of(fight))
    zone = replace(zone, team=asked.team, at=asked.at)
    if asked.until_turn:
        zone = replace(asked, weapon=zone.weapon, rounds=zone.rounds, squares=zone.squares)
    warnings = check_shooter(fight, zone.shooter, zone.weapon, zone.rounds or 0, Cost.EXCLUSIVE)
    return opened(fight, name, zone), warnings


def _card(zone: Zone, _: Fight) -> Card:
    until = f"turn {zone.until_turn}"
    if zone.until_initiative < RATING:
        until += f", pass {zone.until_pass}, initiative {zone.until_initiative}"
    facts = (("Rounds", zone.rounds), ("Squares", zone.squares), ("Range", zone.range), ("Until", until))
    return Card(facts, status=(f"suppressed by {zone.shooter}",))


ZONE = Kind(
    summary="Squares that a Shadowrun character suppresses for a whole turn.",
    type=Zone,
    card=_card,
    example={"shooter": "Joe", "squares": 2, "range": "medium"},
    clock="sr3",
    read=_read,
    placed=_placed,
    fresh=lambda zone: replace(zone, until_turn=0),
)
