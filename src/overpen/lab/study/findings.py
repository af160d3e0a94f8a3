"""A study's findings in words and tables. Every sentence is made from the figures."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from overpen.core import values
from overpen.core.dice.working import Source, words
from overpen.core.names import all_of, either
from overpen.core.report import Sheet, percent
from overpen.lab.playtest.wording import sentence
from overpen.lab.study.results import BASELINE, LOADS, NO_CASE, Rates, Study

FULL = LOADS[0]
HEADINGS = {
    "destroyed": "'Mechs destroyed",
    "pilot_dead": "Pilots killed",
    "salvage": "Salvage left",
    "center_torso_lost": "Center torso lost",
    "head_lost": "Head lost",
}
_TITLES = {
    "tw": "Total Warfare",
    "omni": "the omnidirectional rule",
    "multi": "the multidirectional rule",
    "core": "the Core Rulebook",
}
_STAKES = ("'Mechs", "pilots", "salvage")
# A smaller difference than this is called none.
_NOTICEABLE = 0.01


class Split(Struct, frozen=True):
    """The rates of some bins, split one way."""

    title: str
    by: str
    among: dict[str, object]
    groups: dict[str, list[Rates]]


def _exposed(study: Study) -> dict[str, object]:
    """CASE stops a blast under every rule set, so it is the bins without it that tell them apart."""
    return {"protection": NO_CASE} if study.rates(protection=NO_CASE) else {}


def _which(study: Study) -> str:
    return " with no CASE" if _exposed(study) else ""


def splits(study: Study) -> list[Split]:
    exposed, which = _exposed(study), _which(study)
    full: dict[str, object] = {"load": FULL}
    asked = [
        (f"Bins{which}, by how full they are", "load", exposed),
        ("Full bins, by their location's CASE", "protection", full),
        (f"Full bins{which}, by weight class", "weight_class", full | exposed),
        (f"Full bins{which}, by location", "location", full | exposed),
    ]
    if exposed:
        asked.append(("All bins, with CASE or without, by how full they are", "load", {}))
    return [Split(name, by, among, study.split(by, **among)) for name, by, among in asked if study.bins]


def _rate(rate: float, study: Study) -> str:
    return "~" * study.plan.estimated + percent(rate, places=1)


def verdict(study: Study) -> list[str]:
    """The finding in plain words: the answers, then the reasons."""
    return [*answers(study), *reasons(study)]


def answers(study: Study) -> list[str]:
    if not study.bins:
        return [words("There is nothing to blow up: no bin in {:'Mech|'Mechs} can explode.", (study.units,))]
    book, *others = study.rates(load=FULL, **_exposed(study))
    sorted_out = {rates.rules: _better_and_worse(rates, book) for rates in others}
    said = []
    if {"omni", "multi"} <= sorted_out.keys():
        worse = len(sorted_out["omni"]["worse"]) + len(sorted_out["multi"]["worse"])
        right = "wrong" if not worse else "right" if worse == 2 * len(_STAKES) else "partly right"
        guess = "The author of the spreading explosions guessed that they are worse for salvage and survival"
        said.append(f"{guess}. For these 'Mechs, on this study's assumptions, the guess is {right}.")
    alike: dict[str, list[str]] = {}
    for rules, sorts in sorted_out.items():
        clauses = [f"{sort} for {all_of(stakes)}" for sort, stakes in sorts.items() if stakes]
        alike.setdefault(", and ".join(clauses), []).append(title(rules))
    against = f"Against {title(BASELINE)}, on average over full bins{_which(study)}"
    for how, titles in alike.items():
        said.append(f"{against}, {all_of(titles)} {'are' if titles[1:] else 'is'} {how}.")
    return said


def reasons(study: Study) -> list[str]:
    if not study.bins:
        return []
    book, *others = study.rates(load=FULL, **_exposed(study))
    figures = [_figures(rates, study) for rates in (book, *others)]
    first = f"When a full bin{_which(study)} explodes, {figures[0]}."
    return [
        " ".join([first, *map(sentence, figures[1:])]),
        *_salvage_caveat(study, book, others),
        *_pilot_caveat(study, book, others),
        *_case_caveat(study, book),
    ]


def title(rules: str) -> str:
    return _TITLES.get(rules, f"the rule set {rules}")


def _better_and_worse(rates: Rates, book: Rates) -> dict[str, list[str]]:
    gains = book.destroyed - rates.destroyed, book.pilot_dead - rates.pilot_dead, rates.salvage - book.salvage
    noticeable = max(_NOTICEABLE, 2 * rates.margin)
    sorts: dict[str, list[str]] = {"better": [], "worse": [], "no different": []}
    for stake, gain in zip(_STAKES, gains, strict=True):
        sorts["no different" if abs(gain) < noticeable else "better" if gain > 0 else "worse"].append(stake)
    return sorts


def _figures(rates: Rates, study: Study) -> str:
    figures = (_rate(rate, study) for rate in (rates.destroyed, rates.pilot_dead, rates.salvage))
    told = "{} destroys {} of 'Mechs, kills {} of pilots and leaves {} as salvage"
    return told.format(title(rates.rules), *figures)


def _under_each(measure: str, each: Iterable[Rates], study: Study) -> str:
    return all_of([f"{_rate(getattr(at, measure), study)} under {title(at.rules)}" for at in each])


def _salvage_caveat(study: Study, book: Rates, others: list[Rates]) -> Iterator[str]:
    """A rule set can leave more salvage and yet wreck more of the 'Mech."""
    by_location = {rules.name for rules in study.plan.rule_sets if rules.salvage_by_location}
    lenient = [rates for rates in others if rates.rules in by_location]
    if not lenient or book.unharmed == book.salvage:
        return
    told = (
        f"The salvage figures rest on one rule: under {title(BASELINE)}, a blast that destroys the center "
        "torso leaves nothing. Counting only destroyed locations as lost, what is left is "
        f"{_under_each('unharmed', (book, *lenient), study)}."
    )
    if worse := [title(rates.rules) for rates in lenient if book.unharmed - rates.unharmed >= _NOTICEABLE]:
        told += f" So the blast itself wrecks more of the 'Mech under {all_of(worse)}."
    yield told


