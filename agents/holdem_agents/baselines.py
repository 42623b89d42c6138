"""The fixed yardsticks. Results are compared against them, so they are never tuned."""

import numpy as np

from holdem_agents.inputs.sampled_equity import sampled_equity
from holdem_agents.tight_aggressive import Intent, intents
from holdem_env.arrays import Array
from holdem_env.errors import HoldemError
from holdem_env.features.reading import checked
from holdem_env.features.rows import features
from holdem_env.layout import BIG_BLINDS_PER_UNIT, OBSERVATION_VERSION, observation_layout
from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.sizes import RaiseSize, size_array

_FOLD, _CALL = 0, 1


class Baseline:
    """A fixed Policy for one table, which may be a preset's name, a file or a TableConfig."""

    suit_symmetric = True
    observation_version = OBSERVATION_VERSION
    raise_sizes: tuple[RaiseSize, ...] | None = None

    def __init__(self, table: TableLike) -> None:
        self.table = TableConfig.load(table)
        self._layout = observation_layout(self.table.num_players)

    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        """All the chance on the one action that it plays, for each row."""
        masks = np.asarray(action_masks, bool)
        actions = self._choose(checked(observations, self.table.num_players), masks)
        # Where limping is barred, one that would call moves in.
        actions = np.where((actions == _CALL) & ~masks[:, _CALL], _largest(masks), actions)
        return np.eye(masks.shape[1], dtype=np.float32)[actions]

    def _choose(self, observations: Array, masks: Array) -> Array:
        raise NotImplementedError


def _largest(masks: Array) -> Array:
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


class Fold(Baseline):
    """Checks if that is free, and otherwise folds."""

    def _choose(self, observations: Array, masks: Array) -> Array:
        return np.where(masks[:, _FOLD], _FOLD, _CALL)


class Call(Baseline):
    """Checks or calls."""

    def _choose(self, observations: Array, masks: Array) -> Array:
        return np.full(len(masks), _CALL)


class Random(Baseline):
    """Uniform over its mask."""

    def probabilities(self, observations: Array, action_masks: Array) -> Array:
        """The same chance for each legal action."""
        masks = np.asarray(action_masks, np.float32)
        return masks / masks.sum(axis=1, keepdims=True)


class Raise(Baseline):
    """Raises by the pot, or as near as it may, and otherwise calls."""

    _FRACTIONS: tuple[float, ...] = (1.0,)  # of the pot, that it raises by

    def __init__(self, table: TableLike) -> None:
        super().__init__(table)
        sizes, betting = self.table.raise_sizes, self.table.betting
        # The table's own mask serves wherever it has those, so an environment's mask fits too.
        only_all_in = self.table.small_bet >= max(self.table.starting_stacks)
        offered = {*sizes, 1.0} if betting == "pot_limit" and "max" in sizes else set(sizes)
        serves = offered.issuperset(self._FRACTIONS) or only_all_in or betting == "fixed_limit"
        self.raise_sizes = sizes if serves else (*self._FRACTIONS, "max")
        self._sizes = size_array(self.raise_sizes)

    def _field(self, observations: Array, name: str) -> Array:
        return observations[:, self._layout[name].start].astype(np.float64)

    def _choose(self, observations: Array, masks: Array) -> Array:
        return self._raise_by(1.0, observations, masks)

    def _raise_by(self, fraction: float, observations: Array, masks: Array) -> Array:
        if masks.shape[1] != len(self._sizes) + 2:
            raise HoldemError(
                f"this agent needs a mask for its own raise sizes, {self.raise_sizes}; "
                "holdem_env.choose_action builds one"
            )
        bet, call, pot, most = (
            self._field(observations, f) for f in ("bets", "to_call", "pot", "max_raise")
        )
        # A size is masked when another comes to the same amount: the maximum, or a smaller size.
        small_enough = masks & np.r_[True, True, self._sizes <= fraction]
        capped = (bet + call + fraction * (pot + call) >= most * (1 - 1e-6)) & masks[:, -1]
        capped |= ~small_enough[:, 2:].any(axis=1)
        return np.where(capped, _largest(masks), _largest(small_enough))


class Equity(Raise):
    """Compares its chance against random hands with the pot odds."""

    def _choose(self, observations: Array, masks: Array) -> Array:
        opponents = observations[:, self._layout["live"]].sum(axis=1) - 1
        chance = (
            sampled_equity(observations, self.table.num_players, self.table.streets) ** opponents
        )
        call = self._field(observations, "to_call")
        odds = call / (self._field(observations, "pot") + call)
        raises = (chance > 0.65 + odds / 2) & masks[:, 2:].any(axis=1)
        stays = ~masks[:, _FOLD] | (chance > odds + 0.15)
        return np.where(raises, super()._choose(observations, masks), np.where(stays, _CALL, _FOLD))


class TightAggressive(Raise):
    """Opens few hands early and more of them late, and bets its good hands and its draws."""

    _FRACTIONS = (0.75, 1.0)

    def __init__(self, table: TableLike) -> None:
        super().__init__(table)
        if self.table.betting == "no_limit" and self._sizes[-1] < np.inf:  # it must move in, too
            self.raise_sizes = (*self._FRACTIONS, "max")
            self._sizes = size_array(self.raise_sizes)

    def _choose(self, observations: Array, masks: Array) -> Array:
        call = self._field(observations, "to_call") * BIG_BLINDS_PER_UNIT
        actions = {
            Intent.FOLD: np.where(masks[:, _FOLD], _FOLD, _CALL),
            Intent.CALL: _CALL,
            Intent.BET: self._raise_by(0.75, observations, masks),
            Intent.RAISE: self._raise_by(1.0, observations, masks),
            Intent.ALL_IN: _largest(masks),
        }
        wanted = intents(features(observations, self.table, version=2), call)
        return np.choose(wanted, [actions[intent] for intent in Intent])


BASELINES: dict[str, type[Baseline]] = {
    "fold": Fold,
    "call": Call,
    "raise": Raise,
    "random": Random,
    "equity": Equity,
    "tag": TightAggressive,
}
"""The fixed agents by name. Each is a Policy made from a table: `BASELINES["call"]("limit")`."""
