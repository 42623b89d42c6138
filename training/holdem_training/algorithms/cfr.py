"""Tabular counterfactual regret minimisation (Zinkevich et al., 2007).

A table holds each action's regret at each information state: how much more it would have won than
the strategy did. The next strategy plays in proportion to the positive regrets, and the average of
all the strategies approaches an equilibrium. Later iterations count for more in it, and the seats
are updated by turns.

Each walk follows every action. A small game is walked in every deal, with regrets that never fall
below 0 (CFR+: Tammelin, arXiv 1407.5042). A larger one is walked in a sample of deals, whose noise
that floor would keep, so there later regrets count for more (Linear CFR: Brown and Sandholm, arXiv
1809.04040).
"""

from itertools import islice
from typing import NamedTuple

import numpy as np
from pydantic import Field

from holdem_agents import TabularPolicy
from holdem_env import ConfigError, Hand, Range, TableBatch, every_deal, information_keys
from holdem_training import Algorithm, Settings

MOST_STATES = 5_000_000
MOST_TABLES = 500_000


class CFRSettings(Settings):
    """A game with more deals than `deals` is sampled."""

    deals: int = Field(512, ge=1, le=MOST_TABLES)  # in a walk


class Level(NamedTuple):
    """The decisions at one depth of the tree in all the deals, and the actions from there."""

    keys: np.ndarray
    masks: np.ndarray
    own: np.ndarray  # whether the seat that is being updated acts
    strategy: np.ndarray
    reach: np.ndarray  # two columns: that seat's chance to play to here, and all else's
    parents: np.ndarray  # this and the rest have an entry for each action
    actions: np.ndarray
    goes_on: np.ndarray
    rewards: np.ndarray


def in_proportion(weights: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Chances in proportion to the positive weights. Where there is none, all legal ones alike."""
    weights = np.maximum(weights, 1e-30) * masks
    return weights / weights.sum(axis=1, keepdims=True)


def widest_level(hand: Hand) -> int:
    """The most lines of one length. Raises ConfigError if the information states are too many."""
    endgame, level, widest, states = hand.table.endgame, [hand], 1, 0
    holdings = max(len(Range(endgame.oop)), len(Range(endgame.ip))) if endgame else 1326
    while level:
        states += sum(holdings * 50 ** (len(each.board) - len(hand.board)) for each in level)
        if states > MOST_STATES:
            raise ConfigError(
                f"cfr keeps a row for each information state, and this table has over "
                f"{MOST_STATES:,}; it suits kuhn, leduc, river and push-fold. Try deep_cfr here"
            )
        after = [(each.copy(), action) for each in level for action in each.legal_actions()]
        for each, action in after:
            each.step(action)
        level, widest = [each for each, _ in after if not each.done], max(widest, len(after))
    return widest


class CFR(Algorithm):
    """The agent is the average strategy."""

    settings: CFRSettings

    def begin(self) -> None:
        widest, most = widest_level(Hand(self.table, seed=0)), self.settings.deals
        deals = list(islice(every_deal(self.table), most + 1)) if self.table.endgame else []
        self.deals = deals if len(deals) <= most else []
        self.count = len(self.deals) or max(1, min(most, MOST_TABLES // widest))
        self.room = self.count * widest
        self.batch = TableBatch(self.table, 2 * self.room)  # levels use its halves by turns
        self.dealer = TableBatch(self.table, self.count)
        self.keys = np.zeros(0, np.uint64)  # in order, one for each row of the two tables
        self.regrets = np.zeros((0, self.table.num_actions))
        self.totals = np.zeros((0, self.table.num_actions))

    def rows_of(self, keys: np.ndarray) -> np.ndarray:
        """The rows of these information states. New ones are added, which moves others."""
        distinct, places = np.unique(keys, return_inverse=True)
        rows = np.searchsorted(self.keys, distinct)
        if (new := rows == np.searchsorted(self.keys, distinct, side="right")).any():
            self.keys = np.insert(self.keys, rows[new], distinct[new])
            self.regrets = np.insert(self.regrets, rows[new], 0, axis=0)
            self.totals = np.insert(self.totals, rows[new], 0, axis=0)
        return np.searchsorted(self.keys, distinct)[places]

    def descend(self, seat: int) -> list[Level]:
        """Deals, and follows every action a level at a time."""
        if not (deals := self.deals):
            self.dealer.reset(seed=int(self.rng.integers(2**63)))
            deals = [(self.dealer.hand(row), 1 / self.count) for row in range(self.count)]
        step = self.batch.load([hand for hand, _ in deals])
        reach = np.array([(1, chance) for _, chance in deals])
        tables, half, levels = np.arange(self.count), 0, []
        while len(tables):
            keys, masks = information_keys(step.observations[tables]), step.action_masks[tables]
            rows, own = self.rows_of(keys), step.actors[tables] == seat
            strategy = in_proportion(self.regrets[rows], masks)
            parents, actions = masks.nonzero()

            half = self.room - half
            children = half + np.arange(len(parents))
            step = self.batch.copy_rows(tables[parents], children, actions)
            goes_on, rewards = ~step.dones[children], step.rewards[children, seat].astype(float)
            levels.append(
                Level(keys, masks, own, strategy, reach, parents, actions, goes_on, rewards)
            )
            reach = reach[parents]
            reach[np.arange(len(parents)), np.where(own[parents], 0, 1)] *= strategy[masks > 0]
            tables, reach = children[goes_on], reach[goes_on]
        return levels

    def ascend(self, levels: list[Level]) -> None:
        """Works the values back up, and adds to the seat's regrets and to its average."""
        values, number = np.zeros(0), self.iteration + 1
        for level in reversed(levels):
            level.rewards[level.goes_on] = values
            by_action = np.zeros(level.masks.shape)
            by_action[level.parents, level.actions] = level.rewards
            values = (level.strategy * by_action).sum(axis=1)
            regrets = (by_action - values[:, None]) * level.masks * level.reach[:, 1:]
            rows = self.rows_of(level.keys[level.own])
            np.add.at(self.regrets, rows, (1 if self.deals else number) * regrets[level.own])
            played = level.strategy * level.reach[:, :1]
            np.add.at(self.totals, rows, number**2 * played[level.own])
        if self.deals:
            np.maximum(self.regrets, 0, out=self.regrets)

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        decisions = 0
        for seat in range(self.table.num_players):
            self.ascend(levels := self.descend(seat))
            decisions += sum(len(level.keys) for level in levels)
        return decisions, {"information_states": len(self.keys)}

    def agent(self) -> TabularPolicy:
        return TabularPolicy(self.keys, self.totals, self.table)
