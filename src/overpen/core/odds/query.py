"""Answering a question about an action: exactly if the budget allows, and otherwise by sampling."""

from enum import Enum
from fractions import Fraction
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice.budget import Budget, Meter, OverBudget
from overpen.core.dice.exact import ExactDice
from overpen.core.dice.weights import Weights
from overpen.core.errors import InputError
from overpen.core.fields import is_a
from overpen.core.odds import until
from overpen.core.odds.estimate import SampledDice
from overpen.core.odds.question import Goal, Question, goal, question
from overpen.core.odds.repeat import Chain
from overpen.core.odds.result import AttemptCount, Attempts, Odds
from overpen.core.report import percent

_ATTEMPTS = question(AttemptCount, "attempts")


class Query(Struct, frozen=True, kw_only=True):
    """What to give odds for: a result field after `repeat` attempts, or the attempts `until` a goal."""

    of: str | None = None
    repeat: int = 1
    until: object = None
    listed: int | None = None
    """How many attempts to list for `until`."""
    seed: int | None = None
    """For an estimate. It is fixed by default, so that asking twice gives the same answer."""
    budget: Budget = Budget()


class Calculator:
    """Answers one query for any number of inputs, sharing the work that they have in common."""

    def __init__(self, action: Action[Any, Any], query: Query) -> None:
        for name, number, most in (
            ("repeat", query.repeat, limits.REPEATS),
            ("listed", query.listed, limits.ATTEMPTS_LISTED),
        ):
            if number is not None and not 1 <= number <= most:
                raise InputError(f"{name} must be a whole number from 1 to {most:,}, not {number}.", name)
        if query.until is not None and query.repeat > 1:
            raise InputError("Give either repeat or until: until repeats for as long as it takes.", "repeat")
        self._action, self._query = action, query
        self._seed = query.seed or 0
        self._goal = None if query.until is None else goal(action.result, query.until, "until")
        self._question = (
            self._goal.question if self._goal else question(action.result, query.of or action.question)
        )
        self._meter = Meter(query.budget)
        self._dice = self._new_dice()
        self._subject, self._cautions = self._in_words()

    def _new_dice(self) -> ExactDice:
        return ExactDice(self._question.reads, self._question.read, self._meter)

    def odds(self, inputs: Any, warnings: tuple[str, ...] = ()) -> Odds:
        """The odds, with these `warnings` and all else that whoever reads them should know."""
        action, odds = self._action, self._counted(inputs)
        warnings = (*warnings, *action.warns(inputs), *odds.warnings, *self._cautions)
        assumptions = action.assumptions(inputs)
        if rule_set := action.own_rules(inputs):
            assumptions = (f"These odds are by the rule set {rule_set}.", *assumptions)
        return replace(odds, subject=self._subject, warnings=warnings, assumptions=assumptions)

    def _in_words(self) -> tuple[str, tuple[str, ...]]:
        """What the odds are of, and what a reader might wrongly take them for."""
        action, asked, repeat = self._action, self._question, self._query.repeat
        left_out = (action.repeat_leaves_out,) if action.repeat_leaves_out else ()
        if repeat == 1 and not self._goal:
            return asked.path, ()
        carried = {field for carry in action.carries for field in (carry.result, *carry.only_for)}
        lasts = asked.field in (*carried, *action.lasting)
        if goal := self._goal:
            # To get any at all in one attempt is the same as to get any over several.
            if lasts or asked.kind not in (int, float) or goal.sign == "<=" or (goal.value or 0) <= 1:
                return f"attempts until {goal}", left_out
            alone = (
                f"The attempts' {asked.path} is not added up. This waits for one that has {goal} by itself."
            )
            return f"attempts until one has {goal}", (alone, *left_out)
        if lasts:
            return f"{asked.path} after {repeat} attempts", left_out
        until = f'"{asked.path}{_any_at_all(asked)}"'
        advice = f"For the chance in any of them, ask for the attempts until {until}, and read row {repeat}."
        alone = f"These odds are of the last of the {repeat} attempts alone. {advice}"
        return f"{asked.path} on attempt {repeat} alone", (alone, *left_out)

    def _counted(self, inputs: Any) -> Odds:
        self._meter.restart()
        try:
            return self._attempts(inputs, self._goal) if self._goal else self._exact(inputs)
        except (OverBudget, RecursionError):
            self._dice = self._new_dice()  # Frees the states that outgrew the budget.
        return self._estimate_attempts(inputs, self._goal) if self._goal else self._estimate(inputs)

    def _exact(self, inputs: Any) -> Odds:
        if self._query.repeat == 1:
            dice = self._dice
            weights, total = dice.weigh(self._action.rule, inputs)
        else:
            chain = Chain(self._action, inputs, self._question, self._meter)
            dice = chain.dice
            weights, total = chain.after(self._query.repeat)
        return Odds(
            question=self._question,
            weights=weights,
            total=total,
            warnings=dice.warnings(),
        )

    def _attempts(self, inputs: Any, goal: Goal) -> Attempts:
        if self._already_met(inputs, goal):
            return self._as_attempts(({0: 1}, 1), Fraction(0), Fraction(0))
        chain = Chain(self._action, inputs, self._question, self._meter)
        found = until.graph(chain, goal)
        never, mean = until.never_and_mean(found, self._meter)
        endings = until.endings(found, never, self._query.listed, self._meter)
        warnings = chain.dice.warnings()
        if never:
            chance = "will never come" if never == 1 else f"may never come (a chance of {percent(never)})"
            warnings += (f"The end, {goal}, {chance}, so there is no mean.",)
        return self._as_attempts(endings, never, mean, warnings=warnings)

    def _already_met(self, inputs: Any, goal: Goal) -> bool:
        for carry in self._action.carries:
            if carry.result == goal.question.path:
                given = self._action.form.get(inputs, carry.input)
                return given is not None and goal.met(given)
        return False

    def _estimate(self, inputs: Any) -> Odds:
        repeat = self._query.repeat
        dice = SampledDice(self._action, self._question, self._seed, repeated=repeat > 1)
        counts = dice.count_trials(
            lambda: next(islice(dice.attempts(inputs), repeat - 1, None)), self._query.budget
        )
        return Odds(
            question=self._question,
            weights=counts,
            total=counts.total(),
            seed=self._seed,
            warnings=dice.warnings(),
        )

    def _estimate_attempts(self, inputs: Any, goal: Goal) -> Attempts:
        dice = SampledDice(self._action, self._question, self._seed, repeated=True)
        most = limits.ATTEMPTS_LISTED

        def attempts_taken() -> int | None:
            values = enumerate(islice(dice.attempts(inputs), most), start=1)
            return next((attempt for attempt, value in values if goal.met(value)), None)

        counts = dice.count_trials(attempts_taken, self._query.budget)
        trials, unfinished = counts.total(), counts.pop(None, 0)
        mean = None if unfinished else Fraction(sum((n or 0) * count for n, count in counts.items()), trials)
        warnings = dice.warnings()
        if unfinished:
            unended = f"{unfinished:,} of the {trials:,} trials had not ended after {most:,} attempts"
            warnings += (f"{unended}, which counts as never.",)
        never = Fraction(unfinished, trials)
        return self._as_attempts((counts, trials), never, mean, warnings=warnings, seed=self._seed)

    def _as_attempts(self, endings: Weights, never: Fraction, mean: Fraction | None, **more: Any) -> Attempts:
        return Attempts(
            question=_ATTEMPTS,
            weights=endings[0],
            total=endings[1],
            until=str(self._goal),
            never=never,
            expected=mean,
            **more,
        )


def _any_at_all(asked: Question) -> str:
    """The end of a goal that is met as soon as a field is more than nothing."""
    if asked.kind is bool:
        return "=true"
    if is_a(asked.kind, Enum):
        return f">={list(asked.kind)[:2][-1].value}"
    return ">=1" if asked.kind in (int, float) else "=VALUE"
