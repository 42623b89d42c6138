"""Matches: who wins how much, with an interval that says how sure that is."""

import contextlib
import warnings
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, Self

import numpy as np

from holdem_agents.cores import searches
from holdem_arena.dealing.schedule import hands_a_deal
from holdem_arena.dealing.tally import Deals, Progress, Values
from holdem_arena.duplicate import play_deals
from holdem_arena.fairness.repeats import later_gains, standing_out
from holdem_arena.fairness.warnings import FairnessWarning, about_policy, about_repeats
from holdem_arena.long_matches import PART_HANDS, play_in_parts
from holdem_arena.parts import Journal
from holdem_arena.players.faults import by_kind
from holdem_arena.players.player import Player
from holdem_arena.players.seating import Networks, network_of_each, numbered_apart, seat_agent
from holdem_arena.recording import kept_history
from holdem_arena.variance import style
from holdem_arena.variance.estimates import Moments, blend
from holdem_env import ConfigError, Hand, HoldemError
from holdem_env.arrays import Array
from holdem_env.files import PathLike
from holdem_env.game.protocols import AgentLike
from holdem_env.limits import MAX_PLAYERS
from holdem_env.settings import whole_number
from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.naming import table_name

REPORT_VERSION = 1
MAX_HANDS = 10**7
MAX_AT_ONCE = 1024


def _ratio(part: int, whole: float) -> float | None:
    return int(part) / float(whole) if whole else None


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
        hands: float,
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
class MatchPlayer(PlayerResult):
    """An agent's part of a match: a PlayerResult, and these.

    Attributes:
        by_deal: Its bb/100 in each deal, with the luck taken out. `bb_per_100` is their mean.
        raw_by_deal: The same for `raw_bb_per_100`.
        faults: Its faults by kind, as in a tournament. A match counts only crash and illegal.
        first_fault: The first of them in words, or None.
        flagged: Whether one of the match's `warnings` is about it.
    """

    by_deal: list[float] = field(repr=False)
    raw_by_deal: list[float] = field(repr=False)
    faults: dict[str, int]
    first_fault: str | None
    flagged: bool


