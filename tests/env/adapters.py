"""What the tests of the Gymnasium and Stable-Baselines3 adapters share."""

import numpy as np

LEVELS = [{"small_blind": 20, "big_blind": 40, "hands": 2}, {"small_blind": 50, "big_blind": 100}]
GAMES = {
    "random": {"table": "six-max"},
    "drawn": {"table": "limit", "opponents": ["random", "call", "fold"], "all_in_ev": True},
    "hands": {"num_players": 3, "hands": 2},
    "prizes": {"num_players": 3, "blind_schedule": LEVELS, "prizes": [65, 35], "icm": True},
    "start": {"num_players": 3, "opponents": ["call", "raise"], "start": {"stacks": [9, 0, 30]}},
}


def plain(value):
    """Nested results in a form that == compares, with their types and shapes."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray) and value.dtype != object:
        return str(value.dtype), value.shape, value.tolist()
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(each) for each in value]
    return type(value), value


def any_actions(rng, masks):
    """Mostly legal ones."""
    return (rng.random(np.shape(masks)) + 0.6 * np.array(masks)).argmax(axis=1)


class Flaky:
    """Calls, until it is given a `fault`: an exception to raise, or an action to answer with."""

    fault = None

    def act(self, view):
        fault, self.fault = self.fault, None
        if isinstance(fault, type):
            raise fault
        return 1 if fault is None else fault
