"""Our NFSP beside OpenSpiel's PyTorch one on Leduc, on one core: python benchmarks/nfsp.py

Theirs trains for ten minutes with the settings of its own example for this game. Ours then trains
for longer and longer until it is less exploitable. Neither is charged for being evaluated.
"""

import json
import tempfile
import time

import torch
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.exploitability import exploitability
from open_spiel.python.examples import nfsp_leduc_pytorch as example
from open_spiel.python.pytorch import nfsp

from holdem_arena import exact_best_response
from holdem_training import train

THEIR_SECONDS = 600
_SETTINGS = """hidden_layers_sizes replay_buffer_capacity reservoir_buffer_capacity batch_size
min_buffer_size_to_learn anticipatory_param learn_every rl_learning_rate sl_learning_rate
optimizer_str loss_str update_target_network_every discount_factor epsilon_decay_duration
epsilon_start epsilon_end"""


def theirs(seconds: float) -> float:
    """The least exploitability, in mbb a hand, at ten even points of the run."""
    example.FLAGS(["nfsp"])
    settings = {name: example.FLAGS[name].value for name in _SETTINGS.split()}
    game = rl_environment.Environment("leduc_poker")
    sizes = game.observation_spec()["info_state"][0], game.action_spec()["num_actions"]
    seats = [nfsp.NFSP(seat, *sizes, **settings) for seat in range(2)]
    average, found = example.NFSPPolicies(game, seats, nfsp.MODE.AVERAGE_POLICY), []
    for _ in range(10):
        until = time.process_time() + seconds / 10
        while time.process_time() < until:
            moment = game.reset()
            while not moment.last():
                moment = game.step([seats[moment.current_player()].step(moment).action])
            for seat in seats:
                seat.step(moment)
        found.append(1000 * exploitability(game.game, average))
    return float(min(found))


def ours(seconds: float) -> tuple[float, float]:
    """The CPU seconds of the whole run, setting up included, and the exploitability at its end."""
    began, keys = time.process_time(), {"evaluations": 0, "threads": 1, "seed": 1}
    with tempfile.TemporaryDirectory() as out:
        run = train(table="leduc", algorithm="nfsp", minutes=seconds / 60, out=out, **keys)
    return time.process_time() - began, exact_best_response(run.agent, "leduc").mbb_per_hand


if __name__ == "__main__":
    torch.set_num_threads(1)
    goal, seconds = theirs(THEIR_SECONDS), 2
    ours(0.1)  # loads the compiled engine
    while (reached := ours(seconds))[1] > goal and seconds < THEIR_SECONDS:
        seconds *= 2
    figures = {"OpenSpiel": (THEIR_SECONDS, goal), "ours": reached}
    print(json.dumps({"seconds and mbb a hand": figures}, indent=2))
