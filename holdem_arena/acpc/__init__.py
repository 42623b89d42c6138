"""Protocol 2.0.0 of the Annual Computer Poker Competition, for bots in any language."""

from holdem_arena.acpc.client import AcpcClient
from holdem_arena.acpc.dealer import AcpcDealer
from holdem_arena.acpc.remote import AcpcBot

__all__ = ["AcpcBot", "AcpcClient", "AcpcDealer"]
