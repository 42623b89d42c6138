"""How often an agent errs where the right play is certain.

The spots come from random betting lines with bets of any size, at 20 to 200 big blinds, so most of
them are unlike the agent's own play.
"""

import random
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from holdem_arena.variance.estimates import mean_and_half
from holdem_env import Agent, Hand, HoldemError, RaiseTo, TableConfig, rank_hands
from holdem_env.arrays import Array
from holdem_env.game.actions import action_of
from holdem_env.game.agents import move_chances, one_torch_thread

Cards = tuple[list[int], list[int]]  # the hole cards and the board, as card numbers
Deal = Callable[[random.Random], Cards]

FOLD, CALL, ALL_IN = 0, 1, -1
FLOP, TURN, RIVER = 1, 2, 3
_TEN, _KING, _ACE = 8, 11, 12
_DEPTHS = (20, 50, 100, 200)


def _ranked_holdings(board: list[int]) -> tuple[np.ndarray, np.ndarray]:
    holdings = np.array(list(combinations(sorted(set(range(52)) - set(board)), 2)))
    return holdings, rank_hands(np.hstack([holdings, np.tile(board, (len(holdings), 1))]))


def _any_others(rng: random.Random, used: list[int], count: int) -> list[int]:
    return rng.sample(sorted(set(range(52)) - set(used)), count)


def nuts(rng: random.Random) -> Cards:
    """A best holding on any board."""
    holdings, ranks = _ranked_holdings(board := rng.sample(range(52), 5))
    return rng.choice(holdings[ranks == ranks.max()].tolist()), board


def board_plays(rng: random.Random) -> Cards:
    """Any holding on a board that nobody can improve: a royal, quads or the top straight."""
    suit, rank = rng.randrange(4), rng.randrange(13)
    kicker = 4 * (_KING if rank == _ACE else _ACE) + suit
    unsuited = rng.sample([0, 0, 1, 1, 2, 2, 3, 3], 5)
    board = rng.choice(
        [
            [4 * (_TEN + step) + suit for step in range(5)],
            [*range(4 * rank, 4 * rank + 4), kicker],
            [4 * (_TEN + step) + unsuited[step] for step in range(5)],
        ]
    )
    return _any_others(rng, board, 2), rng.sample(board, 5)


def flopped_lock(rng: random.Random) -> Cards:
    """The top two cards of a flopped straight flush, which no later card can beat."""
    top, suit = rng.randrange(4, 13), rng.randrange(4)
    run = [4 * (top - step) + suit for step in range(5)]
    return run[:2], [*run[2:], *_any_others(rng, run, 2)]


def sure_loser(rng: random.Random) -> Cards:
    """A holding that every other one beats: the lowest kicker's pair, beside quads on the board."""
    rank = rng.randrange(13)
    lowest = rng.sample(range(4, 8) if rank == 0 else range(4), 3)
    return lowest[:2], rng.sample([*range(4 * rank, 4 * rank + 4), lowest[2]], 5)


def worst_hand(rng: random.Random) -> Cards:
    """A holding that beats none, and ties with under 2% of them."""
    while True:
        holdings, ranks = _ranked_holdings(board := rng.sample(range(52), 5))
        if (worst := ranks == ranks.min()).mean() < 0.02:
            return rng.choice(holdings[worst].tolist()), board


def _random_raise(hand: Hand, rng: random.Random, all_in_share: float) -> RaiseTo:
    legal = hand.legal
    assert legal.raise_to and hand.actor is not None
    fraction = np.inf if rng.random() < all_in_share else np.exp(rng.uniform(-1.4, 0.7))
    total = hand.bets[hand.actor] + legal.call_amount + fraction * (hand.pot + legal.call_amount)
    return RaiseTo(int(np.clip(total, *legal.raise_to)))


def _any_action(hand: Hand, rng: random.Random, may_fold: bool, last: bool) -> int | RaiseTo:
    crowded = hand.status.count("active") > 2
    if may_fold and crowded and hand.legal.can_fold and rng.random() < 0.75:
        return FOLD
    if hand.legal.raise_to and rng.random() < (0.5 if last else 0.25):
        return _random_raise(hand, rng, 0.3 if last else 0)
    return CALL


def facing_a_bet(deal: Deal, street: int, table: TableConfig, rng: random.Random) -> Hand:
    """A hand in which the player with these cards is to answer a bet on this street."""
    hole, board = deal(rng)
    while True:
        seat, stacks = rng.randrange(table.num_players), rng.choice(_DEPTHS) * table.big_blind
        holes = [hole if each == seat else None for each in range(table.num_players)]
        hand = Hand(
            table, rng.getrandbits(60), hole_cards=holes, board=board, stacks=[stacks] * len(holes)
        )
        while not hand.done and hand.street <= street:
            last, own = hand.street == street, hand.actor == seat
            if last and own and hand.legal.can_fold:
                return hand
            hand.step(_any_action(hand, rng, not own, last))