@dataclass(frozen=True)
class MatchResult:
    """What `play_match` returns.

    Attributes:
        players: A MatchPlayer for each agent, in the order given.
        hands: The hands played.
        deals: The different deals. Each is played once with each player in each seat or, with
            `fresh_deals`, only once.
        seed: The seed that repeats the match.
        fresh_deals: Whether no deal came twice: on request, or as an agent may have a memory.
        warnings: A sentence for each sign of a memory that no agent declared.
        table: The table, as a preset's name with any keys that differ from it.
    """

    players: list[MatchPlayer]
    hands: int
    deals: int
    seed: int
    fresh_deals: bool = False
    warnings: tuple[str, ...] = ()
    table: str = ""

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values with a `version`: what `holdem match --json` prints."""
        # `asdict` would take seconds over the values by deal.
        players = [{key: copy(value) for key, value in vars(p).items()} for p in self.players]
        lists = {"players": players, "warnings": list(self.warnings)}
        return {"version": REPORT_VERSION, **vars(self), **lists}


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


def _counted(
    played: Deals, players: Sequence[Player], names: Sequence[str]
) -> tuple[Array, dict[int, str]]:
    """The corrected values that the result rests on, and a warning for each flagged player."""
    counted = every = Values(played.raw, played.corrected)
    flags = {number: about_policy(names[number]) for number in played.unsteady}
    if played.first_plays:
        gains = later_gains(every, played.first_plays)
        suspects = [number for number, player in enumerate(players) if player.is_user_code]
        if (number := standing_out(gains, suspects)) is not None:
            counted, flags[number] = played.first_plays, about_repeats(names, number, gains)
    return blend(*counted), flags


def _result(
    played: Deals, players: Sequence[Player], names: Sequence[str], table: TableConfig, seed: int
) -> MatchResult:
    values, flags = _counted(played, players, names)
    corrected, raw, count = Moments.of(values), Moments.of(played.raw), len(players)
    hands = len(values) * (1 if played.fresh else count)
    dealt_in, results = played.hands * hands_a_deal(table) / count, []
    for number, (player, own) in enumerate(zip(players, 100 * np.eye(count), strict=True)):
        figures = (corrected.estimate(own), raw.estimate(own), played.counts[number], dealt_in)
        results.append(
            MatchPlayer(
                **vars(PlayerResult.of(player.name, *figures)),
                by_deal=(100 * values[:, number]).tolist(),
                raw_by_deal=(100 * played.raw[:, number]).tolist(),
                faults=by_kind(player.faults),
                first_fault=player.first_fault,
                flagged=number in flags,
            )
        )
    said = tuple(flags.values())
    return MatchResult(results, hands, len(values), seed, played.fresh, said, table_name(table))


def play_match(
    agents: Sequence[AgentLike],
    table: TableLike = "no-limit",
    hands: int = 20_000,
    seed: int = 0,
    *,
    names: Sequence[str] | None = None,
    network: Networks = None,
    side_lines: bool = True,
    fresh_deals: bool = False,
    at_once: int | None = None,
    on_fault: Literal["raise", "check_fold"] = "raise",
    record: PathLike | None = None,
    out: PathLike | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> MatchResult:
    """Plays a duplicate match: each deal once with each agent in each seat, so the cards cancel.

        result = play_match(["equity", "random"], "no-limit", hands=2000)
        print(result.players[0].bb_per_100, "±", result.players[0].ci95)

    That is fair only if the agents forget the cards between two seats. So a bot gets fresh deals,
    unless it declares `remembers = False`, and so does any agent that declares `remembers = True`.
    Signs of an undeclared memory are issued as warnings, and kept in the result's `warnings`.

    Args:
        agents: 2 to 11 agents, or anything that names one to `load_agent`.
        table: A preset's name, a table file or a TableConfig. It gets a seat for each agent,
            unless it states `num_players`.
        hands: Rounded up to whole deals, and to at least two. At most 10 million.
        seed: The same seed and agents give the same result.
        names: What to call the agents, in place of their specs or classes.
        network: Your own network class or its `file.py:name`, for saved agents that need one.
            Give one for all agents, or a list with a class or None for each.
        side_lines: Whether to narrow the intervals by asking policies about unplayed lines.
        fresh_deals: Whether to give every hand cards of its own, whatever the agents declare.
        at_once: The hands to keep going at once for slow bots, up to 1,024. Each bot is then asked
            about that many at a time: from several threads, or in one loop if `act` is async.
            The default is 1, or 16 if the only bots are `chat:` models.
        on_fault: With "check_fold", an agent that raises an exception or acts illegally checks or
            folds instead, and the result counts its faults.
        record: A .phhs, .log or .txt (PokerStars) file to write the hands to. A match that stops
            leaves in it those that were finished.
        out: A folder for the parts that are finished, from which the same call resumes.
        ray: A Ray cluster's address, as `RayWorkers` takes it. This and `out` are for built-in
            and saved agents. Between those, a match with `search` uses every core anyway.
        progress: Called now and then with the hands played and their total.

    Raises:
        HoldemError: For bad input, for a hand that passes 20,000 actions, and by default when an
            agent raises an exception or acts illegally. Whatever stops the play, Ctrl-C too, has
            a MatchResult as its `result_so_far` once there are enough hands for one.
    """
    if isinstance(agents, str) or not 2 <= len(agents) <= MAX_PLAYERS:
        raise HoldemError(f"a match takes a list of 2 to {MAX_PLAYERS} agents")
    if names is not None and len(names) != len(agents):
        raise HoldemError(f"names lists {len(names)} names for {len(agents)} agents")
    config, count = table_for(table, len(agents)), len(agents)
    deals, seed = deals_for(hands, count), whole_number(seed, 0, 2**64 - 1, "seed")
    at_once = None if at_once is None else whole_number(at_once, 1, MAX_AT_ONCE, "at_once")
    if on_fault not in ("raise", "check_fold"):
        raise HoldemError(f"on_fault must be 'raise' or 'check_fold', not {on_fault!r}")
    networks, plays_on = network_of_each(network, count), on_fault == "check_fold"
    players = [
        seat_agent(agent, config, names[index] if names else None, networks[index], plays_on)
        for index, agent in enumerate(agents)
    ]
    if (at_once or 1) > 1 and any(player.speaks_acpc for player in players):
        raise HoldemError("an ACPC program plays one hand at a time; leave at_once at 1")
    apart = numbered_apart([player.name for player in players])

    def keep_result(error: BaseException, played: Deals) -> None:
        if len(played.raw) > 1:
            vars(error)["result_so_far"] = _result(played, players, apart, config, seed)

    play = partial(play_deals, at_once=at_once)
    slow = any(searches(getattr(player, "agent", None)) for player in players)
    ours = not any(player.is_user_code for player in players)
    if out or ray or (slow and ours and hands > PART_HANDS):
        settings = "match", seed, bool(fresh_deals), bool(side_lines)
        journal = Journal(out, agents, config, settings) if out and ours else None
        play = partial(play_in_parts, journal=journal, ray=ray)

    with kept_history(record) as writer:

        def write(hand: Hand, order: list[int]) -> None:
            assert writer
            writer.write(hand, [apart[index] for index in order])

        played = play(
            players,
            config,
            seed,
            range(deals),
            fresh=bool(fresh_deals),
            side_lines=side_lines,
            record=write if writer else None,
            progress=progress,
            on_stop=keep_result,
        )
    result = _result(played, players, apart, config, seed)
    for text in result.warnings:
        warnings.warn(text, FairnessWarning, stacklevel=2)
    return result
