"""One weapon's attack: the to-hit roll, a jam, the target's anti-missile systems, and what hits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil
from typing import ClassVar

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.statistics import Band
from overpen.games.battletech import weapon_hit
from overpen.games.battletech.firing.declaration import Aim
from overpen.games.battletech.firing.modifiers import in_words
from overpen.games.battletech.firing.readiness import bins_with_shots, why_not
from overpen.games.battletech.mech.armor import DamageKind
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.mech.mounts import Mount
from overpen.games.battletech.mech.state import Outcome, Rolled, State, Volley
from overpen.games.battletech.pending import LocationRoll, Pending, Progress
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.target import Target

_OF_THE_TARGET = tuple(field for field in Outcome.__struct_fields__ if field != "damage")
_COUNTABLE_DAMAGE, _COUNTABLE_GROUPS = 40, 8
_OF_WHAT_FIRED = ("shots", "heat_made", "attacker_shots_left", "fired_from")


class Shot(Pending, frozen=True, cache_hash=True):
    """A weapon that is about to roll to hit."""

    rolls: ClassVar[bool] = True
    aim: Aim
    side: str
    ams: tuple[Mount, ...]
    """The target's, once for each salvo that it could meet when the attack began."""

    @property
    def most_damage(self) -> int:
        return max(self.aim.rate * self.aim.weapon.damage_at(self.aim.at), 1)

    def resolve(self, dice: Dice, target: Target, state: State) -> Progress:
        return roll_to_hit(dice, target, state, self)


def give_up_counting(dice: Dice, shots: Sequence[Shot]) -> None:
    """Much damage in many groups can land in more ways than exact odds could go through."""
    if sum([shot.most_damage for shot in shots]) <= _COUNTABLE_DAMAGE:
        return
    groups = sum([ceil(shot.most_damage / _group(shot.aim)) for shot in shots])
    if groups > _COUNTABLE_GROUPS and dice.wants(*_OF_THE_TARGET):
        dice.too_many_outcomes()


def roll_to_hit(dice: Dice, target: Target, state: State, shot: Shot) -> Progress:
    aim, volley = shot.aim, state.volley or Volley()
    hit, jammed = _to_hit(dice, aim)
    if not hit:
        return replace(state, volley=_recorded(dice, volley, aim, Rolled(jammed=jammed))), ()
    if ams := _ams_that_fires(target, shot, volley):
        volley = replace(volley, ams_used=(*volley.ams_used, ams.slot))
    hits = hits_of(dice, target.rules, aim, ams)
    heat = _heat(dice, aim, hits)
    each = weapon_hit.damage_of(dice, target, aim.weapon, aim.at.of(aim.weapon.damage)) if hits else 0
    rolled = Rolled(hit, jammed, hits, hits * each)
    state = replace(state, damage=state.damage + rolled.damage, volley=_recorded(dice, volley, aim, rolled))

    kind, special = aim.weapon.kind, target.mech.special_armor
    # Where heat lands matters only to armor that turns some of it away.
    placed = heat if heat and kind and any(armor.reduced(heat, kind) < heat for armor in special) else 0
    state = weapon_hit.heated(dice, state, heat - placed, depth=1)
    if not (dice.wants(*_OF_THE_TARGET) or (special and dice.wants("target_heat"))):
        return state, ()
    groups = weapon_hit.in_groups(rolled.damage, _group(aim)) or ([0] if placed else [])
    rolls = [LocationRoll(group, shot.side, kind, 0 if at else placed) for at, group in enumerate(groups)]
    return state, tuple(rolls)


def _group(aim: Aim) -> int:
    return aim.weapon.group or aim.at.of(aim.weapon.damage) or 1


