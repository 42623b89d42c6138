import copy
import pickle
import random

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, seed_test

from holdem_env import Hand, HoldemError, IllegalAction, RaiseTo, TableConfig, env, equity, raw_env
from holdem_env.game.session import Game
from holdem_env.game.session_rules import session_rules
from holdem_env.table.presets import PRESETS
from tests.env.playing import play, random_legal, random_table

LEVELS = [
    {"small_blind": 1, "big_blind": 2, "hands": 2},
    {"small_blind": 5, "big_blind": 10, "ante": 1},
]
OPTIONS = [
    *({"table": name} for name in PRESETS),
    {"stacks": 1},
    {"num_players": 11, "hands": 5, "all_in_ev": True},
    {"num_players": 4, "stacks": 30, "blind_schedule": LEVELS},
]


@pytest.mark.filterwarnings(
    "ignore::UserWarning"
)  # advice against dict observations and empty masks
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_pettingzoo_accepts_it(options):
    api_test(env(**options), num_cycles=200)
    seed_test(lambda: raw_env(**options), num_cycles=50)


def test_it_is_registered():
    assert len(pettingzoo.make("aec", "holdem_env/holdem-v0", table="six-max").possible_agents) == 6


def run_episode(game, rng):
    """Each agent's total by last(), its total by rewards, and its final info."""
    by_last, by_rewards = (dict.fromkeys(game.possible_agents, 0.0) for _ in range(2))
    infos = {}
    for agent in game.agent_iter(100_000):
        seen, reward, terminated, truncated, infos[agent] = game.last()
        assert game.observation_space(agent).contains(seen)
        by_last[agent] += reward
        game.step(None if terminated or truncated else random_legal(rng, seen["action_mask"]))
        for each, paid in game.rewards.items():
            by_rewards[each] += paid
    assert not game.agents
    return list(by_last.values()), list(by_rewards.values()), infos


@pytest.mark.parametrize("hands", [1, 4])
def test_rewards_are_net_big_blinds_in_last_and_in_rewards(hands):
    for seed in range(40):
        table, played = random_table(random.Random(seed)), []
        game = env(table, hands=hands, on_hand=played.append)
        game.reset(seed)
        assert not any(game.terminations.values())
        by_last, by_rewards, _ = run_episode(game, np.random.default_rng(seed))
        net = (np.array(played[-1].stacks) - table.stacks) / table.big_blind
        assert by_last == pytest.approx(net) == by_rewards
        assert len(played) == hands or np.count_nonzero(played[-1].stacks) == 1


def test_the_button_moves_between_resets_and_a_seed_starts_afresh():
    game, buttons = env(num_players=3), []
    for seed in (5, None, None, None, None, 5):
        game.reset(seed)
        buttons.append(game.hand.button)
    assert buttons == [2, 0, 1, 2, 0, 2]
    assert game.hand.hole_cards == Hand(game.table, 5).hole_cards


def test_a_hand_without_a_choice_offers_one_check_and_pays_on_it():
    game = env(stacks=1)
    game.reset(3)
    seen, reward, terminated, *_ = game.last()
    assert (seen["action_mask"].tolist(), reward, terminated) == ([0, 1] + [0] * 7, 0, False)
    assert game.hand.board == ()
    game.step(1)
    assert (
        list(game.rewards.values())
        == [chips / 2 for chips in Hand(game.table, 3).payoffs]
        != [0, 0]
    )


@pytest.mark.parametrize(
    "action", [3, 9, -1, None, 1.5, "call", RaiseTo(3), RaiseTo(4.5), RaiseTo(10**30)]
)
def test_an_illegal_action_says_what_is_legal_and_changes_nothing(action):
    game = env()
    game.reset(0)
    before = pickle.dumps(game)
    with pytest.raises(IllegalAction, match=r"fold, call 1, raise to 4\.\.200"):
        game.step(action)
    assert pickle.dumps(game) == before


def test_substituting_is_opt_in_and_flagged():
    game = env(on_illegal="check_fold")
    game.reset(0)
    game.step(99)
    assert game.rewards == {"player_0": 0.5, "player_1": -0.5}
    assert game.infos["player_1"] == {"illegal_action": True}


def test_only_the_actor_has_a_mask():
    game = env("six-max")
    game.reset(0)
    assert [agent for agent in game.agents if game.observe(agent)["action_mask"].any()] == [
        "player_2"
    ]


