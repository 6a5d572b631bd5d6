"""The command that starts the app."""

import errno

import click

from imbalance_explorer.cli.options import (
    Options,
    data_options,
    given_flags,
)
from imbalance_explorer.cli.output import exit_now
from imbalance_explorer.errors import InputError


@click.command()
@click.argument("data", required=False)
@data_options
@click.option("--port", type=click.IntRange(1, 65535), default=5006, show_default=True, help="The port to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--share", is_flag=True, help="Serve other computers too. Anyone who reaches the port can use the app and see DATA."
)
def serve(data: str | None, choices: Options, port: int, no_browser: bool, share: bool) -> None:
    """Start the app, on DATA if it is given.

    DATA is a file or the name of a sample. Ctrl-C stops the app.
    """
    from imbalance_explorer.app.views import server
    from imbalance_explorer.data.loading import load

    if data is None and given_flags(choices):
        raise click.UsageError("Options such as --target need DATA.")
    try:
        server.serve(None if data is None else load(data, **choices), port, not no_browser, share)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise InputError(f"Port {port} is in use. Choose another with --port.") from error
    exit_now(0)  # a visitor's pool may still be training
