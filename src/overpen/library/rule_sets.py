"""The user's rule sets: figures in TOML or steps in Python, each kept under a name or given as a file."""

import inspect
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import fold, unknown
from overpen.core.shelf import RULES, Shelf
from overpen.core.shell import shell_word
from overpen.core.step import STEPS, StepFile
from overpen.formats.rule_file import RuleFile, check_name, read_rule_file
from overpen.formats.text import base_name, decode, plain_lines
from overpen.games import every_step
from overpen.library import kept
from overpen.library.files import read_bytes, user_path
from overpen.library.kept import Kept


def kept_rules(name: str) -> Mapping[str, Any] | StepFile | None:
    if (rule_file := _kept(name)) is None:
        return None
    return _checked(_registered(rule_file)) if rule_file.path else _contents(rule_file)


def _kept(name: str) -> RuleFile | None:
    """A rule set must be named in full, since a near miss would play by the wrong rules."""
    rule_file: RuleFile | None = kept.get(RULES, name)
    if rule_file is None:
        alike = [known for known in kept.names(RULES) if fold(known) == fold(name)]
        rule_file = kept.get(RULES, alike[0]) if len(alike) == 1 else None
    return rule_file


def rules_in_file(path: str, shelf: Shelf) -> Mapping[str, Any]:
    text = decode(read_bytes(path, limits.IMPORT_BYTES))
    try:
        return _contents(read_rule_file(text, base_name(path), shelf))
    except InputError as error:
        raise InputError(f"{base_name(path)}: {error}", error.field) from None


@lru_cache(maxsize=16)
def _contents(rule_file: RuleFile) -> Mapping[str, Any]:
    return rule_file.contents


def steps_in_file(path: str) -> StepFile:
    """The steps of a file of Python, under the file's name."""
    name = base_name(path).rpartition(".")[0]
    check_name(name, "Give the file another.")
    return _checked(_read(name, path))


def _read(name: str, path: str) -> StepFile:
    data = read_bytes(path, limits.RULE_FILE_BYTES)
    if len(data) > limits.RULE_FILE_BYTES:
        raise InputError(f"A rule file may be at most {limits.RULE_FILE_BYTES:,} bytes.", RULES)
    return _step_file(name, str(user_path(path).resolve()), plain_lines(decode(data)))


# The same object for the same text, so that a file is run once however many cells name it.
_step_file = lru_cache(maxsize=16)(StepFile)


def _checked(file: StepFile) -> StepFile:
    """Run the file, and refuse it unless all that it replaces are steps, with the right arguments."""
    if not file.replacements:
        example = '@replaces("sr3.full_auto_hits")'
        raise InputError(
            f"{file.path} replaces no step. Put a line such as {example} over a function.", RULES
        )
    for name, replacement in file.replacements.items():
        if (step := STEPS.get(name) or every_step().get(name)) is None:
            raise InputError(f"{file.path}: {unknown('step', name, STEPS)}", RULES)
        try:
            inspect.signature(replacement).bind(*step.signature.parameters)
        except TypeError:
            arguments = ", ".join(step.signature.parameters)
            raise InputError(f"{file.path}: what replaces {name} must take ({arguments}).", RULES) from None
    return file


def register(file: StepFile) -> str:
    """Keep the file's path under its name, so that requests, pages and tables can name it. Gives its hash."""
    taken = _kept(file.name)
    # A registered file that is gone has been moved, and may be registered again where it is now.
    if taken and taken.path != file.path and (not taken.path or Path(taken.path).exists()):
        what = f"registered {taken.path} as" if taken.path else "imported a rule set called"
        forget = f"overpen library forget rules {shell_word(taken.name)}"
        raise InputError(
            f"You have {what} {taken.name}. Give this file another name, or run `{forget}`.", RULES
        )
    about = f"Replaces {', '.join(file.replacements)}"
    kept.keep([Kept(RULES, RuleFile(file.name, "", about, file.path), base_name(file.path))])
    return _hash(file)


def registered_steps(name: str, hashed: str) -> StepFile:
    """The steps that a table was kept with. None of them is run until it is needed."""
    if (rule_file := _kept(name)) is None or not rule_file.path:
        advice = "Get its file, and run `overpen library register FILE`."
        raise InputError(f"The rule set {name} is Python that is not registered here. {advice}", RULES)
    if _hash(file := _registered(rule_file)) != hashed:
        advice = (
            "Put it back, or keep the rule set again with `overpen table rules` to play by it as it is now."
        )
        raise InputError(
            f"The file of the rule set {name}, {file.path}, has changed since it was kept. {advice}", RULES
        )
    return file


def _registered(rule_file: RuleFile) -> StepFile:
    try:
        return _read(rule_file.name, rule_file.path)
    except InputError as error:
        advice = "Put it back, or run `overpen library register FILE` where it is now."
        raise InputError(
            f"The file of the rule set {rule_file.name} is missing. {error} {advice}", RULES
        ) from None


def _hash(file: StepFile) -> str:
    return sha256(file.source.encode()).hexdigest()
