"""PokerKit replays what we write, and we replay what it writes."""

import random
from decimal import Decimal

import pytest

from holdem_env import Hand
from holdem_env.histories import to_phh
from holdem_env.table.presets import PRESETS
from tests.formats.support import play_randomly, random_hands, replays

pokerkit = pytest.importorskip("pokerkit")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pokerkit")


def short_blind(hand):
    """PokerKit lowers the price of calling to the chips that were posted."""
    posted = [event.amount for event in hand.events() if event.kind == "blind"]
    return max(posted, default=0) < max([hand.table.big_blind, *hand.table.straddles])


def splits_a_pot(hand):
    """PokerKit places some odd chips otherwise."""
    return any(len(pot.winners) > 1 for pot in hand.pots)


def assert_pokerkit_agrees(hand):
    history = pokerkit.HandHistory.loads(to_phh(hand))
    steps = list(history.state_actions)
    # PokerKit silently repairs a history, and marks each such step with None.
    assert [action for _, action in steps[1:]] == history.actions
    state = steps[-1][0]
    gaps = [abs(a - b) for a, b in zip(state.stacks, history.finishing_stacks, strict=True)]
    assert not state.status and max(gaps) <= (3 if splits_a_pot(hand) else 0)


def test_pokerkit_replays_our_hands_at_any_table():
    hands = [hand for hand in random_hands(120, seed=1) if not short_blind(hand)]
    assert len(hands) > 60
    for hand in hands:
        assert_pokerkit_agrees(hand)


@pytest.mark.parametrize("preset", sorted(set(PRESETS) - {"flop-holdem", "kuhn", "leduc"}))
def test_pokerkit_replays_our_hands_at_the_presets(preset):
    for seed in range(15):
        assert_pokerkit_agrees(play_randomly(Hand(preset, seed), random.Random(seed)))


def pokerkit_hand(rng):
    unit, players = rng.choice([1, 1, Decimal("0.05")]), rng.choice([2, 3, 6])
    automations = tuple(pokerkit.Automation)
    antes = rng.choice([0, unit, {1: 2 * unit}])
    start = (automations, False, antes, (unit, 2 * unit), 2 * unit)
    if rng.random() < 0.5:
        game = pokerkit.NoLimitTexasHoldem(*start)
    else:
        game = pokerkit.FixedLimitTexasHoldem(*start, 4 * unit)
    state = game([rng.randint(5, 40) * unit for _ in range(players)], players)
    while state.status:
        # Only PokerKit lets a player raise again after a short all-in that opened the betting.
        short = any(not state.stacks[seat] and state.bets[seat] for seat in state.player_indices)
        if rng.random() < 0.3 and not short and state.can_complete_bet_or_raise_to():
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            state.complete_bet_or_raise_to(rng.choice([least, least, most]))
        elif rng.random() < 0.3 and state.checking_or_calling_amount:
            state.fold()
        else:
            state.check_or_call()
    return pokerkit.HandHistory.from_game_state(game, state, finishing_stacks=state.stacks)


def test_we_replay_what_pokerkit_wrote(tmp_path):
    random.seed(0)  # PokerKit shuffles with the global generator
    rng = random.Random(0)
    text = pokerkit.HandHistory.dumps_all(pokerkit_hand(rng) for _ in range(120))
    found = replays(tmp_path, text)
    assert [r for r in found if not (r.status == "matched" and r.checked)] == []
    assert len(found) == 120
