"""Chromatic Shadows at a table: nodes, the hackers in them, those who fight outside, and the round."""

from typing import Annotated, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Clock, Fight, Kind, TurnDice
from overpen.core.form import Values
from overpen.core.pieces import Actor, Card, Monitor, Piece
from overpen.core.shelf import Shelf
from overpen.games.chromatic.hack import respawn
from overpen.games.chromatic.rules import HIGHEST_RATING, RULEBOOK


class Node(Piece, frozen=True, kw_only=True):
    kind: ClassVar[str] = "node"
    ice: Annotated[int, Input("Its ICE now.", 0, HIGHEST_RATING)]
    max_ice: Annotated[int | None, Input("Its first rating, if the ICE is worn.", 0, HIGHEST_RATING)] = None
    round: Annotated[int, Input("The round in this node, which a Jammer counts.", 1)] = 1
    hacked: Annotated[bool, Input("A hack on it has succeeded.")] = False

    @property
    def first_rating(self) -> int:
        return self.ice if self.max_ice is None else self.max_ice


class Hacker(Actor, frozen=True, kw_only=True):
    kind: ClassVar[str] = "hacker"
    pool: Annotated[int, Input("Dice for a Program Action.", 0, 500)]
    breakers: Annotated[int, Input("ICE Breaker daemons slotted.", 0, 200, usual=True)] = 0
    hardening: Annotated[int, Input("The deck's Hardening.", 0, 200, usual=True)] = 0
    jammer: Annotated[bool, Input("An ICE Jammer daemon is slotted.", usual=True)] = False
    stun: Annotated[int, Input("Stun taken so far.", 0, tally=True)] = 0
    node: Annotated[str | None, Input("The node that the hacker is in.")] = None


class Fighter(Actor, frozen=True, kw_only=True):
    kind: ClassVar[str] = "fighter"
    pool: Annotated[int, Input("Dice for an attack.", 0, 500)]
    dv: Annotated[int, Input("The weapon's damage value.", 0, 200)]
    ap: Annotated[int, Input("The weapon's armor piercing.", 0, 200, usual=True)] = 0


def _with_first_rating(node: Node, _: Fight) -> Node:
    """ICE that is set above the node's first rating becomes its first rating."""
    return replace(node, max_ice=max(node.ice, node.first_rating))


def _read_hacker(values: Values, _: Hacker | None, fight: Fight, __: Shelf) -> Values:
    if values.get("node") is None:
        return values
    if (node := fight.called(values["node"], "node")) not in fight.every(Node):
        raise InputError(f"{node} is not a node.", "node")
    return {**values, "node": node}


def _node_card(node: Node, _: Fight) -> Card:
    full = max(node.ice, node.first_rating)
    ice = Monitor("ICE", full - node.ice, full, "ice", counts_down=True, field_holds_left=True)
    return Card((("Round", node.round),), (ice,), ("hacked",) if node.hacked else (), down=node.hacked)


def _hacker_card(hacker: Hacker, fight: Fight) -> Card:
    deck = (("Breakers", hacker.breakers), ("Hardening", hacker.hardening), ("Jammer", hacker.jammer))
    return Card(
        (("Stun", hacker.stun), ("Pool", hacker.pool), *(fact for fact in deck if fact[1])),
        status=(f"in {hacker.node}",) if fight.piece(hacker.node, Node) else (),
        brief=(f"pool {hacker.pool}, stun {hacker.stun}",),
    )


NODE = Kind(
    summary="A Chromatic Shadows node, with ICE that wears down and comes back.",
    type=Node,
    card=_node_card,
    example={"ice": 4},
    clock="cs",
    completed=_with_first_rating,
    fresh=lambda node: replace(node, ice=node.first_rating, round=1, hacked=False),
)

HACKER = Kind(
    summary="A Chromatic Shadows hacker, with a deck.",
    type=Hacker,
    card=_hacker_card,
    example={"pool": 7, "breakers": 1},
    clock="cs",
    read=_read_hacker,
    fresh=lambda hacker: replace(hacker, stun=0),
)

FIGHTER = Kind(
    summary="A Chromatic Shadows character, with a weapon to turn on barriers and vehicles.",
    type=Fighter,
    card=lambda fighter, _: Card(
        (("Pool", fighter.pool), ("DV", fighter.dv), ("AP", fighter.ap)),
        brief=(f"pool {fighter.pool}, DV {fighter.dv}",),
    ),
    example={"pool": 9, "dv": 5},
    clock="cs",
)


class Round(Struct, frozen=True, kw_only=True):
    round: Annotated[int, Input("The round of the fight.", 1, usual=True)] = 1
    acted: Annotated[tuple[str, ...], Input("Those who have attacked or hacked this round.")] = ()
    tested: Annotated[tuple[str, ...], Input("Nodes that a hacker has tried this round.")] = ()
    jammed: Annotated[tuple[str, ...], Input("Nodes that a hacker with a Jammer has tried this round.")] = ()
    ended: Annotated[tuple[str, ...], Input("Nodes that have had this round's respawn roll.")] = ()


def noted(fight: Fight, **names: str | None) -> Fight:
    """The fight with a name added to some of the round's lists."""
    now = fight.turn(ROUNDS)
    lists = {key: tuple(sorted({*getattr(now, key), name})) for key, name in names.items() if name}
    return fight.with_turn(ROUNDS, replace(now, **lists)) if lists else fight


def end_round(dice: TurnDice, fight: Fight) -> Fight:
    """Each node that someone spent the round in rolls once to respawn, however many hackers tested it."""
    now = fight.turn(ROUNDS)
    rules = fight.rules(ROUNDS.game, RULEBOOK)
    for name, node in fight.every(Node).items():
        inside = [hacker for hacker in fight.every(Hacker).values() if hacker.node == name]
        if name in now.ended:
            dice.house("{} has already had its roll for this round.", name)
        elif inside or name in now.tested:
            dice.house("Round {} ends in {}.", node.round, name)
            jammed = name in now.jammed or any(hacker.jammer for hacker in inside)
            ice = respawn(dice.of(name), node.ice, node.first_rating, node.round, jammed, rules)
            fight = fight.change(name, ice=ice, round=node.round + 1)
        else:
            dice.house("Nobody spent the round in {}, so it does not roll.", name)
    return fight.with_turn(ROUNDS, Round(round=now.round + 1))


ROUNDS: Clock[Round] = Clock(
    game="cs",
    type=Round,
    advance=end_round,
    describe=lambda fight: f"Round {fight.turn(ROUNDS).round}.",
    names=("acted", "tested", "jammed", "ended"),
)
