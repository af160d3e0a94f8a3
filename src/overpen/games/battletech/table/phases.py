"""Passing the turn: initiative, the piloting rolls that close each phase, and the heat and end phases."""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from overpen.core.dice import Dice, Stage
from overpen.core.errors import InputError
from overpen.core.fight import Clock, Fight, TurnDice
from overpen.core.names import all_of
from overpen.core.pieces import name_order
from overpen.core.values import FrozenMap
from overpen.games.battletech import heat as ammunition
from overpen.games.battletech.aftermath import outcome
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.firing.readiness import why_not
from overpen.games.battletech.mech.state import Outcome
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.sequence import DAMAGE_ROLLS, indented, resolve
from overpen.games.battletech.table.card import crippling
from overpen.games.battletech.table.piece import GAME, MOST_HEAT, MechPiece, rules_of, side_of
from overpen.games.battletech.table.turn import (
    Phase,
    Turn,
    as_it_stood,
    damage_in_phase,
    done_by,
    marked,
    mech_in,
    moved_by,
    still_to_act,
    suffered_by,
    turn_of,
    with_roll_due,
    with_turn,
    without_stray_heat,
)
from overpen.games.battletech.target import Target
from overpen.games.battletech.turn import heat_phase, piloting
from overpen.games.battletech.turn.movement_points import cannot_keep_upright
from overpen.games.battletech.turn.piloting import FALL_ROLLS, Due

_SHUTTING_DOWN = "shutting down"
_TO_DO = {Phase.MOVEMENT: "move", Phase.WEAPONS: "fire"}
"""The phases in which a 'Mech that is passed over is worth a word, since it may be a slip."""
_AFTER = dict(pairwise(Phase))


def advance(dice: TurnDice, fight: Fight) -> Fight:
    """End this phase and begin the next. Heat leaves the players no choices, and so is no stop."""
    if not (mechs := fight.every(MechPiece)):
        raise InputError("There are no 'Mechs on this table to take a turn.", "game")
    for name, mech in mechs.items():
        if not (mech.has_figures or mech.why_out(rules_of(fight))):
            mech.require_figures(name)
    before, now = fight, turn_of(fight).now
    if dice.keeps_working and now in _TO_DO and (passed_over := still_to_act(fight)):
        dice.book("The {} phase ends, and {} did not {}.", now, all_of(passed_over), _TO_DO[now])
    fight = _close_phase(dice, fight)
    if now is Phase.PHYSICAL:
        fight = _end_phase(dice, _close_phase(dice, _heat_phase(dice, fight)))
    if dice.keeps_working:
        _tell_of_losses(dice, before, fight)
    if now in (None, Phase.END):
        return _new_turn(dice, fight)
    return with_turn(fight, phase=_AFTER[turn_of(fight).phase])


def _in_the_fight(fight: Fight) -> list[tuple[str, MechPiece]]:
    mechs, rules = fight.every(MechPiece), rules_of(fight)
    return [(name, mechs[name]) for name in sorted(mechs, key=name_order) if not mechs[name].why_out(rules)]


def _own(dice: TurnDice, name: str, purpose: str) -> Dice:
    """A 'Mech's dice, whose working goes under the line that names it."""
    return indented(dice.of(name, purpose), 1)


def _played_out(dice: Dice, stage: Stage[Outcome]) -> Outcome:
    def rest(_: Dice) -> Outcome | Stage[Outcome]:
        return stage

    return dice.run(rest)


def _new_turn(dice: TurnDice, fight: Fight) -> Fight:
    number, mechs = turn_of(fight).turn + 1, _in_the_fight(fight)
    dice.book("Turn {} starts.", number)
    if (cooled := without_stray_heat(fight)) is not fight:
        dice.assumed("Heat that was made before the first turn is no part of it, and is dropped.")
    sides = _by_initiative(dice, sorted({side_of(fight, name) for name, _ in mechs}, key=name_order))
    if sides[1:]:
        dice.book("The initiative goes to {}, so {} must move first.", sides[-1], sides[0])
    return _at_the_start(cooled, Turn(turn=number, initiative=tuple(sides)))


def _at_the_start(fight: Fight, turn: Turn) -> Fight:
    """Nobody has moved or attacked in a new turn."""
    for name, mech in fight.every(MechPiece).items():
        if mech.moved or mech.hexes:
            fight = fight.change(name, moved=None, hexes=0)
    asleep = tuple(name for name, mech in _in_the_fight(fight) if not mech.condition.conscious)
    return fight.with_turn(TURNS, replace(turn, asleep=asleep, done=FrozenMap(), suffered=FrozenMap()))


