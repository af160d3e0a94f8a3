"""The `GAME ACTION` menus that resolving, odds and comparison share."""

from collections.abc import Callable
from typing import Any

import click

from overpen.core.names import unknown
from overpen.games import TITLES, action_names, is_action

MakeCommand = Callable[[str], click.Command]


def game_summary(game: str) -> str:
    return f"{TITLES.get(game, 'Installed house rules')}."


class _LazyMenu(click.Group):
    """Makes a command only when it is asked for, and suggests a name when one misses."""

    def __init__(self, name: str, make: MakeCommand, **settings: Any) -> None:
        super().__init__(name, **settings)
        self.make = make

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        command = self.get_command(ctx, args[0])
        if command is None and not ctx.resilient_parsing:
            raise unknown(f"{ctx.command_path} command", args[0], self.list_commands(ctx))
        return args[0] if command else None, command, args[1:]


class GameMenu(_LazyMenu):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*TITLES, *(name.partition(".")[0] for name in action_names())]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in TITLES and cmd_name not in self.list_commands(ctx):
            return None
        return _ActionMenu(cmd_name, self.make, help=game_summary(cmd_name))


class _ActionMenu(_LazyMenu):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (name.partition(".") for name in action_names())
        return [action for game, _, action in names if game == self.name]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = f"{self.name}.{cmd_name}"
        return self.make(name) if is_action(name) else None
