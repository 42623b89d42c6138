"""Solves push-fold with Monte Carlo CFR, written on Hand: python push_fold_cfr.py [DEALS]"""

import sys
from collections import defaultdict

import numpy as np

from holdem_arena import exact_best_response
from holdem_env import Hand, TableConfig

TABLE = TableConfig.load("push-fold")
regrets: dict[tuple, np.ndarray] = defaultdict(lambda: np.zeros(3))
totals: dict[tuple, np.ndarray] = defaultdict(lambda: np.zeros(3))


def situation(observation: np.ndarray, mask: np.ndarray) -> tuple:
    """Like hand.information_key, but merging the suits, which makes CFR converge sooner."""
    low, high = observation[:52].nonzero()[0].tolist()
    return mask.tobytes(), high // 4, low // 4, high % 4 == low % 4


def in_proportion(weights: np.ndarray, mask: np.ndarray) -> np.ndarray:
    weights = np.maximum(weights, 1e-12) * mask
    return weights / weights.sum()


def walk(hand: Hand, reach: np.ndarray, weight: int) -> np.ndarray:
    """Each seat's expected chips on this deal, where `reach` is its chance of playing to here."""
    if hand.done:
        return np.array(hand.payoffs)
    seat = hand.actor
    observation, mask = hand.observe(seat).values()
    key = situation(observation, mask)
    strategy, values = in_proportion(regrets[key], mask), np.zeros((3, 2))
    for action in mask.nonzero()[0]:
        after, onward = hand.copy(), reach.copy()
        after.step(action)
        onward[seat] *= strategy[action]
        values[action] = walk(after, onward, weight)
    expected = strategy @ values
    regrets[key] += weight * reach[1 - seat] * (values[:, seat] - expected[seat])
    totals[key] += weight * reach[seat] * strategy
    return expected


class Average:
    """CFR's average strategy, as a policy."""

    def probabilities(self, observations: np.ndarray, action_masks: np.ndarray) -> np.ndarray:
        rows = zip(observations, action_masks, strict=True)
        return np.array([in_proportion(totals[situation(seen, mask)], mask) for seen, mask in rows])


if __name__ == "__main__":
    for deal in range(1, 1 + int(sys.argv[1] if len(sys.argv) > 1 else 1_000_000)):
        walk(Hand(TABLE, seed=deal), np.ones(2), weight=deal)
    print(f"Exploitable for {exact_best_response(Average(), TABLE).mbb_per_hand:.1f} mbb a hand")
