"""The fire modes of a 'Mech's weapons, and the damage that each does on average."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

from msgspec import Struct

from overpen.core.dice.budget import Budget, Meter
from overpen.core.dice.exact import ExactDice
from overpen.core.dice.statistics import Total
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.values import FrozenMap
from overpen.fight import Move, declare
from overpen.games.battletech.firing.action import FIRE
from overpen.games.battletech.firing.attack import Fired
from overpen.games.battletech.firing.declaration import Aim, aims_of
from overpen.games.battletech.firing.inputs import AttackerCondition, FireInputs
from overpen.games.battletech.firing.modifiers import Moved, TargetMovement, of_movement
from overpen.games.battletech.firing.readiness import bins_with_shots, usable
from overpen.games.battletech.firing.rules import on_scale
from overpen.games.battletech.firing.shots import hits_of
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.mech.mounts import Mount
from overpen.games.battletech.mech.weapons import Range, Weapon
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.attacks import UNPLACED_DISTANCE
from overpen.games.battletech.table.piece import MechPiece, distance_between
from overpen.games.battletech.target import REMEMBERED, Target

_TWO_DICE = dict(Total(2).ways())
_REACHING = {tn: sum(ways for total, ways in _TWO_DICE.items() if total >= tn) / 36 for tn in _TWO_DICE}


def chance(tn: int) -> float:
    """The chance of rolling `tn` or more on two dice."""
    return _REACHING.get(tn, float(tn < 2))


class FireMode(Struct, frozen=True, cache_hash=True):
    """One weapon, with one munition, at one rate of fire."""

    aim: Aim
    """For a pilot with a gunnery of 0, with no modifier for heat or for how either 'Mech stands or moves."""
    hits: float
    """The missiles, pellets or shots that land when it hits, on average."""
    is_usual: bool
    """A single shot from the first bin that fits, which a request need not spell out."""

    @property
    def damage(self) -> float:
        return self.hits * self.aim.at.of(self.aim.weapon.damage)


FireModes = tuple[FireMode, ...]


def fire_modes(
    mech: MechPiece, rules: Rules, enemy: MechPiece, fired: tuple[Slot, ...] = ()
) -> tuple[FireModes, ...]:
    """The modes of each forward weapon that reaches the enemy, in the order of the sheet."""
    stealth, barred = enemy.stealth and not enemy.shut_down, mech.jammed + fired
    return fire_modes_at(mech.target(rules).capability, distance_to(mech, enemy), mech.prone, barred, stealth)


@lru_cache(maxsize=4 * REMEMBERED)
def fire_modes_at(
    attacker: Target, distance: int, prone: bool = False, jammed: tuple[Slot, ...] = (), stealth: bool = False
) -> tuple[FireModes, ...]:
    settings = _settings(attacker, jammed)
    design, own = attacker.mech.design, AttackerCondition(attacker_prone=prone, attacker_jammed=jammed)
    modes: dict[Slot, list[FireMode]] = {slot: [] for slot in settings}
    for index in range(max(map(len, settings.values()), default=0)):
        chosen = {slot: each[index] for slot, each in settings.items() if each[index:]}
        given = FireInputs(
            attacker=design,
            unit=design,
            rules=attacker.rules,
            distance=distance,
            gunnery=0,
            weapons=tuple(settings),
            bins=FrozenMap({slot: bin_ for slot, (bin_, _) in chosen.items() if bin_}),
            rates=FrozenMap({slot: rate for slot, (_, rate) in chosen.items() if rate > 1}),
            if_able=True,
            attacker_condition=own,
            target_stealth=stealth,
        )
        for aim in aims_of(attacker, given):
            if aim.mount.slot in chosen and not aim.held and aim.rate == aim.rate_wanted:
                hits = _mean_hits(attacker.rules, aim.weapon, aim.at, aim.rate, aim.cluster_modifier)
                modes[aim.mount.slot].append(FireMode(aim, hits, is_usual=not index))
    return tuple(tuple(each) for each in modes.values() if each)


