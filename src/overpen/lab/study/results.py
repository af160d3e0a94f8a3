"""What a study is asked, what it finds for each bin, and the rates in any group of bins."""

from collections import defaultdict
from functools import cached_property
from math import sqrt

from msgspec import Struct

from overpen.formats.mtf_folders import Unreadable
from overpen.games.battletech.mech.locations import ROLES
from overpen.games.battletech.mech.parts import PROTECTION_NAMES
from overpen.games.battletech.rules import Rules

BASELINE = "tw"
LOADS = (100, 50)
FATES = ("destroyed", "pilot_dead", "center_torso_lost", "head_lost")
MEASURES = (*FATES, "salvage_percent", "unharmed_percent")

NO_CASE = PROTECTION_NAMES["none"]
_HEAVIEST_IN_CLASS = {
    "ultralight": 15,
    "light": 35,
    "medium": 55,
    "heavy": 75,
    "assault": 100,
    "superheavy": 200,
}
_PLACES = {
    "head": "head",
    "center_torso": "center torso",
    "side_torso": "side torso",
    "arm": "arm",
    "leg": "leg",
    "center_leg": "leg",
}
_ORDER = [*PROTECTION_NAMES.values(), *_HEAVIEST_IN_CLASS, *_PLACES.values()]


class Plan(Struct, frozen=True):
    rule_sets: tuple[Rules, ...]
    """Total Warfare, which the others are measured against, is first."""
    trials: int
    seed: int
    steps_roll: bool = False
    """A replaced step has been seen to roll dice."""

    @property
    def estimated(self) -> bool:
        return self.rule_sets[0].crits or self.steps_roll


class Finding(Struct, frozen=True, gc=False):
    """One bin at one load. `totals` has each rule set's `MEASURES` in turn, summed over the trials."""

    file: str
    unit: str
    tons: int
    location: str
    slot: int
    ammunition: str
    protection: str
    load: int
    damage: int
    totals: tuple[int, ...]


class Group(Struct, frozen=True):
    """Bins that are alike in all that the study splits by."""

    load: int
    protection: str
    weight_class: str
    location: str


class Rates(Struct, frozen=True, kw_only=True):
    """How some bins fare under one rule set. Each rate is from 0 to 1."""

    rules: str
    bins: int
    destroyed: float
    pilot_dead: float
    center_torso_lost: float
    head_lost: float
    salvage: float
    unharmed: float
    """The salvage if only destroyed locations were lost, which measures all rule sets alike."""
    margin: float
    """Half the width of a 95% interval around any of the rates, at the widest; 0 if they are exact."""


def weight_class(tons: int) -> str:
    return next(name for name, heaviest in _HEAVIEST_IN_CLASS.items() if tons <= heaviest)


class Study(Struct, frozen=True, dict=True):
    plan: Plan
    units: int
    findings: tuple[Finding, ...]
    failed: tuple[Unreadable, ...]
    warnings: tuple[str, ...]

    @property
    def bins(self) -> int:
        return len(self.findings) // len(LOADS)

    @cached_property
    def _groups(self) -> dict[Group, list[int]]:
        """For each group, the number of its bins and then the sum of each of their totals."""
        members = defaultdict(list)
        for found in self.findings:
            place = _PLACES[ROLES[found.location]]
            members[Group(found.load, found.protection, weight_class(found.tons), place)].append(found.totals)
        return {group: [len(rows), *map(sum, zip(*rows, strict=True))] for group, rows in members.items()}

    def rates(self, **alike: object) -> list[Rates]:
        """Each rule set's rates over the bins whose group has these values, if there are any."""
        chosen = [
            sums
            for group, sums in self._groups.items()
            if all(getattr(group, name) == value for name, value in alike.items())
        ]
        if not chosen:
            return []
        bins, *totals = map(sum, zip(*chosen, strict=True))
        size = len(MEASURES)
        return [
            self._rates(rules.name, bins, totals[index * size : (index + 1) * size])
            for index, rules in enumerate(self.plan.rule_sets)
        ]

    def _rates(self, rules: str, bins: int, totals: list[int]) -> Rates:
        blasts = bins * self.plan.trials
        means = [total / blasts for total in totals]
        destroyed, pilot_dead, center_torso_lost, head_lost, salvage, unharmed = means
        return Rates(
            rules=rules,
            bins=bins,
            destroyed=destroyed,
            pilot_dead=pilot_dead,
            center_torso_lost=center_torso_lost,
            head_lost=head_lost,
            salvage=salvage / 100,
            unharmed=unharmed / 100,
            margin=1.96 * sqrt(0.25 / blasts) if self.plan.estimated else 0,
        )

    def split(self, by: str, **alike: object) -> dict[str, list[Rates]]:
        """The rates for each value that one of a group's fields has."""
        values = LOADS if by == "load" else dict.fromkeys(_ORDER)
        found = ((value, self.rates(**alike, **{by: value})) for value in values)
        return {f"{value}% full" if by == "load" else str(value): rates for value, rates in found if rates}