def _edited(before: Fight, after: Fight) -> Fight:
    was, now = turn_of(before), turn_of(after)
    if now.turn != was.turn:
        return _at_the_start(after, now)
    return after if now.phase is was.phase else with_turn(after, suffered=FrozenMap())


def _by_initiative(dice: TurnDice, sides: list[str]) -> list[str]:
    """From the lowest roll up. Those that tie roll again."""
    rolls: dict[str, tuple[int, ...]] = dict.fromkeys(sides, ())
    while tied := _tied(rolls):
        for side in tied:
            again = " again" if rolls[side] else ""
            rolls[side] += (
                dice.of(side, "to settle a tie" if again else "to see who moves first").total(
                    "initiative", 2
                ),
            )
            dice.book(
                "Initiative{} for {}: {}, making {}.", again, side, dice.last_roll, rolls[side][-1], depth=1
            )
    return sorted(sides, key=rolls.__getitem__)


def _tied(rolls: dict[str, tuple[int, ...]]) -> list[str]:
    alike = defaultdict(list)
    for side, totals in rolls.items():
        alike[totals].append(side)
    return [side for side, totals in rolls.items() if alike[totals][1:]]


def _close_phase(dice: TurnDice, fight: Fight) -> Fight:
    turn, rules = turn_of(fight), rules_of(fight)
    for name, mech in _in_the_fight(fight):
        if not mech.prone and (dues := _rolls_due(fight, turn, name, mech.target(rules))):
            fight = _piloting_rolls(dice, fight, name, dues)
    return with_turn(fight, suffered=FrozenMap()) if turn_of(fight).suffered else fight


def _rolls_due(fight: Fight, turn: Turn, name: str, target: Target) -> list[Due]:
    dues: list[Due] = []
    if suffered := turn.suffered.get(name):
        if suffered.damage or suffered.slots or suffered.lost:
            before = as_it_stood(fight, name).target(target.rules)
            dues += piloting.after_damage(before, target, damage_in_phase(fight, name))
        dues += suffered.rolls
    if turn.now is Phase.MOVEMENT and (moved := mech_in(fight, name).moved):
        dues += piloting.after_moving(target, moved)
    if cannot_keep_upright(target) and not any(due.falls for due in dues):
        dues.append(Due("damage that it cannot stand with", falls=True))
    return dues


def _piloting_rolls(dice: TurnDice, fight: Fight, name: str, dues: list[Due]) -> Fight:
    """One roll for each reason, each with all the phase's modifiers, until one fails."""
    mech = mech_in(fight, name)
    target = mech.target(rules_of(fight))
    was_shut_down = mech.shut_down and all(due.reason != _SHUTTING_DOWN for due in dues)
    check = piloting.check_for(target, mech.piloting_skill, dues, shut_down=was_shut_down)
    if fatal := [due.reason for due in dues if due.falls]:
        dice.book("{} falls with no roll, for {}.", name, fatal[0])
    else:
        dice.book("{} has {:piloting roll|piloting rolls} to make.", name, len(dues))
        piloting.note_rulings(indented(dice, 1), target)
        if all(
            piloting.passes(_own(dice, name, f"for {due.reason}"), "piloting", check, f"for {due.reason}")
            for due in dues
        ):
            return fight
    fallen = replace(target, prone=True)
    own = _own(dice, name, "for its fall")
    return marked(fight, name, _played_out(own, piloting.fall(own, fallen, check))).change(name, prone=True)


def _heat_phase(dice: TurnDice, fight: Fight) -> Fight:
    for name, _ in _in_the_fight(fight):
        fight = _heat_effects(dice, _heat_shed(dice, fight, name), name)
    for name, mech in fight.every(MechPiece).items():
        if mech.heat_made:
            fight = fight.change(name, heat_made=0)
    return fight


def _heat_shed(dice: Dice, fight: Fight, name: str) -> Fight:
    mech, rules = mech_in(fight, name), rules_of(fight)
    made, shed = mech.heat_sources(rules, moved_by(fight, name)), mech.heat_shed(rules) or 0
    heat = min(max(mech.heat + sum(made.values()) - shed, 0), MOST_HEAT)
    if dice.keeps_working:
        items = "".join(f", {source} {heat:+}" for source, heat in made.items() if heat)
        dice.book("{} is at {} heat: it had {}{}, sinks -{}.", name, heat, mech.heat, items, shed)
    return fight.change(name, heat=heat, heat_made=0)


