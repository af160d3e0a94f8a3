"""The round: however many hackers test a node, it rolls to respawn once, at the end."""

from typing import Annotated

from msgspec import Struct

from overpen.core.fields import Input
from overpen.core.pieces import Clock, Scene, TurnDice
from overpen.games.chromatic.hack import respawn
from overpen.games.chromatic.pieces import Hacker, Node
from overpen.games.chromatic.rules import RULEBOOK


class Round(Struct, frozen=True, kw_only=True):
    round: Annotated[int, Input("The round of the fight.", 1, usual=True)] = 1
    tested: Annotated[tuple[str, ...], Input("Nodes that have been hacked this round.")] = ()
    jammed: Annotated[tuple[str, ...], Input("Nodes that have been hacked with a Jammer this round.")] = ()
    ended: Annotated[tuple[str, ...], Input("Nodes that have had this round's respawn roll.")] = ()


def end_round(dice: TurnDice, scene: Scene) -> Scene:
    """Each node that someone spent the round in rolls to respawn."""
    now = scene.turn(ROUNDS)
    rules = scene.rules(ROUNDS.game, RULEBOOK)
    for name, node in scene.every(Node).items():
        inside = [hacker for hacker in scene.every(Hacker).values() if hacker.node == name]
        if name in now.ended:
            dice.house("{} has already had its roll for this round.", name)
        elif inside or name in now.tested:
            dice.house("Round {} ends in {}.", node.round, name)
            jammed = name in now.jammed or any(hacker.jammer for hacker in inside)
            ice = respawn(dice.of(name), node.ice, node.first_rating, node.round, jammed, rules)
            scene = scene.change(name, ice=ice, round=node.round + 1)
        else:
            dice.house("Nobody spent the round in {}, so it does not roll.", name)
    return scene.at(ROUNDS, Round(round=now.round + 1))


ROUNDS: Clock[Round] = Clock(
    game="cs",
    type=Round,
    advance=end_round,
    describe=lambda scene: f"Round {scene.turn(ROUNDS).round}.",
    names=("tested", "jammed", "ended"),
)
