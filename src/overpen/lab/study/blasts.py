"""Blowing up each bin of one 'Mech."""

from collections.abc import Hashable, Iterable, Iterator
from random import Random
from typing import TypeVar

from overpen.core.dice import Dice, QuietDice
from overpen.core.dice.statistics import Statistic
from overpen.core.errors import OverpenError
from overpen.games.battletech.aftermath import has_come_about, leaves_nothing, outcome, unharmed_percent
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.mech.parts import PROTECTION_NAMES, Mech
from overpen.games.battletech.mech.state import Condition
from overpen.games.battletech.pending import CriticalCheck, Explosion, Queue
from overpen.games.battletech.pruning import Pruned, focus_of
from overpen.games.battletech.sequence import resolve_next
from overpen.games.battletech.target import starting_shots, starting_state
from overpen.lab.study.results import FATES, LOADS, MEASURES, Finding, Plan

T = TypeVar("T", bound=Hashable)

_CONDITIONS = {load: Condition(load=load) for load in LOADS}


class StepRolled(OverpenError):
    """Dice were rolled in a study that was to be exact. It has to begin again, as an estimate."""


class _StudyDice(QuietDice):
    """Seeded dice that keep no working, and want only what the study measures."""

    def __init__(self, seed: str | None) -> None:
        super().__init__(MEASURES)
        self._random = None if seed is None else Random(seed)

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        if self._random is None:
            raise StepRolled("A replaced step rolls dice, so this study cannot be exact.")
        return statistic.read(statistic.throw(self._random))


_FOCUS = focus_of(_StudyDice(""))


def blow_up(file: str, mechs: list[Mech], plan: Plan) -> Iterator[Finding]:
    """A finding for each load of each explosive bin. `mechs` is a design as each rule set reads it."""
    design = mechs[0].design
    bins = {part.slot: part for mech in mechs for part in mech.of_kind["ammunition"] if part.gear.explodes}
    if not bins:
        return
    # Each file has a seed of its own, so that an estimate does not depend on how the work was shared out.
    dice = _StudyDice(f"{plan.seed} {file}" if plan.estimated else None)
    replaced = any(rules.step_file for rules in plan.rule_sets)
    for load in LOADS:
        targets = _targets(mechs, plan, load)
        known: dict[Hashable, tuple[int, ...]] = {}
        for slot, part in bins.items():
            damages = tuple(_damage(target, slot) for target in targets)
            twins = slot if plan.estimated or replaced else (part.location, damages)
            if twins not in known:
                totals: list[int] = []
                for target, damage in zip(targets, damages, strict=True):
                    totals += _totals(dice, target, Explosion(part.location, damage, slot), plan)
                known[twins] = tuple(totals)
            yield Finding(
                file=file,
                unit=design.name,
                tons=design.tons,
                location=part.location,
                slot=slot.number,
                ammunition=part.gear.name,
                protection=PROTECTION_NAMES[mechs[0].protection[part.location]],
                load=load,
                damage=max(damages),
                totals=known[twins],
            )


def _targets(mechs: list[Mech], plan: Plan, load: int) -> list[Pruned]:
    """A fresh 'Mech with all its bins at this load, under each rule set. Most rule sets read it alike."""
    condition = _CONDITIONS[load]
    starts = {mech: (starting_state(mech, condition), starting_shots(mech, condition)) for mech in set(mechs)}
    return [
        Pruned(
            mech, rules, *starts[mech], eject=False, piloting=None, prone=False, focus=_FOCUS, finish=outcome
        )
        for mech, rules in zip(mechs, plan.rule_sets, strict=True)
    ]


def _damage(target: Pruned, slot: Slot) -> int:
    return target.charge(target.start, target.mech.part_at[slot])


def _totals(dice: Dice, target: Pruned, explosion: Explosion, plan: Plan) -> Iterable[int]:
    if plan.trials == 1:
        return _measured(dice, target, explosion)
    return map(sum, zip(*[_measured(dice, target, explosion) for _ in range(plan.trials)], strict=True))


def _measured(dice: Dice, target: Pruned, explosion: Explosion) -> tuple[int, ...]:
    """The `MEASURES` of one explosion. A whole result would take longer to fill in than the blast takes."""
    state = target.start
    queue: Queue = (explosion,) if explosion.damage else ()
    while queue:
        if type(queue[0]) is CriticalCheck and not target.rules.crits:
            queue = queue[1:]
        else:
            state, queue = resolve_next(dice, target, state, queue)
    fates = [int(has_come_about(fate, target, state)) for fate in FATES]
    unharmed = unharmed_percent(target.mech, state)
    return *fates, 0 if leaves_nothing(target, state) else unharmed, unharmed