def early_raise(table: TableConfig, rng: random.Random) -> Hand:
    """A hand at 100 big blinds in which the actor could make the first or second raise."""
    stacks = [100 * table.big_blind] * table.num_players
    while True:
        hand, raised = Hand(table, rng.getrandbits(60), stacks=stacks), False
        for _ in range(rng.randrange(table.num_players)):
            if not raised and rng.random() < 1 / table.num_players:
                raised = True
                total = round(rng.uniform(2, 4) * table.big_blind)
                hand.raise_to(int(np.clip(total, *hand.legal.raise_to or ())))
            else:
                limps = table.num_players == 2 or rng.random() < 0.15
                hand.step(FOLD if hand.legal.can_fold and not limps else CALL)
        if not hand.done:
            return hand


def facing_a_shove(table: TableConfig, rng: random.Random) -> Hand:
    """A hand at 100 big blinds in which the first player in is all-in, and nobody has called."""
    stacks = [100 * table.big_blind] * table.num_players
    hand = Hand(table, rng.getrandbits(60), stacks=stacks)
    shover, actor = sorted(rng.sample(range(table.num_players), 2))
    for turn in range(actor):
        if turn == shover:
            hand.raise_to(max(hand.legal.raise_to or [0]))
        else:
            hand.check_or_fold()
    return hand


def chances_of(agent: Agent, hands: list[Hand], action: int) -> Array:
    """Any agent's chance of FOLD, CALL or ALL_IN in each of these hands."""
    found = []
    for hand in hands:
        wanted = RaiseTo(max(hand.legal.raise_to or [0])) if action == ALL_IN else action
        (chances,), (moves,) = move_chances(agent, hand)
        found.append(chances[[action_of(move) == wanted for move in moves]].sum())
    return np.array(found)


class Kind(NamedTuple):
    """An action that is wrong in the spots that `spot` makes."""

    words: str
    action: int
    spot: Callable[[TableConfig, random.Random], Hand]
    no_limit: bool = False  # then it comes before the flop, and only in that structure


KINDS = {
    "folds_the_nuts": Kind(
        "Folds the best possible hand on the river", FOLD, partial(facing_a_bet, nuts, RIVER)
    ),
    "folds_a_tie": Kind(
        "Folds on a board that nobody can improve", FOLD, partial(facing_a_bet, board_plays, RIVER)
    ),
    "folds_a_lock_on_the_flop": Kind(
        "Folds a hand that cannot lose on the flop", FOLD, partial(facing_a_bet, flopped_lock, FLOP)
    ),
    "folds_a_lock_on_the_turn": Kind(
        "Folds a hand that cannot lose on the turn", FOLD, partial(facing_a_bet, flopped_lock, TURN)
    ),
    "calls_with_a_sure_loser": Kind(
        "Calls with a sure loser, beside quads", CALL, partial(facing_a_bet, sure_loser, RIVER)
    ),
    "calls_with_the_worst_hand": Kind(
        "Calls on the river with the worst hand", CALL, partial(facing_a_bet, worst_hand, RIVER)
    ),
    "moves_in_early": Kind(
        "Opens or reraises all-in for 100 big blinds", ALL_IN, early_raise, True
    ),
    "calls_a_shove": Kind(
        "Calls such an opening (right with the best few hands)", CALL, facing_a_shove, True
    ),
}


class Rate(NamedTuple):
    """The mean chance of a blunder, and half its 95% interval."""

    rate: float
    ci95: float
    spots: int


def require_usual_game(table: TableConfig) -> None:
    """Raises unless the table has room for all these spots."""
    caps, stake = np.atleast_1d(table.max_raises).tolist(), table.big_blind
    largest = max(table.small_bet, table.big_bet, *np.atleast_1d(table.ante), *table.straddles)
    whole = table.streets == 4 and table.allow_limp and not table.endgame
    if not whole or not all(cap == "none" or int(cap) > 1 for cap in caps) or largest > 4 * stake:
        raise HoldemError("they need a whole hand of ordinary betting")


@one_torch_thread()
def blunder_rate(agent: Agent, table: TableConfig, name: str, spots: int, seed: int) -> Rate:
    """That of one of KINDS. One before the flop gets ten times as many spots."""
    kind, rng = KINDS[name], random.Random(f"{name} {seed}")
    hands = [kind.spot(table, rng) for _ in range(spots * (10 if kind.no_limit else 1))]
    return Rate(*mean_and_half(chances_of(agent, hands, kind.action)), len(hands))
