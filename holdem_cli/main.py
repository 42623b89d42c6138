"""The `holdem` command."""

import importlib
import pkgutil
import sys

import typer

from holdem_cli import commands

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


def main() -> None:
    try:
        app(prog_name="holdem")
    except ValueError as error:
        from holdem_env import HoldemError  # only now, so that --help need not load the engine

        if not isinstance(error, HoldemError):
            raise
        print(f"holdem: {error}", file=sys.stderr)
        sys.exit(2)
