"""Agents and shortcuts for the arena's tests."""

import subprocess
import textwrap
import time
from pathlib import Path

import numpy as np

from holdem_env import observation_layout

EXAMPLES = Path(__file__).parents[2] / "examples"
EXAMPLE_BOT = f"{EXAMPLES}/pot_odds_bot.py:PotOddsBot"
CALLER = "class Bot:\n    def act(self, view):\n        return 1\n"
PATIENT = {"bank": 300, "start": 300}  # a clock that no busy machine runs out


def faults(player):
    return {kind: count for kind, count in player.faults.items() if count}


def files(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write(folder / name, text)


def write(path, text):
    path.write_text(textwrap.dedent(text))
    return path


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return bool(state.strip()) and b"Z" not in state


def wait_for(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def card_strength(cards):
    """From 0 to 1, for one-hot hole cards: the higher the ranks, the more."""
    return cards @ (np.arange(52) // 4) / 24


class Mixed:
    """Mixes all its actions, and bets more with high cards and with cards that pair the board."""

    def __init__(self, boldness=1.0, players=2):
        self.boldness, self.layout = boldness, observation_layout(players)

    def probabilities(self, observations, action_masks):
        hole = observations[:, self.layout["hole"]]
        board = sum(observations[:, self.layout[street]] for street in ("flop", "turn", "river"))
        ranks = [cards.reshape(-1, 13, 4).sum(axis=2) for cards in (hole, board)]
        strength = card_strength(hole) + (ranks[0] * ranks[1]).sum(axis=1)
        weights = np.ones(action_masks.shape)
        weights[:, 0] = 4 * np.exp(-2 * strength)
        weights[:, 2:] = 0.03 * self.boldness * np.exp(np.minimum(strength, 2))[:, None]
        weights[:, -1] /= 4
        weights *= action_masks
        return weights / weights.sum(axis=1, keepdims=True)


class Shover:
    """For push-fold: plays on with the chance `card_strength ** caution`."""

    def __init__(self, caution):
        self.caution = caution

    def chance(self, cards):
        return card_strength(cards) ** self.caution

    def probabilities(self, observations, action_masks):
        plays = self.chance(observations[:, :52].astype(float))[:, None]
        return np.hstack([1 - plays, plays * action_masks[:, 1:]])


def push_fold_value(first, second):
    """The exact bb/100 that one Shover wins from another."""
    from holdem_env.cards.holdings import HOLDINGS
    from holdem_env.cards.preflop import preflop_matchups

    cards = np.eye(52)[HOLDINGS].sum(axis=1)
    possible = cards @ cards.T == 0

    def on_button(button, blind):
        shoves, calls = button.chance(cards)[:, None], blind.chance(cards)[None, :]
        shoved = calls * 10 * (2 * preflop_matchups() - 1) + (1 - calls)
        return (shoves * shoved - 0.5 * (1 - shoves))[possible].mean()

    return 100 * (on_button(first, second) - on_button(second, first)) / 2
