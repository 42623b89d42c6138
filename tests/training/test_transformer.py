"""The example that reads tokens."""

from pathlib import Path

import numpy as np
import pytest

from holdem_agents import load_agent
from holdem_arena import local_best_response
from holdem_env import ConfigError, TableBatch
from holdem_training import train

EXAMPLES = Path(__file__).parents[2] / "examples"
NETWORK = f"{EXAMPLES}/transformer.py:Transformer"


def test_it_trains_loads_and_answers_alike_whatever_it_is_padded_to(tmp_path):
    small = {"self_play.tables": 16, "self_play.steps": 8}
    keys = {"network": NETWORK, "decisions": 500, "evaluations": 0, "overrides": small}
    train(EXAMPLES / "transformer.toml", tmp_path / "run", **keys)
    agent, batch = load_agent(tmp_path / "run", network=NETWORK), TableBatch(num_tables=12, seed=0)
    step = batch.reset()
    for first in range(1, 8):
        batch.step([1] * (12 - first), rows=range(first, 12))
    together = agent.probabilities(step.observations, step.action_masks)
    rows = zip(step.observations[:, None], step.action_masks[:, None], strict=True)
    assert together == pytest.approx(
        np.vstack([agent.probabilities(*row) for row in rows]), abs=1e-5
    )
    assert agent.config.inputs == "tokens" and not agent.suit_symmetric
    assert np.isfinite(local_best_response(agent, "no-limit", hands=2, streets="1-4").mbb_per_hand)
    with pytest.raises(ConfigError, match="no network for"):
        train(out=tmp_path / "sb3", algorithm="maskable_ppo", network={"inputs": "tokens"})
