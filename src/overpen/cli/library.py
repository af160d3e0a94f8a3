"""`overpen import` and `overpen library`: bringing files in, and looking through what they held."""

import re
from inspect import formatannotation, getdoc
from pathlib import Path
from typing import get_type_hints

import click

from overpen.cli.flags import JSON_FLAG
from overpen.cli.paths import FILE_TO_WRITE, say_written
from overpen.cli.terminal import hang, print_json, print_report, print_sheet, progress_bar, say
from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.report import Sheet
from overpen.core.step import RuleStep
from overpen.library.files import read_bytes, write_file
from overpen.library.kinds import KINDS, kind_named

_OUT = click.option("--out", required=True, type=FILE_TO_WRITE, help="The file to write.")
_FORCE = click.option("--force", is_flag=True, help="Write over the file if it is there.")
_KINDS = f"KIND is one of: {', '.join(KINDS)}."


@click.command("import", params=[JSON_FLAG])
@click.argument("file")
@click.option("--table", metavar="NAME", help="Put its character or 'Mechs on this table, new or not.")
@click.option("--team", metavar="NAME", help="The team that they are on there.")
@click.option("--name", help="Keep its one character, table or rule set under this name.")
@click.option("--kind", help="What its rows are, if the columns leave that open: weapon, calibre and so on.")
@click.option("--dry-run", is_flag=True, help="Read it and report, but keep nothing.")
@click.option("--verbose", is_flag=True, help="List all that was read, and every note.")
def import_(
    file: str,
    table: str | None,
    team: str | None,
    name: str | None,
    kind: str | None,
    dry_run: bool,
    verbose: bool,
    as_json: bool,
) -> None:
    """Bring in gear, a character, a list of 'Mechs or a rule set.

    FILE is a CSV, TSV or XLSX table, a Shadowrun Character Generator catalogue or character, a Foundry sr2e
    actor, a MegaMek .mul or .mtf, or a TOML rule set. Each row is either read or listed with the reason.

    \b
    overpen import guns.xlsx
    overpen import lance.mul --table friday
    """
    from overpen.table.importing import import_file

    data = read_bytes(file, limits.IMPORT_BYTES)
    with progress_bar("Importing"):
        account = import_file(file, data, table=table, team=team, name=name, kind=kind, dry_run=dry_run)
    if as_json:
        print_json(account.to_json())
    else:
        print_report(account.report(in_full=verbose))


@click.group(epilog=_KINDS)
def library() -> None:
    """List, search, export and forget gear, characters and rule sets."""


@library.command("list", params=[JSON_FLAG], epilog=_KINDS)
@click.argument("kind", required=False)
def list_(kind: str | None, as_json: bool) -> None:
    """List everything of a kind; or, with none, how much there is of each."""
    if kind or as_json:
        _show(kind, "", as_json)
        return
    from overpen.library.browsing import summary

    with progress_bar("Counting"):
        rows = summary()
    print_sheet(Sheet("", ("Kind", "Yours", "Overpen's", "From"), rows))
    say("`overpen library list KIND` lists one kind, and `overpen import FILE` adds to it.", dim=True)


@library.command(params=[JSON_FLAG], epilog=_KINDS)
@click.argument("words", nargs=-1, required=True)
@click.option("--kind", metavar="KIND", help="Look only at one kind.")
def search(words: tuple[str, ...], kind: str | None, as_json: bool) -> None:
    """List whatever has all these words in its name or class."""
    _show(kind, " ".join(words), as_json)


def _show(kind: str | None, text: str, as_json: bool) -> None:
    from overpen.library import browsing, listing

    kinds = [kind_named(kind)] if kind else list(KINDS)
    with progress_bar("Searching"):
        found = browsing.search(kinds, text)
    if as_json:
        print_json(listing.to_lists((entry.kind, entry.thing) for entry in found))
        return
    for each in dict.fromkeys(entry.kind for entry in found):
        entries = [entry for entry in found if entry.kind == each]
        print_sheet(
            listing.sheet(each, [entry.thing for entry in entries], [entry.source for entry in entries])
        )
    for gap in dict.fromkeys(gap for entry in found for gap in listing.assumed(entry.kind, entry.thing)):
        say(f"Assumed: {listing.ASSUMPTIONS[gap]}.", dim=True)
    if not found:
        say(browsing.nothing_found(kinds, text))


