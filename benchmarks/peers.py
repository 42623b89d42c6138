"""Random legal play on each simulator, driven from Python as its users would.

Each function returns a player: called with a number of seconds, it plays about that long and
returns the decisions made and the seconds that count.
"""

import inspect
import os
import random
import time
import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from holdem_agents import features, load_agent
from holdem_env import TableBatch, TableConfig, env
from holdem_env.game.agents import sample

Player: TypeAlias = Callable[[float], tuple[int, float]]
_REPLAYED_STEPS = 64


def by_hands(play_hand: Callable[[], int]) -> Player:
    def play(seconds: float) -> tuple[int, float]:
        start, decisions = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < seconds:
            decisions += play_hand()
        return decisions, elapsed

    return play


def random_actions(rng: np.random.Generator, masks: np.ndarray) -> np.ndarray:
    return (rng.random(masks.shape, np.float32) * masks + masks).argmax(axis=1)


def batch(
    players: int, tables: int = 4096, threads: int = 1, with_choice: bool = False, **options: Any
) -> Player:
    """Counts `step` alone, or with NumPy's time to draw the actions."""
    games, rng = (
        TableBatch("no-limit", tables, 0, threads, num_players=players, **options),
        np.random.default_rng(0),
    )
    masks = games.reset().action_masks

    def play(seconds: float) -> tuple[int, float]:
        stop, decisions, counted = time.perf_counter() + seconds, 0, 0.0
        while (start := time.perf_counter()) < stop:
            actions = random_actions(rng, masks)
            start = start if with_choice else time.perf_counter()
            games.step(actions)
            counted, decisions = counted + time.perf_counter() - start, decisions + tables
        return decisions, counted

    return play


def replayed(players: int, tables: int = 4096, with_features: bool = False) -> Player:
    """Steps through the actions of `pretrained-v1`, more of whose hands see a flop."""
    agent = load_agent("pretrained-v1", TableConfig.load("no-limit", num_players=players))
    games = TableBatch("no-limit", tables, num_players=players, raise_sizes=agent.raise_sizes)
    step, rng, record = games.reset(0), np.random.default_rng(0), []
    for _ in range(_REPLAYED_STEPS):
        chances = agent.probabilities(step.observations, step.action_masks)
        record.append(sample(chances, rng.random(tables)))
        games.step(record[-1])
    if direct := with_features and "observation" in inspect.signature(TableBatch).parameters:
        games = TableBatch(
            games.table, tables, observation="features"
        )  # earlier.py meets trees without

    def play() -> int:
        games.reset(0)
        for actions in record:
            games.step(actions)
            if with_features and not direct:
                features(step.observations, games.table, version=2)
        return tables * len(record)

    return by_hands(play)


def writing_alone(players: int, tables: int = 4096) -> Player:
    """The limit: fills as many bytes as the batch's observations have, and does nothing else."""
    memory = TableBatch("no-limit", tables, num_players=players).reset().observations.view(np.uint8)
    return by_hands(lambda: memory.fill(0) or tables)


def _aec(game: Any) -> Player:
    game.reset(seed=0)

    def play_hand() -> int:
        game.reset()
        decisions = 0
        for _ in game.agent_iter():
            observation, _, terminated, truncated, _ = game.last()
            if terminated or truncated:
                game.step(None)
            else:
                game.step(random.choice(observation["action_mask"].nonzero()[0].tolist()))
                decisions += 1
        return decisions

    return by_hands(play_hand)


def aec(players: int) -> Player:
    return _aec(env("no-limit", num_players=players))


def pettingzoo(players: int, name: str = "texas_holdem_no_limit-v6") -> Player:
    from pettingzoo import make

    return _aec(make("aec", f"classic/{name}", num_players=players))


def open_spiel(players: int) -> Player:
    import pyspiel

    game = pyspiel.load_game(
        "universal_poker",
        {
            "betting": "nolimit",
            "bettingAbstraction": "fchpa",
            "numPlayers": players,
            "numRounds": 4,
            "blind": "2 1" if players == 2 else "1 2" + " 0" * (players - 2),
            "firstPlayer": "2 1 1 1" if players == 2 else "3 1 1 1",
            "numSuits": 4,
            "numRanks": 13,
            "numHoleCards": 2,
            "numBoardCards": "0 3 1 1",
            "stack": " ".join(["200"] * players),
        },
    )

    def play_hand() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                decisions += 1
            state.apply_action(random.choice(state.legal_actions()))
        return decisions

    return by_hands(play_hand)


def pokers(players: int) -> Player:
    import pokers as peer

    def play_hand() -> int:
        state, decisions = peer.State.from_seed(players, 0, 1, 2, 200, random.getrandbits(32)), 0
        while not state.final_state:
            state = state.apply_action(peer.Action(random.choice(state.legal_actions), 4))
            decisions += 1
        return decisions

    def play_quietly(seconds: float) -> tuple[int, float]:
        """Its Rust code prints at every showdown."""
        stdout = os.dup(1)
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            try:
                return by_hands(play_hand)(seconds)
            finally:
                os.dup2(stdout, 1)
                os.close(stdout)

    return play_quietly


def pokerkit(players: int) -> Player:
    from pokerkit import Automation, NoLimitTexasHoldem

    game = NoLimitTexasHoldem(tuple(Automation), True, 0, (1, 2), 2)
    warnings.filterwarnings("ignore", module="pokerkit")

    def play_hand() -> int:
        state, decisions = game(200, players), 0
        while state.status:
            choices = [state.check_or_call] + [state.fold] * state.can_fold()
            choices += [state.complete_bet_or_raise_to] * state.can_complete_bet_or_raise_to()
            random.choice(choices)()
            decisions += 1
        return decisions

    return by_hands(play_hand)
