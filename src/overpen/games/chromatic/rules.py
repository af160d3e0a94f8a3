"""The tables and switches of Chromatic Shadows."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from overpen.core.fields import Input
from overpen.core.rule_sets import RuleBook, RuleSet
from overpen.core.values import Named

HIGHEST_RATING = 200
Figure = Annotated[int, Meta(ge=0, le=HIGHEST_RATING)]


class Material(Struct, frozen=True, forbid_unknown_fields=True):
    rating: Figure
    vehicle: bool = False
    aliases: tuple[str, ...] = ()


class Rules(RuleSet, frozen=True, kw_only=True):
    hit_on: Annotated[int, Input("The lowest face that is a success; the text does not say.", 1, 6)]
    needed: Annotated[int, Input("Successes that a test needs; the text does not say.", 1, 200)]
    ap_lowers_gate: Annotated[bool, Input("Armor piercing helps the DV too, and not only the pool.")]
    vehicle_gate: Annotated[bool, Input("The DV must reach a vehicle's rating, as it must a wall's.")]
    one_die_at_least: Annotated[bool, Input("A pool that is taken to 0 still rolls one die.")]
    respawn_cap: Annotated[bool, Input("ICE never respawns above its first rating.")]
    jammer_rounds: Annotated[int, Input("A jammed node rolls to respawn once in so many rounds.", 1, 100)]
    vehicle_bonus: Figure
    """What a vehicle's rating is over its Body."""
    wear_per_six: Figure
    ice_per_breaker: Figure
    respawn_on: Annotated[int, Meta(ge=1, le=7)]
    respawn_points: Figure
    materials: Named[Material]


RULEBOOK = RuleBook("chromatic", Rules, Path(__file__).with_name("rules.toml"))
