"""Ammunition that heat sets off."""

from overpen.core.dice import Dice
from overpen.games.battletech.firing.rules import on_scale
from overpen.games.battletech.mech.parts import Part
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.pending import Explosion, HeatRoll, Progress
from overpen.games.battletech.rules import HeatScale
from overpen.games.battletech.target import Target


def rolls_at(target: Target, heat: int, *infernos: Part) -> list[HeatRoll]:
    """Infernos have a roll of their own, first. `infernos` are bins whose names do not say what they hold."""
    named = (part for part in target.mech.stores if any(bin_.munition.inferno for bin_ in part.gear.bins))
    slots = tuple(part.slot for part in (*infernos, *named))
    return [HeatRoll(heat, slots), HeatRoll(heat)] if slots else [HeatRoll(heat)]


def _scale(target: Target, roll: HeatRoll) -> HeatScale:
    return target.rules.heat.inferno_avoid_on if roll.inferno else target.rules.heat.avoid_on


def needed_to_avoid(target: Target, roll: HeatRoll) -> int | None:
    """None if the heat is too low to call for the roll."""
    if not (needed := on_scale(_scale(target, roll), roll.heat)):
        return None
    return needed + target.rules.heat.laser_sinks * (target.mech.laser_sinks and not roll.inferno)


def roll_to_avoid(dice: Dice, target: Target, state: State, roll: HeatRoll) -> Progress:
    rules, what = target.rules.heat, "inferno ammunition" if roll.inferno else "ammunition"
    if (avoid_on := needed_to_avoid(target, roll)) is None:
        dice.book("Heat of {} is under {}, so the {} is safe.", roll.heat, min(_scale(target, roll))[0], what)
        return state, ()
    if not (bins := bins_at_risk(target, state, roll)):
        dice.book("There is no {} left that heat can set off.", what)
        return state, ()
    if target.mech.laser_sinks and not roll.inferno:
        told = "Laser heat sinks change the target of {} by {:+}."
        dice.book(told, avoid_on - rules.laser_sinks, rules.laser_sinks)
    avoided = dice.reaches("inferno" if roll.inferno else "avoid", 2, avoid_on)
    told = "At {} heat, the {} holds on {} or more: {} {}."
    dice.book(told, roll.heat, what, avoid_on, dice.last_roll, "holds" if avoided else "fails")
    if avoided:
        return state, ()
    part = max(bins, key=lambda part: (part.gear.bins[0].per_shot, target.charge(state, part)))
    damage = target.charge(state, part)
    dice.book("The bin with the most damage in a shot goes, and of those the fullest: {}.", part.slot)
    if roll.inferno:
        dice.book("Burning infernos add {} heat.", min(damage, rules.most_from_infernos))
    return state, (Explosion(part.location, damage, part.slot),)


def bins_at_risk(target: Target, state: State, roll: HeatRoll) -> list[Part]:
    """In the order of the sheet, from the head down, which is how a tie is settled."""
    return [
        part
        for location in state.locations
        for part in target.mech.stores_in[location]
        if part.gear.loadable and target.charge(state, part) and not state.gone(location)
        if part.slot in roll.inferno or not roll.inferno
    ]
