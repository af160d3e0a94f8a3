"""Random lances of like weight from a catalogue, and a steady game between two of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from overpen.core.fight import Fight, GroupRules
from overpen.core.pieces import Tactic
from overpen.core.values import FrozenMap
from overpen.formats.mtf_folders import UnitFile, UnitReader
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.attacks import UNPLACED_DISTANCE
from overpen.games.battletech.table.piece import GAME, MechPiece
from overpen.lab.playtest.measures import PIECES
from overpen.tactics import Figure, Playtester
from overpen.tactics.battletech.weapons import fire_modes_at
from overpen.tactics.dice import NUMBERS, luck

LANCE = 4
MORE_AMMO, LESS_AMMO = "more_ammo", "less_ammo"
"""Two random lances win as often as each other. A rule could only favor the one with more to blow up."""


class Roster:
    """The 'Mechs that lances are drawn from. Each is read when it is drawn, so few are in memory at once."""

    def __init__(self, files: Sequence[tuple[UnitFile, int]], rule_sets: Sequence[Rules]) -> None:
        """Each file is given with its tons."""
        self._files, self._rule_sets = files, rule_sets
        self._by_tons: dict[int, list[tuple[UnitFile, int]]] = defaultdict(list)
        for file, tons in files:
            self._by_tons[tons].append((file, tons))
        self.reader = UnitReader()
        self.lances = lru_cache(maxsize=16)(self._lances)

    def __reduce__(self) -> tuple[object, ...]:
        return Roster, (self._files, self._rule_sets)

    def has_a_fighter(self) -> bool:
        return any(self._can_fight(self.reader.read(file)) for file, _ in self._files)

    def _can_fight(self, design: Design) -> bool:
        mech = MechPiece(unit=design)
        fresh = (mech.target(rules).capability for rules in self._rule_sets)
        return mech.has_figures and all(fire_modes_at(each, UNPLACED_DISTANCE) for each in fresh)

    def _lances(self, seed: int, number: int) -> dict[str, MechPiece]:
        """Each 'Mech has an opposite number of its own tonnage."""
        numbers = luck(f"{seed} {number} lances")
        first = [self._look_up(self._files, numbers) for _ in range(LANCE)]
        second = [self._look_up(self._by_tons[design.tons], numbers) for design in first]
        lances = zip((LESS_AMMO, MORE_AMMO), sorted((first, second), key=self._explosives), strict=True)
        return {
            f"{team} {place}": MechPiece(unit=design, team=team, tactic=Tactic.STEADY)
            for team, lance in lances
            for place, design in enumerate(lance, 1)
        }

    def _look_up(self, files: Sequence[tuple[UnitFile, int]], numbers: Iterator[int]) -> Design:
        designs = (self.reader.read(files[number * len(files) // NUMBERS][0]) for number in numbers)
        return next(filter(self._can_fight, designs))

    def _explosives(self, lance: list[Design]) -> int:
        fresh = (MechPiece(unit=design).target(self._rule_sets[0]) for design in lance)
        return sum(
            mech.charge(mech.start, part) for mech in fresh for part in mech.mech.of_kind["ammunition"]
        )


class Games:
    """Plays each game by one rule set. A seed and a number give the same lances and luck under any."""

    def __init__(self, roster: Roster, rules: Rules) -> None:
        self._roster, self._rules = roster, rules

    def tester(self, seed: int, number: int) -> Playtester:
        rules = FrozenMap({GAME: GroupRules(self._rules, {})})
        return Playtester(Fight(pieces=FrozenMap(self._roster.lances(seed, number)), group_rules=rules))

    @cached_property
    def figures(self) -> list[Figure]:
        """Those of the whole game, since each game has other pieces."""
        return [figure for figure in self.tester(0, 0).figures if figure.path[0] != PIECES]

    def play(self, seed: int, number: int) -> list[float]:
        tester = self.tester(seed, number)
        measured = zip(tester.figures, tester.play(seed, number), strict=True)
        return [count for figure, count in measured if figure.path[0] != PIECES]
