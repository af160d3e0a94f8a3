"""The pieces of Chromatic Shadows: nodes, the hackers in them, and those who fight outside."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.pieces import Card, Kind, Monitor, Scene, Values
from overpen.games.chromatic.rules import HIGHEST_RATING


class Node(Struct, frozen=True, kw_only=True):
    ice: Annotated[int, Input("Its ICE now.", 0, HIGHEST_RATING)]
    max_ice: Annotated[int | None, Input("Its first rating, if the ICE is worn.", 0, HIGHEST_RATING)] = None
    round: Annotated[int, Input("The round in this node, which a Jammer counts.", 1)] = 1

    @property
    def first_rating(self) -> int:
        return self.ice if self.max_ice is None else self.max_ice


class Hacker(Struct, frozen=True, kw_only=True):
    pool: Annotated[int, Input("Dice for a Program Action.", 0, 500)]
    breakers: Annotated[int, Input("ICE Breaker daemons slotted.", 0, 200, usual=True)] = 0
    hardening: Annotated[int, Input("The deck's Hardening.", 0, 200, usual=True)] = 0
    jammer: Annotated[bool, Input("An ICE Jammer daemon is slotted.", usual=True)] = False
    stun: Annotated[int, Input("Stun taken so far.", 0)] = 0
    node: Annotated[str | None, Input("The node that the hacker is in.")] = None


class Fighter(Struct, frozen=True, kw_only=True):
    pool: Annotated[int, Input("Dice for an attack.", 0, 500)]
    dv: Annotated[int, Input("The weapon's damage value.", 0, 200)]
    ap: Annotated[int, Input("The weapon's armor piercing.", 0, 200, usual=True)] = 0


def _with_first_rating(node: Node, _: Scene) -> Node:
    """ICE that is set above the node's first rating becomes its first rating."""
    return replace(node, max_ice=max(node.ice, node.first_rating))


def _read_hacker(values: Values, _: Hacker | None, scene: Scene) -> Values:
    if values.get("node") is None:
        return values
    if (node := scene.called(values["node"], "node")) not in scene.every(Node):
        raise InputError(f"{node} is not a node.", "node")
    return {**values, "node": node}


def _node_card(node: Node) -> Card:
    full = max(node.ice, node.first_rating)
    ice = Monitor("ICE", full - node.ice, full, "ice", counts_down=True, field_holds_left=True)
    return Card((("Round", node.round),), (ice,))


def _hacker_card(hacker: Hacker) -> Card:
    deck = (("Breakers", hacker.breakers), ("Hardening", hacker.hardening), ("Jammer", hacker.jammer))
    return Card(
        (("Stun", hacker.stun), ("Pool", hacker.pool), *(fact for fact in deck if fact[1])),
        status=(f"in {hacker.node}",) if hacker.node else (),
    )


NODE = Kind(
    name="node",
    summary="A Chromatic Shadows node, with ICE that wears down and comes back.",
    type=Node,
    card=_node_card,
    example={"ice": 4},
    clock="cs",
    completed=_with_first_rating,
)

HACKER = Kind(
    name="hacker",
    summary="A Chromatic Shadows hacker, with a deck.",
    type=Hacker,
    card=_hacker_card,
    example={"pool": 7, "breakers": 1},
    clock="cs",
    read=_read_hacker,
)

FIGHTER = Kind(
    name="fighter",
    summary="A Chromatic Shadows character, with a weapon to turn on barriers and vehicles.",
    type=Fighter,
    card=lambda fighter: Card((("Pool", fighter.pool), ("DV", fighter.dv), ("AP", fighter.ap))),
    example={"pool": 9, "dv": 5},
    clock="cs",
)
