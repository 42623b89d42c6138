"""What the wrappers of TorchRL and Tianshou need: nobody leaves before the episode ends."""

import numpy as np
import pytest

from holdem_env import env


def play(keep_seats, **options):
    game = env("no-limit", num_players=4, stacks=20, keep_seats=keep_seats, **options)
    game.reset(seed=0)
    rng, steps, totals = np.random.default_rng(0), [], dict.fromkeys(game.agents, 0.0)
    for agent in game.agent_iter():
        seen, reward, terminated, truncated, _ = game.last()
        totals[agent] += reward
        steps.append((terminated or truncated, len(game.agents)))
        game.step(None if steps[-1][0] else rng.choice(seen["action_mask"].nonzero()[0]))
    return steps, totals


@pytest.mark.parametrize("options", [{"freeze_out": True}, {"hands": 3}])
def test_busted_players_take_their_last_step_only_at_the_end(options):
    (usual, usual_totals), (kept, totals) = play(False, **options), play(True, **options)
    assert any(over for over, _ in usual[:-4])
    assert kept == [(False, 4)] * (len(usual) - 4) + [(True, 4), (True, 3), (True, 2), (True, 1)]
    assert totals == usual_totals
