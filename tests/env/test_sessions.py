"""Episodes of several hands: places, prizes and ICM values, alike in every interface."""

import copy
import itertools
import pickle
import random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from holdem_env import (
    ConfigError,
    HoldemError,
    HoldemGymEnv,
    HoldemVectorEnv,
    RaiseTo,
    TableBatch,
    env,
)
from holdem_env.game.prizes import Payout, pay
from tests.env.playing import play, random_legal, random_table

LEVELS = [
    {"small_blind": 1, "big_blind": 2, "hands": 2},
    {"small_blind": 2, "big_blind": 4, "hands": 1},
    {"small_blind": 5, "big_blind": 10, "ante": 1},
]
SIT_AND_GO = {"num_players": 3, "stacks": 40, "blind_schedule": LEVELS, "prizes": [65, 35]}
SESSIONS = [
    {"hands": 3},
    {"freeze_out": True},
    {"blind_schedule": LEVELS, "hands": 6, "all_in_ev": True},
    {"blind_schedule": LEVELS, "prizes": [7, 3]},
    {"prizes": [7, 3], "icm": True, "hands": 4},
]


def paid(before, after, prizes, icm=False, final=False):
    payout = Payout.of(prizes, icm, len(before))
    payout.before[:] = before
    places, rewards = np.zeros(len(before), np.int64), np.zeros(len(before))
    pay(payout, np.array(after), final, places, rewards)
    return places.tolist(), rewards.tolist()


def icm_by_every_order(stacks, prizes):
    values = np.zeros(len(stacks))
    for order in itertools.permutations(np.flatnonzero(stacks)):
        chips = np.array(stacks)[list(order)]
        chance = np.prod(chips / chips[::-1].cumsum()[::-1])
        for seat, prize in zip(order, prizes, strict=False):
            values[seat] += chance * prize
    return values


def test_a_hand_pays_its_change_in_icm_value():
    # From equal stacks to 50%, 30% and 20% of the chips, which are worth 38.39, 32.75 and 28.86.
    _, rewards = paid([100] * 3, [150, 90, 60], (50, 30, 20), icm=True)
    assert np.add(rewards, 100 / 3) == pytest.approx([38.393, 32.75, 28.857], abs=1e-3)
    rng = np.random.default_rng(0)
    for players in (2, 4, 6):
        seated = np.arange(players) != 2
        before, after = rng.integers(1, 99, (2, players)) * seated
        prizes = (9.0, 4.0, 2.0)[:players]
        change = icm_by_every_order(after, prizes) - icm_by_every_order(before, prizes)
        assert paid(before, after, prizes, icm=True)[1] == pytest.approx(change)


@pytest.mark.parametrize(
    ("before", "after", "final", "places", "rewards"),
    [
        ([5, 5, 5, 5], [0, 10, 5, 5], False, [4, 0, 0, 0], [0, 0, 0, 0]),
        ([3, 5, 12, 0], [0, 0, 20, 0], False, [3, 2, 1, 0], [20, 30, 50, 0]),
        ([5, 5, 5, 5], [0, 0, 15, 5], False, [3, 3, 0, 0], [10, 10, 0, 0]),
        ([5, 5, 5, 5], [8, 0, 8, 4], True, [1, 4, 1, 3], [40, 0, 40, 20]),
    ],
)
def test_places_go_by_chips_and_ties_share_their_prizes(before, after, final, places, rewards):
    assert paid(before, after, (50, 30, 20), final=final) == (places, rewards)


def episodes_of_pettingzoo(game, choose, count):
    """Each decision's observation, and each episode's rewards and places by seat."""
    seen, ends = [], []
    for number in range(count):
        game.reset(None if number else 5)
        totals, places = np.zeros((2, game.table.num_players))
        for agent in game.agent_iter():
            looks, reward, terminated, truncated, info = game.last()
            seat = game.possible_agents.index(agent)
            totals[seat], places[seat] = totals[seat] + reward, info.get("place", 0)
            seen += [] if terminated or truncated else [looks["observation"]]
            game.step(None if terminated or truncated else choose(looks["action_mask"]))
        ends.append([totals, places])
    return seen, ends


