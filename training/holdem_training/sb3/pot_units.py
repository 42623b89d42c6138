"""Measures values and advantages in pots, so that small pots are learned as well as large ones.

In big blinds, one all-in outweighs a hundred small pots, and no entropy bonus suits both. Dividing
the advantages of one decision by a number that the player can see leaves the best action the same.
"""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer

from holdem_env.arrays import Array
from holdem_env.game.check_down import add_check_down
from holdem_env.game.tables import Tables
from holdem_env.kernels import NOBODY, STREAM, pot_after_call, threaded

_BOARDS = 32
_VALUE_SCALE = 6.0  # brings the value net's targets near 1

# What is at stake at a decision, in big blinds.
STAKES = np.dtype(
    [
        ("pot", "f4"),  # without the bet that is to be called
        ("called_pot", "f4"),
        ("check_down", "f4"),  # the learner's equity in `pot`, less all that it has put in
    ]
)


@threaded
def _appraise(rules: Array, tables: Array, stream: Array, shares: Array, out: Array) -> None:
    r = rules[0]
    unit = 1 / r.big_blind
    for row in range(len(tables)):
        t, stakes = tables[row], out[row]
        own = t.seats[0]
        if t.actor == NOBODY:  # the hand ended before the learner's first turn
            stakes.pot = stakes.called_pot = 1.0
            stakes.check_down = own.reward
            continue
        shares[0] = 0
        add_check_down(r, t, t.street, t.live, 1.0, _BOARDS, stream[0], shares)
        stakes.pot = max((t.pot - t.call_amount) * unit, 1.0)
        stakes.called_pot = pot_after_call(t) * unit
        stakes.check_down = shares[0] * stakes.pot - (own.committed + own.ante) * unit


def appraise(tables: Tables, rng: np.random.Generator) -> Array:
    """The STAKES of seat 0 at each table. They depend on hidden cards, so no network gets them."""
    out, stream = np.zeros(len(tables.records), STAKES), np.zeros(1, STREAM)
    stream["random"] = rng.integers(2**63)
    shares = np.zeros(tables.setup.table.num_players)
    _appraise(tables.setup.rules, tables.records, stream, shares, out)
    return out


class PotBuffer(MaskableRolloutBuffer):
    """A rollout buffer that gives advantages in pots.

    The value net learns only what to add to the `check_down` value, so that good cards do not
    pass for good play. `stakes` is a list that the environment adds to: by the end of a rollout it
    must end with the STAKES before each step and those after the last.
    """

    def __init__(self, *arguments: Any, stakes: list[Array], **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._stakes = stakes

    def compute_returns_and_advantage(self, last_values: torch.Tensor, dones: Array) -> None:
        """SB3's own estimate in big blinds, which is then put into the units of each network."""
        stakes = np.array(self._stakes[-self.buffer_size - 1 :])
        # In the pot after the call alone, the entropy bonus would grow too fast with the bet faced.
        pots = np.sqrt(stakes["pot"] * stakes["called_pot"])
        # In whole pots, a large pot's errors grow in a small one's targets, and values diverge.
        value_units = _VALUE_SCALE * np.sqrt(pots)
        outputs = np.vstack([self.values, last_values.cpu().numpy().ravel()])
        values = stakes["check_down"] + value_units * outputs
        self.values = values[:-1]
        super().compute_returns_and_advantage(torch.from_numpy(values[-1]), dones)
        self.values = outputs[:-1]
        self.returns = self.values + self.advantages / value_units[:-1]
        self.advantages = self.advantages / pots[:-1]
