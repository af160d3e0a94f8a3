"""The Python face of an action. Its inputs are keywords, named and spelt as the command's flags are."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from msgspec import Struct

from overpen import requests
from overpen.core.action import Action
from overpen.core.answer import Answer, resolve
from overpen.core.dice.budget import Budget
from overpen.core.fields import fields_of
from overpen.core.odds.query import Calculator, Query
from overpen.core.odds.result import Attempts, Odds
from overpen.games import find_action
from overpen.lab.comparison import Comparison
from overpen.lab.sweep import sweep
from overpen.library import Library

if TYPE_CHECKING:
    from overpen.lab.playtest.results import Playtest
    from overpen.lab.study.games import GamesStudy
    from overpen.playtests import RankedMove
    from overpen.table import Table

Out = TypeVar("Out", bound=Struct)
Goal = str | Mapping[str, object]
_LIBRARY = Library(code=True)


class Rule(Generic[Out]):
    """An action. Call it to resolve it once; or use `odds`, `until` or `compare`."""

    def __init__(self, action: Action[Any, Out]) -> None:
        self._action = action
        # The declaration and the rule tables are read with the import, and not in the middle of a fight.
        fields_of(action.result)
        action.form.rules(None, Library())
        self.__doc__ = f"{action.summary} Inputs: {', '.join(action.form.fields)}."

    def __repr__(self) -> str:
        return f"<Rule {self._action.name}>"

    def __call__(
        self,
        *,
        rolls: Mapping[str, Sequence[int] | Sequence[Sequence[int]]] | None = None,
        seed: int | None = None,
        **inputs: object,
    ) -> Answer[Out]:
        """Resolve it once. Any roll that is not in `rolls` is rolled, from `seed` if there is one."""
        return resolve(self._action, _given(inputs), _LIBRARY, rolls=rolls, seed=seed)

    def odds(
        self, of: str | None = None, *, repeat: int = 1, seed: int | None = None, **inputs: object
    ) -> Odds:
        """The chance of each value of a result field, after `repeat` attempts."""
        return self._weigh(Query(of=of, repeat=repeat, seed=seed), inputs)

    def until(
        self, goal: Goal, *, listed: int | None = None, seed: int | None = None, **inputs: object
    ) -> Attempts:
        """How many attempts it takes to reach a goal such as `"rating=0"` or `"stun>=10"`."""
        return cast(Attempts, self._weigh(Query(until=goal, listed=listed, seed=seed), inputs))

    def compare(
        self,
        vary: Mapping[str, Iterable[object]],
        *,
        of: str | None = None,
        repeat: int = 1,
        until: Goal | None = None,
        most: str | None = None,
        least: str | None = None,
        seed: int | None = None,
        **inputs: object,
    ) -> Comparison:
        """The odds for every combination of `vary`; `most` or `least` names the best cells."""
        query = Query(of=of, repeat=repeat, until=until, seed=seed)
        return sweep(self._action, _given(inputs), vary, _LIBRARY, query, most=most, least=least)

    def _weigh(self, query: Query, inputs: Mapping[str, object]) -> Odds:
        return Calculator(self._action, query).odds(self._action.form.fill(_given(inputs), _LIBRARY))


def action(name: str) -> Rule[Any]:
    """Any action by its name, such as `"sr3.fire"`, installed house rules included."""
    return Rule(find_action(name))


def run(request: Mapping[str, object]) -> dict[str, Any]:
    """Answer a request of the JSON API, tables included. A bad one raises OverpenError."""
    return requests.answer(requests.read_request(request, requests.Request), Library(), Budget())


def playtest(
    table: "Table | str | None" = None,
    *,
    fights: int = 1000,
    turns: int = 30,
    seed: int | None = None,
    vary: Mapping[str, Iterable[object]] | None = None,
    want: str | None = None,
    keep: str | None = None,
    all_cores: bool = False,
) -> "Playtest":
    """Play a table's fight to its end many times, as `overpen playtest` does.

    `all_cores` starts processes, which a script may do only under `if __name__ == "__main__":`.
    """
    from overpen.lab.playtest import plan, running
    from overpen.playtests import keep_fight

    opened = _opened(table)
    asked: dict[str, Any] = {"fights": fights, "turns": turns, "seed": seed, "vary": vary, "want": want}
    planned = plan.plan_for(opened.name, opened.fight(), _LIBRARY, **asked)
    if keep is not None:
        keep_fight(keep, planned, _LIBRARY)
    return running.run(planned, share=all_cores)


def study(
    catalogue: "str | PathLike[str] | None" = None,
    *,
    games: int = 100,
    rules: Iterable[object] = (),
    seed: int = 0,
    all_cores: bool = False,
) -> "GamesStudy":
    """Play random lances under Total Warfare and these rule sets, as `overpen study --games` does."""
    from overpen.games.battletech.rules import RULEBOOK
    from overpen.lab.study.games import study_games

    rule_sets = [RULEBOOK.find(each, _LIBRARY) for each in ([rules] if isinstance(rules, str) else rules)]
    return study_games(Path(catalogue) if catalogue else None, games, rule_sets, seed=seed, share=all_cores)


def advise(table: "Table | str | None" = None, shooter: str | None = None) -> "list[RankedMove]":
    """The legal moves of a piece, or of whoever acts now, best first. `run` plays a move's `request`."""
    from overpen.playtests import ranked_moves

    return ranked_moves(_opened(table), shooter)


def _opened(table: "Table | str | None") -> "Table":
    from overpen.table import Table

    return table if isinstance(table, Table) else Table(table)


def _given(inputs: Mapping[str, object]) -> dict[str, object]:
    return {name: str(value) if isinstance(value, Path) else value for name, value in inputs.items()}
