"""One throw of a battle in Risk, as an Overpen action."""

from typing import Annotated

from msgspec import Struct

from overpen.kit import Action, Carry, Dice, Input


class Armies(Struct, frozen=True):
    attackers: Annotated[int, Input("Attacking armies, less the one that stays behind.", 0, 100)]
    defenders: Annotated[int, Input("Defending armies.", 0, 100)]


def battle(dice: Dice, armies: Armies) -> Armies:
    """The highest dice of each side are paired, and the defender wins a tie."""
    if not (armies.attackers and armies.defenders):
        return armies
    attack = dice.hand("attack", min(armies.attackers, 3))
    defence = dice.hand("defence", min(armies.defenders, 2))
    wins = [ours > theirs for ours, theirs in zip(attack, defence, strict=False)]
    dice.book("{} against {}: the attacker wins {} of {:pair|pairs}.", attack, defence, sum(wins), len(wins))
    return Armies(armies.attackers - wins.count(False), armies.defenders - wins.count(True))


BATTLE = Action(
    name="risk.battle",
    summary="Throw once in a battle for a territory.",
    rule=battle,
    inputs=Armies,
    result=Armies,
    question="defenders",
    example={"attackers": 5, "defenders": 3},
    rolls=("attack", "defence"),
    carries=(Carry("attackers", "attackers"), Carry("defenders", "defenders")),
)
