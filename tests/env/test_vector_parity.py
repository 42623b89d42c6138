"""HoldemVectorEnv answers each call as Gymnasium's SyncVectorEnv of HoldemGymEnvs does."""

import pickle

import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from holdem_env import ConfigError, HoldemError, HoldemGymEnv, HoldemVectorEnv, IllegalAction
from tests.env.adapters import GAMES, Flaky, any_actions, plain

COUNT = 4
MODES = ["NextStep", "SameStep", "Disabled"]


def flagged(info):
    """What an info says. The lines that a `_key` does not flag are padding."""
    return {
        key: flagged(value)
        if isinstance(value, dict)
        else (info[f"_{key}"], value[info[f"_{key}"]])
        for key, value in info.items()
        if key[0] != "_" and info[f"_{key}"].any()
    }


class Twins:
    def __init__(self, mode, **options):
        self.ours = HoldemVectorEnv(COUNT, autoreset_mode=mode, **options)
        self.theirs = SyncVectorEnv([lambda: HoldemGymEnv(**options)] * COUNT, autoreset_mode=mode)

    def agree(self, call):
        (*ours, info), (*theirs, their_info) = call(self.ours), call(self.theirs)
        assert plain([*ours, flagged(info)]) == plain([*theirs, flagged(their_info)])
        assert (self.ours.action_masks() == self.theirs.call("action_masks")).all()
        return *ours, info

    def reset(self, seed=None, **options):
        return self.agree(lambda games: games.reset(seed=seed, options=dict(options)))

    def step(self, actions):
        return self.agree(lambda games: games.step(actions))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("game", GAMES)
def test_every_call_gives_what_sync_vector_env_gives(game, mode):
    twins, rng, episodes, wrong = Twins(mode, **GAMES[game]), np.random.default_rng(0), 0, 0
    twins.reset([7, 2**100, 7, 0])
    some, seats = np.array([False, True, True, False]), twins.ours.table.num_players
    resets = {
        10: lambda: twins.reset(reset_mask=some),
        20: lambda: twins.reset(5, reset_mask=~some),
        30: lambda: twins.reset([1, None, 3, 4], reset_mask=some, stacks=[150] * seats),
        40: lambda: twins.reset(),
        50: lambda: twins.reset((None, 8, None, 9)),
    }
    for turn in range(60):
        resets.get(turn, list)()
        _, _, ended, cut, info = twins.step(any_actions(rng, twins.ours.action_masks()))
        episodes, wrong = episodes + (ended | cut).sum(), wrong + info["illegal_action"].sum()
        if mode == "Disabled" and (ended | cut).any():
            twins.reset(reset_mask=ended | cut)
    assert episodes > 10 and wrong > 0


@pytest.mark.parametrize("render_mode", ["ansi", "human"])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_same_frames_are_drawn(mode, render_mode, capsys):
    twins, shown = Twins(mode, render_mode=render_mode), []
    for games in (twins.ours, twins.theirs):
        games.reset(seed=[0, 1, 2, 3])
        for _ in range(5):
            games.step(np.ones(COUNT, int))
        shown.append((games.render(), sorted(capsys.readouterr().out.split("\n\n"))))
    assert shown[0] == shown[1]
    assert all(shown[0][0]) if render_mode == "ansi" else len(shown[0][1]) > 6 * COUNT


def test_a_mask_leaves_the_other_tables_and_their_statistics_alone():
    games = RecordEpisodeStatistics(HoldemVectorEnv(2, opponents="call"))
    games.reset(seed=0)
    before = games.step(np.ones(2, int))[0]
    after, info = games.reset(options={"reset_mask": np.array([True, False])})
    assert (after == before).all(axis=1).tolist() == [False, True]
    assert games.episode_lengths.tolist() == [0, 1]
    assert (info["action_mask"] == games.unwrapped.action_masks()).all()


@pytest.mark.parametrize("make", [HoldemGymEnv, lambda: HoldemVectorEnv(3, "six-max")])
@pytest.mark.parametrize("seed", [None, 3, np.uint64(2**64 - 1), 2**200])
def test_np_random_seed_repeats_an_episode(make, seed):
    game = make()
    first = plain(game.reset(seed=seed))
    assert plain(game.reset()) != first
    assert plain(game.reset(seed=game.np_random_seed)) == first


