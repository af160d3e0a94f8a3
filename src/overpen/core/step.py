"""The named steps of a rule, and the file of Python that replaces some of them."""

import inspect
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property, wraps
from types import ModuleType
from typing import Any, Protocol, TypeVar, TypeVarTuple, get_type_hints

import msgspec

from overpen.core import limits
from overpen.core.dice import Dice
from overpen.core.errors import InputError, OverpenError, RuleError
from overpen.core.names import quoted

Args = TypeVarTuple("Args")
R = TypeVar("R", covariant=True)
F = TypeVar("F", bound=Callable[..., Any])
Objection = Callable[..., str | None]

STEPS: dict[str, "RuleStep"] = {}
"""The steps of the games that have been imported so far."""

_replacements: ContextVar[dict[str, Callable[..., Any]] | None] = ContextVar("replacements", default=None)


class RuleStep:
    """`function(dice, ..., rules)`, unless the rule set replaces it. A replacement is not given the rules."""

    def __init__(self, name: str, function: Callable[..., Any], objection: Objection | None) -> None:
        self.name, self.function, self._objection = name, function, objection

    def is_replaced(self, rules: Any) -> bool:
        """A shortcut that rests on the built-in step, such as a cap on a roll, must ask this first."""
        return rules.step_file is not None and self.name in rules.step_file.replacements

    @cached_property
    def signature(self) -> inspect.Signature:
        """What a replacement takes and returns."""
        whole = inspect.signature(self.function)
        return whole.replace(parameters=list(whole.parameters.values())[:-1])

    @cached_property
    def _returns(self) -> Any:
        return get_type_hints(self.function, include_extras=True)["return"]

    def replaced(self, dice: Dice, *args: Any) -> Any:
        *given, rules = args
        file: StepFile = rules.step_file
        answer = _plain(file.call(self.name, dice, *given))
        try:
            result = msgspec.convert(answer, self._returns)
        except msgspec.ValidationError as error:
            objection: str | None = str(error)
        else:
            objection = self._objection(result, *given) if self._objection else None
        if objection:
            raise RuleError(f"In {file.name}, {self.name} gave {quoted(answer)}. {objection}", "rules")
        dice.house("By the rules of {}, the step {} gives {}.", file.name, self.name, answer, depth=1)
        return result


def _plain(answer: object) -> object:
    """A whole number is one however it was come by, and a fraction will do for a float."""
    if isinstance(answer, list | tuple):
        return [_plain(item) for item in answer] if isinstance(answer, list) else tuple(map(_plain, answer))
    if isinstance(answer, Fraction | float) and -limits.NUMBER <= answer <= limits.NUMBER:
        return int(answer) if answer == int(answer) else float(answer)
    return answer


class Replaceable(Protocol[*Args, R]):
    """A step as the rest of its rule sees it."""

    def __call__(self, *args: *tuple[Dice, *Args]) -> R: ...

    def is_replaced(self, rules: Any) -> bool: ...


def step(
    name: str, objection: Objection | None = None
) -> Callable[[Callable[[Dice, *Args], R]], Replaceable[*Args, R]]:
    """Name a step, whose last argument is the rule set.

    `objection(result, *arguments)` says what is wrong with a replacement's result, if anything is. Exact dice
    work a replacement out once for the same arguments.
    """

    def named(function: Callable[..., Any]) -> Any:
        STEPS[name] = about = RuleStep(name, function, objection)

        # A plain function is quicker to call than an object, and steps are in the innermost loops.
        @wraps(function)
        def play(*args: Any) -> Any:
            if args[-1].step_file is not None and about.is_replaced(args[-1]):
                return args[0].run(about.replaced, *args[1:])
            return function(*args)

        vars(play)["is_replaced"] = about.is_replaced
        return play

    return named


def replaces(name: str) -> Callable[[F], F]:
    """Play this function in place of a step. `overpen library steps` lists their names and arguments."""

    def noted(function: F) -> F:
        if (found := _replacements.get()) is not None and found.setdefault(name, function) is not function:
            raise InputError(f"{name} is replaced twice.")
        return function

    return noted


class StepFile:
    """A user's file of Python. It is no struct, so that no JSON or TOML can ever be decoded into one."""

    def __init__(self, name: str, path: str, source: str) -> None:
        self.name, self.path, self.source = name, path, source

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StepFile) and (self.name, self.source) == (other.name, other.source)

    def __hash__(self) -> int:
        return hash(self.source)

    def __reduce__(self) -> tuple[object, ...]:
        # Its functions cannot travel to another process, which runs the source again.
        return StepFile, (self.name, self.path, self.source)

    @cached_property
    def replacements(self) -> Mapping[str, Callable[..., Any]]:
        found: dict[str, Callable[..., Any]] = {}
        outer = _replacements.set(found)
        try:
            module = ModuleType("__main__.steps")
            module.__file__ = self.path
            exec(compile(self.source, self.path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise self._fault(error) from None
        finally:
            _replacements.reset(outer)
        return found

    def call(self, name: str, dice: Dice, *args: object) -> object:
        replacement = self.replacements[name]
        try:
            return replacement(dice, *args)
        except Exception as error:
            # The dice stop a rule by raising, to ask for a roll or when the budget is spent.
            if isinstance(error, OverpenError) or type(error).__module__.startswith("overpen."):
                raise
            raise self._fault(error) from None

    def _fault(self, error: BaseException) -> RuleError:
        from traceback import extract_tb

        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == self.path]
        line = error.lineno if isinstance(error, SyntaxError) else next(reversed(lines), None)
        place = f"{self.path}, line {line}" if line else self.path
        problem = error.msg if isinstance(error, SyntaxError) else error
        return RuleError(f"{place}: {type(error).__name__}: {problem}", "rules")
