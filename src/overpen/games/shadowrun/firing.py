"""What leaves the weapon: the mode, the rounds that it is allowed, and the volley that they make."""

from msgspec import Struct

from overpen.core.dice import Dice
from overpen.core.dice.working import Source, words
from overpen.core.errors import InputError
from overpen.games.shadowrun.ballistics import arriving, range_band
from overpen.games.shadowrun.damage import Burst
from overpen.games.shadowrun.gear import Mode, Weapon
from overpen.games.shadowrun.loadout import Loadout, load
from overpen.games.shadowrun.pace import passes, rate_of_fire, rounds_per_pass
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.scene import Conditions, Gun
from overpen.games.shadowrun.strike import Volley, barrier_of

BURST = 3
MOST_ROUNDS_BY_THE_BOOK = 10


class Firing(Struct, frozen=True, kw_only=True, cache_hash=True):
    """What leaves the weapon, whoever's hands it is in."""

    loadout: Loadout
    band: int
    rounds: int
    partial: bool
    """House full auto, which can hit with some of its rounds."""
    walled: bool
    """An opaque barrier hides the target."""
    volley: Volley


def firing_of(
    dice: Dice, gun: Gun, conditions: Conditions, initiative: int | None, called: bool, rules: Rules
) -> Firing:
    loadout = load(dice, gun, rules)
    mode, rounds = mode_and_rounds(dice, gun, loadout)
    auto = mode is Mode.AUTO
    if auto and called:
        raise InputError("A called shot is a single shot or a burst, not full auto.", "called_shot")
    if auto:
        rounds = rounds_allowed(dice, rounds, gun.fired + gun.searching, loadout, initiative, rules)
    band = range_band(dice, conditions, loadout)
    round = arriving(dice, loadout, band, conditions.distance, gun.choke, rules)
    partial = auto and rules.partial_auto
    burst = Burst(
        past_deadly=auto and rules.past_deadly, from_first_round=partial, tracer=auto and round.effects.tracer
    )
    behind, walled = barrier_of(conditions, rules)
    volley = Volley(round, burst, behind, called, rules)
    return Firing(loadout=loadout, band=band, rounds=rounds, partial=partial, walled=walled, volley=volley)


def mode_and_rounds(dice: Dice, gun: Gun, loadout: Loadout) -> tuple[Mode, int]:
    """Each follows from the other, if only one is given."""
    weapon = loadout.weapon
    rounds = gun.rounds or (BURST if gun.mode is Mode.BURST else 1)
    mode = gun.mode or suggested_mode(rounds, weapon)
    most = BURST if mode is Mode.BURST else 1
    if mode is not Mode.AUTO and rounds > most:
        template = "Mode {} fires at most {:round|rounds}, not {}: for more, use mode auto."
        raise InputError(words(template, (mode, most, rounds)), "rounds")
    if mode is Mode.AUTO and not gun.rounds:
        dice.warn("Full auto fires just 1 round unless you give its rounds.")
    if weapon.modes and mode not in weapon.modes:
        dice.warn("{} has no {} mode.", weapon, mode)
    if weapon.magazine and rounds + gun.searching > weapon.magazine:
        dice.warn("{} holds only {:round|rounds}.", weapon, weapon.magazine)
    return mode, rounds


def suggested_mode(rounds: int, weapon: Weapon) -> Mode:
    if rounds == 1:
        return Mode.SINGLE
    auto_only = Mode.AUTO in weapon.modes and Mode.BURST not in weapon.modes
    return Mode.AUTO if rounds > BURST or auto_only else Mode.BURST


def rounds_allowed(
    dice: Dice, rounds: int, others: int, loadout: Loadout, initiative: int | None, rules: Rules
) -> int:
    """Full auto is held to the rate of fire, or cut to the book's limit. `others` share the allowance."""
    if rules.use_rate_of_fire:
        hold_to_rate(dice, rounds + others, loadout, initiative)
        return rounds
    most = (loadout.figures.most_rounds if loadout.figures else None) or MOST_ROUNDS_BY_THE_BOOK
    if others >= most:
        raise InputError(
            f"The book allows {most} rounds in a phase, and {others} are spent already.", "rounds"
        )
    if rounds + others > most:
        dice.book(
            "Full auto stops at {} rounds in a phase: {} are fired, not {}.", most, most - others, rounds
        )
        dice.warn("By the book, full auto stops at {} rounds.", most)
    return min(rounds, most - others)


def hold_to_rate(dice: Dice, rounds: int, loadout: Loadout, initiative: int | None) -> None:
    if loadout.rpm is None:
        if initiative:
            dice.warn("The weapon's rate of fire is not known, so it is not enforced: give its rpm.")
        return
    rate = most = rate_of_fire(loadout.rpm)
    whence = ", the usual for its class," if loadout.rpm_assumed else ""
    why = f"{loadout.rpm} rpm{whence} is {rate} rounds a turn"
    if initiative:
        most = rounds_per_pass(loadout.rpm, initiative)
        why += words(", and {} a pass over {:pass|passes}", (most, passes(initiative)))
    if rounds > most:
        raise InputError(f"The rate of fire allows {most} rounds, not {rounds}: {why}.", "rounds")
    dice.note(Source.ASSUMED if loadout.rpm_assumed else Source.HOUSE, "The rate of fire allows it: {}.", why)