def test_a_list_of_seeds_is_kept_as_np_random_seed_and_in_a_pickle():
    games = HoldemVectorEnv(3, "six-max")
    first = plain(games.reset(seed=np.array([5, 6, 7])))
    twin = pickle.loads(pickle.dumps(games))
    assert plain(twin.reset()) == plain(games.reset()) != first
    assert games.np_random_seed == (5, 6, 7)
    assert plain(games.reset(seed=games.np_random_seed)) == first


@pytest.mark.parametrize("buffer", [bytes, bytearray, memoryview])
@pytest.mark.parametrize("game", ["random", "prizes"])
def test_copies_unpickled_over_the_same_buffers_are_their_own(game, buffer):
    games, buffers = HoldemVectorEnv(3, **GAMES[game]), []
    games.reset(seed=[None, 1, None])
    data = pickle.dumps(games, 5, buffer_callback=buffers.append)
    shared = [buffer(each) for each in buffers]
    copies = [games, *(pickle.loads(data, buffers=shared) for _ in range(2))]
    played = [plain([each.step([1] * 3) for _ in range(10)]) for each in copies]
    assert played[0] == played[1] == played[2]


def test_one_seed_deals_the_same_whatever_seeds_came_before():
    games = HoldemVectorEnv(3, "six-max")
    first = plain([games.reset(seed=0), games.step([1] * 3)])
    games.reset(seed=[1, 2, 3])
    assert plain([games.reset(seed=0), games.step([1] * 3)]) == first


@pytest.mark.parametrize(
    ("seed", "mask", "message"),
    [
        ([1], None, "each of 2 tables"),
        ([1, -1], None, "from 0 up"),
        (1.5, None, "whole number"),
        (-1, [False, True], "from 0 up"),
        (None, [0, 1], "2 bools"),
        (None, [True], "2 bools"),
        (None, [False, False], "at least one True"),
    ],
)
def test_a_refused_reset_changes_nothing(seed, mask, message):
    games, twin = HoldemVectorEnv(2), HoldemVectorEnv(2)
    games.reset(seed=0), twin.reset(seed=0)
    with pytest.raises(ConfigError, match=message):
        games.reset(seed=seed, options=mask and {"reset_mask": np.array(mask)})
    assert plain(games.step([1, 1])) == plain(twin.step([1, 1]))


def test_without_autoreset_a_finished_table_must_be_reset():
    games = HoldemVectorEnv(2, opponents="fold", autoreset_mode="Disabled")
    with pytest.raises(HoldemError, match="before a reset of only some"):
        games.reset(options={"reset_mask": np.array([True, False])})
    games.reset(seed=0)
    games.step([1, 1])
    games.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(HoldemError, match="table 1 is over"):
        games.step([1, 1])


@pytest.mark.parametrize("options", [{}, {"hands": 3}])
@pytest.mark.parametrize("vector", [False, True])
@pytest.mark.parametrize("during", ["step", "reset"])
@pytest.mark.parametrize(
    ("fault", "raised"), [(KeyboardInterrupt,) * 2, (RuntimeError,) * 2, (99, IllegalAction)]
)
def test_the_learner_never_acts_for_an_opponent_that_failed(fault, raised, during, vector, options):
    opponent = Flaky()
    options = options | {"opponents": opponent}
    game = HoldemVectorEnv(2, **options) if vector else HoldemGymEnv(**options)
    check = [1, 1] if vector else 1
    expected = plain([game.reset(seed=0), game.step(check)])
    opponent.fault = fault
    with pytest.raises(raised):
        game.step(check) if during == "step" else game.reset(seed=0)
    with pytest.raises(HoldemError, match=r"unfinished; call reset\(\)"):
        game.step(check)
    if vector:
        with pytest.raises(HoldemError, match="unfinished"):
            game.reset(options={"reset_mask": np.array([True, False])})
    assert plain([game.reset(seed=0), game.step(check)]) == expected


def test_a_reward_that_on_hand_lost_is_not_passed_over():
    game = HoldemGymEnv(opponents="fold", on_hand=lambda hand: 1 / 0)
    game.reset(seed=0)
    with pytest.raises(ZeroDivisionError):
        game.step(1)
    with pytest.raises(HoldemError, match="unfinished"):
        game.step(1)