@library.command(epilog=_KINDS)
@click.argument("kind", required=False)
@_OUT
@_FORCE
def template(kind: str | None, out: Path, force: bool) -> None:
    """Write a file to fill in: .csv, .tsv or .xlsx for gear, and .toml for rules.

    With no KIND, a workbook gets a sheet for each kind of gear.
    """
    from overpen.library import browsing

    write_file(out, browsing.template(kind, out.name), overwrite=force)
    say_written(out, "Fill it in, then give it to `overpen import`.")


@library.command(epilog=_KINDS)
@click.argument("kind", required=False)
@click.argument("name", required=False)
@_OUT
@_FORCE
def export(kind: str | None, name: str | None, out: Path, force: bool) -> None:
    """Write what you have imported to a file that imports again.

    Gear goes to .csv, .tsv or .xlsx, a rule set to .toml and a character to .json. With no KIND, a workbook
    gets all your gear.
    """
    from overpen.library import browsing

    with progress_bar("Exporting"):
        data = browsing.exported(kind, name, out.name)
    write_file(out, data, overwrite=force)
    say_written(out)


@library.command(epilog=_KINDS)
@click.argument("kind", required=False)
@click.argument("name", required=False)
@click.option("--source", metavar="FILE", help="Forget all that came from this file.")
@click.option("--all", "everything", is_flag=True, help="Forget all of the kind, or of every kind.")
def forget(kind: str | None, name: str | None, source: str | None, everything: bool) -> None:
    """Forget something that you imported. Your files, and what is on a table, are not touched."""
    from overpen.library import browsing

    if name is None and source is None and not everything:
        raise InputError("Say what to forget: a kind and a name, --source FILE, or --all.", "name")
    with progress_bar("Forgetting"):
        forgotten = browsing.forget([kind_named(kind)] if kind else list(KINDS), name, source)
    say(f"Forgot {forgotten[0].thing.name if len(forgotten) == 1 else f'{len(forgotten):,} things'}.")


@library.command(params=[JSON_FLAG])
def steps(as_json: bool) -> None:
    """List the steps of the rules that a Python file of your own can replace."""
    from overpen.games import every_step

    listed = [_described(step) for _, step in sorted(every_step().items())]
    if as_json:
        print_json({"steps": listed})
        return
    for row in listed:
        say(row["name"] + row["signature"], bold=True)
        hang("  ", row["about"])
    say('\nPut @replaces("NAME") from overpen.kit over your own function, and give its file as --rules.')


def _described(step: RuleStep) -> dict[str, str]:
    """Types go by their bare names, since their modules are not for a user to import."""
    hints = {name: formatannotation(hint) for name, hint in get_type_hints(step.function).items()}
    arguments = ", ".join(
        name if name == "dice" else f"{name}: {hints[name]}" for name in step.signature.parameters
    )
    signature = re.sub(r"(\w+\.)+(?=\w)", "", f"({arguments}) -> {hints['return']}")
    about = (getdoc(step.function) or "").partition("\n\n")[0]
    return {"name": step.name, "signature": signature, "about": " ".join(about.split())}


@library.command()
@click.argument("file")
def register(file: str) -> None:
    """Let requests, the web app and tables name a Python file of your own steps.

    The file is run whenever its rule set is played, so register only code that you trust.
    """
    from overpen.library import rule_sets

    if not file.casefold().endswith(".py"):
        raise InputError(f"{file} should end in .py. A TOML rule set is kept with `overpen import`.", "file")
    step_file = rule_sets.steps_in_file(file)
    rule_sets.register(step_file)
    say(f"Registered the rule set {step_file.name}, which replaces {', '.join(step_file.replacements)}.")
