"""Plays whole sessions, to see what prize an agent takes on average."""

from dataclasses import replace

import numpy as np

from holdem_arena.variance.estimates import mean_and_half
from holdem_env.game.agents import choose_moves
from holdem_env.game.protocols import Agent
from holdem_env.game.session_rules import SessionRules
from holdem_env.game.session_tables import SessionTables
from holdem_env.kernels import NOBODY

_MOST_HANDS = 2_000  # as in a tournament: without rising blinds, two cautious agents never finish


def mean_prize(
    agent: Agent, opponent: Agent, rules: SessionRules, games: int, seed: int
) -> dict[str, float]:
    """`mean_prize`, half its 95% interval and `games`, with the opponent in all the other seats."""
    tables = SessionTables(replace(rules, hands=rules.hands or _MOST_HANDS, icm=False), games)
    seats = np.resize(np.flatnonzero(tables.setup.stacks), games)  # the agent takes each by turns
    rng, prizes, playing = np.random.default_rng(seed), np.zeros(games), np.ones(games, bool)
    tables.deal(tables.all_rows, seed, tables.all_rows)
    while playing.any():
        actors = tables.actors
        for player, turn in ((agent, actors == seats), (opponent, actors != seats)):
            if len(rows := np.flatnonzero(turn & (actors != NOBODY))):
                tables.play(rows, choose_moves(player, tables, rows, rng))
        closed = tables.close(rows := np.flatnonzero(playing & (tables.actors == NOBODY)))
        own = np.arange(len(rows)), seats[rows]
        prizes[rows], playing[rows] = closed.rewards[own], closed.places[own] == 0
        tables.carry_on(rows[playing[rows]], closed.stacks[playing[rows]])
    mean, half = mean_and_half(prizes)
    return {"mean_prize": mean, "prize_ci95": half, "games": games}
