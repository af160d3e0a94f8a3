"""Working through the queue: what a rule sets off is resolved before whatever was waiting."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from overpen.core.dice import Dice, Stage
from overpen.core.dice.statistics import Statistic
from overpen.core.dice.working import Source
from overpen.games.battletech import criticals, explosion, heat, pending, pilot, weapon_hit
from overpen.games.battletech.aftermath import outcome
from overpen.games.battletech.mech.state import Outcome, State
from overpen.games.battletech.pending import Pending, Progress, Queue
from overpen.games.battletech.pruning import Pruned, forget, pruned
from overpen.games.battletech.target import Target

T = TypeVar("T", bound=Hashable)
Result = TypeVar("Result", bound=Outcome)

CRITICAL_ROLLS = ("critical", "case2", "slot", "reactive", "landing", "consciousness")
DAMAGE_ROLLS = ("location", "leg", *CRITICAL_ROLLS)

# Stands in the queue behind all that is indented under one line of the working.
_OUTDENT = Pending()
_RULES: dict[type[Pending], Callable[[Dice, Target, State, Any], Progress]] = {
    pending.Salvo: weapon_hit.roll_cluster,
    pending.LocationRoll: weapon_hit.roll_location,
    pending.WeaponDamage: weapon_hit.take_damage,
    pending.HeatRoll: heat.roll_to_avoid,
    pending.Explosion: explosion.explode,
    pending.Blast: explosion.spread,
    pending.CriticalCheck: criticals.check,
    pending.CriticalHit: criticals.hit,
    pending.ConsciousnessRolls: pilot.stay_awake,
}


def resolve(dice: Dice, target: Target, *first: Pending) -> Stage[Outcome]:
    """The whole of an action that begins with these. The pilot's rolls come last."""
    return resolve_as(outcome, dice, target, *first)


def resolve_as(
    finish: Callable[[Target, State], Result], dice: Dice, target: Target, *first: Pending
) -> Stage[Result]:
    """As `resolve`, for an action whose result tells of more than its target."""
    last = (pending.ConsciousnessRolls(),) if dice.wants("conscious") else ()
    start = pilot.fate(dice, target, target.start)
    return cast("Stage[Result]", Stage(_up_to_a_roll, pruned(dice, target, finish), start, first + last))


def _up_to_a_roll(dice: Dice, target: Pruned, state: State, queue: Queue) -> Outcome | Stage[Outcome]:
    """Each roll begins a stage, so that exact dice can merge the states that are alike."""
    dice.heavy_step()
    while queue:
        dice.heavy_step()
        state, queue = resolve_next(dice, target, state, queue)
        if queue and queue[0].rolls:
            return Stage(_up_to_a_roll, target, *forget(target, state, queue))
    return target.finish(target, forget(target, state, ())[0] if target.focus.carried else state)


def resolve_next(dice: Dice, target: Pruned, before: State, queue: Queue) -> Progress:
    first, waiting, shown = queue[0], queue[1:], dice.keeps_working
    if shown:
        dice = _Indented(dice, waiting.count(_OUTDENT))
    rule = _RULES.get(type(first))
    state, set_off = rule(dice, target, before, first) if rule else first.resolve(dice, target, before)
    if state is not before:
        state = pilot.fate(dice, target, state, depth=1)
    if shown and first.indents and set_off:
        set_off += (_OUTDENT,)
    return state, set_off + waiting


def indented(dice: Dice, depth: int) -> Dice:
    return _Indented(dice, depth) if dice.keeps_working else dice


class _Indented(Dice):
    """The same dice, with their working further in."""

    keeps_working = True

    def __init__(self, dice: Dice, depth: int) -> None:
        self._dice, self._depth = dice, depth

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        answer = self._dice.roll(name, statistic)
        self.last_roll = self._dice.last_roll
        return answer

    def note(self, source: Source, template: str, *values: object, depth: int = 0) -> None:
        self._dice.note(source, template, *values, depth=self._depth + depth)

    def warn(self, template: str, *values: object) -> None:
        self._dice.warn(template, *values)

    def rolls_for(self, who: str | None) -> None:
        self._dice.rolls_for(who)

    def trace(self, event: object) -> None:
        self._dice.trace(event)
