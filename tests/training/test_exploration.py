"""Reaching rare lines without teaching the other seats false ranges."""

import numpy as np
import pytest

from holdem_agents import load_agent
from holdem_env import ConfigError, HoldemError, TableConfig, rank_hands
from holdem_env.kernels import BOARD, CATEGORY_SHIFT
from holdem_training import TrainConfig, train
from holdem_training.self_play.advantages import AdvantageSettings, estimate_advantages
from holdem_training.self_play.exploration import draw_actions
from holdem_training.self_play.league import ACTOR
from holdem_training.self_play.variety import varied_rules
from tests.training.support import first_shard, learner_for

ROWS = 100_000
MASKS = np.tile(np.int8([1, 1, 0, 1]), (ROWS, 1))


def drawn(policy, *shares):
    return draw_actions(
        np.tile(np.float32(policy), (ROWS, 1)), MASKS, *shares, np.random.default_rng(0)
    )


def test_each_action_is_drawn_with_the_chance_that_is_reported():
    actions, chances, _ = drawn([0.9, 0.099, 0, 0.001], 0.1, 0.3)
    assert np.bincount(actions, 1 / chances) / ROWS == pytest.approx([1, 1, 0, 1], 0.05)


def test_the_share_on_the_policy_gives_back_the_policys_own_range():
    actions, _, on_policy = drawn([0.9, 0.1, 0, 0], 0.3, 0.0)
    kept = np.bincount(actions, on_policy) / ROWS
    assert kept == pytest.approx([0.7 * 0.9, 0.7 * 0.1, 0, 0], abs=0.004)


def test_a_nudge_makes_a_rare_action_commoner_but_never_one_that_the_hand_rules_out():
    assert np.mean(drawn([0.99, 0, 0, 0.01], 0.0, 1.0)[0] == 3) > 0.07
    assert set(drawn([0.99, 0, 0, 0.01], 0.0, 1.0)[0]) == {0, 3}


def shard_of_callers(steps, exploration=0.5, tables=500, self_play=None, action=1, **keys):
    settings = {"shards": 1, "tables": tables, "steps": steps, "exploration": exploration}
    settings |= {"varied_stacks": 0.0, "wild_hands": 0.0, "rare_boards": 0.0, "critic_hidden": []}
    keys.setdefault("network", {"hidden": []})
    learner = learner_for(TrainConfig(**keys, self_play=settings | (self_play or {})))
    learner.networks["actor"][-1].bias.data[action] = 100
    return first_shard(learner)


def test_with_every_piece_left_out_the_policy_alone_plays_the_tables_own_game():
    table = {"num_players": 3, "stacks": 10_000, "small_blind": 50, "big_blind": 100}
    settings = {"nudges": 0, "size_jitter": 0}
    shard = shard_of_callers(4, 0.0, self_play=settings, action=6, table=table)
    assert (shard.transitions.actions[:3] == 6).all() and (shard.owners == ACTOR).all()
    assert shard.transitions.chances[:3] == pytest.approx(1)
    assert shard.on_policy == pytest.approx(1) and shard.fair.all()
    assert (shard.tables.stacks == 10_000).all()
    # Three raises of exactly the pot, to 350, 1,150 and 3,800, and a call of the last.
    assert (shard.values.scales[3, :, 0] == (1150 + 2 * 3800) / 100).all()


def test_a_random_raise_is_kept_from_the_others_loss_until_the_hand_ends():
    shard = shard_of_callers(3)
    raised, (first, second, third) = shard.transitions.actions[0] > 1, shard.on_policy
    assert (first == 1).all() and (second[raised] == pytest.approx(0, abs=1e-6))
    called = shard.transitions.actions[1] == 1
    assert (third[raised & called & shard.transitions.dones[1]] == 1).all()
    reraised = raised & (shard.transitions.actions[1] > 1)
    assert reraised.any() and third[reraised] == pytest.approx(0, abs=1e-6)
    limped = shard.transitions.actions[0] == 1
    assert (second[limped] > 0.7).all() and (
        third[limped & called] <= second[limped & called]
    ).all()


