"""The `overpen` command: finds the subcommand, imports it alone, and turns faults into messages."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from overpen.cli.menus import GameMenu, game_summary
from overpen.cli.terminal import complain, print_json
from overpen.core.errors import InputError, OverpenError
from overpen.core.version import VERSION

BAD_INPUT, INTERRUPTED = 2, 130

# Each command's module in this package, its name there, and its line in the help, which imports none of them.
COMMANDS = {
    "odds": ("odds", "menu", "Give the exact odds of any result of an action."),
    "compare": ("compare", "menu", "Set the odds side by side as inputs and rules vary."),
    "table": ("table", "menu", "Keep a whole fight, with undo."),
    "advise": ("advise", "advise", "Rank the moves of the piece that acts now."),
    "playtest": ("playtest", "playtest", "Play a table's fight to its end many times."),
    "catalogue": ("catalogue", "menu", "Keep a catalogue of 'Mechs, to use them by name."),
    "study": ("study", "study", "Study what explosions do to every 'Mech in a catalogue."),
    "batch": ("batch", "batch", "Answer JSON requests, one to a line."),
    "import": ("library", "import_", "Bring in gear, a character, a list of 'Mechs or a rule set."),
    "library": ("library", "library", "List, search, export and forget what you have imported."),
    "serve": ("serve", "serve", "Open Overpen in the browser, and serve its HTTP API."),
    "completion": ("completion", "completion", "Print the script that gives your shell tab completion."),
}


class Overpen(GameMenu):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*super().list_commands(ctx), *COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return super().get_command(ctx, cmd_name)
        module, name, _ = COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(f"overpen.cli.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        games = [(game, game_summary(game)) for game in super().list_commands(ctx)]
        with formatter.section("Commands"):
            formatter.write_dl([*games, *((name, summary) for name, (_, _, summary) in COMMANDS.items())])


def _action_command(name: str) -> click.Command:
    from overpen.cli.resolve import resolve_command

    return resolve_command(name)


overpen = Overpen(
    "overpen",
    _action_command,
    help="""What gets through cover, armor and a 'Mech's insides, with the working and the exact odds.

    \b
    overpen sr2 barrier --rating 4 --damage 9M --attack regular
    overpen odds sr3 fire --damage 9M --dice 10 --body 5
    overpen serve
    """,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
click.version_option(VERSION, prog_name="overpen", message="%(prog)s %(version)s")(overpen)


def run(args: Sequence[str]) -> int:
    """Run one command line, and give its exit code."""
    try:
        # Click would otherwise expand wildcards and variables in users' text on Windows.
        code = overpen.main(args, "overpen", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        return _refuse(_from_click(error), args)
    except OverpenError as error:
        return _refuse(error, args)
    except (click.Abort, KeyboardInterrupt):
        complain("Stopped.")
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has all it wants. Python must not try the pipe again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        return _refuse(OverpenError(f"{error.filename or 'Output'}: {error.strerror or error}."), args)
    return code if isinstance(code, int) else 0


def _from_click(error: click.ClickException) -> InputError:
    context, parameter = getattr(error, "ctx", None), getattr(error, "param", None)
    flag = getattr(error, "option_name", None) or (parameter.opts[0] if parameter else "")
    hint = f" See '{context.command_path} --help'." if context else ""
    return InputError(error.format_message() + hint, flag.lstrip("-").replace("-", "_") or None)


def _refuse(error: OverpenError, args: Sequence[str]) -> int:
    if "--json" in args:
        print_json(error.to_json())
    named = error.field is None or error.field in error.message.replace("-", "_")
    complain(f"Error: {error}" if named else f"Error ({error.field}): {error}")
    return BAD_INPUT
