"""The `holdem` command."""

import contextlib
import importlib
import pkgutil
import signal
import sys
import traceback
from collections.abc import Iterator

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


@contextlib.contextmanager
def _stopping_as_at_ctrl_c() -> Iterator[None]:
    """Meanwhile `kill`, or closing the terminal, leaves time to save and print what there is."""
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    with contextlib.ExitStack() as restore:
        for ending in endings:
            if signal.getsignal(ending) == signal.SIG_DFL:  # so that `nohup` still holds
                signal.signal(ending, signal.default_int_handler)
                restore.callback(signal.signal, ending, signal.SIG_DFL)
        yield


def main() -> None:
    """Runs the command on the program's arguments."""
    with plain_streams(), _stopping_as_at_ctrl_c():
        try:
            app(prog_name="holdem")
        except Exception as error:
            # Looked up, since importing the package is slow, and may be what has failed.
            errors = sys.modules.get("holdem_env.errors")
            if errors and isinstance(error, errors.HoldemError):
                print(f"holdem: {error}", file=sys.stderr)
                sys.exit(2)
            traceback.print_exception(error)  # here, as its message too may hold a user's text
            sys.exit(1)
