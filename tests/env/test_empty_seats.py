import random

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test

from holdem_agents import BASELINES
from holdem_env import (
    ConfigError,
    Hand,
    HoldemGymEnv,
    TableBatch,
    TableConfig,
    choose_action,
    env,
    observation_layout,
)
from holdem_env.game.tables import Tables
from holdem_env.histories import HistoryWriter, read_histories
from holdem_env.table.setup import set_up
from tests.env.playing import random_action, random_legal, random_table, with_empty_seats

GAPPED = TableConfig(num_players=5, stacks=[200, 0, 30, 150, 0])


def taken(table):
    return np.flatnonzero(table.starting_stacks).tolist()


def without_empty_seats(table):
    seats = taken(table)
    return table.replace(
        num_players=len(seats),
        stacks=[table.stacks[seat] for seat in seats],
        ante=table.ante[: len(seats)] if isinstance(table.ante, tuple) else table.ante,
        ante_trimming=table.ante_trimming,
        straddles=table.straddles[: len(seats) - 2],
    )


@pytest.mark.parametrize("seed", range(20))
def test_play_is_that_of_the_same_table_without_its_empty_seats(seed):
    rng = random.Random(seed)
    table = with_empty_seats(rng, random_table(rng, num_players=rng.randint(3, 11)))
    seats, small_table = taken(table), without_empty_seats(table)
    game, baselines = env(table), [(make(table), make(small_table)) for make in BASELINES.values()]
    game.reset(seed)
    for number in range(len(seats) + 1):
        hand, button = game.hand, (number - 1) % len(seats)
        assert hand.button == seats[button]
        ending = hand.copy()
        while not ending.done:
            ending.step(1)
        holes = [hand.hole_cards[seat] for seat in seats]
        small = Hand(small_table, button=button, hole_cards=holes, board=ending.board)
        while not small.done:
            assert (hand.actor, hand.legal) == (seats[small.actor], small.legal)
            assert game.observation_space("player_0").contains(hand.observe(hand.actor))
            for large_agent, small_agent in baselines:
                ours = choose_action(large_agent, hand, np.random.default_rng(0))
                assert ours == choose_action(small_agent, small, np.random.default_rng(0))
            game.step(action := random_action(rng, small))
            small.step(action)
        if not hand.done:  # the blinds left nobody a choice
            game.step(1)
        assert game.rewards == {
            f"player_{seat}": chips / table.big_blind
            for seat, chips in zip(seats, small.payoffs, strict=True)
        }
        game.reset()


@pytest.mark.parametrize("seed", range(8))
def test_each_table_of_a_batch_plays_as_a_hand_with_its_stacks(seed):
    rng, others = random.Random(seed), np.random.default_rng(seed)
    table, finished = random_table(rng, num_players=rng.randint(3, 11)), []
    stacks = np.array([with_empty_seats(rng, table).stacks for _ in range(16)])
    batch = TableBatch(table, 16, seed, stacks=stacks, on_hand=finished.append)
    step = batch.reset()
    assert [batch.hand(row).button for row in range(16)] == [row.nonzero()[0][-1] for row in stacks]
    for number in range(60):
        if number == 30:
            batch.set_stacks(stacks[::-1])
        step = batch.step(random_legal(others, step.action_masks))
    assert {tuple(hand.starting_stacks) for hand in finished} <= set(map(tuple, stacks.tolist()))
    assert len(finished) > 30
    for hand in finished:
        holes = [cards or None for cards in hand.hole_cards]
        twin = Hand(
            table,
            button=hand.button,
            hole_cards=holes,
            board=hand.board,
            stacks=hand.starting_stacks,
        )
        for event in hand.events():
            if event.kind == "raise":
                twin.raise_to(event.amount)
            elif event.kind in ("fold", "check", "call"):
                twin.step(int(event.kind != "fold"))
        assert (twin.state() == hand.state()).all()


def test_table_0_is_dealt_what_the_environment_is_dealt():
    game = env(GAPPED)
    game.reset(3)
    step = TableBatch(GAPPED, 2, 3).reset()
    assert (step.observations[0] == game.last()[0]["observation"]).all()
    assert step.observations[0, observation_layout(5)["seated"]].tolist() == [1, 0, 1, 0, 1]


def test_a_button_asked_for_on_an_empty_seat_goes_back():
    tables = Tables(set_up(GAPPED), 2)
    tables.stacks[1] = [0, 0, 9, 0, 9]
    tables.deal(tables.all_rows, 0, tables.all_rows, button=1)
    assert [tables.hand(row).button for row in range(2)] == [0, 4]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("options", [{}, {"hands": 5}, {"freeze_out": True}])
