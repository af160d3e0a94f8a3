"""A move of one's own at a Shadowrun table: a leader shouts the stun out of some of the team."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from msgspec import Struct

from overpen.kit import Action, Dice, Fight, Input, InputError, Play, Roles


class Shout(Struct, frozen=True):
    willpower: Annotated[int, Input("The leader's Willpower.", 0, 100)]
    stun: Annotated[tuple[int, ...], Input("The boxes of stun that each listener has, such as 3,1.")]


class Rallied(Struct, frozen=True):
    healed: int
    stun: tuple[int, ...]


def rally(dice: Dice, shout: Shout) -> Rallied:
    """Each success takes a box of stun off everyone who hears. A crowd is harder to reach."""
    tn = 3 + len(shout.stun)
    healed = dice.successes("rally", shout.willpower, tn)
    dice.house("Willpower against {} has {:success|successes}.", tn, healed)
    return Rallied(healed, tuple(max(boxes - healed, 0) for boxes in shout.stun))


def draw(fight: Fight, roles: Roles, given: Mapping[str, object]) -> dict[str, object]:
    if not (roles.actor and roles.targets) or "stun" in given:
        raise InputError("At a table, name the leader and those who listen, and give no stun.", "target")
    stun = tuple(fight.pieces[name].stun for name in roles.targets)
    return {"willpower": fight.pieces[roles.actor].willpower, "stun": stun}


def check(fight: Fight, roles: Roles, shout: Shout) -> Iterator[str]:
    for name, stun in zip(roles.targets, shout.stun, strict=True):
        if fight.pieces[name].team != fight.pieces[roles.actor].team:
            raise InputError(f"{name} takes no orders from {roles.actor}.", "target")
        if not stun:
            yield f"{name} has no stun to shake off."


def settle(fight: Fight, roles: Roles, shout: Shout, rallied: Rallied) -> Fight:
    for name, stun in zip(roles.targets, rallied.stun, strict=True):
        fight = fight.change(name, stun=stun)
    return fight


RALLY = Action(
    name="team.rally",
    summary="Shout the stun out of some of the team.",
    rule=rally,
    inputs=Shout,
    result=Rallied,
    question="healed",
    example={"willpower": 5, "stun": [3, 1]},
    rolls=("rally",),
    play=Play(
        actors=("character",),
        targets=("character",),
        several_targets=True,
        draw=draw,
        check=check,
        settle=settle,
    ),
)
