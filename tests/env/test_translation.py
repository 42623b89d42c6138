"""The pseudo-harmonic mapping."""

import numpy as np
import pytest

from holdem_env.game.translation import likeliest, translate

# Fold, call, a size that is not offered, then raises by 0.5, 1 and 3 pots of 100 over a bet of 20.
MENU = np.array([-1, 0, -2, 70, 120, 320])


@pytest.mark.parametrize(
    ("total", "expected"),
    [
        (95, (3, 4, 3 / 7)),  # (1 - 0.75)(1 + 0.5) / ((1 - 0.5)(1 + 0.75))
        (220, (4, 5, 1 / 3)),
        (120, (4, 4, 1)),
        (40, (3, 3, 1)),
        (999, (5, 5, 1)),
    ],
)
def test_a_raise_is_shared_between_its_neighbours(total, expected):
    assert translate(MENU, total, 100, 20) == pytest.approx(expected)


def test_the_likelier_raise_changes_at_the_median_in_chips_and_in_fractions():
    # The median is (A + B + 2AB) / (A + B + 2): 5/3 of the pot between 1 and 3.
    assert [likeliest(MENU, total, 100, 20) for total in (186, 187)] == [4, 5]
    assert [likeliest(np.array([3.0, 1.0]), size, 1.0, 0.0) for size in (1.66, 1.67)] == [1, 0]


def test_a_menu_without_raises_has_no_place():
    assert likeliest(MENU[:3], 50, 100, 20) == -1