def test_pettingzoo_accepts_it(options):
    api_test(env(num_players=4, stacks=[0, 20, 0, 30], **options), num_cycles=100)


@pytest.mark.parametrize("keep_seats", [False, True])
def test_a_freeze_out_places_only_the_players(keep_seats):
    levels = [
        {"small_blind": 1, "big_blind": 2, "hands": 2},
        {"small_blind": 10, "big_blind": 20, "ante": 2},
    ]
    game = env(GAPPED, blind_schedule=levels, keep_seats=keep_seats, straddles=[4, 8])
    game.reset(0)
    rng, places = random.Random(0), {}
    for agent in game.agent_iter():
        seen, _, over, _, info = game.last()
        assert game.observation_space(agent).contains(seen)
        places[agent] = info.get("place")
        game.step(None if over else random_action(rng, game.hand))
    assert sorted(places) == ["player_0", "player_2", "player_3"]
    assert sorted(places.values()) == [1, 2, 3]


@pytest.mark.parametrize("opponents", ["random", BASELINES["equity"](GAPPED)])
def test_a_learner_meets_only_the_seated(opponents):
    played, rng = [], np.random.default_rng(0)
    games = gymnasium.make_vec(
        "holdem_env:Holdem-v0", 8, table=GAPPED, opponents=opponents, on_hand=played.append
    )
    games.reset(seed=0)
    for _ in range(30):
        seen = games.step(random_legal(rng, games.action_masks()))[0]
        assert games.observation_space.contains(seen)
    assert {event.seat for hand in played for event in hand.events()} == {None, 0, 2, 3}
    assert {hand.button for hand in played} == {0, 2, 3}


def test_an_empty_seat_is_drawn_as_out():
    text, picture = (env(GAPPED, render_mode=mode) for mode in ("ansi", "rgb_array"))
    for game in (text, picture):
        game.reset(0)
    assert text.render().splitlines()[2].split() == ["seat", "1", "0", "out"]
    assert picture.render().shape == (608, 960, 3)


@pytest.mark.parametrize("name", ["hands.phhs", "hands.log"])
def test_a_history_reads_back_as_the_smaller_table(tmp_path, name):
    rng, payoffs = random.Random(0), []
    with HistoryWriter(tmp_path / name) as writer:
        for seed in range(60):
            table = with_empty_seats(rng, random_table(rng, num_players=rng.randint(3, 11)))
            hand = Hand(table, seed)
            while not hand.done:
                hand.step(random_action(rng, hand))
            writer.write(hand)
            payoffs.append([hand.payoffs[seat] for seat in taken(table)])
    assert [replay.payoffs for replay in read_histories(tmp_path / name)] == payoffs


def test_acpc_has_no_empty_seats(tmp_path):
    log = tmp_path / "hands.log"
    log.write_text(
        '# holdem {"version": 1, "num_players": 3, "stacks": [9, 9, 0]}\n'
        "STATE:0:f:AsKs|2c2d|:-1|1|0:a|b|c\n"
    )
    assert "no empty seats" in next(read_histories(log)).reason
    with pytest.raises(ConfigError, match="no empty seats"):
        read_histories(log, GAPPED)
    (tmp_path / "gap.game").write_text(
        "nolimit\nnumPlayers = 3\nnumRounds = 4\nstack = 9 0 9\nblind = 1 2 0\n"
        "firstPlayer = 3 1 1 1\nnumSuits = 4\nnumRanks = 13\nnumHoleCards = 2\n"
        "numBoardCards = 0 3 1 1\n"
    )
    with pytest.raises(ConfigError, match="no empty seats"):
        TableConfig.load(tmp_path / "gap.game")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: TableConfig(stacks=0), "two seats or more"),
        (lambda: TableConfig(num_players=3, stacks=[0, "unlimited", 0]), "two seats or more"),
        (lambda: TableConfig(stacks=[-1, 5]), "from 0 to"),
        (lambda: TableBatch(num_tables=2, stacks=[[5, 5], [0, 5]]), "row 1: .* two seats"),
        (lambda: Hand(stacks=[0, 5]), "two seats"),
        (lambda: HoldemGymEnv(num_players=3, stacks=[0, 5, 5]), "seat 0"),
    ],
)
def test_too_few_players_are_refused(make, words):
    with pytest.raises(ConfigError, match=words):
        make()
