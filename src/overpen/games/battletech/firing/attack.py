"""A whole weapon attack: each weapon in turn, and then what it has cost the attacker."""

from typing import ClassVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.dice import Dice, Stage
from overpen.core.values import FrozenMap
from overpen.games.battletech.aftermath import outcome, shots_left
from overpen.games.battletech.firing.declaration import Aim, every_aim, mount_at
from overpen.games.battletech.firing.inputs import FireInputs, attacker_of
from overpen.games.battletech.firing.modifiers import Modifier
from overpen.games.battletech.firing.shots import Shot, after_ams, ams_ready, give_up_counting
from overpen.games.battletech.mech.locations import Slot, in_slot_order
from overpen.games.battletech.mech.state import Outcome, Rolled, State, Volley
from overpen.games.battletech.sequence import resolve_as
from overpen.games.battletech.target import Target, set_up


class ShotFired(Struct, frozen=True, kw_only=True):
    weapon: str
    slot: Slot
    tn: int | None
    hit: bool
    fired: bool
    modifiers: tuple[Modifier, ...]
    rate: int
    bin: Slot | None
    hits: int
    """Missiles, pellets or shots."""
    damage: int
    jammed: bool


class Fired(Outcome, frozen=True, kw_only=True):
    """The target after an attack, whose `damage` is all that hit, and what the attack has cost."""

    if_able: ClassVar[bool] = True
    """When an attack is repeated, a weapon that has jammed or run out drops out of it."""
    shots: tuple[ShotFired, ...]
    hits: int
    """How many weapons hit."""
    heat_made: int
    attacker_shots_left: FrozenMap[Slot, int]
    attacker_jammed: tuple[Slot, ...]
    fired_from: tuple[str, ...]
    recoil: bool
    target_heat: int
    ams_heat: int
    ams_used: tuple[Slot, ...]


def fire(dice: Dice, given: FireInputs) -> Stage[Fired]:
    target, attacker, aims = set_up(dice, given), attacker_of(given), every_aim(given)
    for aim in aims:
        if aim.held:
            dice.book("{} {}.", aim.mount, aim.held)
        elif aim.rate < aim.rate_wanted:
            dice.book("{} has ammunition for only {} of its {} shots.", aim.mount, aim.rate, aim.rate_wanted)
    used = tuple(mount_at(target.mech, slot, "ams_used").slot for slot in given.ams_used)
    jammed = given.attacker_condition.attacker_jammed
    attack = _Attack(
        attacker,
        tuple(aim for aim in aims if given.weapons is not None or not aim.held),
        frozenset(mount_at(attacker.mech, slot, "attacker_jammed").slot for slot in jammed),
        used,
    )
    ams = ams_ready(target, used) if given.ams else ()
    shots = [Shot(aim, given.side.value, ams) for aim in aims if not aim.held]
    give_up_counting(dice, shots)
    return resolve_as(attack, dice, target, *shots)


class _Attack(Struct, frozen=True, cache_hash=True):
    """What was declared, which turns the target's last state into the result."""

    attacker: Target
    aims: tuple[Aim, ...]
    jammed_before: frozenset[Slot]
    ams_used_before: tuple[Slot, ...]

    def __call__(self, target: Target, state: State) -> Fired:
        volley = state.volley or Volley()
        fired = [aim for aim in self.aims if not aim.held and aim.mount.slot not in volley.unlocked]
        if volley.ams_used:
            target = replace(target, shots=FrozenMap(after_ams(target, volley.ams_used)))
        return Fired(
            **asdict(outcome(target, state)),
            shots=self._shots(volley),
            hits=volley.hits,
            heat_made=sum(aim.heat for aim in fired),
            attacker_shots_left=self._shots_left(fired),
            attacker_jammed=in_slot_order(self.jammed_before.union(volley.attacker_jammed)),
            fired_from=tuple(dict.fromkeys(at for aim in fired for at in aim.mount.locations)),
            recoil=any(aim.weapon.recoils for aim in fired),
            target_heat=volley.target_heat,
            ams_heat=sum(target.mech.mounts[slot].weapon.heat for slot in volley.ams_used),
            ams_used=self.ams_used_before + volley.ams_used,
        )

    def _shots(self, volley: Volley) -> tuple[ShotFired, ...]:
        if not volley.shots and not all(aim.held for aim in self.aims):
            return ()  # Nobody asked for them.
        rolls = iter(volley.shots)
        return tuple(
            ShotFired(
                weapon=aim.weapon.name,
                slot=aim.mount.slot,
                tn=aim.tn,
                fired=not aim.held and aim.mount.slot not in volley.unlocked,
                modifiers=aim.modifiers,
                rate=aim.rate,
                bin=aim.bins[0] if aim.bins else None,
                **asdict(Rolled() if aim.held else next(rolls)),
            )
            for aim in self.aims
        )

    def _shots_left(self, fired: list[Aim]) -> FrozenMap[Slot, int]:
        shots = dict(shots_left(self.attacker, self.attacker.start))
        for aim in fired:
            for slot in aim.bins:
                shots[slot] -= 1
            if aim.weapon.one_shot:
                shots[aim.mount.slot] = 0
        return FrozenMap(shots)
