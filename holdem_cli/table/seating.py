"""Has moved."""

from holdem_cli.table.lineup import start_session

__all__ = ["start_session"]
