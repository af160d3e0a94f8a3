"""Ammunition that cooks off."""

from overpen.core.dice import Dice
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.mech.parts import Part
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.steps import Explosion, Overheat, Progress

# From each level of heat, the roll that avoids an explosion.
_AVOID_ON = {19: 4, 23: 6, 28: 8}
_INFERNO_AVOIDS_ON = {10: 4, 14: 6, 19: 8, 23: 10, 28: 12}
_MOST_INFERNO_HEAT = 30
_LASER_SINKS = -1


def overheat(dice: Dice, fight: Fight, state: State, step: Overheat) -> Progress:
    what = "inferno ammunition" if step.inferno else "ammunition"
    scale = _INFERNO_AVOIDS_ON if step.inferno else _AVOID_ON
    avoid_on = max((roll for heat, roll in scale.items() if step.heat >= heat), default=0)
    if not avoid_on:
        dice.book("Heat of {} is under {}, so the {} is safe.", step.heat, min(scale), what)
        return state, ()
    if not (bins := _bins_at_risk(fight, state, step)):
        dice.book("There is no {} left that heat can set off.", what)
        return state, ()
    if fight.mech.laser_sinks and not step.inferno:
        dice.book("Laser heat sinks change the target of {} by {:+}.", avoid_on, _LASER_SINKS)
        avoid_on += _LASER_SINKS
    avoided = dice.reaches("inferno" if step.inferno else "avoid", 2, avoid_on)
    told = "At {} heat, the {} holds on {} or more: {} {}."
    dice.book(told, step.heat, what, avoid_on, dice.last_roll, "holds" if avoided else "fails")
    if avoided:
        return state, ()
    part = max(bins, key=lambda part: (part.gear.bins[0].per_shot, fight.charge(state, part)))
    damage = fight.charge(state, part)
    dice.book("The bin with the most damage in a shot goes, and of those the fullest: {}.", part.slot)
    if step.inferno:
        dice.book("Burning infernos add {} heat.", min(damage, _MOST_INFERNO_HEAT))
    return state, (Explosion(part.location, damage, part.slot),)


def _bins_at_risk(fight: Fight, state: State, step: Overheat) -> list[Part]:
    """In the order of the sheet, from the head down, which is how a tie is settled."""
    return [
        part
        for location in state.locations
        for part in fight.mech.stores_in[location]
        if part.gear.loadable and fight.charge(state, part) and not state.gone(location)
        if part.slot in step.inferno or not step.inferno
    ]
