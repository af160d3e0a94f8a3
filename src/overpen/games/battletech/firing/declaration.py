"""Declaring an attack: the weapons that fire, what each is loaded with, and what it needs to hit."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.names import either
from overpen.games.battletech.firing import modifiers
from overpen.games.battletech.firing.inputs import AttackerCondition, FireInputs, attacker_of
from overpen.games.battletech.firing.modifiers import Modifier, those_that_count
from overpen.games.battletech.firing.readiness import bins_with_shots, is_blind, why_not
from overpen.games.battletech.firing.rules import Guidance, on_scale
from overpen.games.battletech.mech.equipment import Bin
from overpen.games.battletech.mech.locations import NAMES, Side, Slot
from overpen.games.battletech.mech.mounts import Mount
from overpen.games.battletech.mech.parts import Mech
from overpen.games.battletech.mech.state import FRESH, Condition
from overpen.games.battletech.mech.weapons import Range, Weapon
from overpen.games.battletech.target import REMEMBERED, Target, slot_on

T = TypeVar("T")

_UNCONSCIOUS = Condition(conscious=False)
_ARM_THAT_COVERS = {Side.LEFT: "LA", Side.RIGHT: "RA"}


class Aim(Struct, frozen=True, cache_hash=True):
    """One weapon's attack as it is declared. With no `tn` it is not fired, for the reason in `held`."""

    mount: Mount
    weapon: Weapon
    """As it is loaded."""
    tn: int | None = None
    held: str = ""
    modifiers: tuple[Modifier, ...] = ()
    at: Range = Range.SHORT
    rate: int = 1
    rate_wanted: int = 1
    heat: int = 0
    bins: tuple[Slot, ...] = ()
    """Where each of its shots comes from."""
    cluster_modifier: int = 0


def declare(given: FireInputs) -> tuple[Aim, ...]:
    """The weapons that are named, or else those that can fire at the target."""
    return tuple(aim for aim in every_aim(given) if given.weapons is not None or aim.tn is not None)


def every_aim(given: FireInputs) -> tuple[Aim, ...]:
    """As `declare`, with the weapons that were passed over."""
    own = given.attacker_condition
    heat = max([level for level, _ in given.rules.fire.heat if level <= own.attacker_heat], default=0)
    # Less the two 'Mechs' record sheets, most attacks of a fight are like an earlier one.
    situation = replace(
        given,
        unit=given.attacker,
        rules=given.rules.apart_from_blasts,
        condition=FRESH if given.condition.conscious else _UNCONSCIOUS,
        attacker_condition=AttackerCondition(
            attacker_heat=heat, attacker_prone=own.attacker_prone, attacker_jammed=own.attacker_jammed
        ),
    )
    return aims_of(attacker_of(given).capability, situation)


@lru_cache(maxsize=4 * REMEMBERED)
def aims_of(attacker: Target, given: FireInputs) -> tuple[Aim, ...]:
    """As `every_aim`, for an attacker whose damage and ammunition are not taken from `given`."""
    declaration = _Declaration(attacker, given)
    return tuple(map(declaration.aim, declaration.chosen))


def mount_at(mech: Mech, named: Slot, field: str) -> Mount:
    if mount := mech.mounts.get(named):
        return mount
    slot = slot_on(mech.design, named, field)
    if mount := next((mount for mount in mech.mounts.values() if slot in mount.slots), None):
        return mount
    if (part := mech.part_at.get(slot)) and mech.glossary.is_unheard_of(part.gear):
        problem = f"{part.gear.name} in {slot} is not a weapon that is known. Add it to a rule set's weapons."
        raise InputError(problem, field)
    listed = "; ".join(f"{mount.slot} {mount.weapon.name}" for mount in mech.mounts.values()) or "none"
    raise InputError(f"{mech.design.name} has no weapon in {slot}. It has {listed}.", field)


