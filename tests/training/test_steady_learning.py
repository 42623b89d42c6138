"""Whitened steps, and an entropy bonus that does not favour raising."""

import pytest
import torch
from torch import nn

from holdem_env import Hand, HoldemError
from holdem_training import train
from holdem_training.ppo.muon import Muon
from holdem_training.ppo.whitening import WhitenedMuon
from tests.training.support import weights

STEADY = {"self_play.whitening": True, "self_play.raises_as_one": True}


def test_a_whitened_step_moves_the_mean_output_no_more_than_a_detail():
    def shift_over_spread(whiten):
        torch.manual_seed(0)
        inputs, targets = 1 + 0.3 * torch.randn(4000, 32), torch.randn(4000, 32)
        network = nn.Sequential(nn.Linear(32, 32), nn.Linear(32, 32))
        optimiser = WhitenedMuon(network) if whiten else Muon(network.parameters())
        optimiser.param_groups[0]["lr"] = 0.01
        if whiten:
            optimiser.measure(inputs)
        before = network[0](inputs).detach()
        (network[0](inputs) * targets).mean().backward()
        optimiser.step()
        change = network[0](inputs).detach() - before
        return change.mean(0).norm() / change.std(0).norm()

    assert shift_over_spread(False) > 3 and shift_over_spread(True) < 0.4


def test_whitening_trains_every_kind_of_layer():
    torch.manual_seed(0)
    layers = nn.LayerNorm(4), nn.Linear(4, 4, bias=False), nn.Unflatten(1, (2, 2)), nn.Linear(2, 1)
    network, inputs = nn.Sequential(*layers), torch.randn(64, 4)
    before = [each.clone() for each in network.parameters()]
    optimiser = WhitenedMuon(network)
    optimiser.param_groups[0]["lr"] = 0.01
    optimiser.measure(inputs)
    network(inputs).square().mean().backward()
    optimiser.step()
    assert all((old != new).all() for old, new in zip(before, network.parameters(), strict=True))


def test_a_whitened_run_resumes_to_the_same_weights(tiny, tmp_path):
    keys, broken = {"decisions": 5000, "overrides": STEADY}, tmp_path / "broken"
    train(tiny, broken, callback=lambda state: state.progress > 0.5 and state.stop(), **keys)
    halfway = weights(broken)
    train(out=broken, resume=True)
    train(tiny, tmp_path / "whole", threads=1, **keys)
    assert halfway != weights(broken) == weights(tmp_path / "whole")


def test_a_whitened_run_that_diverges_says_so(tiny, tmp_path):
    with pytest.raises(HoldemError, match="diverged"):
        train(tiny, tmp_path / "run", overrides=STEADY | {"self_play.learning_rate": 1e30})


@pytest.mark.parametrize(("as_one", "share"), [(True, 1 / 3), (False, 6 / 8)])
def test_with_nothing_but_entropy_at_stake_raising_gets_its_share(tiny, tmp_path, as_one, share):
    keys = {"entropy": 1000, "magnet": 0, "raises_as_one": as_one, "size_jitter": 0}
    overrides = {f"self_play.{key}": value for key, value in keys.items()}
    agent = train(tiny, tmp_path / "run", decisions=20_000, overrides=overrides).agent
    hand = Hand("no-limit", seed=0)
    hand.raise_to(10)
    seen, mask = hand.observe(hand.actor).values()
    assert mask[2:].sum() == 6
    assert agent.probabilities(seen[None], mask[None])[0, 2:].sum() == pytest.approx(
        share, abs=0.06
    )