@pytest.mark.parametrize("options", SESSIONS, ids=str)
def test_the_batch_plays_the_sessions_that_pettingzoo_plays(options):
    for seed in range(4):
        table = random_table(random.Random(seed), num_players=2 + seed, rake=seed % 2 / 20)
        hands, others, rng = [[], []], np.random.default_rng(9), np.random.default_rng(seed)
        game = env(table, on_hand=hands[0].append, **options)
        seen, ends = episodes_of_pettingzoo(game, lambda m, rng=rng: random_legal(rng, m), 3)
        batch = TableBatch(table, 5, 5, on_hand=hands[1].append, **options)
        step, rng, found, sums = batch.reset(), np.random.default_rng(seed), [], 0
        for observation in seen:
            assert (step.observations[0] == observation).all()
            actions = random_legal(others, step.action_masks)
            actions[0] = random_legal(rng, step.action_masks[0])
            step = batch.step(actions)
            sums = sums + np.array([step.rewards[0], step.places[0]])
            if step.dones[0]:
                found, sums = [*found, sums], 0
        assert np.array(found) == pytest.approx(np.array(ends), abs=1e-3)
        told = [{(hand.table, str(hand.events())) for hand in each} for each in hands]
        assert told[0] <= told[1]


@pytest.mark.parametrize("icm", [False, True])
@pytest.mark.parametrize("hands", [None, 1, 3])
def test_an_episodes_rewards_are_the_prizes_of_its_places(icm, hands):
    batch = TableBatch(num_tables=64, seed=0, icm=icm, hands=hands, **SIT_AND_GO)
    step, rng, finished = batch.reset(), np.random.default_rng(0), 0
    totals, places = np.zeros((64, 3)), np.zeros((64, 3), int)
    for _ in range(60):
        step = batch.step(random_legal(rng, step.action_masks))
        assert not (step.dones & ~step.hand_dones).any() and not step.truncated.any()
        totals, places, over = totals + step.rewards, places + step.places, step.dones
        by_place = np.array([[0, 0, 0], [65, 50, 100 / 3], [35, 17.5, 0], [0, 0, 0]])
        ties = (places[over][:, :, None] == places[over][:, None]).sum(axis=2) - 1
        prizes = by_place[places[over], ties]
        assert totals[over] == pytest.approx(prizes - icm * 100 / 3, abs=1e-3)
        totals[over], places[over], finished = 0, 0, finished + over.sum()
    assert finished > 100


def test_a_batch_that_runs_out_of_hands_is_truncated_and_only_chosen_rows_move():
    batch = TableBatch(num_tables=2, seed=0, hands=2, stacks="unlimited", final_observations=True)
    batch.reset()
    step = batch.step([0], rows=[1])
    assert (step.hand_dones.tolist(), step.dones.any()) == ([False, True], False)
    assert step.rewards.tolist() == [[0, 0], [0.5, -0.5]] and step.final_observations[1].any()
    twin = pickle.loads(pickle.dumps(batch))
    for each in (batch, twin):
        step = each.step([0, 0])
        assert step.dones.tolist() == step.truncated.tolist() == [False, True]
        assert not step.places.any() and each.hand(0).starting_stacks == [2**55] * 2
    with pytest.raises(HoldemError, match="middle of a session"):
        batch.copy_rows(0, 1)


def test_pettingzoo_pays_a_prize_when_the_place_is_decided():
    game = env(num_players=3, stacks=[10, 50, 50], prizes=[50, 30, 20])
    game.reset(0, {"hole_cards": ["7c2d", None, "AsAd"], "board": "KhQs9d4c3s"})
    play(game, "10 c f")
    assert game.rewards == {"player_0": 20, "player_1": 0, "player_2": 0}
    assert game.last()[1:4] == (20, True, False) and game.last()[4]["place"] == 3


