"""An action is declared once. Its flags, forms, JSON, odds and comparisons all come from the declaration."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from overpen.core.dice import Dice, Stage
from overpen.core.fight import Play
from overpen.core.form import Form
from overpen.core.report import Report, label, shown
from overpen.core.rule_sets import RuleBook, RuleSet
from overpen.core.shelf import RULES

In = TypeVar("In", bound=Struct)
Out = TypeVar("Out", bound=Struct)


class Carry(Struct, frozen=True):
    """An input that the next attempt takes from this one's result, such as a wall's rating."""

    input: str
    result: str
    only_for: tuple[str, ...] = ()
    """The result fields that it can change, if not all. Odds of any other field leave it out."""
    period: Callable[[Any], int] | None = None
    """Marks a counter: the rule only adds to it, and acts alike on counts that are `period(inputs)` apart."""


class Choice(Struct, frozen=True):
    """An input that is a number of dice, which a player may still give when a roll is asked for."""

    input: str
    of: tuple[str, ...] = ()
    """The way to the result that it bears on, if that is not the action's question but one like it."""


class Action(Struct, Generic[In, Out], frozen=True, kw_only=True, eq=False, dict=True):
    """A named rule, with the frozen structs that it takes and returns."""

    name: str
    """`game.action`, which is the command `overpen game action`."""
    title: str = ""
    """What players call it, such as `Throw a grenade`, if its name does not say."""
    summary: str
    rule: Callable[[Dice, In], Out | Stage[Out]]
    inputs: type[In]
    result: type[Out]
    question: str
    """The result field that odds are given for when none is named."""
    example: Mapping[str, object]
    rolls: tuple[str, ...] = ()
    carries: tuple[Carry, ...] = ()
    lasting: tuple[str, ...] = ()
    """Result fields that follow from what is carried, and so tell of every attempt so far."""
    offers: Callable[[In, str, str | None], Iterable[Choice]] = lambda *_: ()
    """The choices that are open when a roll is asked for, given its name and whose it is.

    The rolls before it must each be made only once by each roller, whatever is chosen.
    """
    play: Play[In, Out] | None = None
    """How it draws on the pieces of a fight, and what it leaves on them."""
    rulebook: RuleBook[Any] | None = None
    switches: tuple[str, ...] = ()
    """The switches of the rule set that this action reads, which become inputs."""
    report: Callable[[In, Out, Sequence[Any]], Report] | None = None
    """Words for the inputs, the result and the traced events. Without it, the result's fields are listed."""
    assumes: Callable[[In], Iterable[str]] | None = None
    """Rulings that odds and comparisons must mention, since those show no working."""
    warns: Callable[[In], Iterable[str]] = lambda _: ()
    """Inputs that contradict each other. This sees them as they were given, before anything is carried."""
    repeat_leaves_out: str = ""
    """A sentence on what one attempt does not pass to the next, though a player would expect it to."""

    @property
    def game(self) -> str:
        return self.name.partition(".")[0]

    @cached_property
    def form(self) -> Form[In]:
        return Form(self.inputs, self.rulebook, self.switches)

    def describe(self, inputs: In, result: Out, events: Sequence[object]) -> Report:
        if self.report:
            return self.report(inputs, result, events)
        facts = asdict(result)
        headline = f"{label(self.question)}: {shown(facts.pop(self.question))}"
        return Report(headline, tuple((label(name), value) for name, value in facts.items()))

    def rules_of(self, inputs: In) -> RuleSet | None:
        rules: RuleSet | None = getattr(inputs, RULES) if self.rulebook else None
        return rules

    def own_rules(self, inputs: In) -> str | None:
        """The name of the rule set, if it is the user's own."""
        rules = self.rules_of(inputs)
        return rules.name if rules and self.rulebook and rules.name not in self.rulebook.names else None

    def assumptions(self, inputs: In) -> tuple[str, ...]:
        return tuple(self.assumes(inputs)) if self.assumes else ()
