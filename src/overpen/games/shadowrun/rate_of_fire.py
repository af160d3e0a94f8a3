"""Rate of fire: the rounds that full auto may fire in a turn, and in each pass."""

from typing import Annotated

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice import Dice
from overpen.core.dice.working import Source, words
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.games.shadowrun.initiative import passes
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.weapon import LoadedWeapon


def rate_of_fire(rpm: int, rules: Rules) -> int:
    """Rounds in a combat turn."""
    return rpm // rules.turn.turns_per_minute


def rounds_in_a_pass(rpm: int, initiative: int, rules: Rules) -> int:
    return rate_of_fire(rpm, rules) // passes(initiative, rules)


def most_by_the_book(loaded: LoadedWeapon, rules: Rules) -> int:
    """Rounds of full auto in a phase."""
    return (loaded.figures.most_rounds if loaded.figures else None) or rules.turn.book_rounds


def rounds_allowed(
    dice: Dice, rounds: int, others: int, loaded: LoadedWeapon, initiative: int | None, rules: Rules
) -> int:
    """Full auto is held to the rate of fire, or cut to the book's limit. `others` share the allowance."""
    if rules.use_rate_of_fire:
        hold_to_rate(dice, rounds + others, loaded, initiative, rules)
        return rounds
    most = most_by_the_book(loaded, rules)
    if others >= most:
        raise InputError(
            f"The book allows {most} rounds in a phase, and {others} are spent already.", "rounds"
        )
    if rounds + others > most:
        template = "Full auto stops at {} rounds in a phase: {} are fired, not {}."
        dice.book(template, most, most - others, rounds)
        dice.warn("By the book, full auto stops at {} rounds.", most)
    return min(rounds, most - others)


def hold_to_rate(dice: Dice, rounds: int, loaded: LoadedWeapon, initiative: int | None, rules: Rules) -> None:
    if loaded.rpm is None:
        if initiative:
            dice.warn("The weapon's rate of fire is not known, so it is not enforced: give its rpm.")
        return
    most, assumed = rate_of_fire(loaded.rpm, rules), loaded.weapon.rpm is None
    why = f"{loaded.rpm} rpm{', the usual for its class,' if assumed else ''} is {most} rounds a turn"
    if initiative:
        most = rounds_in_a_pass(loaded.rpm, initiative, rules)
        why += words(", and {} a pass over {:pass|passes}", (most, passes(initiative, rules)))
    if rounds > most:
        raise InputError(f"The rate of fire allows {most} rounds, not {rounds}: {why}.", "rounds")
    dice.note(Source.ASSUMED if assumed else Source.HOUSE, "The rate of fire allows it: {}.", why)


class Trigger(Struct, frozen=True, kw_only=True):
    rpm: Annotated[int, Input("The weapon's rounds per minute.", 1, 20 * limits.ROUNDS)]
    initiative: Annotated[int, Input("The shooter's initiative score this turn.", 1, limits.RATING)]
    rules: Rules


class Rate(Struct, frozen=True):
    rate: int
    passes: int
    per_pass: int
    left_over: int


def rate(dice: Dice, trigger: Trigger) -> Rate:
    rules = trigger.rules
    rounds, acts = rate_of_fire(trigger.rpm, rules), passes(trigger.initiative, rules)
    each, left_over = divmod(rounds, acts)
    template = "{} rounds a minute over {} turns is a rate of fire of {}."
    dice.house(template, trigger.rpm, rules.turn.turns_per_minute, rounds)
    dice.book("Initiative {} gives {:pass|passes}.", trigger.initiative, acts)
    dice.house("Shared among them, that is {:round|rounds} a pass.", each)
    if left_over:
        dice.assumed("Rounding down leaves {:round|rounds} over.", left_over)
    if not rules.use_rate_of_fire:
        dice.warn(
            "These rules do not use rate of fire: full auto stops at {} rounds.", rules.turn.book_rounds
        )
    return Rate(rounds, acts, each, left_over)
