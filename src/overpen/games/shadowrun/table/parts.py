"""What characters and vehicles both keep: where they stand in the scene, and what they have done so far."""

import re
from enum import StrEnum
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Fight
from overpen.core.limits import NUMBER, RATING, ROUNDS
from overpen.core.names import quoted
from overpen.core.values import FrozenMap, Notation
from overpen.games.shadowrun.gear import Device
from overpen.games.shadowrun.rules import RULEBOOK, Rules
from overpen.games.shadowrun.terms import TRACK, Movement

Score = Annotated[int | None, Input("This turn's initiative score.", -RATING, RATING)]
Fired = Annotated[int, Input("Rounds fired in this pass.", 0, ROUNDS)]
FleeAt = Annotated[int | None, Input("In a playtest, the boxes at which it leaves the fight.", 1, TRACK)]


def rules_of(fight: Fight) -> Rules:
    return fight.rules("sr3", RULEBOOK)


class Order(StrEnum):
    ROUNDS = "rounds"
    POOL = "pool"
    DODGE = "dodge"
    RESIST_POOL = "resist_pool"


Orders = Annotated[
    FrozenMap[Order, Annotated[int, Meta(ge=0, le=ROUNDS)]],
    Input("What it fires and spends when steady: any of rounds, pool, dodge and resist_pool."),
]


class Position(Struct, frozen=True, kw_only=True, cache_hash=True):
    """What holds for every attack by the piece or on it, until it is set again."""

    cover: Annotated[
        int, Input("How much of it is in cover: per cent, or light, partial or heavy.", 0, 100)
    ] = 0
    behind: Annotated[str | None, Input("The barrier or vehicle that attacks on it must get through.")] = None
    inside: Annotated[str | None, Input("The vehicle that it rides in.")] = None
    movement: Annotated[Movement | None, Input("How it is moving, if that is to count.")] = None
    device: Annotated[Device | None, Input("Its aiming device, in place of its gun's own.")] = None


class KnockdownDue(Notation):
    """A test that has yet to be rolled, as in `3 needed at target 4`. `3 at 4` will do."""

    tn: int
    needed: int

    @classmethod
    def parse(cls, text: str) -> Self:
        pattern = r"([1-9][0-9]{0,3}) (?:needed )?at (?:target )?([1-9][0-9]{0,4})"
        if not (typed := re.fullmatch(pattern, " ".join(text.split()))):
            raise InputError(
                f"Give the successes needed and the target number, as in 3 at 4; not {quoted(text)}."
            )
        due = cls(f"{typed[1]} needed at target {typed[2]}")
        due.needed, due.tn = int(typed[1]), int(typed[2])
        return due


class Phase(Struct, frozen=True, kw_only=True, cache_hash=True):
    """What the moves so far have used up, or have left for the next one."""

    actions: Annotated[int, Input("Simple actions used in this phase; a complex one counts 2.", 0)] = 0
    free_actions: Annotated[int, Input("Free actions used in this phase.", 0)] = 0
    attacked: Annotated[tuple[str, ...], Input("The pieces attacked in this phase.")] = ()
    moved: Annotated[float, Input("Metres moved in this pass.", 0, NUMBER)] = 0
    pace: Annotated[Movement | None, Input("How it has moved in this turn.")] = None
    aim: Annotated[int, Input("Simple actions spent aiming.", 0, RATING)] = 0
    aiming_at: Annotated[str | None, Input("The piece that it is aiming at; if not given, any.")] = None
    knockdowns: Annotated[
        tuple[KnockdownDue, ...], Input("Knockdown tests that are due, such as 3 needed at target 4.")
    ] = ()

    def without_aim(self) -> "Phase":
        return replace(self, aim=0, aiming_at=None)

    def off_its_feet(self) -> "Phase":
        """Whoever goes down stops running, though the turn's movement still counts as a walk."""
        return replace(self, pace=self.pace and Movement.WALKING)

    def next_pass(self) -> "Phase":
        return Phase(pace=self.pace, aim=self.aim, aiming_at=self.aiming_at)

    def next_turn(self) -> "Phase":
        return Phase(aim=self.aim, aiming_at=self.aiming_at)