def _to_hit(dice: Dice, aim: Aim) -> tuple[bool, bool]:
    """Whether it hits, and whether it jams. The shots that jam a gun are still fired."""
    needed, jams_on = aim.tn or 0, aim.weapon.jams_on[aim.rate - 1]
    dice.rolls_for(f"{aim.weapon.name} in {aim.mount.slot}")
    hit, jammed = dice.roll("to_hit", _to_hit_roll(needed, jams_on))
    dice.rolls_for(None)
    if not dice.keeps_working:
        return hit, jammed
    told = "{0} in {1}" + (", firing {2} shots," if aim.rate > 1 else "") + " needs {3} ({4}): {5} "
    told += "hits." if hit else "misses, so it does not fire." if aim.weapon.streak else "misses."
    dice.book(
        told, aim.weapon.name, aim.mount.slot, aim.rate, needed, in_words(aim.modifiers), dice.last_roll
    )
    if jammed:
        dice.book("It jams, until it is cleared." if aim.weapon.clears else "It jams for good.", depth=1)
    return hit, jammed


@lru_cache(maxsize=256)
def _to_hit_roll(needed: int, jams_on: int) -> Band[tuple[bool, bool]]:
    return Band(2, tuple((total >= needed, total <= jams_on) for total in range(2, 13)), needed)


def hits_of(dice: Dice, rules: Rules, aim: Aim, ams: Mount | None) -> int:
    """How many of its missiles, pellets or shots hit."""
    weapon = aim.weapon
    fired = aim.rate * aim.at.of(weapon.cluster)
    if not ams:
        return (
            fired if weapon.streak else weapon_hit.cluster_hits(dice, rules, fired, aim.cluster_modifier, 1)
        )
    against = rules.fire.ams
    dice.assumed("The target's {} meets this salvo: {:+} to its cluster roll.", ams, against.cluster, depth=1)
    if not weapon.streak:
        modifier = aim.cluster_modifier + against.cluster
        return weapon_hit.cluster_hits(dice, rules, fired, modifier, 1, against.can_stop_all)
    hits = weapon_hit.on_cluster_table(
        rules, fired, against.streak_rolls + against.cluster, against.can_stop_all
    )
    dice.book("A Streak counts as rolling {}, so {} of {} hit.", against.streak_rolls, hits, fired, depth=1)
    return hits


def _heat(dice: Dice, aim: Aim, hits: int) -> int:
    if not (hits and aim.weapon.heat_dice):
        return hits * aim.weapon.heats
    heat = dice.total("plasma", aim.weapon.heat_dice)
    dice.book("Its heat is rolled: {}.", dice.last_roll, depth=1)
    return heat + hits * aim.weapon.heats


def _recorded(dice: Dice, volley: Volley, aim: Aim, rolled: Rolled) -> Volley:
    if dice.wants("shots"):
        volley = replace(volley, shots=(*volley.shots, rolled))
    if rolled.hit and dice.wants("hits"):
        volley = replace(volley, hits=volley.hits + 1)
    if aim.weapon.streak and not rolled.hit and dice.wants(*_OF_WHAT_FIRED):
        volley = replace(volley, unlocked=(*volley.unlocked, aim.mount.slot))
    if rolled.jammed and dice.wants("attacker_jammed"):
        volley = replace(volley, attacker_jammed=(*volley.attacker_jammed, aim.mount.slot))
    return volley


def ams_ready(target: Target, used: Iterable[Slot]) -> tuple[Mount, ...]:
    if not (systems := [mount for mount in target.mech.mounts.values() if mount.weapon.use == "defence"]):
        return ()
    times = Counter(used)
    return tuple(
        ams for turn in range(target.rules.fire.ams.salvos) for ams in systems if times[ams.slot] <= turn
    )


def _ams_that_fires(target: Target, shot: Shot, volley: Volley) -> Mount | None:
    """One system meets each salvo that hits, for as long as there is one to do it."""
    weapon = shot.aim.weapon
    if not shot.ams or weapon.kind is not DamageKind.MISSILE or shot.aim.at.of(weapon.cluster) == 1:
        return None
    waiting, shots = list(shot.ams), after_ams(target, volley.ams_used)
    for slot in volley.ams_used:
        waiting.remove(target.mech.mounts[slot])
    return next((ams for ams in waiting if not why_not(target, ams, shots=shots)), None)


def after_ams(target: Target, used: Iterable[Slot]) -> dict[Slot, int]:
    """The target's shots, less those that its anti-missile systems have fired."""
    shots = dict(target.shots)
    for slot in used:
        if bin_ := next(bins_with_shots(target, target.mech.mounts[slot], shots), None):
            shots[bin_] -= 1
    return shots
