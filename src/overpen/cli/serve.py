"""`overpen serve`: the web app."""

from contextlib import suppress
from threading import Thread

import click

from overpen.cli.terminal import print_notes, say, shows_blocks


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    metavar="N",
    help="The port to listen on; 0 is any free one. By default, the first free one from 8266.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
@click.option("--share", is_flag=True, help="Let phones on the local network join, by a secret link.")
def serve(port: int | None, no_browser: bool, share: bool) -> None:
    """Open Overpen in the browser, and serve its HTTP API.

    Only this machine can reach it, unless it is shared. It needs no internet.
    """
    import webbrowser

    from overpen.web.server import Server

    server = Server(port, share=share)
    if keys := server.access.keys:
        _print_links(server.access.links(keys, server.port))
        if not server.access.addresses:
            print_notes(["This machine is on no local network, so the links work only here."])
    click.echo(f"Overpen is at {server.url}")
    say("Press Ctrl-C to stop.", dim=True)
    if not no_browser:
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()


def _print_links(links: dict[str, str]) -> None:
    import segno

    for whose, link in links.items():
        click.echo(f"{whose}: {link}")
        segno.make_qr(link).terminal(border=2, compact=shows_blocks())