@pytest.mark.parametrize("table", ["no-limit", "pot-limit", "limit"])
def test_one_seat_is_wild_for_the_whole_hand_and_teaches_the_other_nothing(table):
    settings = {"wild_hands": 0.6, "nudges": 0.0}
    shard = shard_of_callers(3, exploration=0.0, tables=8000, self_play=settings, table=table)
    actions, chances = shard.transitions.actions, shard.transitions.chances
    raised = actions > 1
    # The button is wild in 0.3 of the hands, and then in half of its actions on average.
    assert np.mean(chances[0] < 0.99) == pytest.approx(0.3, abs=0.03)
    assert 0.08 < raised[0].mean() < 0.15 and (actions > 0).all()
    assert not (raised[0] & raised[1]).any()
    assert shard.on_policy[1, raised[0]] == pytest.approx(0, abs=1e-6)
    answered = raised[1] & ~shard.transitions.dones[1]
    assert shard.on_policy[2, answered] == pytest.approx(0, abs=1e-6)
    # After the flop the big blind acts first, so step 2 is its second turn.
    wild, again = chances[1] < 0.99, ~raised[0] & ~raised[1]
    assert (chances[2, wild & again] < 0.99).all() and (
        shard.on_policy[2, wild & again] > 0.99
    ).all()


def test_at_a_wild_table_every_seat_raises_and_the_answers_are_learned_from():
    settings = {"wild_tables": 0.25, "nudges": 0.0}
    shard = shard_of_callers(3, exploration=0.0, tables=8000, self_play=settings, table="limit")
    raised = shard.transitions.actions > 1
    # Three quarters of its actions are wild on average, and eight in nine of those are raises.
    assert raised[0].mean() == pytest.approx(0.25 * 0.75 * 8 / 9, abs=0.015)
    assert raised[1, raised[0]].mean() == pytest.approx(0.69, abs=0.05)
    assert shard.on_policy == pytest.approx(1)


@pytest.mark.parametrize(
    ("table", "share"),
    [
        ({"stacks": 24}, 0.25),
        ({"stacks": 25}, 0),
        ({"stacks": "unlimited"}, 0),
        ({"stacks": 24, "betting": "pot_limit", "raise_sizes": [0.3, "max"]}, 0),
        ({"stacks": 24, "raise_sizes": [1, 2]}, 0),
    ],
)
def test_some_large_raises_become_all_ins_whose_answers_are_learned_from(table, share):
    table = {"raise_sizes": [0.9, "max"], **table}  # the first raise is to 6
    settings = {"shoves": 0.25, "nudges": 0.0, "size_jitter": 0.0}
    shard = shard_of_callers(2, 0.0, 8000, settings, action=2, table=table)
    shoved = shard.transitions.actions[0] == 3
    assert shoved.mean() == pytest.approx(share, rel=0.06)
    assert shard.transitions.chances[0] == pytest.approx(np.where(shoved, share, 1 - share))
    assert shard.transitions.policy[0, :, 2] == pytest.approx(
        1
    ) and shard.on_policy == pytest.approx(1)


@pytest.mark.parametrize(("stacks", "best"), [(200, 0.06), (60, 0.2)])
def test_the_best_starting_hands_move_in_and_more_of_them_the_shorter_the_stack(stacks, best):
    settings = {"premium_shoves": 0.5, "nudges": 0.0, "size_jitter": 0.0}
    table = {"raise_sizes": [0.9, "max"], "stacks": stacks}
    shard = shard_of_callers(2, 0.0, 8000, settings, action=2, table=table)
    premium, shoved = shard.transitions.chances[0] < 0.9, shard.transitions.actions[0] == 3
    assert premium.mean() == pytest.approx(best, rel=0.2)
    assert shoved[premium].mean() == pytest.approx(0.5, abs=0.07) and not shoved[~premium].any()


@pytest.mark.parametrize(("stacks", "cost"), [(32, 0), (50, 0.3), (162, 1.5)])
def test_an_all_in_of_many_pots_is_doubted_and_no_smaller_raise_is(stacks, cost):
    shard = shard_of_callers(1, table={"stacks": stacks, "raise_sizes": [1, "max"]})
    found = [
        estimate_advantages(shard.values, shard.transitions, AdvantageSettings(overbet_doubt=each))[
            0
        ][0]
        for each in (0.0, 0.3)
    ]
    assert found[0] - found[1] == pytest.approx(np.tile([0, 0, 0, cost], (500, 1)), abs=1e-4)


def test_the_pot_that_scales_the_bonuses_leaves_out_the_bet_faced():
    shard = shard_of_callers(2)
    moved_in, limped = shard.transitions.actions[0] == 8, shard.transitions.actions[0] == 1
    assert shard.pot_before_bet[1, moved_in] == pytest.approx(4 / 400)
    assert shard.pot_before_bet[1, limped] == pytest.approx(1)


def test_the_critic_takes_those_still_in_the_hand_first():
    shard = shard_of_callers(4, table={"num_players": 5, "stacks": [200, 200, 200, 0, 200]})
    folded = (shard.transitions.actions[0] == 0) & (shard.transitions.actions[1] == 1)
    assert folded.any() and (shard.values.seats[2, folded] == [0, 1, 4, 2, 3]).all()
    assert (shard.values.live[2, folded] == 0b111).all()