def _pilot_caveat(study: Study, book: Rates, others: list[Rates]) -> Iterator[str]:
    spared = {rules.name for rules in study.plan.rule_sets if not rules.center_torso_kills}
    if lenient := [rates for rates in others if rates.rules in spared]:
        names = either(title(rates.rules) for rates in lenient)
        heads = _under_each("head_lost", (book, *lenient), study)
        yield (
            "The pilots' figures rest on one ruling: a blast that destroys the center torso kills under "
            f"{title(BASELINE)}, and not under {names}. The head itself is lost in {heads}."
        )


def _case_caveat(study: Study, book: Rates) -> Iterator[str]:
    if _exposed(study) and book.bins < study.bins:
        destroyed = _under_each("destroyed", study.rates(load=FULL), study)
        yield (
            f"CASE or CASE II guards {1 - book.bins / study.bins:.0%} of the bins. Counting those too, "
            f"the share of 'Mechs destroyed is {destroyed}."
        )


def assumptions(study: Study) -> list[str]:
    plan, loads = study.plan, all_of([f"{load}%" for load in LOADS])
    said = [
        f"Each explosive bin goes off once in a fresh 'Mech, at {loads} of a full load, rounded up. "
        "Every bin counts alike, however common its 'Mech; Gauss rifles and other equipment are not set off.",
        "The pilot does not eject.",
        "Salvage is the share of a 'Mech's working slots that is unharmed. By the book, a blast that "
        "destroys the center torso leaves nothing; under the house rules, only what it destroys is lost.",
    ]
    if any(rules.case and rules.source is Source.HOUSE for rules in plan.rule_sets):
        said.append("CASE works under the house rules as in Total Warfare; their text does not mention it.")
    if not plan.estimated:
        return [
            *said,
            "No critical checks are rolled, so no explosion sets off another, and the figures are exact.",
        ]
    rolled = words("{:time|times}", (plan.trials,))
    crits = plan.rule_sets[0].crits
    what = (
        "Critical checks are rolled"
        if crits
        else "No critical checks are rolled, but a replaced step rolls dice"
    )
    estimates = f"{what}, {rolled} for each bin from seed {plan.seed}"
    return [
        *said,
        f"{estimates}, so the figures marked ~ are estimates. Their margins are for 95% confidence.",
    ]


def sheet(split: Split, study: Study) -> Sheet:
    margin = ("Margin",) if study.plan.estimated else ()
    rows = []
    for name, group in split.groups.items():
        for rates in group:
            lead = (name, f"{rates.bins:,}") if rates is group[0] else ("", "")
            figures = [_rate(getattr(rates, measure), study) for measure in HEADINGS]
            rows.append((*lead, rates.rules, *figures, *[f"{rates.margin:.1%}"] * len(margin)))
    return Sheet(split.title, ("Group", "Bins", "Rules", *HEADINGS.values(), *margin), tuple(rows))


def summary(study: Study) -> Sheet:
    """The table behind the verdict."""
    return next((sheet(split, study) for split in splits(study)), Sheet("No bins", ("Bins",), ((0,),)))


def to_json(study: Study) -> dict[str, Any]:
    plan = study.plan
    shape = {
        "units": study.units,
        "failed": study.failed,
        "bins": study.bins,
        "rules": [rules.name for rules in plan.rule_sets],
        "exact": not plan.estimated,
        **({"trials": plan.trials, "seed": plan.seed} if plan.estimated else {}),
        "verdict": verdict(study),
        "assumptions": assumptions(study),
        "warnings": study.warnings,
        "splits": splits(study),
    }
    return dict(values.to_json(shape))
