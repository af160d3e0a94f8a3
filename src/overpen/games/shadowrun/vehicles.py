"""What an attack comes to against a vehicle."""

from overpen.core.dice import Dice
from overpen.games.shadowrun.ammunition import Round
from overpen.games.shadowrun.damage import LIGHT
from overpen.games.shadowrun.gear import Armor, Grade
from overpen.games.shadowrun.inputs import Target
from overpen.games.shadowrun.rules import Rules


def plating(target: Target, listed: Armor) -> Armor:
    """A vehicle has one armor rating against everything, which is hardened."""
    rating = listed.ballistic or listed.impact
    return Armor(name="Armor", ballistic=rating, impact=rating, grade=target.armor_grade or Grade.HARDENED)


def weakened(
    dice: Dice, power: int, level: int, bonus: int, round: Round, rules: Rules
) -> tuple[int, int, int] | None:
    """The Power and level that a vehicle meets, and how much of that Power is the burst's; or nothing."""
    if round.stun:
        dice.book("Stun damage does nothing to a vehicle.")
        return None
    if round.attack.anti_vehicle:
        dice.book("An anti-vehicle weapon keeps its code.")
        return power, level, bonus
    percent, lost = rules.vehicles.power_percent, rules.vehicles.levels_lost
    left, unburst = power * percent // 100, (power - bonus) * percent // 100
    dice.book(
        "Against a vehicle, Power {} falls to {} and the code loses {:level|levels}.", power, left, lost
    )
    if level - lost < LIGHT:
        dice.book("That is under Light, so it does nothing.")
        return None
    return left, level - lost, left - unburst


def armor_against(dice: Dice, rating: int, round: Round, rules: Rules) -> int:
    if not (round.attack.anti_vehicle and rating):
        return rating
    left = rating * rules.vehicles.anti_vehicle_armor_percent // 100
    dice.book("An anti-vehicle weapon cuts armor {} to {}.", rating, left)
    return left