def test_variants_get_their_shares():
    variants = [{"share": 0.2, "ante": 1}, {"share": 0.1, "max_raises": [3, 4, 4, 4]}]
    config, rng = (
        TrainConfig(table="limit", self_play={"variants": variants}),
        np.random.default_rng(0),
    )
    tables = [varied_rules(config.table, config.self_play, rng) for _ in range(1000)]
    assert tables.count(config.table) == pytest.approx(700, abs=50)
    assert tables.count(config.table.replace(ante=1)) == pytest.approx(200, abs=40)


@pytest.mark.parametrize(
    ("variants", "message"),
    [
        ([{"share": 0.6}, {"share": 0.6}], "add up to more than 1"),
        ([{"share": 0.1, "straddles": [4]}], "variants.0: straddles lists 1"),
        ([{"share": 0.1, "antes": 4}], "did you mean 'ante'"),
    ],
)
def test_a_bad_variant_is_refused(variants, message):
    with pytest.raises(ConfigError, match=message):
        TrainConfig(self_play={"variants": variants})


@pytest.mark.parametrize("share", [0, 0.5])
def test_only_an_agent_that_met_other_table_sizes_plays_at_them(tiny, tmp_path, share):
    variants = [{"share": 0.5, "ante": [0, 2, 0, 0]}]
    keys = {"table.num_players": 4, "self_play.short_handed": share, "self_play.variants": variants}
    train(tiny, tmp_path / "run", decisions=1, overrides=keys)
    train(out=tmp_path / "run", resume=True, decisions=1000)
    with pytest.raises(HoldemError, match="does not fit"):
        load_agent(tmp_path / "run", "pot-limit")
    if share:
        agent = load_agent(tmp_path / "run", TableConfig(num_players=9))
        seen = shard_of_callers(1, table={"num_players": 9}, network={"inputs": "observation"})
        assert agent.probabilities(seen.observations[0], seen.masks[0]).shape == (500, 9)
    else:
        with pytest.raises(HoldemError, match="4-player no limit and does not fit"):
            load_agent(tmp_path / "run", TableConfig(num_players=9))


def test_the_luck_of_a_card_is_taken_out_of_the_critics_targets_and_no_more():
    shard = shard_of_callers(8, exploration=0.0, tables=3000)
    shard.values.corrections[:] = 0
    plain, corrected = (
        estimate_advantages(
            shard.values,
            shard.transitions,
            AdvantageSettings(trace=1.0, trace_falloff=0.0, card_luck=luck, sampled_share=0.0),
        )[1][0, :, 0]
        for luck in (0.0, 1.0)
    )
    # In a hand that is checked down, the cards are all the luck that there is.
    assert plain.std() > 0.3 and corrected == pytest.approx(0, abs=1e-5)
    assert plain.mean() == pytest.approx(0, abs=3 * float(plain.std()) / 3000**0.5)


def boards_of(shard):
    return shard.tables.records["cards"][:, BOARD : BOARD + 5]


def test_rare_boards_get_their_share_and_every_card_is_dealt_once():
    shard = shard_of_callers(1, 0.0, tables=20_000, self_play={"rare_boards": 0.5})
    cards = shard.tables.records["cards"]
    dealt = np.sort(np.hstack([cards[:, :4], cards[:, BOARD:]]), axis=1).astype(int)
    assert (np.diff(dealt) > 0).all() and dealt.max() == 51
    categories = (
        rank_hands(boards_of(shard)[shard.exploration.boards._streets == 3]) >> CATEGORY_SHIFT
    )
    # Straights, flushes, full houses, fours of a kind and straight flushes, in 3 of 5 such hands.
    assert np.bincount(categories) / 20_000 == pytest.approx([0] * 4 + [0.06] * 5, abs=0.006)


def test_no_decision_is_fair_before_a_rare_board_is_out():
    shard = shard_of_callers(8, exploration=0.0, self_play={"rare_boards": 1.0, "nudges": 0.0})
    by_street = shard.fair.reshape(4, -1).mean(axis=1)
    assert by_street == pytest.approx([0, 0.2, 0.4, 1], abs=0.06)
    assert not shard.exploration.boards.fair.any()  # the next hands have such boards too


def test_the_cards_after_a_rare_flop_are_random():
    shard = shard_of_callers(1, 0.0, tables=20_000, self_play={"rare_boards": 1.0})
    suits = boards_of(shard)[shard.exploration.boards._streets == 1] % 4
    suited = suits[(suits[:, :3] == suits[:, :1]).all(axis=1)]
    assert np.mean(suited[:, 3] == suited[:, 0]) == pytest.approx(10 / 49, abs=0.03)
