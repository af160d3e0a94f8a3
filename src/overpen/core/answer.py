"""Resolving an action once, on typed or seeded dice."""

from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.dice.rolled import Roll, RolledDice, new_seed, read_rolls
from overpen.core.dice.working import Step
from overpen.core.form import Values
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
        shape = {
            "action": self.action,
            "input": self.input,
            "seed": self.seed,
            "rolls": faces_by_name(self.rolls),
            "result": self.result,
            "headline": self.report.headline,
            "steps": self.steps,
            "warnings": self.warnings,
        }
        return dict(to_json(shape | ({"trace": self.trace} if self.trace else {})))


def faces_by_name(rolls: Iterable[Roll]) -> dict[str, Any]:
    """Rolls as a request gives them. One that was made more than once is a list of lists."""
    times: dict[str, list[list[int]]] = {}
    for roll in rolls:
        times.setdefault(roll.name, []).append(list(roll.faces))
    return {name: faces[0] if len(faces) == 1 else faces for name, faces in times.items()}


def resolve(
    action: Action[Any, Out],
    given: Values,
    shelf: Shelf,
    *,
    rolls: Values | None = None,
    seed: int | None = None,
    ask: bool = False,
) -> Answer[Out]:
    """Run the rule once. With `ask`, a roll that is not typed raises RollNeeded instead of being rolled."""
    inputs = action.form.fill(given, shelf)
    dice, seed = dice_for(action, inputs, rolls or {}, seed, ask)
    result: Out = dice.run(action.rule, inputs)
    return answered(action, action.form.echo(given, inputs), inputs, dice, seed, result)


def dice_for(
    action: Action[Any, Any], inputs: Any, rolls: Values, seed: int | None, ask: bool
) -> tuple[RolledDice, int | None]:
    """The dice for one run of the rule, and their seed."""
    rules = action.rules_of(inputs)
    # A step of the user's own may make rolls that the action knows nothing of.
    replaced = rules is not None and rules.step_file is not None
    if seed is None and (action.rolls or replaced):
        seed = new_seed()
    dice = RolledDice(seed or 0, read_rolls(rolls, list(rolls) if replaced else action.rolls), ask)
    if name := action.own_rules(inputs):
        dice.house("This is played by the rule set {}.", name)
    for warning in action.warns(inputs):
        dice.warn("{}", warning)
    return dice, seed


def answered(
    action: Action[Any, Out], echo: Values, inputs: Any, dice: RolledDice, seed: int | None, result: Out
) -> Answer[Out]:
    for name in dice.unused():
        dice.warn("Typed dice for the {} roll were not needed.", name)
    report = action.describe(inputs, result, dice.events)
    if rule_set := action.own_rules(inputs):
        report = replace(report, facts=(("Rule set", rule_set), *report.facts))
    return Answer(
        action=action.name,
        input=echo,
        seed=seed,
        rolls=tuple(dice.rolls),
        result=result,
        report=report,
        steps=tuple(dice.steps),
        warnings=tuple(dice.warnings),
        trace=tuple(dice.events),
    )
