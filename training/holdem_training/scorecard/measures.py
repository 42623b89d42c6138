"""What a scorecard measures, and with how much effort. Any change here raises its VERSION."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from holdem_agents import BASELINES, load_agent
from holdem_agents.cores import searches
from holdem_arena import exact_best_response, local_best_response, play_match, river_best_response
from holdem_arena.duplicate import Progress
from holdem_arena.exploit.exact import exact_work
from holdem_arena.exploit.target import Target
from holdem_env import Agent, HoldemError, TableConfig
from holdem_training.exploiter.response import learned_best_response
from holdem_training.run.evaluation import QUICK_WORK, one_against_copies
from holdem_training.scorecard.blunders import KINDS, blunder_rate, require_usual_game

VERSION, SEED = 1, 2026
_STYLE = ("vpip", "pfr", "three_bet", "aggression", "showdown")


@dataclass(frozen=True)
class Effort:
    """Counts and not times, so that every machine gives the same figures. 0 leaves one out."""

    hands: int  # of each match
    search_hands: int  # of the match against `search`
    lbr_hands: int  # for each setting
    lbr_56_hands: int
    river_hands: int
    river_spots: int
    learned_decisions: int
    learned_hands: int
    blunder_spots: int  # of each kind


# By whether the card is quick, and whether the agent searches, which is a thousand times slower.
EFFORTS = {
    (False, False): Effort(100_000, 600, 8_000, 1_000, 50_000, 200, 16_000_000, 100_000, 2_000),
    (True, False): Effort(10_000, 40, 600, 0, 5_000, 25, 1_000_000, 10_000, 200),
    (False, True): Effort(240, 0, 300, 0, 0, 0, 0, 0, 30),
    (True, True): Effort(16, 0, 20, 0, 0, 0, 0, 0, 3),
}


class Measure(NamedTuple):
    """One row of a card. `work` gives its figures, unless `obstacle` says why it is left out."""

    group: str  # "win_rates", "exploitability" or "blunders"
    name: str
    weight: float  # about its share of the time
    work: Callable[[Progress], dict[str, Any]]
    obstacle: str | None


def _obstacle(effort: int, *checks: Callable[[], object]) -> str | None:
    try:
        for check in checks:
            check()
    except HoldemError as error:
        return str(error).partition(". ")[0].partition("; ")[0]
    return None if effort else "it would take too long"


def _win_rates(agent: Agent, table: TableConfig, effort: Effort) -> Iterator[Measure]:
    def work(opponent: str, hands: int, progress: Progress) -> dict[str, Any]:
        seats = one_against_copies(agent, load_agent(opponent, table), table)
        match = play_match(seats, table, hands, SEED, progress=progress)
        won = match.players[0]
        style = {key: getattr(won, key) for key in _STYLE[3 if table.endgame else 0 :]}
        figures = {"bb_per_100": won.bb_per_100, "ci95": won.ci95, "hands": match.hands}
        return figures | {"style": style, "warnings": list(match.warnings)}

    for name in (*BASELINES, "pretrained-v2", "search"):
        hands, weight = (effort.search_hands, 20) if name == "search" else (effort.hands, 1)
        obstacle = _obstacle(hands, partial(load_agent, name, table))
        yield Measure("win_rates", name, weight, partial(work, name, hands), obstacle)


def _exploitability(
    agent: Agent, table: TableConfig, effort: Effort, quick: bool
) -> Iterator[Measure]:
    def figures(method: Callable[..., Any], progress: Progress, **settings: Any) -> dict[str, Any]:
        result = method(agent, table, progress=progress, **settings)
        known = {key: getattr(result, key, None) for key in ("ci95", "hands")}
        return {"mbb_per_hand": result.mbb_per_hand} | known | {"ci95": known["ci95"] or 0.0}

    def measure(name: str, weight: int, obstacle: str | None, *call: Any, **keys: Any) -> Measure:
        return Measure("exploitability", name, weight, partial(figures, *call, **keys), obstacle)

    def can_be_exact() -> None:
        work = exact_work(table, Target(agent, table).raise_sizes)
        if work > (QUICK_WORK // 100 if searches(agent) else QUICK_WORK if quick else work):
            raise HoldemError("it would take too long")

    def from_the_blinds() -> None:
        Target(agent, table).require_blinds()

    yield measure("exact", 5, _obstacle(1, can_be_exact), exact_best_response)
    settings = [("fcpa", "1-4", effort.lbr_hands)]
    if table.streets > 2 and table.allow_limp:
        settings.append(("fcpa", "3-4", effort.lbr_hands))
        settings += [("56", "3-4", effort.lbr_56_hands)] * (table.betting != "fixed_limit")
    for bets, streets, hands in settings:
        keys = {"bets": bets, "streets": streets, "hands": hands, "seed": SEED}
        obstacle = _obstacle(hands, from_the_blinds)
        yield measure(f"lbr {bets} {streets}", 8, obstacle, local_best_response, **keys)
    keys = {"hands": effort.river_hands, "spots": effort.river_spots, "seed": SEED}
    obstacle = _obstacle(effort.river_spots, from_the_blinds)
    yield measure("river", 8, obstacle, river_best_response, **keys)
    keys = {"decisions": effort.learned_decisions, "hands": effort.learned_hands, "seed": SEED}
    yield measure("learned", 25, _obstacle(effort.learned_decisions), learned_best_response, **keys)


def _blunders(agent: Agent, table: TableConfig, effort: Effort) -> Iterator[Measure]:
    def work(name: str, progress: Progress) -> dict[str, Any]:
        return blunder_rate(agent, table, name, effort.blunder_spots, SEED)._asdict()

    obstacle = _obstacle(1, partial(require_usual_game, table))
    for name, kind in KINDS.items():
        if table.betting == "no_limit" or not kind.no_limit:
            yield Measure("blunders", name, 0.5, partial(work, name), obstacle)


def measures(agent: Agent, table: TableConfig, quick: bool) -> list[Measure]:
    """All the rows of a card, in the order in which they are worked out."""
    effort = EFFORTS[quick, searches(agent)]
    return [
        *_win_rates(agent, table, effort),
        *_blunders(agent, table, effort),
        *_exploitability(agent, table, effort, quick),
    ]