@pytest.mark.parametrize(
    "use",
    [lambda g: g.step(1), lambda g: g.observe("player_0"), lambda g: g.state(), lambda g: g.last()],
)
def test_use_before_reset_says_so(use):
    with pytest.raises(HoldemError, match="reset"):
        use(env())


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_plays_on_alike_and_apart(clone):
    game = env("six-max", hands=3)
    game.reset(1)
    game.step(RaiseTo(333))
    twin = clone(game)
    assert (
        run_episode(twin, np.random.default_rng(0))[0]
        == run_episode(game, np.random.default_rng(0))[0]
    )


@pytest.mark.parametrize(
    ("line", "board_size", "tolerance"),
    [("200 c", 0, 3), ("c c c c c c 198 c", 5, 0), ("c c c c 198 c", 4, 0)],
)
def test_all_ins_can_be_paid_their_expected_value_without_moving_the_cards(
    line, board_size, tolerance
):
    game = env(all_in_ev=20_000)
    game.reset(2)
    play(game, line)
    assert game.hand.board == play(Hand(seed=2), line).board
    share = equity(game.hand.hole_cards, game.hand.board[:board_size])[0]
    assert game.rewards["player_0"] == pytest.approx(200 * share - 100, abs=tolerance + 1e-9)
    assert sum(game.rewards.values()) == pytest.approx(0, abs=1e-9)


def test_a_freeze_out_places_everyone_and_pays_in_the_first_big_blind():
    for seed in range(30):
        played = []
        game = env(
            num_players=5, stacks=[20, 30, 40, 50, 60], blind_schedule=LEVELS, on_hand=played.append
        )
        game.reset(seed)
        totals, _, infos = run_episode(game, np.random.default_rng(seed))
        places = [infos[agent]["place"] for agent in game.possible_agents]
        assert places.count(1) == 1
        assert totals == [
            (200 * (place == 1) - stack) / 2
            for place, stack in zip(places, game.table.stacks, strict=True)
        ]
        assert [hand.table.big_blind for hand in played] == ([2, 2] + [10] * 999)[: len(played)]


def test_of_two_who_bust_together_the_larger_stack_places_higher():
    game = Game(session_rules(TableConfig(num_players=3, stacks=[20, 10, 50]), freeze_out=True))
    game.reset(0)
    game.hand = play(
        Hand(game.table, hole_cards=["KsKd", "QsQd", "AsAd"], board="2c7d9hJc3s"), "50 c c"
    )
    assert game.close().over and game.places == {2: 1, 0: 2, 1: 3}


@pytest.mark.parametrize(
    ("loser", "line", "button"), [(2, "10 c f", 1), (0, "c 10 f c", 1), (1, "f 10 c", 0)]
)
def test_nobody_posts_the_big_blind_twice_on_reaching_heads_up(loser, line, button):
    table = TableConfig(num_players=3, stacks=[10 if seat == loser else 50 for seat in range(3)])
    game = Game(session_rules(table, freeze_out=True))
    game.reset(0)
    cards = ["AsAd", "KsKd", "QsQd"]
    cards[loser] = "4h5h"
    game.hand = play(Hand(game.table, hole_cards=cards, board="2c7d9hJcJs"), line)
    assert (game.deal(game.close()).button, game.hand.bets[1] == 2, game.hand.status[loser]) == (
        button,
        False,
        "out",
    )


def test_text_rendering_shows_only_the_selected_agents_cards(capsys):
    game = env(render_mode="human")
    game.reset(0)
    text = capsys.readouterr().out
    assert [" ".join(cards) in text for cards in game.hand.hole_cards] == [False, True]
    game.render_mode = "ansi"
    assert game.render() == text.strip()


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("call", "'call' is text: give a number or a RaiseTo, as parse_action"),
        (1.0, "1.0 is no action: give an int"),
        (None, "None is no action"),
        (RaiseTo(6.0), "needs its chips as an int"),
        (RaiseTo(3), "is not legal"),
    ],
)
def test_an_action_of_the_wrong_type_is_not_called_illegal(action, words):
    (game := env()).reset(seed=0)
    with pytest.raises(IllegalAction, match=rf"{words}.*Legal now: fold, call 1"):
        game.step(action)
