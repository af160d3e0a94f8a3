"""Reading a catalogue and blowing it up, on every core."""

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.formats.mtf_folders import UnitFile, UnitReader, Unreadable, files_in, refuse_too_many, units_in
from overpen.games.battletech.mech.parts import mech_for
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.lab.study.blasts import StepRolled, blow_up
from overpen.lab.study.results import BASELINE, Finding, Plan, Study
from overpen.lab.workers import in_order, workers_for
from overpen.library import catalogue
from overpen.library.files import user_path

TRIALS = 4

NamedFile = tuple[str, UnitFile]
_FILES_IN_A_BATCH = 100


class _Batch(Struct):
    units: int = 0
    findings: list[Finding] = []
    failed: list[Unreadable] = []
    unknown: list[str] = []


def run_study(
    source: Path | None = None,
    rule_sets: Sequence[Rules] | None = None,
    *,
    crits: bool = False,
    trials: int = TRIALS,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Study:
    """Study a folder, an archive or, without one, the user's catalogue. A bad file is listed and passed over.

    With `crits`, or a replaced step that rolls, each bin is rolled `trials` times under each rule set,
    and the figures are estimates.
    """
    plan = _plan(rule_sets, crits, trials, seed)
    files, failed = files_of(source)
    try:
        whole = _gather(files, plan, progress)
    except StepRolled:
        plan = replace(plan, steps_roll=True, trials=trials)
        whole = _gather(files, plan, progress)
    failed += whole.failed
    if not whole.units:
        raise nothing_to_study(source, failed)
    return Study(plan, whole.units, tuple(whole.findings), tuple(failed), _warnings(whole.unknown))


def _gather(files: list[NamedFile], plan: Plan, progress: Callable[[int, int], None] | None) -> _Batch:
    size = max(_FILES_IN_A_BATCH // (plan.trials * 5 if plan.estimated else 1), 1)
    whole, done = _Batch(), 0
    with closing(_work([files[at : at + size] for at in range(0, len(files), size)], plan)) as batches:
        for batch in batches:
            whole.units += batch.units
            whole.findings += batch.findings
            whole.failed += batch.failed
            whole.unknown += batch.unknown
            done += batch.units + len(batch.failed)
            if progress:
                progress(done, len(files))
    return whole


def _plan(rule_sets: Sequence[Rules] | None, crits: bool, trials: int, seed: int) -> Plan:
    if not 1 <= trials <= limits.STUDY_TRIALS:
        raise InputError(f"trials must be from 1 to {limits.STUDY_TRIALS:,}, not {trials}.", "trials")
    played = (replace(rules, crits=crits) for rules in with_the_baseline(rule_sets))
    return Plan(tuple(played), trials if crits else 1, seed)


def with_the_baseline(rule_sets: Sequence[Rules] | None) -> list[Rules]:
    """Total Warfare, and then these or else the other built-in rule sets."""
    given = rule_sets or [RULEBOOK.built_in(name) for name in RULEBOOK.names]
    return list(({BASELINE: RULEBOOK.built_in(BASELINE)} | {rules.name: rules for rules in given}).values())


def nothing_to_study(source: Path | None, failed: Sequence[Unreadable]) -> InputError:
    reason = failed[0].reason if failed else "It has no .mtf files, loose or in a zip."
    return InputError(f"There are no 'Mechs to study in {source or 'the catalogue'}. {reason}", "catalogue")


def files_of(given: Path | None) -> tuple[list[NamedFile], list[Unreadable]]:
    """Those of a folder or an archive, or else of the user's catalogue."""
    files, failed = [], []
    for source in [user_path(given)] if given else catalogue.folders():
        for path in files_in(source):
            try:
                files += [(file.name_under(source), file) for file in units_in(path)]
            except InputError as error:
                failed.append(Unreadable(UnitFile(path).name_under(source), error.message))
            refuse_too_many(len(files), source.name)
    return files, failed


def _work(batches: list[list[NamedFile]], plan: Plan) -> Generator[_Batch, None, None]:
    """Each batch's findings, in order."""
    if workers := workers_for(len(batches)):
        yield from in_order(partial(_study, plan), batches, workers)
    else:
        with closing(UnitReader()) as reader:
            yield from (_study(plan, batch, reader) for batch in batches)


_workers_reader = cache(UnitReader)


def _study(plan: Plan, files: list[NamedFile], reader: UnitReader | None = None) -> _Batch:
    batch = _Batch()
    for name, file in files:
        try:
            design = (reader or _workers_reader()).read(file)
        except InputError as error:
            batch.failed.append(Unreadable(name, error.message))
            continue
        batch.units += 1
        mechs = [mech_for(design, rules) for rules in plan.rule_sets]
        batch.findings += blow_up(name, mechs, plan)
        batch.unknown += {kind for mech in mechs for _, kind in mech.unknown}
    return batch


def _warnings(unknown: list[str]) -> tuple[str, ...]:
    told = "{}, in {:'Mech|'Mechs}, is an unknown kind of ammunition, and was not exploded."
    return tuple(words(told, (quoted(name), count)) for name, count in sorted(Counter(unknown).items()))