@lru_cache(maxsize=REMEMBERED)
def _settings(attacker: Target, jammed: tuple[Slot, ...]) -> dict[Slot, list[tuple[Slot | None, int]]]:
    """Each bin and rate of fire that a weapon can be given, the usual ones first."""
    return {
        mount.slot: list(product(_munitions(attacker, mount), range(1, mount.weapon.most_shots + 1)))
        for mount in usable(attacker, jammed)
        if not mount.rear
    }


def _munitions(attacker: Target, mount: Mount) -> list[Slot | None]:
    """The first bin of each. None leaves the choice to the rules."""
    loads, firsts = attacker.mech.loads(mount), dict[object, Slot]()
    for slot in bins_with_shots(attacker, mount, attacker.shots):
        firsts.setdefault((loads[slot][0], loads[slot][1].munition), slot)
    return [None, *list(firsts.values())[1:]]


@lru_cache(maxsize=4 * REMEMBERED)
def _mean_hits(rules: Rules, weapon: Weapon, at: Range, rate: int, modifier: int) -> float:
    aim = Aim(Mount(weapon, ()), weapon, at=at, rate=rate, cluster_modifier=modifier)
    weights, total = ExactDice((), lambda hits: hits, Meter(Budget())).weigh(hits_of, rules, aim, None)
    mean: float = sum(hits * weight for hits, weight in weights.items()) / total
    return mean


def distance_to(mech: MechPiece, enemy: MechPiece) -> int:
    return distance_between(mech, enemy) or UNPLACED_DISTANCE


def to_hit(mech: MechPiece, rules: Rules, moved: Moved, enemy: MechPiece) -> int:
    """What is added to the target number of each of its weapons."""
    return skill(mech, rules) + movement_between(mech, rules, moved, enemy)


def movement_between(mech: MechPiece, rules: Rules, moved: Moved, enemy: MechPiece) -> int:
    how = enemy.hexes, enemy.moved is Moved.JUMPED, bool(enemy.why_idle(rules)), enemy.prone
    return movement_modifier(rules, moved, *how, distance_to(mech, enemy) == 1)


def skill(mech: MechPiece, rules: Rules) -> int:
    return mech.gunnery_skill + on_scale(rules.fire.heat, mech.heat)


@lru_cache(maxsize=REMEMBERED)
def movement_modifier(
    rules: Rules,
    moved: Moved,
    hexes: int = 0,
    jumped: bool = False,
    immobile: bool = False,
    prone: bool = False,
    adjacent: bool = False,
) -> int:
    """For how the attacker `moved`. The other arguments describe its target."""
    movement = TargetMovement(target_hexes=hexes, target_jumped=jumped, target_immobile=immobile)
    return sum(item.value for item in of_movement(rules, moved, movement, prone, 1 if adjacent else 2))


def heat_left(mech: MechPiece, rules: Rules, moved: Moved) -> int:
    """After the heat phase, if it fires no more. Sinks to spare make it less than 0."""
    return mech.heat + sum(mech.heat_sources(rules, moved).values()) - (mech.heat_shed(rules) or 0)


def attack(fight: Fight, name: str, enemy: str, modes: Iterable[FireMode]) -> Move[FireInputs, Fired]:
    given = dict(_as_given(list(modes)))
    if distance_between(fight.pieces[name], fight.pieces[enemy]) is None:
        given["distance"] = UNPLACED_DISTANCE
    return declare(fight, FIRE, Roles(name, (enemy,)), given)


def _as_given(modes: list[FireMode]) -> Iterator[tuple[str, object]]:
    yield "weapons", tuple([mode.aim.mount.slot for mode in modes])
    if unusual := [mode.aim for mode in modes if not mode.is_usual]:
        bins: Values = {aim.mount.slot: aim.bins[0] for aim in unusual if aim.bins}
        rates: Values = {aim.mount.slot: aim.rate for aim in unusual if aim.rate > 1}
        yield from (setting for setting in (("bins", bins), ("rates", rates)) if setting[1])
        # Such modes were worked out apart, so two may have counted on the same last round.
        drawn = [slot for mode in modes for slot in set(mode.aim.bins)]
        yield from [("if_able", True)] * (len(drawn) > len(set(drawn)))
