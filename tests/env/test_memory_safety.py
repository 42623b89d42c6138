"""What is given to the kernels is checked first, and what they write to is a game's own."""

import pickle

import pytest

from holdem_env import ConfigError, Hand, RaiseTo, TableBatch, TableConfig, env
from holdem_env.limits import MAX_CHIPS, UNLIMITED

IMPOSSIBLE = [
    {"stacks": (100, 200), "num_players": 6},
    {"num_players": 12},
    {"num_players": 30},
    {"streets": 9},
    {"big_blind": 0},
    {"stacks": 2**62},
    {"raise_sizes": ()},
    {"no_such_key": 1},
]


@pytest.mark.parametrize("keys", IMPOSSIBLE)
def test_pydantics_ways_round_the_constructor_are_checked_too(keys):
    with pytest.raises(ConfigError):
        TableConfig().model_copy(update=keys)
    with pytest.raises(ConfigError):
        TableConfig.model_construct(**keys)


def test_a_possible_copy_keeps_the_other_values_and_which_were_given():
    table = TableConfig(ante=1).model_copy(update={"big_blind": 4, "stacks": [30, 40]})
    assert table == TableConfig(ante=1, big_blind=4, stacks=(30, 40), small_bet=2)
    assert table.model_fields_set == {"ante", "big_blind", "stacks"}


@pytest.mark.parametrize("make", [Hand, TableBatch, env])
@pytest.mark.parametrize("keys", IMPOSSIBLE)
def test_a_table_that_was_altered_never_reaches_the_kernels(make, keys):
    table = TableConfig()
    vars(table).update(keys)
    with pytest.raises(ConfigError):
        make(table)


def test_an_unlimited_stack_goes_all_in_for_its_whole_amount():
    hand = Hand(TableConfig(stacks="unlimited"), hole_cards=["AsAd", "7c2d"], board="Ah9s4cJd3h")
    hand.raise_to(hand.legal.raise_to[1])
    assert hand.events()[-1].amount == UNLIMITED and f"r{UNLIMITED}" in hand.information_key(0)
    seen = hand.observe(0)["observation"]
    assert seen.min() == 0 and seen[seen.nonzero()][-1] == pytest.approx(UNLIMITED / 200)
    hand.check_or_call()
    assert hand.payoffs == [UNLIMITED, -UNLIMITED]
    assert Hand.from_view(hand.view(0)).payoffs == hand.payoffs


def test_what_is_won_from_an_unlimited_stack_never_grows_past_one():
    hands = []
    game = env(stacks=[MAX_CHIPS, "unlimited"], hands=12, on_hand=hands.append)
    for seed in range(200):
        game.reset(seed=seed)
        while not any((*game.terminations.values(), *game.truncations.values())):
            most = (game.hand.legal.raise_to or (0, 0))[1]
            game.step(RaiseTo(most) if most else 1)
    assert max(hand.starting_stacks[0] for hand in hands) == UNLIMITED
    with pytest.raises(ConfigError, match="must add up to less"):
        TableBatch(num_tables=1, hands=2, stacks=[[11 * MAX_CHIPS] * 2])


def twins(game, buffer):
    """Two copies over the same buffers, as Ray or a memory map hands them out."""
    buffers = []
    data = pickle.dumps(game, 5, buffer_callback=buffers.append)
    shared = [buffer(each) for each in buffers]
    return [pickle.loads(data, buffers=shared) for _ in range(2)]


BUFFERS = pytest.mark.parametrize("buffer", [bytes, bytearray, memoryview])


@BUFFERS
def test_a_hand_unpickled_over_buffers_is_its_own(buffer):
    one, other = twins(hand := Hand(seed=0), buffer)
    one.raise_to(50)
    assert (one.pot, other.pot, hand.pot) == (52, 3, 3)


@BUFFERS
def test_an_environment_unpickled_over_buffers_is_its_own(buffer):
    (game := env()).reset(seed=0)
    one, other = twins(game, buffer)
    one.step(0)
    assert list(one.rewards.values()) == [0.5, -0.5]
    assert other._game.big_blinds_won == game._game.big_blinds_won == (0, 0)


@BUFFERS
@pytest.mark.parametrize("keys", [{}, {"hands": 3}])
def test_a_batch_unpickled_over_buffers_is_its_own(buffer, keys):
    batch = TableBatch(num_tables=2, seed=0, states=True, final_observations=True, **keys)
    seen = (first := batch.reset()).observations.copy()
    one, other = twins(batch, buffer)
    assert one.step([0, 1]).rewards.tolist() == [[0.5, -0.5], [0, 0]]
    assert (first.observations == seen).all()
    # A fold is still legal at the table where the twin has called.
    assert other.step([0, 0]).rewards.tolist() == batch.step([0, 0]).rewards.tolist()
