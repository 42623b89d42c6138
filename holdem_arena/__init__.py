"""Who is better: matches, tournaments and exploitability."""

from typing import TYPE_CHECKING

from holdem_env.lazy import load_lazily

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
    "PricedDecision",
    "RayWorkers",
    "Review",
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
    "review_hands",
    "river_best_response",
    "run_tournament",
]

if TYPE_CHECKING:
    from holdem_arena.exploit.exact import ExactResult, exact_best_response
    from holdem_arena.exploit.grading import Grade, Leak, grade_agent
    from holdem_arena.exploit.local import LbrResult, local_best_response
    from holdem_arena.exploit.river import RiverResult, river_best_response
    from holdem_arena.match import MatchPlayer, MatchResult, PlayerResult, play_match
    from holdem_arena.review.results import PricedDecision, Review
    from holdem_arena.review.run import review_hands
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
else:  # a bot's process starts for each match, and needs none of these
    load_lazily(
        globals(),
        {
            "exploit.exact": "ExactResult exact_best_response",
            "exploit.grading": "Grade Leak grade_agent",
            "exploit.local": "LbrResult local_best_response",
            "exploit.river": "RiverResult river_best_response",
            "match": "MatchPlayer MatchResult PlayerResult play_match",
            "review.results": "PricedDecision Review",
            "review.run": "review_hands",
            "slumbot": "SlumbotClient",
            "spot_match": "SpotResult play_spot",
            "tournament.results": "Cell FreezeOutStanding PlaceShare RoundRobinStanding "
            "TournamentResult",
            "tournament.run": "run_tournament",
            "workers.cluster": "RayWorkers",
        },
    )
