"""Nothing that a program can rely on goes away, and nothing is added to that by accident.

To add to the surface on purpose, run `python -m tests.test_public_surface`. It never removes anything.
"""

import contextlib
import inspect
import io
import json
import os
import tempfile
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import click
import msgspec

import overpen
from overpen.cli.flags import InputFlag
from overpen.cli.main import overpen as command_line
from overpen.cli.main import run
from overpen.games import action_names, find_action
from overpen.table import kinds
from overpen.web.api.openapi import document

RECORD = Path(__file__).with_name("public_surface.txt")
RELEASED = RECORD.with_name("public_surface_1.0.txt")
"""As it was at dbe3e67. It is never edited."""

DOCUMENTED = {
    "Answer": "result steps warnings rolls seed input to_json",
    "Odds": "fractions values chance at_least at_most mean exact trials interval "
    "warnings assumptions to_json",
    "Attempts": "never tail",
    "Comparison": "cells best verdict exact warnings assumptions save to_json",
    "Playtest": "cells fights seed stopped verdict met unsure nearest warnings left_out save to_json",
    "Rule": "__call__ odds until compare",
    "Table": "create start from_export revision piece view export markdown "
    "add set remove next_turn undo redo",
    "kit.Dice": "successes best successes_and_sixes total reaches band pick hand house book assumed warn",
    "kit.Stage": "then",
    "kit.Play": "actors targets covers several_targets draw check settle",
    "kit.Fight": "pieces change",
    "kit.Roles": "actor targets cover",
}
HACK = "cs hack --pool 7 --ice 4 --seed 1"
JSON_COMMANDS = [
    HACK,
    "cs hack",
    f"odds {HACK}",
    f"odds {HACK} --until ice=0",
    f"compare {HACK} --vary breakers=0,1",
    "bt explode --unit Mars --location RT --slot 5 --no-crits",
    "table new den",
    "table add den barrier wall --rating 20",
    "sr2 barrier --table den --target wall --damage 9M --attack explosive",
    "table show den",
    "table undo den",
    "table list",
    "table add den barrier door --rating 2 --team bank",
    "table add den fighter Brick --pool 8 --dv 9 --team crew",
    "advise den --shooter Brick",
    "playtest den --fights 5 --seed 1 --vary hit_on=5,4 --want turns<=9",
    "import guns.csv",
    "study",
]


def python_names():
    for module in ("", ".sr2", ".sr3", ".cs", ".bt", ".kit"):
        yield f"python overpen{module}", import_module(f"overpen{module}").__all__
    for owner, members in DOCUMENTED.items():
        kind = getattr(overpen.kit, owner[4:]) if owner.startswith("kit.") else getattr(overpen, owner)
        for member in members.split():
            found = getattr(kind, member)
            arguments = (
                inspect.signature(found).parameters if inspect.isroutine(found) and callable(found) else ()
            )
            yield f"python {owner}", [member, *(f"{member}({name})" for name in arguments if name != "self")]
    for name in ("Action", "Carry", "Input", "Report", "Sheet"):
        yield f"python kit.{name}", getattr(overpen.kit, name).__struct_fields__


def actions():
    for action in map(find_action, action_names()):
        yield f"inputs {action.name}", action.form.fields
        yield (
            f"choices {action.name}",
            [
                f"{name}={choice}"
                for name, field in action.form.fields.items()
                if field.kind is not bool
                for choice in field.choices()
            ],
        )
        yield f"rolls {action.name}", action.rolls
        yield f"result {action.name}", fields_of(msgspec.inspect.type_info(action.result))


def pieces():
    for kind in kinds():
        yield f"piece {kind.name}", kind.form.fields


def fields_of(kind, path=""):
    for field in getattr(kind, "fields", ()):
        yield path + field.name
        yield from fields_of(field.type, f"{path}{field.name}.")
    for inner in (*getattr(kind, "types", ()), *filter(None, [getattr(kind, "item_type", None)])):
        yield from fields_of(inner, path)


def flags(command=command_line, words="overpen"):
    """An action's own inputs are listed once, above, and not again for each verb."""
    is_action = ".".join(words.split()[-2:]) in action_names()
    kept = [each for each in command.params if not (is_action and isinstance(each, InputFlag))]
    yield f"command {words}", ["-h", *(flag for each in kept for flag in each.opts if flag.startswith("-"))]
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from flags(command.get_command(context, name), f"{words} {name}")


def routes():
    described = document()
    for path, methods in described["paths"].items():
        yield f"route {path}", methods
    for name, schema in described["components"]["schemas"].items():
        if name not in action_names():
            yield f"schema {name}", schema.get("properties", ())


def json_fields():
    Path("guns.csv").write_text("name,damage\nPea shooter,4L\nDud,?\n", encoding="utf-8")
    for line in JSON_COMMANDS:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            run([*line.split(), "--json"])
        yield f"json {line}", keys_of(json.loads(printed.getvalue()))


def keys_of(data, path="", depth=3):
    if isinstance(data, list):
        for item in data:
            yield from keys_of(item, path, depth)
    elif isinstance(data, dict) and depth:
        for key, value in data.items():
            yield path + key
            if key not in ("input", "result", "rolls"):
                yield from keys_of(value, f"{path}{key}.", depth - 1)


def surface():
    parts = (python_names, actions, pieces, flags, routes, json_fields)
    return {(owner, name) for part in parts for owner, names in part() for name in names}


def recorded(record=RECORD):
    lines = (line.split(" :: ") for line in record.read_text("utf-8").splitlines())
    return {(owner, name) for owner, names in lines for name in names.split(" | ")}


def test_the_public_surface_is_as_recorded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    now = surface()
    assert sorted(recorded() - now) == [], "These have gone, and programs rely on them."
    assert sorted(now - recorded()) == [], "These are new. If they are meant to be public, record them."


def test_the_record_has_all_that_was_released():
    assert sorted(recorded(RELEASED) - recorded()) == []


if __name__ == "__main__":
    by_owner = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["OVERPEN_HOME"] = scratch
        for owner, name in sorted(surface() | recorded()):
            by_owner[owner].append(name)
    RECORD.write_text(
        "".join(f"{owner} :: {' | '.join(names)}\n" for owner, names in by_owner.items()), "utf-8"
    )
