"""The quick reader of plain TOML gives what tomllib gives, or leaves the text to it."""

import tomllib
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdem_env import Hand
from holdem_env.histories import dumps_phhs
from holdem_env.histories.plain_toml import plain_fields

HAND = """[7]
variant = 'NT'
ante_trimming_status = true
antes = [0, -5, 0.50]
min_bet = 100
actions = ["d dh p1 TcQc", "p1 cbr 2.5 # a, b"]
players = ['Zoë', '', 'a]']
_own = { version = 1, sizes = ["min", 0.5] }

"""
PIECES = st.sampled_from(
    ["'", '"', ",", ", ", "\\", "[", "]", " ", "\n", "\t", "\x7f", *"0.-_=#e{}"]
)


def test_an_ordinary_hand_is_read_without_tomllib():
    assert repr(plain_fields(HAND)) == repr(tomllib.loads(HAND, parse_float=Decimal))


@pytest.mark.parametrize("table", ["six-max", "acpc-limit", "push-fold"])
def test_so_is_a_hand_that_we_wrote(table):
    text = dumps_phhs([Hand(table, 0)])
    assert repr(plain_fields(text)) == repr(tomllib.loads(text, parse_float=Decimal))


@pytest.mark.parametrize(
    "text", ["a = 1\na = 2", "a = 01", "a = 1.", "a = 'x' y", "a = 1\n[b]", 'a = "\\n"', "a = True"]
)
def test_anything_else_is_left_alone(text):
    assert plain_fields(text) is None


@given(st.lists(st.tuples(st.integers(0, len(HAND)), st.integers(0, 2), PIECES), max_size=2))
def test_it_agrees_with_tomllib_on_damaged_text(edits):
    text = HAND
    for at, dropped, piece in edits:
        text = text[:at] + piece + text[at + dropped :]
    if (found := plain_fields(text)) is not None:
        assert repr(found) == repr(tomllib.loads(text, parse_float=Decimal))
