"""observation="text", in each environment that has it."""

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import seed_test

from holdem_env import ConfigError, HoldemGymEnv, IllegalAction, RaiseTo, env


@pytest.mark.parametrize("options", [{}, {"num_players": 6, "hands": 3}])
def test_words_play_the_same_game_as_numbers(options):
    words, numbers = env(observation="text", **options), env(**options)
    for seed in range(10):
        words.reset(seed)
        numbers.reset(seed)
        for turn, agent in enumerate(words.agent_iter()):
            text, *rest, info = words.last()
            seat = words.possible_agents.index(agent)
            assert rest == list(numbers.last()[1:4]) and text == str(numbers.hand.view(seat))
            assert text in words.observation_space(agent) and text == words.observe(agent)
            assert isinstance(info.get("last_hand", ""), str)
            least = (numbers.hand.legal.raise_to or [0])[0] * (turn % 3 == 0)
            said, action = (f"I raise to ${least}.", RaiseTo(least)) if least else ("Call", 1)
            words.step(None if any(rest[1:]) else said)
            numbers.step(None if any(rest[1:]) else action)


def test_an_answer_that_is_refused_raises_or_else_comes_back_with_the_cause():
    strict, lenient = env(observation="text"), env(observation="text", on_illegal="check_fold")
    for game in strict, lenient:
        game.reset(0)
    for answer in "raise to 3", "Hmm.", 1:
        with pytest.raises(IllegalAction):
            strict.step(answer)
    lenient.step("raise to 3")
    assert lenient.hand.done and "4..200" in lenient.infos["player_1"]["refusal"]
    seed_test(lambda: env(observation="text", on_illegal="check_fold"), num_cycles=5)


def test_the_gymnasium_environment_shows_only_the_learners_cards():
    game = gymnasium.make("holdem_env:Holdem-v0", observation="text", opponents="raise")
    text, _ = game.reset(seed=1)
    own, other = game.unwrapped.hand.hole_cards
    assert " ".join(own) in text and not any(card in text for card in other)
    assert game.step("call")[1:3] == (0, False)
    *_, info = game.step("I like turtles")
    assert info["illegal_action"] and "is not an action" in info["refusal"]
    check_env(HoldemGymEnv(observation="text"), skip_render_check=True)


def test_a_hand_that_needs_no_choice_takes_any_answer():
    game = HoldemGymEnv(observation="text", opponents="fold")
    assert game.reset(seed=0)[0].endswith("Play is over.")
    _, reward, over, _, info = game.step("")
    assert (reward, over, info["illegal_action"]) == (0.5, True, False)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_environment_takes_a_list_of_answers(mode):
    keys = {"observation": "text", "opponents": "raise", "autoreset_mode": mode}
    games = gymnasium.make_vec("holdem_env:Holdem-v0", 3, **keys)
    assert games.reset(seed=0)[0] in games.observation_space
    texts, rewards, over, _, info = games.step(["fold", "call", "what?"])
    assert (rewards.tolist(), over.tolist()) == ([-1, 0, -1], [True, False, True])
    assert info.get("final_info", info)["_refusal"].tolist() == [False, False, True]
    assert "Flop" in texts[1] and games.step(["call"] * 3)[0] in games.observation_space
    with pytest.raises(IllegalAction, match="a list of 3 answers"):
        games.step("raw")


def test_other_options_are_refused_by_name():
    with pytest.raises(ConfigError, match="observation must be"):
        env(observation="words")
    with pytest.raises(ConfigError, match="words too"):
        HoldemGymEnv(observation="text", actions="continuous")
