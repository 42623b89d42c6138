"""The arrays that pass from one step of an iteration to the next."""

from typing import NamedTuple

from holdem_env.arrays import Array


class Values(NamedTuple):
    """What the critic made of each decision. It takes the seats in the order of `seats`."""

    seats: Array  # the actor, and then the others
    corrections: Array  # by action and seat: its outputs, which are added to the priors
    priors: Array  # by seat: the check-down value after a fold, and after a call
    scales: Array  # by action: what a correction of 1 is in big blinds. A fold's is the pot
    exact: Array  # whether the priors of a fold and of a call are exact
    live: Array  # a bit for each seat in the hand. The others' priors are always exact
    bounds: Array  # the least and the most, in big blinds, that corrections may add up to


class Transitions(NamedTuple):
    """What happened at each decision."""

    policy: Array
    chances: Array  # with which the action taken was drawn, exploration included
    actions: Array
    rewards: Array  # by seat
    dones: Array
    dealt: Array  # whether the action led to the next street


class Batch(NamedTuple):
    """What the networks learn from, a row a decision. `Trajectory` explains the names."""

    critic_inputs: Array
    observations: Array
    masks: Array
    owners: Array
    on_policy: Array
    pot_before_bet: Array
    pots: Array  # in big blinds, after a call
    fair: Array
    policy: Array
    actions: Array
    advantages: Array
    targets: Array


class Trajectory(NamedTuple):
    """A shard's play. Every array is by step and table, and then perhaps by action or seat."""

    critic_inputs: Array  # they begin with the actor's features
    observations: Array  # empty rows, unless the actor takes them or tokens instead of features
    masks: Array
    owners: Array  # who decided: see league.py
    on_policy: Array  # how far the other seats' earlier actions came from their policy
    pot_before_bet: Array  # as a share of the pot after a call
    fair: Array  # whether the cards still to come were random
    values: Values
    transitions: Transitions

    def batch(self, advantages: Array, targets: Array) -> Batch:
        """Its decisions, a row each, with their estimates."""
        named = self._asdict() | self.transitions._asdict() | {"pots": self.values.scales[..., 0]}
        named |= {"advantages": advantages, "targets": targets}
        arrays = (named[name] for name in Batch._fields)
        return Batch(*(array.reshape(self.fair.size, *array.shape[2:]) for array in arrays))
