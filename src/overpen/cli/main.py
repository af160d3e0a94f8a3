"""The `overpen` command: finds the subcommand, imports it alone, and turns faults into messages."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from overpen.cli.menus import GameMenu
from overpen.cli.terminal import complain, print_json
from overpen.core.errors import InputError, OverpenError
from overpen.core.version import VERSION

BAD_INPUT, INTERRUPTED = 2, 130

# Each command, as the module in this package and the name in it.
COMMANDS = {
    "odds": "odds:menu",
    "compare": "compare:menu",
    "table": "table:menu",
    "advise": "advise:advise",
    "playtest": "playtest:playtest",
    "catalogue": "catalogue:menu",
    "study": "study:study",
    "batch": "batch:batch",
    "import": "library:import_",
    "library": "library:library",
    "serve": "serve:serve",
    "completion": "completion:completion",
}


class Overpen(GameMenu):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*super().list_commands(ctx), *COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return super().get_command(ctx, cmd_name)
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"overpen.cli.{module}"), name)
        return command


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
