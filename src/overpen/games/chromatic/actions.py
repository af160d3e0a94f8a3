"""The actions of Chromatic Shadows: their wording, what they draw from pieces, and what they leave there."""

from collections.abc import Iterator, Sequence

from overpen.core.action import Action, Carry
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.report import Report
from overpen.games.chromatic import attack, hack
from overpen.games.chromatic.pool import SWITCHES, success_rule
from overpen.games.chromatic.rules import RULEBOOK
from overpen.games.chromatic.table import ROUNDS, Fighter, Hacker, Node, noted
from overpen.games.scenery import Barrier, Vehicle


def _attack_report(shot: attack.Attack, outcome: attack.Outcome, _: Sequence[object]) -> Report:
    what = "vehicle's rating" if attack.is_vehicle(shot) else "barrier"
    wear = f"The {what} {_wear(attack.starting_rating(shot), outcome.rating)}."
    cover = f" Its cover {_wear(shot.behind, outcome.behind)}." if shot.behind else ""
    return Report(f"The attack {'gets through' if outcome.success else 'is stopped'}. {wear}{cover}")


def _wear(before: int, after: int) -> str:
    return f"drops from {before} to {after}" if after < before else f"stays at {before}"


def _contradictions(shot: attack.Attack) -> Iterator[str]:
    rating = attack.starting_rating(shot)
    if shot.material and (listed := shot.rules.materials[shot.material].rating) != rating:
        outright = "vehicle_body" if shot.rating is None else "rating"
        yield f"{outright} overrides material: the rating is {rating}, not {shot.material}'s {listed}."


def _attacked(fight: Fight, roles: Roles) -> tuple[str | None, str | None]:
    """What is attacked, and what is in front of it. A fighter has no rating, so its cover is attacked."""
    if roles.target is None or fight.piece(roles.target, Fighter):
        return roles.cover, None
    return roles.target, roles.cover


def _draw_attack(fight: Fight, roles: Roles, given: Values) -> Values:
    drawn: dict[str, object] = {}
    if actor := fight.piece(roles.actor, Fighter) or fight.piece(roles.actor, Vehicle):
        drawn = {"pool": actor.pool, "dv": actor.dv, "ap": actor.ap}
    attacked, in_front = _attacked(fight, roles)
    if wall := fight.piece(in_front, Barrier):
        drawn |= {"behind": wall.rating}
    elif car := fight.piece(in_front, Vehicle):
        new = car.body + given["rules"].vehicle_bonus
        drawn |= {"behind": new if car.rating is None else car.rating, "behind_vehicle": True}
    if "material" in given or "vehicle_body" in given:
        return drawn
    if barrier := fight.piece(attacked, Barrier):
        return drawn | {"rating": barrier.rating}
    if vehicle := fight.piece(attacked, Vehicle):
        return drawn | {"vehicle_body": vehicle.body, "rating": vehicle.rating}
    if roles.target:
        raise InputError(f"Name the barrier or vehicle that {roles.target} is behind as the cover.", "cover")
    return drawn


def _settle_attack(fight: Fight, roles: Roles, _: attack.Attack, outcome: attack.Outcome) -> Fight:
    attacked, in_front = _attacked(fight, roles)
    fight = fight.change(attacked, rating=outcome.rating).change(in_front, rating=outcome.behind)
    return noted(fight, acted=roles.actor)


ATTACK = Action(
    name="cs.attack",
    summary="Attack through a barrier, or attack a vehicle.",
    rule=attack.attack,
    inputs=attack.Attack,
    result=attack.Outcome,
    question="rating",
    example={"pool": 9, "dv": 5, "material": "brick-wall"},
    rolls=("attack",),
    carries=(Carry("rating", "rating"), Carry("behind", "behind")),
    play=Play(
        actors=("fighter", "vehicle"),
        targets=("barrier", "vehicle", "fighter"),
        covers=("barrier", "vehicle"),
        draw=_draw_attack,
        settle=_settle_attack,
    ),
    rulebook=RULEBOOK,
    switches=(*SWITCHES, "ap_lowers_gate", "vehicle_gate"),
    report=_attack_report,
    assumes=lambda shot: [success_rule(shot.rules)],
    warns=_contradictions,
)


def _hack_report(run: hack.Hack, outcome: hack.Outcome, _: Sequence[object]) -> Report:
    verdict = "succeeds" if outcome.success else f"fails, for {outcome.stun - run.stun} stun"
    facts = (("ICE", f"{outcome.ice} of {outcome.max_ice}"), ("Stun in all", outcome.stun))
    change = f"stays at {run.ice}" if outcome.ice == run.ice else f"goes from {run.ice} to {outcome.ice}"
    return Report(f"The hack {verdict}. The ICE {change}.", (*facts, ("Round", outcome.round)))


def _node_of(fight: Fight, roles: Roles) -> str | None:
    """The node that is named, or else the one that the hacker is in."""
    hacker = fight.piece(roles.actor, Hacker)
    return roles.target or (hacker.node if hacker and fight.piece(hacker.node, Node) else None)


def _draw_hack(fight: Fight, roles: Roles, _: Values) -> Values:
    drawn: dict[str, object] = {}
    if hacker := fight.piece(roles.actor, Hacker):
        drawn = {name: getattr(hacker, name) for name in ("pool", "breakers", "hardening", "jammer", "stun")}
    if node := fight.piece(_node_of(fight, roles), Node):
        # At a table, the round ends when the turn is passed.
        drawn |= {"ice": node.ice, "max_ice": node.max_ice, "round": node.round, "end_round": False}
    return drawn


def _check_hack(fight: Fight, roles: Roles, run: hack.Hack) -> None:
    if run.end_round and (node := _node_of(fight, roles)) in fight.turn(ROUNDS).ended:
        message = f"{node} has had its respawn roll for this round. Pass the turn, or leave out end_round."
        raise InputError(message, "end_round")


def _settle_hack(fight: Fight, roles: Roles, run: hack.Hack, outcome: hack.Outcome) -> Fight:
    node = _node_of(fight, roles)
    fight = noted(fight.change(roles.actor, stun=outcome.stun, node=node), acted=roles.actor)
    if node is None:
        return fight
    fight = fight.change(node, ice=outcome.ice, max_ice=outcome.max_ice, round=outcome.round)
    if outcome.success:
        fight = fight.change(node, hacked=True)
    return noted(
        fight, tested=node, jammed=node if run.jammer else None, ended=node if run.end_round else None
    )


HACK = Action(
    name="cs.hack",
    summary="Make a hacking test against ICE.",
    rule=hack.hack,
    inputs=hack.Hack,
    result=hack.Outcome,
    question="stun",
    example={"pool": 7, "ice": 4, "breakers": 1},
    rolls=("test", "respawn"),
    carries=(
        Carry("ice", "ice"),
        Carry("max_ice", "max_ice"),
        Carry("stun", "stun", period=lambda _: 1),
        Carry("round", "round", period=lambda run: run.rules.jammer_rounds if run.jammer else 1),
    ),
    play=Play(
        actors=("hacker",),
        targets=("node",),
        draw=_draw_hack,
        check=_check_hack,
        settle=_settle_hack,
        for_odds={"end_round": True},
    ),
    rulebook=RULEBOOK,
    switches=(*SWITCHES, "respawn_cap", "jammer_rounds"),
    report=_hack_report,
    assumes=lambda run: [success_rule(run.rules)],
)
