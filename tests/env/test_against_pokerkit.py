"""Plays random hands here and in PokerKit, comparing every step."""

import random
import warnings
from collections import Counter
from fractions import Fraction
from functools import cached_property, lru_cache

import pokerkit
import pytest

from holdem_env import Hand, RaiseTo, rank_hand
from tests.env.playing import random_action, random_table

STRUCTURES = {
    "fixed_limit": pokerkit.BettingStructure.FIXED_LIMIT,
    "pot_limit": pokerkit.BettingStructure.POT_LIMIT,
    "no_limit": pokerkit.BettingStructure.NO_LIMIT,
}
BY_HAND = {"HOLE_DEALING", "BOARD_DEALING", "CARD_BURNING"}
AUTOMATIC = tuple(step for step in pokerkit.Automation if step.name not in BY_HAND)


class RememberedHand(pokerkit.StandardHighHand):
    """PokerKit's own ranking, which it would otherwise repeat dozens of times a showdown."""

    entry = cached_property(pokerkit.StandardHighHand.entry.fget)

    @classmethod
    def from_game(cls, hole_cards, board_cards=()):
        return best_hand(tuple(hole_cards), tuple(board_cards))


best_hand = lru_cache(super(RememberedHand, RememberedHand).from_game)


def peer_of(table, hand):
    players = table.num_players
    cap = None if table.max_raises == "none" else table.max_raises
    streets = tuple(
        pokerkit.Street(
            bool(cards),
            () if cards else (False, False),
            cards,
            False,
            pokerkit.Opening.POSITION,
            bet,
            cap,
        )
        for cards, bet in zip(
            (0, 3, 1, 1), [table.small_bet] * 2 + [table.big_bet] * 2, strict=True
        )
    )
    state = pokerkit.State(
        AUTOMATIC,
        pokerkit.Deck.STANDARD,
        (RememberedHand,),
        streets,
        STRUCTURES[table.betting],
        table.ante_trimming,
        table.ante,
        (table.small_blind, table.big_blind, *table.straddles),
        0,
        table.stacks,
        players,
        # Exact shares, as its odd chips all go to one winner and ours go one each.
        divmod=lambda chips, winners: (Fraction(chips, winners), 0),
    )
    for cards in hand.hole_cards:
        state.deal_hole("".join(cards))
    return state


def catch_up(state, hand):
    """Deals PokerKit our board, and plays the check that it asks of a player with no choice."""
    while state.status:
        if state.can_burn_card("??"):
            dealt = len(state.board_cards)
            state.burn_card("??")
            state.deal_board("".join(hand.board[dealt : max(3, dealt + 1)]))
        elif (
            hand.done
            and not state.checking_or_calling_amount
            and not state.can_complete_bet_or_raise_to()
        ):
            state.check_or_call()
        else:
            return


def short_all_ins(table, hand):
    """The sizes of this street's short raises since its last full one, and if there was one."""
    full = table.small_bet if hand.street < 2 else table.big_bet
    price = 0 if hand.street else max([table.big_blind, *table.straddles])
    short, opened = [], False
    for event in hand.events():
        if event.kind == "raise" and event.street == hand.street:
            size, price = event.amount - price, event.amount
            short, opened = ([], True) if size >= full else ([*short, size], opened)
            full = max(full, size)
    return short, opened, full


def hand_with_full_blinds(rng):
    """Leaves out PokerKit's departure that a short big blind lowers the price of calling."""
    while True:
        hand = Hand(random_table(rng), rng.getrandbits(60))
        price = max([hand.table.big_blind, *hand.table.straddles])
        if any(event.kind == "blind" and event.amount == price for event in hand.events()):
            return hand


def compare(rng):
    """Returns "agreed", or the name of PokerKit's departure from our rules that ended the hand."""
    hand = hand_with_full_blinds(rng)
    table = hand.table
    state = peer_of(table, hand)
    while catch_up(state, hand) or not hand.done:
        legal, theirs = hand.legal, None
        assert (hand.actor, hand.pot, hand.stacks) == (
            state.actor_index,
            state.total_pot_amount,
            state.stacks,
        )
        assert (legal.call_amount, legal.can_fold) == (
            state.checking_or_calling_amount,
            state.can_fold(),
        )
        if state.can_complete_bet_or_raise_to():
            theirs = (
                state.min_completion_betting_or_raising_to_amount,
                state.max_completion_betting_or_raising_to_amount,
            )
        if legal.raise_to != theirs:
            short, opened, full = short_all_ins(table, hand)
            if legal.raise_to is None and short and not opened:
                return "a short first bet counts as full"
            if theirs is None and len(short) > 2 and sum(short[:-1]) >= full:
                return "a further short all-in closes the betting"
        assert legal.raise_to == theirs, (table, hand.events())
        action = random_action(rng, hand)
        hand.step(action)
        if isinstance(action, RaiseTo):
            state.complete_bet_or_raise_to(action.amount)
        else:
            (state.check_or_call if action else state.fold)()
    assert not state.status
    if hand.payoffs == state.payoffs:
        return "agreed"
    # Rounding to whole chips moves a tied player by under one chip in each pot.
    strengths = [rank_hand(cards + hand.board) if cards else None for cards in hand.view(0).shown]
    for seat, (ours, theirs) in enumerate(zip(hand.payoffs, state.payoffs, strict=True)):
        tied = strengths[seat] is not None and strengths.count(strengths[seat]) > 1
        assert ours == theirs or (tied and abs(ours - theirs) < sum(map(bool, strengths))), (
            table,
            hand.events(),
        )
    return "odd chips are placed otherwise"


@pytest.mark.parametrize("hands", [400, pytest.param(100_000, marks=pytest.mark.slow)])
def test_every_step_agrees_with_pokerkit(hands):
    rng = random.Random(hands)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about dealing cards that are not on top of its deck
        outcomes = Counter(compare(rng) for _ in range(hands))
    print(outcomes)
    assert outcomes["agreed"] > 0.9 * hands
