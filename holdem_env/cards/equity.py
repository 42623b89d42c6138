"""Equity: the share of the pot that a hand or a range wins on average at the showdown."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDING_SETS, HOLDINGS, holding_index
from holdem_env.cards.notation import Cards, parse_cards, require_distinct
from holdem_env.cards.preflop import preflop_matchups
from holdem_env.cards.ranges import Range, deal_from
from holdem_env.cards.showdowns import Showdown
from holdem_env.engine import odds
from holdem_env.engine.bits import wide
from holdem_env.engine.jit import compiled
from holdem_env.engine.ranking import card_bit
from holdem_env.engine.state import UNKNOWN
from holdem_env.errors import HoldemError
from holdem_env.limits import MAX_PLAYERS
from holdem_env.settings import whole_number
from holdem_env.table.setup import seed_value

_DEFAULT_SAMPLES = 100_000
_SAMPLES_AT_ONCE = 100_000
# Up to so many deals of the hole cards, and showdowns in all, counting every one is quick.
_QUICK_DEALS, _QUICK_SHOWDOWNS = 20_000, 20_000_000
_CLASH = "the ranges cannot be dealt together, as they always need the same cards"


def _read(hand: Cards | Range | None) -> list[int] | Range:
    """Two cards, UNKNOWN ones for a random hand, or a range."""
    if hand is None:
        return [UNKNOWN, UNKNOWN]
    if isinstance(hand, str):
        with contextlib.suppress(HoldemError):
            if len(cards := parse_cards(hand)) == 2:
                return cards
    if isinstance(hand, str | Mapping):
        return Range(hand)
    if len(cards := parse_cards(hand)) != 2:
        raise HoldemError(f"each hand has two cards, not {len(cards)}")
    return cards


def _as_range(hand: list[int] | Range) -> Range:
    if isinstance(hand, Range):
        return hand
    if UNKNOWN in hand:
        return Range("any")
    return Range(np.arange(len(HOLDINGS)) == holding_index(np.array(hand)))


def _over_every_board(holes: list[int], board: list[int]) -> Array:
    shares, dealt = np.zeros(len(holes) // 2), sum(map(card_bit, board))
    deck = np.delete(1 << 16 * (np.arange(52) % 4) + np.arange(52) // 4, holes + board)
    odds.exact_shares(np.array(holes, np.uint8), dealt, deck, 5 - len(board), shares)
    return shares


def _heads_up(first: Array, second: Array, board: list[int]) -> Array:
    if not board:
        matchups = preflop_matchups()
        return np.array([first @ matchups @ second, second @ matchups @ first])
    shares = np.zeros(2)
    for rest in combinations(sorted(set(range(52)) - set(board)), 5 - len(board)):
        showdown = Showdown([*board, *rest])
        shares += [first @ showdown.values(second, win, 0.5, 1 - win) for win in (1, 0)]
    return np.maximum(shares, 0)


def _exact(ranges: list[Range], board: list[int]) -> Array | None:
    """The shares in proportion, unless that would take long."""
    if len(ranges) == 2:
        first, second = (HOLDING_SETS[each.weights > 0] for each in ranges)
        if (first[:, None] & second).all():
            raise HoldemError(_CLASH)
        if len(board) not in (1, 2):
            return _heads_up(ranges[0].weights, ranges[1].weights, board)
    boards = math.comb(52 - len(board) - 2 * len(ranges), 5 - len(board))
    if math.prod(map(len, ranges)) > min(_QUICK_DEALS, _QUICK_SHOWDOWNS // boards):
        return None
    shares, held = np.zeros(len(ranges)), [np.flatnonzero(each.weights) for each in ranges]
    for deal in np.stack(np.meshgrid(*held), axis=-1).reshape(-1, len(ranges)):
        if len(set(holes := HOLDINGS[deal].ravel().tolist())) == 2 * len(ranges):
            weight = math.prod(each.weights[at] for each, at in zip(ranges, deal, strict=True))
            shares += weight * _over_every_board(holes, board)
    if not shares.any():
        raise HoldemError(_CLASH)
    return shares


@compiled
def _sample_each(deals: Array, board: int, stream: Array, holes: Array, shares: Array) -> None:
    for known in deals:
        odds.sampled_shares(known, board, wide(1), stream, holes, shares)


def _sampled(hands: list[list[int] | Range], board: list[int], samples: int, seed: int) -> Array:
    shares, dealt = np.zeros(len(hands)), sum(map(card_bit, board))
    stream, rng = np.array([(seed,)], odds.STREAM), np.random.default_rng(seed % 2**64)
    known = np.array([[0, 0] if isinstance(h, Range) else h for h in hands], np.uint8)
    ranges = {seat: hand for seat, hand in enumerate(hands) if isinstance(hand, Range)}
    if not ranges:
        odds.sampled_shares(known.ravel(), dealt, samples, stream, known.flatten(), shares)
        return shares
    for start in range(0, samples, _SAMPLES_AT_ONCE):
        deals = np.tile(known, (min(_SAMPLES_AT_ONCE, samples - start), 1, 1))
        deals[:, list(ranges)] = deal_from(list(ranges.values()), len(deals), rng)
        _sample_each(deals.reshape(len(deals), -1), dealt, stream, known.flatten(), shares)
    return shares


def _narrowed(hand: Range, number: int, board: list[int], held: list[int]) -> Range:
    try:
        hand = hand.without(board)
    except HoldemError as error:
        raise HoldemError(f"hand {number}: {error}") from None
    try:
        return hand.without(held)
    except HoldemError:
        raise HoldemError(f"hand {number}: the other hands' cards rule out '{hand}'") from None


def equity(
    hands: Sequence[Cards | Range | None],
    board: Cards = "",
    *,
    samples: int | None = None,
    seed: int | None = None,
) -> list[float]:
    """Each hand's expected share of the pot once the board is complete.

    A hand is two cards, a `Range` or its text, or None for a random one. Holdings that share a
    card never meet.

    >>> [round(share, 2) for share in equity(["QQ+,AKs", "AhKd"], board="2c7d9h")]
    [0.8, 0.2]

    The result is exact for known cards, for a range against one other hand before the flop or
    from the flop on, and for more ranges where they are small. Otherwise, or if `samples` is
    given, deals are sampled: 100,000 by default.
    """
    if isinstance(hands, str | Range) or not 2 <= len(hands) <= MAX_PLAYERS:
        raise HoldemError(f"give a list of 2 to {MAX_PLAYERS} hands, as in ['AsKd', 'QQ+']")
    read, shared = list(map(_read, hands)), parse_cards(board)
    if len(shared) > 5:
        raise HoldemError(f"a board has at most five cards, not {len(shared)}")
    holes = [card for hand in read if not isinstance(hand, Range) for card in hand]
    require_distinct(holes + shared)
    held = [card for card in holes if card != UNKNOWN]
    read = [
        _narrowed(hand, number, shared, held) if isinstance(hand, Range) else hand
        for number, hand in enumerate(read, 1)
    ]
    shares = None
    if samples is None and len(held) == 2 * len(read):
        shares = _over_every_board(held, shared)
    elif samples is None and len(holes) < 2 * len(read):
        shares = _exact([_as_range(hand).without(shared) for hand in read], shared)
    if shares is None:
        count = whole_number(_DEFAULT_SAMPLES if samples is None else samples, 1, 10**9, "samples")
        shares = _sampled(read, shared, count, seed_value(seed))
    return (shares / shares.sum()).tolist()
