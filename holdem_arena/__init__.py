"""Who is better: matches, tournaments and exploitability."""

from holdem_arena.exploit.exact import exact_best_response
from holdem_arena.exploit.local import local_best_response
from holdem_arena.match import play_match
from holdem_arena.tournament.run import run_tournament
from holdem_arena.workers.cluster import RayWorkers

__all__ = [
    "RayWorkers",
    "exact_best_response",
    "local_best_response",
    "play_match",
    "run_tournament",
]
