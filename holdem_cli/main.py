"""The `holdem` command."""

import importlib
import pkgutil
import sys
import traceback

import typer

from holdem_cli import commands
from holdem_cli.streams import plain_streams

app = typer.Typer(
    help="Train, match and measure Texas Hold'em agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for _module in pkgutil.iter_modules(commands.__path__):
    app.command(_module.name)(
        importlib.import_module(f"{commands.__name__}.{_module.name}").command
    )


@app.callback()
def _group() -> None:
    pass


def _fail(error: Exception) -> int:
    """Says what went wrong, and returns the exit status."""
    if isinstance(error, ValueError):
        from holdem_env import HoldemError  # only now, so that --help need not load the engine

        if isinstance(error, HoldemError):
            print(f"holdem: {error}", file=sys.stderr)
            return 2
    traceback.print_exception(error)  # here, as its message too may hold a user's text
    return 1


def main() -> None:
    """Runs the command on the program's arguments."""
    with plain_streams():
        try:
            app(prog_name="holdem")
        except Exception as error:
            sys.exit(_fail(error))
