"""Matches: who wins how much, with an interval that says how sure that is."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from holdem_arena.duplicate import Progress, Recorder, hands_a_deal, play_deals
from holdem_arena.players.seating import Networks, network_of_each, numbered_apart, seat_agent
from holdem_arena.transcripts import open_history
from holdem_arena.variance import style
from holdem_arena.variance.estimates import Moments, blend
from holdem_env.arrays import Array
from holdem_env.errors import ConfigError, HoldemError
from holdem_env.files import PathLike
from holdem_env.game.protocols import AgentLike
from holdem_env.limits import MAX_PLAYERS
from holdem_env.settings import whole_number
from holdem_env.table.config import TableConfig, TableLike

REPORT_VERSION = 1
MAX_HANDS = 10**7


def _ratio(part: int, whole: int) -> float | None:
    return int(part) / int(whole) if whole else None


@dataclass(frozen=True)
class PlayerResult:
    """How one player did in a match.

    Winnings are in bb/100: big blinds won per 100 hands. The rates of style run from 0 to 1, and
    are None if the occasion never came.

    Attributes:
        name: What the player is called.
        bb_per_100: Its winnings with most of the luck taken out. This is the figure to report.
        ci95: Half the 95% interval of `bb_per_100`, as in 12 ± 5.
        raw_bb_per_100: Its winnings in the chips that really changed hands.
        raw_ci95: Half the 95% interval of `raw_bb_per_100`.
        vpip: The share of hands in which it called or raised before the flop.
        pfr: The share in which it raised before the flop.
        three_bet: How often it reraised a single raise before the flop, when it could.
        aggression: Its bets and raises over its bets, raises and calls, after the flop.
        showdown: The share of hands in which it showed its cards.
    """

    name: str
    bb_per_100: float
    ci95: float
    raw_bb_per_100: float
    raw_ci95: float
    vpip: float | None
    pfr: float | None
    three_bet: float | None
    aggression: float | None
    showdown: float | None

    @classmethod
    def of(
        cls,
        name: str,
        corrected: tuple[float, float],
        raw: tuple[float, float],
        counts: Array,
        hands: int,
    ) -> Self:
        """Makes one from two (bb/100, half its interval) pairs and the arena's counts of style."""
        return cls(
            name,
            *corrected,
            *raw,
            vpip=_ratio(counts[style.ENTERED], hands),
            pfr=_ratio(counts[style.RAISED], hands),
            three_bet=_ratio(counts[style.THREE_BET], counts[style.COULD_THREE_BET]),
            aggression=_ratio(counts[style.BETS], counts[style.BETS] + counts[style.CALLS]),
            showdown=_ratio(counts[style.SHOWED], hands),
        )


@dataclass(frozen=True)
class MatchResult:
    """What `play_match` returns.

    Attributes:
        players: A PlayerResult for each agent, in the order given.
        hands: The hands played: `deals` times the number of players.
        deals: The different deals. Each is played once with each player in each seat.
        seed: The seed that repeats the match.
    """

    players: list[PlayerResult]
    hands: int
    deals: int
    seed: int

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values with a `version`: what `holdem match --json` prints."""
        return {"version": REPORT_VERSION, **asdict(self)}


def table_for(table: TableLike, players: int) -> TableConfig:
    """The table with a seat for each player, unless it states another number of seats."""
    config = TableConfig.load(table)
    if config.num_players == players:
        return config
    if "num_players" not in config.model_fields_set:
        with contextlib.suppress(ConfigError):
            return config.replace(num_players=players)
    raise HoldemError(
        f"the table seats {config.num_players} players, and {players} agents were given; "
        f"name {config.num_players}, or choose a table with num_players = {players}"
    )


def check_hands(hands: int) -> int:
    """The number of hands, if a match can have so many."""
    return whole_number(hands, 1, MAX_HANDS, "hands")


def deals_for(hands: int, players: int) -> int:
    """Whole deals that cover the hands, and at least the two that an interval needs."""
    return max(2, -(-check_hands(hands) // players))


@contextlib.contextmanager
def _recording(path: PathLike | None, names: list[str]) -> Iterator[Recorder | None]:
    if path is None:
        yield None
        return
    with open_history(path) as writer:
        yield lambda hand, order: writer.write(hand, [names[index] for index in order])


def play_match(
    agents: Sequence[AgentLike],
    table: TableLike = "no-limit",
    hands: int = 20_000,
    seed: int = 0,
    *,
    names: Sequence[str] | None = None,
    network: Networks = None,
    side_lines: bool = True,
    record: PathLike | None = None,
    progress: Progress | None = None,
) -> MatchResult:
    """Plays a duplicate match: each deal once with each agent in each seat, so the cards cancel.

        result = play_match(["equity", "random"], "no-limit", hands=2000)
        print(result.players[0].bb_per_100, "±", result.players[0].ci95)

    Args:
        agents: 2 to 11 policies or bots, or anything that names one to `load_agent`.
        table: A preset's name, a table file or a TableConfig. It gets a seat for each agent,
            unless it states `num_players`.
        hands: Rounded up to whole deals, and to at least two. At most 10 million.
        seed: The same seed and agents give the same result.
        names: What to call the agents, in place of their specs or classes.
        network: Your own network class or its `file.py:name`, for saved agents that need one.
            Give one for all agents, or a list with a class or None for each.
        side_lines: Whether to narrow the intervals by asking policies about unplayed lines.
        record: A .phhs, .log or .txt (PokerStars) file to write the hands to.
        progress: Called now and then with the hands played and their total.

    Raises:
        HoldemError: For bad input, and when an agent raises an exception or acts illegally.
    """
    if isinstance(agents, str) or not 2 <= len(agents) <= MAX_PLAYERS:
        raise HoldemError(f"a match takes a list of 2 to {MAX_PLAYERS} agents")
    if names is not None and len(names) != len(agents):
        raise HoldemError(f"names lists {len(names)} names for {len(agents)} agents")
    config, count = table_for(table, len(agents)), len(agents)
    deals, seed = deals_for(hands, count), whole_number(seed, 0, 2**64 - 1, "seed")
    networks = network_of_each(network, count)
    players = [
        seat_agent(agent, config, names[index] if names else None, networks[index])
        for index, agent in enumerate(agents)
    ]
    with _recording(record, numbered_apart([player.name for player in players])) as recorder:
        played = play_deals(
            players,
            config,
            seed,
            range(deals),
            side_lines=side_lines,
            record=recorder,
            progress=progress,
        )
    corrected, raw = Moments.of(blend(played.raw, played.corrected)), Moments.of(played.raw)
    dealt_in = deals * hands_a_deal(config)
    results = [
        PlayerResult.of(player.name, corrected.estimate(own), raw.estimate(own), counts, dealt_in)
        for player, own, counts in zip(players, 100 * np.eye(count), played.counts, strict=True)
    ]
    return MatchResult(results, deals * count, deals, seed)
