"""`overpen completion`: teach a shell to finish commands, flags and names."""

import click
from click.shell_completion import get_completion_class

SHELLS = [shell for shell in ("bash", "zsh", "fish", "powershell") if get_completion_class(shell)]


@click.command()
@click.argument("shell", type=click.Choice(SHELLS))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that gives your shell tab completion.

    \b
    bash, zsh:   eval "$(overpen completion bash)"
    fish:        overpen completion fish | source
    PowerShell:  overpen completion powershell | Out-String | Invoke-Expression
    """
    if completer := get_completion_class(shell):
        click.echo(completer(ctx.find_root().command, {}, "overpen", "_OVERPEN_COMPLETE").source())
