"""Who is better: matches, tournaments and exploitability."""

from holdem_arena.exploit.exact import ExactResult, exact_best_response
from holdem_arena.exploit.local import LbrResult, local_best_response
from holdem_arena.match import MatchResult, PlayerResult, play_match
from holdem_arena.tournament.results import (
    Cell,
    FreezeOutStanding,
    PlaceShare,
    RoundRobinStanding,
    TournamentResult,
)
from holdem_arena.tournament.run import run_tournament
from holdem_arena.workers.cluster import RayWorkers

__all__ = [
    "Cell",
    "ExactResult",
    "FreezeOutStanding",
    "LbrResult",
    "MatchResult",
    "PlaceShare",
    "PlayerResult",
    "RayWorkers",
    "RoundRobinStanding",
    "TournamentResult",
    "exact_best_response",
    "local_best_response",
    "play_match",
    "run_tournament",
]
