"""Who is better: matches, tournaments and exploitability."""

from holdem_arena.exploit.exact import ExactResult, exact_best_response
from holdem_arena.exploit.grading import Grade, Leak, grade_agent
from holdem_arena.exploit.local import LbrResult, local_best_response
from holdem_arena.exploit.river import RiverResult, river_best_response
from holdem_arena.match import MatchPlayer, MatchResult, PlayerResult, play_match
from holdem_arena.slumbot import SlumbotClient
from holdem_arena.spot_match import SpotResult, play_spot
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
    "Grade",
    "LbrResult",
    "Leak",
    "MatchPlayer",
    "MatchResult",
    "PlaceShare",
    "PlayerResult",
    "RayWorkers",
    "RiverResult",
    "RoundRobinStanding",
    "SlumbotClient",
    "SpotResult",
    "TournamentResult",
    "exact_best_response",
    "grade_agent",
    "local_best_response",
    "play_match",
    "play_spot",
    "river_best_response",
    "run_tournament",
]