@pytest.mark.parametrize("opponents", ["random", ["call", "raise"]])
@pytest.mark.parametrize("options", SESSIONS, ids=str)
def test_the_learner_is_paid_for_every_hand_of_its_episode(options, opponents):
    hands, rng = [], np.random.default_rng(0)
    keys = options | {"all_in_ev": False, "num_players": 3, "stacks": 30}
    game = HoldemGymEnv(opponents=opponents, on_hand=hands.append, **keys)
    for seed in range(8):
        hands.clear()
        (seen, first), total, looks, over = game.reset(seed=seed), 0, [], False
        while not over:
            assert (seen == game.hand.observe(0)["observation"]).all()
            assert game.observation_space.contains(seen)
            seen, reward, ended, cut, info = game.step(random_legal(rng, game.action_masks()))
            assert (info["opponents"] == first["opponents"]).all()
            looks += [info["last_hand"]] if "last_hand" in info else []
            total, over = total + reward, ended or cut
        assert np.array_equal(looks, [hand.observe(0)["observation"] for hand in hands])
        assert all(a.stacks == b.starting_stacks for a, b in itertools.pairwise(hands))
        assert ("place" in info) == ended != cut
        chips = hands[-1].stacks[0]
        if "prizes" not in options:
            assert total == (chips - 30) / 2 and ended == (chips in (0, 90))
        else:
            prize = total + options.get("icm", 0) * 10 / 3
            possible = {1: [7, 5, 10 / 3], 2: [3, 1.5], 3: [0]}[info["place"]]
            assert any(prize == pytest.approx(each) for each in possible)


@pytest.mark.parametrize("options", [{}, {"hands": 3}], ids=str)
def test_info_names_the_opponent_that_plays(options):
    class Sized:
        def __init__(self, extra):
            self.extra = extra

        def act(self, view):
            return RaiseTo(4 + self.extra) if view.pot == 3 else 1

    game = HoldemGymEnv(
        opponents=[Sized(0), Sized(1)], num_players=3, stacks=[99, 0, 99], **options
    )
    drawn = []
    for seed in range(12):
        drawn.append(game.reset(seed=seed)[1]["opponents"].tolist())
        assert drawn[-1] == [-1, -1, game.hand.bets[2] - 4]
    assert {each[2] for each in drawn} == {0, 1}


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_environment_reports_each_episodes_end(mode):
    games = HoldemVectorEnv(16, autoreset_mode=mode, opponents=["call", "fold"], **SIT_AND_GO)
    (_, info), rng, totals, finished = games.reset(seed=0), np.random.default_rng(0), 0, 0
    for _ in range(40):
        before = info["opponents"]
        _, rewards, ended, cut, info = games.step(random_legal(rng, info["action_mask"]))
        totals += rewards
        if ended.any():
            final = info["final_info"] if mode == "SameStep" else info
            assert (final["_place"] == ended).all() and final["_last_hand"][ended].all()
            assert (final["opponents"][ended] == before[ended]).all() and not cut.any()
            for total, place in zip(totals[ended], final["place"][ended], strict=True):
                assert total in {1: [65], 2: [35, 17.5], 3: [0]}[place]
        assert ("place" in info) == (mode == "NextStep" and ended.any())
        totals[ended], finished = 0, finished + ended.sum()
    assert finished > 30


def test_a_vector_environment_out_of_hands_is_truncated_and_can_be_copied():
    games = HoldemVectorEnv(2, opponents="fold", hands=2)
    games.reset(seed=0)
    assert games.step([1, 1])[1].tolist() == [0.5, 0.5]
    for each in (copy.deepcopy(games), games):
        _, rewards, ended, cut, _ = each.step([2, 2])
        assert rewards.tolist() == [1, 1] and cut.all() and not ended.any()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_gymnasium_accepts_a_sit_and_go():
    check_env(HoldemGymEnv(icm=True, **SIT_AND_GO), skip_render_check=True)


@pytest.mark.parametrize("make", [env, TableBatch, HoldemGymEnv])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prizes": [3, 2, 1]}, "prizes lists 3 for 2 places"),
        ({"prizes": [1, float("nan")]}, "prizes must list a number"),
        ({"prizes": "65,35"}, "prizes must list a number"),
        ({"prizes": [-1]}, "prizes must list a number"),
        ({"icm": True, "freeze_out": True}, "give those too"),
        ({"prizes": [1], "all_in_ev": True}, "choose one"),
        ({"prizes": [1], "hands": 5, "stacks": "unlimited"}, "nobody can bust"),
        ({"freeze_out": True, "stacks": "unlimited"}, "nobody can bust"),
        ({"hands": 0}, "hands must be a whole number"),
        ({"blind_schedule": LEVELS[::-1]}, "must not lower"),
    ],
)
def test_a_session_that_cannot_be_played_is_refused(make, options, message):
    with pytest.raises(ConfigError, match=message):
        make(**options)