class _Declaration:
    """Weapons take their shots from the bins in turn, so that two cannot fire the same last round."""

    def __init__(self, attacker: Target, given: FireInputs) -> None:
        self.attacker, self.given, self.rules = attacker, given, given.rules.fire
        self.mech, self.own = self.attacker.mech, given.attacker_condition
        self.shots = dict(self.attacker.shots)
        self.jammed = {mount_at(self.mech, at, "attacker_jammed").slot for at in self.own.attacker_jammed}
        self.bins, self.rates = self._by_mount(given.bins, "bins"), self._by_mount(given.rates, "rates")
        self.strict = given.weapons is not None and not given.if_able
        if given.secondary and given.target_stealth:
            raise InputError("A 'Mech whose stealth armor is on cannot be a secondary target.", "secondary")
        self.chosen = self._chosen()
        self.prop = self._arm_to_lie_on()
        self.situation = tuple(self._situation())

    def _by_mount(self, choices: Mapping[Slot, T], field: str) -> dict[Slot, T]:
        return {mount_at(self.mech, slot, field).slot: choice for slot, choice in choices.items()}

    def _chosen(self) -> list[Mount]:
        if self.given.weapons is None:
            return [mount for mount in self.mech.mounts.values() if mount.weapon.use != "defence"]
        chosen = [mount_at(self.mech, slot, "weapons") for slot in self.given.weapons]
        if len(set(chosen)) < len(chosen):
            twice = next(mount for mount in chosen if chosen.count(mount) > 1)
            raise InputError(f"{twice} is named twice, and fires once in a turn.", "weapons")
        return chosen

    def aim(self, mount: Mount) -> Aim:
        if problem := self._obstacle(mount):
            if self.strict:
                raise InputError(f"{mount} {problem}.", "weapons")
            return Aim(mount, mount.weapon, held=problem)
        bins = self._bins(mount)
        weapon, load = self.mech.loads(mount)[bins[0]] if bins else (mount.weapon, Bin(""))
        if held := self._reason_to_hold(weapon):
            return Aim(mount, weapon, held=held)
        at = weapon.range_at(self.given.distance) or Range.SHORT
        for slot in bins:
            self.shots[slot] -= 1
        control, guidance = self._guidance(mount, load)
        items = (
            *self.situation,
            *self._secondary(mount),
            *modifiers.of_range(self.given.rules, weapon, at, self.given.distance, self.given.target_stealth),
            *modifiers.of_mount(self.attacker, mount, weapon),
            *those_that_count([(control, guidance.to_hit), ("other", self.given.modifier)]),
        )
        rate = len(bins) or self._rate(mount)
        module = self.rules.pulse_module_heat * modifiers.has_pulse_module(self.attacker, mount)
        return Aim(
            mount,
            self._as_fired(weapon, load),
            tn=sum([item.value for item in items]),
            modifiers=items,
            at=at,
            rate=rate,
            rate_wanted=self._rate(mount),
            heat=rate * weapon.heat + module,
            bins=bins,
            cluster_modifier=at.of(weapon.cluster_modifier) + guidance.cluster,
        )

    def _obstacle(self, mount: Mount) -> str | None:
        if mount.weapon.use == "defence":
            return "makes no attacks: it fires by itself at missiles"
        if self.attacker.start.wrecked("CT"):
            return "was lost with the center torso"
        problem = why_not(self.attacker, mount, self.jammed, self.shots)
        return problem or self._out_of_arc(mount) or self._lying_down(mount)

    def _reason_to_hold(self, weapon: Weapon) -> str | None:
        if weapon.by_hand:
            return "is left to you"
        if weapon.use == "when named" and self.given.weapons is None:
            return "fires only when it is named"
        if is_blind(self.attacker):
            return "cannot be aimed, since the sensors are destroyed"
        if weapon.range_at(self.given.distance) is None:
            return f"reaches only {weapon.reach} hexes"
        return None

    def _arc(self, mount: Mount) -> Side:
        """A rear weapon that is named is taken to bear, unless the arc is given."""
        named_rear = mount.rear and self.given.weapons is not None
        return self.given.arc or (Side.REAR if named_rear else Side.FRONT)

    def _out_of_arc(self, mount: Mount) -> str | None:
        arc = self._arc(mount)
        if mount.rear:
            return None if arc is Side.REAR else "fires only to the rear"
        if arc is Side.FRONT or mount.location == _ARM_THAT_COVERS.get(arc):
            return None
        return f"cannot fire into the {arc} arc"

    def _arms(self) -> list[str]:
        arms = ("FRL", "FLL") if self.mech.design.layout == "quad" else ("RA", "LA")
        return [arm for arm in arms if not self.attacker.start.gone(arm)]

    def _arm_to_lie_on(self) -> str | None:
        """The one whose chosen weapons could do less."""
        if not self.own.attacker_prone:
            return None

        def firepower(arm: str) -> tuple[int, int]:
            held = (mount for mount in self.chosen if arm in mount.locations)
            ready = [mount.weapon for mount in held if not why_not(self.attacker, mount, self.jammed)]
            reach = ((weapon, weapon.range_at(self.given.distance)) for weapon in ready)
            return sum(weapon.damage_at(at) for weapon, at in reach if at is not None), len(ready)

        return min(reversed(self._arms()), key=firepower, default=None)

    def _lying_down(self, mount: Mount) -> str | None:
        if not self.own.attacker_prone:
            return None
        if len(self._arms()) < (needed := self.rules.arms_to_fire_prone):
            return f"cannot fire: a prone 'Mech needs {'both arms' if needed > 1 else 'an arm'}"
        if NAMES[mount.location].endswith("leg"):
            return "is in a leg, and the 'Mech is prone"
        return (
            "is in the arm that props the 'Mech up, which is the one with less to fire"
            if self.prop in mount.locations
            else None
        )

    def _rate(self, mount: Mount) -> int:
        rate, most = self.rates.get(mount.slot, 1), mount.weapon.most_shots
        if rate > most:
            raise InputError(f"{mount} has a rate of at most {most}, not {rate}.", "rates")
        return rate

    def _bins(self, mount: Mount) -> tuple[Slot, ...]:
        """The bin for each shot. When one runs out, the next of the same munition takes over."""
        rate, loads = self._rate(mount), self.mech.loads(mount)
        if not (loads or self.bins):
            return ()
        ready = list(bins_with_shots(self.attacker, mount, self.shots))
        first = self._named_bin(mount, ready) or next(iter(ready), None)
        if first is None:
            return ()
        alike = (slot for slot in ready if slot != first and _same_load(loads[slot], loads[first]))
        return tuple(slot for slot in (first, *alike) for _ in range(min(self.shots[slot], rate)))[:rate]

    def _named_bin(self, mount: Mount, ready: list[Slot]) -> Slot | None:
        if mount.slot not in self.bins:
            return None
        slot = slot_on(self.mech.design, self.bins[mount.slot], "bins")
        if slot in ready:
            return slot
        others = f"It can fire from {either(ready)}." if ready else "It needs none."
        if slot not in self.mech.loads(mount):
            raise InputError(f"{slot} holds no ammunition for the {mount}. {others}", "bins")
        if not self.given.if_able:
            raise InputError(f"{slot} has no shot left for the {mount}. {others}", "bins")
        return None

    def _guidance(self, mount: Mount, load: Bin) -> tuple[str, Guidance]:
        if mount.control and all(map(self.attacker.start.works, mount.control_slots)):
            guidance: Guidance = getattr(self.rules, mount.control)
            if load.munition.guided_by == mount.control or not guidance.needs_its_ammo:
                return mount.control_name, guidance
        lacking = (getattr(self.rules, control).cluster_without for control in mount.weapon.guided_by)
        return "", Guidance(cluster=sum(lacking))

    def _situation(self) -> Iterator[Modifier]:
        given, rules = self.given, self.rules
        movement = given.movement
        if movement.target_immobile is None and not given.condition.conscious:
            movement = replace(movement, target_immobile=True)
        yield Modifier("gunnery", given.gunnery)
        yield from modifiers.of_movement(
            given.rules, given.moved, movement, given.target_prone, given.distance
        )
        yield from those_that_count(
            [
                ("attacker prone", rules.attacker_prone * self.own.attacker_prone),
                ("heat", on_scale(rules.heat, self.own.attacker_heat)),
                ("sensor hit", rules.sensor_hit * self.attacker.hits_on("sensors")),
            ]
        )

    def _secondary(self, mount: Mount) -> list[Modifier]:
        if not self.given.secondary:
            return []
        in_front = self._arc(mount) is Side.FRONT
        return those_that_count(
            [("secondary target", self.rules.secondary_in_front if in_front else self.rules.secondary)]
        )

    def _as_fired(self, weapon: Weapon, load: Bin) -> Weapon:
        """Infernos only heat, and a flamer does one thing or the other."""
        if load.munition.inferno:
            return replace(weapon, name=f"{weapon.name} Inferno", damage=0, heats=self.rules.inferno_heat)
        if weapon.family == "flamer" and not self.rules.flamers_do_both:
            return replace(weapon, damage=0) if self.given.flamer_heat else replace(weapon, heats=0)
        return weapon


def _same_load(one: tuple[Weapon, Bin], other: tuple[Weapon, Bin]) -> bool:
    return one[0] == other[0] and one[1].munition == other[1].munition
