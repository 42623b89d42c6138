import copy
import multiprocessing
import pickle
import random

import numpy as np
import pytest

from holdem_env import ConfigError, IllegalAction, RaiseTo, TableBatch, env
from holdem_env.engine.uncached import LARGEST_CACHED
from holdem_env.layout import observation_size
from tests.command import in_new_python
from tests.env.playing import random_action, random_legal, random_table


@pytest.mark.parametrize("seed", range(20))
def test_it_gives_what_the_aec_environment_gives(seed):
    rng = random.Random(seed)
    table, options = random_table(rng), {"all_in_ev": bool(seed % 2)}
    batch, game = (
        TableBatch(table, 3, seed, states=True, final_observations=True, **options),
        env(table, **options),
    )
    step, others = batch.reset(), np.random.default_rng(seed)
    game.reset(seed)
    for _ in range(150):
        seen = game.observe(game.agent_selection)
        assert game.agent_selection == f"player_{step.actors[0]}"
        assert (seen["observation"] == step.observations[0]).all()
        assert (seen["action_mask"] == step.action_masks[0]).all()
        assert (game.state() == step.states[0]).all()
        actions = list(random_legal(others, step.action_masks))
        actions[0] = rng.choice([actions[0], random_action(rng, game.hand)])
        game.step(actions[0])
        step = batch.step(actions)
        assert step.rewards[0] == pytest.approx(list(game.rewards.values()))
        assert step.dones[0] == all(game.terminations.values())
        if step.dones[0]:
            assert (
                step.final_observations[0] == [game.observe(a)["observation"] for a in game.agents]
            ).all()
            game.reset()


def trace(batch, steps=12):
    rng, step = np.random.default_rng(0), batch.reset()
    total = 0
    for _ in range(steps):
        step = batch.step(random_legal(rng, step.action_masks))
        total = total + step.rewards
    return step.observations.tobytes(), total.tobytes()


def threaded_trace(threads=2):
    return trace(TableBatch("six-max", 5000, 1, threads, all_in_ev=True))


def test_threads_do_not_change_the_result():
    assert threaded_trace(1) == threaded_trace(2) == threaded_trace(3)


def trace_in_a_child(method):
    expected = threaded_trace()
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(threaded_trace).get(120) == expected


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_threads_work_in_a_child_process(method):
    in_new_python(trace_in_a_child, method)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_plays_on_alike(clone):
    batch = TableBatch(num_tables=8, seed=0, final_observations=True)
    trace(batch)
    assert trace(clone(batch)) == trace(batch)


@pytest.mark.parametrize("bad", [3, 9, -1, 64, 1.5, RaiseTo(3), RaiseTo(0), RaiseTo(-4)])
def test_a_bad_action_names_its_row_and_changes_no_table(bad):
    batch = TableBatch(num_tables=4, seed=0)
    batch.reset().action_masks[:] = 1  # the caller's copy has no say
    before = batch._tables.records.tobytes()
    with pytest.raises(IllegalAction, match=r"row 2: .* raise to 4\.\.200"):
        batch.step([1, 1, bad, 1])
    assert batch._tables.records.tobytes() == before


def test_amounts_can_come_as_an_array():
    batch = TableBatch(num_tables=3, seed=0)
    batch.reset()
    batch.step(np.ones(3, np.int8), raise_to=np.array([0, 37, 200]))
    assert [batch.hand(row).pot for row in range(3)] == [4, 39, 202]
    with pytest.raises(IllegalAction, match="shape"):
        batch.step([1, 1])


def test_stacks_can_vary_by_table():
    batch = TableBatch(num_tables=2, stacks=[[10, 20], [30, 40]])
    batch.reset()
    batch.step([0, 0])
    assert [batch.hand(row).starting_stacks for row in range(2)] == [[10, 20], [30, 40]]
    with pytest.raises(ConfigError, match="stacks"):
        batch.set_stacks([[0, 5], [5, 5]])


def test_duplicate_tables_get_the_same_hands_at_their_own_pace():
    played = []
    batch = TableBatch(num_tables=4, seed=0, duplicates=2, on_hand=played.append)
    batch.reset()
    batch.step([0, 8, 0, 1])
    batch.step([1, 0, 1, 1])
    cards = [batch.hand(row).hole_cards for row in range(3)]
    assert cards[0] == cards[1] != cards[2]
    assert [hand.payoffs for hand in played] == [[1, -1], [1, -1], [-2, 2]]


@pytest.mark.parametrize("players", [2, 3, 11])
def test_a_batch_too_large_for_the_cache_gives_what_a_small_one_does(players):
    count = LARGEST_CACHED // (4 * observation_size(players)) + 1
    large, small = (TableBatch("no-limit", n, 0, 2, num_players=players) for n in (count, 500))
    many, few, rng = large.reset(), small.reset(), np.random.default_rng(0)
    for _ in range(8):
        many.observations[:] = 7
        actions = random_legal(rng, many.action_masks)
        large.step(actions)
        small.step(actions[:500])
        assert (many.observations[:500] == few.observations).all()
        last = large.hand(count - 1)
        assert (many.observations[-1] == last.observe(last.actor)["observation"]).all()
