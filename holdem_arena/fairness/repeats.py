"""Compares what players won in the first play of each deal with what they won in its repeats.

Without a memory, the two are the same on average. With one, a repeat shows opponents' cards.
"""

from collections.abc import Sequence

import numpy as np

from holdem_arena.dealing.tally import Values
from holdem_arena.variance.estimates import Moments, blend
from holdem_env.arrays import Array

_SURE = 4.0  # standard errors, which chance reaches less than once in 10,000 times


def later_gains(every: Values, first: Values) -> Moments:
    """Over the deals, the big blinds a hand that each player won more in the repeats."""
    players = first.raw.shape[1]
    gaps = blend(every.raw - first.raw, every.corrected - first.corrected)
    return Moments.of((gaps * players / (players - 1)).round(8))


def standing_out(gains: Moments, suspects: Sequence[int]) -> int | None:
    """Of the suspects whose repeats went otherwise than their first plays, who gained most."""
    scores: Array = np.abs(gains.scores())
    sure = [player for player in suspects if scores[player] > _SURE]
    return max(sure, key=lambda player: gains.mean[player], default=None)
