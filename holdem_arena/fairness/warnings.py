"""The words for what the checks of fairness find."""

from collections.abc import Sequence

import numpy as np

from holdem_arena.variance.estimates import Moments


class FairnessWarning(UserWarning):
    """An agent seems to have a memory that it did not declare."""


def about_repeats(names: Sequence[str], player: int, gains: Moments) -> str:
    """For the player, among these, whose `later_gains` stand out."""
    gain, half = gains.estimate(100 * np.eye(len(names))[player])
    others = ", ".join(name for number, name in enumerate(names) if number != player)
    return (
        f"{names[player]} won {abs(gain):,.0f} ± {half:,.0f} bb/100 "
        f"{'more' if gain > 0 else 'less'} against {others} on deals that came again than in "
        "their first play, so an agent seems to remember cards. Apart from the raw result and the "
        "rates of style, only first plays are counted. Declare that it remembers, or ask for "
        "fresh deals."
    )


def about_policy(name: str) -> str:
    """For a policy that failed the spot check."""
    return (
        f"{name} is a policy whose answer to the same observation varies, by chance or with what "
        "it was asked before. So it got fresh deals and no side lines, which widens the intervals. "
        "Make its answers repeat, or declare that it remembers."
    )
