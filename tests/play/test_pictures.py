import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import render_test

from holdem_env import Hand, env
from holdem_env.render.picture import render_picture


@pytest.mark.parametrize("players", [2, 11])
def test_every_mode_passes_pettingzoos_render_test(players):
    assert "rgb_array" in env().metadata["render_modes"]
    render_test(lambda render_mode: env(num_players=players, render_mode=render_mode))


def test_gymnasium_records_a_video(tmp_path):
    moviepy = pytest.importorskip("moviepy")
    game = gymnasium.make("holdem_env:Holdem-v0", render_mode="rgb_array")
    game = gymnasium.wrappers.RecordVideo(game, str(tmp_path / "v"), episode_trigger=lambda _: True)
    game.reset(seed=1)
    frames, done = [game.unwrapped.render()], False
    while not done:
        done = game.step(1)[2]
        frames.append(game.unwrapped.render())
    game.close()
    with moviepy.VideoFileClip(next(tmp_path.glob("v/*.mp4"))) as clip:
        recorded = list(clip.iter_frames())
    assert len(recorded) == len(frames) > 1
    assert np.abs(recorded[-1].astype(int) - frames[-1]).mean() < 5


def test_a_vector_environment_draws_each_table():
    games = gymnasium.make_vec("holdem_env:Holdem-v0", num_envs=2, render_mode="rgb_array")
    games.reset(seed=0)
    first, second = games.render()
    assert (first.shape, first.dtype) == ((608, 960, 3), np.uint8)
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("table", ["six-max", "acpc-limit", "flop-holdem"])
def test_a_picture_shows_every_action_and_no_hidden_card(table):
    hand, pictures = Hand(table, seed=1), []
    while True:
        pictures.append(render_picture(hand.view(0)))
        assert np.array_equal(pictures[-1], render_picture(hand.resample(0, seed=2).view(0)))
        if hand.done:
            break
        hand.step(1)
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)


def test_a_picture_shows_the_viewers_cards():
    hands = [Hand(hole_cards=[cards, "2c2d"]) for cards in ("AsKs", "AsKh")]
    assert not np.array_equal(*(render_picture(hand.view(0)) for hand in hands))


def test_importing_the_game_loads_no_drawing_library():
    code = "import sys, holdem_env; sys.exit('PIL' in sys.modules or 'matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
