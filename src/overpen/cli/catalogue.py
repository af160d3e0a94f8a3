"""`overpen catalogue`: point Overpen at MegaMek's 'Mechs once, and name them from then on."""

from pathlib import Path

import click

from overpen.cli.paths import FILE_OR_FOLDER
from overpen.cli.terminal import print_json, print_notes, print_sheet, progress_bar, say
from overpen.core.dice.working import words
from overpen.core.report import Sheet
from overpen.core.values import to_json
from overpen.library import catalogue

_PATH = click.argument("path", type=FILE_OR_FOLDER)
_READING = "Reading 'Mechs"
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group("catalogue")
def menu() -> None:
    """Keep a catalogue of 'Mechs, to name them instead of their files.

    \b
    overpen catalogue add ~/MegaMek
    overpen catalogue search atlas
    overpen bt unit --unit "atlas as7-d"
    """


@menu.command()
@_PATH
@_JSON
def add(path: Path, as_json: bool) -> None:
    """Add a MegaMek folder, a zip of .mtf files, or one file. Later changes to it are noticed."""
    with progress_bar(_READING) as progress:
        source = catalogue.add_source(path, progress)
    if as_json:
        print_json(to_json(source))
        return
    print_notes([f"{failure.file}: {failure.reason}" for failure in source.failed])
    say(words("Added {:'Mech|'Mechs} from {}.", (source.units, source.path)))


@menu.command()
@_PATH
def remove(path: Path) -> None:
    """Forget a folder or archive. Its files are not touched."""
    catalogue.remove_source(path)
    say(f"Forgot {path}.")


@menu.command("list")
@_JSON
def list_sources(as_json: bool) -> None:
    """List the folders and archives that have been added."""
    with progress_bar(_READING) as progress:
        sources = catalogue.sources(progress)
    if as_json:
        print_json(to_json({"sources": sources}))
    elif sources:
        rows = tuple((source.path, source.units, len(source.failed)) for source in sources)
        print_sheet(Sheet("", ("Source", "'Mechs", "Unreadable"), rows))
    else:
        say("Only Overpen's own 'Mechs are known. Add MegaMek's with `overpen catalogue add FOLDER`.")


@menu.command()
@click.argument("text", nargs=-1)
@_JSON
def search(text: tuple[str, ...], as_json: bool) -> None:
    """List the 'Mechs whose names hold these words, or all of them."""
    with progress_bar(_READING):
        units = catalogue.search(" ".join(text))
    if as_json:
        print_json(to_json({"units": units}))
    elif units:
        print_sheet(Sheet("", ("'Mech", "Tons"), tuple((unit.name, unit.tons) for unit in units)))
    else:
        say("No 'Mech has a name like that.")