def _heat_effects(dice: TurnDice, fight: Fight, name: str) -> Fight:
    """Restart or shutdown, then ammunition, then life support."""
    mech, rules = mech_in(fight, name), rules_of(fight)
    if mech.heat < _first_danger(rules) and not mech.shut_down:
        return fight
    target, at = mech.target(rules), f"at {mech.heat} heat"
    purpose = f"to {'restart' if mech.shut_down else 'avoid a shutdown'} {at}"
    shut_down = heat_phase.is_shut_down(_own(dice, name, purpose), target, mech.heat, was=mech.shut_down)
    if shut_down != mech.shut_down:
        fight = fight.change(name, shut_down=shut_down)
        if shut_down:
            fight = with_roll_due(fight, name, Due(_SHUTTING_DOWN, rules.piloting.shutting_down))
    due = [
        it
        for it in ammunition.rolls_at(target, mech.heat)
        if ammunition.needed_to_avoid(target, it) is not None
    ]
    if due:
        own = _own(dice, name, f"for its ammunition {at}")
        fight = marked(fight, name, _played_out(own, resolve(own, target, *due)))
        if mech_in(fight, name).why_out(rules):
            return fight
        target = mech_in(fight, name).target(rules)
    own = _own(dice, name, f"for its life support {at}")
    if hits := heat_phase.life_support_hits(own, target, mech.heat):
        fight = marked(fight, name, outcome(target, piloting.with_pilot_hurt(own, target, hits).start))
    return fight


@lru_cache(maxsize=16)
def _first_danger(rules: Rules) -> int:
    """The least heat that calls for a roll, or does any harm."""
    table, bins = rules.heat_phase, rules.heat
    scales = (*table.shutdown_avoided_on, *table.life_support_hits, *bins.avoid_on, *bins.inferno_avoid_on)
    return min(table.shutdown_forced_at, *(level for level, _ in scales))


def _end_phase(dice: TurnDice, fight: Fight) -> Fight:
    rules = rules_of(fight)
    for name, mech in _in_the_fight(fight):
        if mech.jammed and not mech.why_idle(rules):
            fight = _clear_jams(dice, fight, name)
        elif name in turn_of(fight).asleep and not mech.condition.conscious:
            dice.book("The pilot of {} is unconscious.", name)
            if heat_phase.wakes(_own(dice, name, "for its pilot to wake"), mech.target(rules)):
                fight = fight.change(name, condition=replace(mech.condition, conscious=True))
    return fight


def _clear_jams(dice: TurnDice, fight: Fight, name: str) -> Fight:
    mech, done = mech_in(fight, name), done_by(fight, name)
    if done.fired or done.struck or moved_by(fight, name) in (Moved.RAN, Moved.JUMPED):
        return fight
    target = mech.target(rules_of(fight))
    needed = mech.gunnery_skill + target.rules.piloting.clearing_a_jam
    jammed = list(mech.jammed)
    for slot, mount in target.mech.mounts.items():
        if slot in jammed and mount.weapon.clears and not why_not(target, mount):
            cleared = dice.of(name, f"to clear the jam in {slot}").reaches("unjam", 2, needed)
            told = "{} made no attack and did not run or jump, so it clears its {} on {} or more: {} {}."
            dice.assumed(
                told, name, mount.weapon.name, needed, dice.last_roll, "does it" if cleared else "does not"
            )
            if cleared:
                jammed.remove(slot)
    return fight.change(name, jammed=tuple(jammed))


def _tell_of_losses(dice: Dice, before: Fight, after: Fight) -> None:
    rules = rules_of(after)
    for name, mech in after.every(MechPiece).items():
        began = as_it_stood(before, name)
        if began.why_out(rules) or (
            mech.condition == began.condition and not suffered_by(before, name).damage
        ):
            continue
        if why := mech.why_out(rules):
            dice.book("{} is out of the fight: {}.", name, why)
        elif why := crippling(mech, rules):
            dice.book("{} is crippled: {}.", name, why)


def _describe(fight: Fight) -> str:
    turn, order = turn_of(fight), still_to_act(fight)
    if turn.now is None:
        return "The 'Mechs have not rolled initiative."
    if turn.now is Phase.END:
        return f"Turn {turn.turn} is over."
    verb = {Phase.MOVEMENT: "moves", Phase.WEAPONS: "may fire", Phase.PHYSICAL: "may strike"}[turn.phase]
    who = f"{order[0]} {verb}" if order else "nobody is left to act"
    return f"Turn {turn.turn}, {turn.phase} phase: {who}."


TURNS: Clock[Turn] = Clock(
    game=GAME,
    type=Turn,
    advance=advance,
    describe=_describe,
    order=still_to_act,
    names=("asleep",),
    rolls=(
        *(
            "initiative",
            "piloting",
            *FALL_ROLLS,
            "shutdown",
            "restart",
            "inferno",
            "avoid",
            "waking",
            "unjam",
        ),
        *DAMAGE_ROLLS,
    ),
    edited=_edited,
    together=True,
    gives_way=True,
)
