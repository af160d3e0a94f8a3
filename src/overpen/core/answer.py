"""Resolving an action once, on typed or seeded dice."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct

from overpen.core.action import Action
from overpen.core.dice.rolled import Roll, RolledDice, new_seed, read_rolls
from overpen.core.dice.working import Step
from overpen.core.report import Report
from overpen.core.shelf import Shelf
from overpen.core.values import to_json

Out = TypeVar("Out", bound=Struct)


class Answer(Struct, Generic[Out], frozen=True, kw_only=True):
    """A result with its working, and all that is needed to replay it."""

    action: str
    input: Mapping[str, object]
    seed: int | None
    rolls: tuple[Roll, ...]
    result: Out
    report: Report
    steps: tuple[Step, ...]
    warnings: tuple[str, ...]
    trace: tuple[object, ...]

    def to_json(self) -> dict[str, Any]:
        """The answer as `--json`, `batch` and the HTTP API give it."""
        times: dict[str, list[tuple[int, ...]]] = {}
        for roll in self.rolls:
            times.setdefault(roll.name, []).append(roll.faces)
        shape = {
            "action": self.action,
            "input": self.input,
            "seed": self.seed,
            "rolls": {name: faces[0] if len(faces) == 1 else faces for name, faces in times.items()},
            "result": self.result,
            "headline": self.report.headline,
            "steps": self.steps,
            "warnings": self.warnings,
        }
        return dict(to_json(shape | ({"trace": self.trace} if self.trace else {})))


def resolve(
    action: Action[Any, Out],
    given: Mapping[str, object],
    shelf: Shelf,
    *,
    rolls: Mapping[str, object] | None = None,
    seed: int | None = None,
    ask: bool = False,
) -> Answer[Out]:
    """Run the rule once. With `ask`, a roll that is not typed raises RollNeeded instead of being rolled."""
    inputs = action.form.fill(given, shelf)
    if seed is None and action.rolls:
        seed = new_seed()
    dice = RolledDice(seed or 0, read_rolls(rolls or {}, action.rolls), ask)
    for warning in action.warns(inputs):
        dice.warn("{}", warning)
    result: Out = dice.run(action.rule, inputs)
    for name in dice.unused():
        dice.warn("Typed dice for the {} roll were not needed.", name)
    return Answer(
        action=action.name,
        input=action.form.echo(given, inputs),
        seed=seed,
        rolls=tuple(dice.rolls),
        result=result,
        report=action.describe(inputs, result, dice.events),
        steps=tuple(dice.steps),
        warnings=tuple(dice.warnings),
        trace=tuple(dice.events),
    )
