"""The objective of an update, and whitened steps."""

import numpy as np
import pytest
import torch
from torch import nn

from holdem_env import Hand
from holdem_training import train
from holdem_training.self_play.league import ACTOR
from holdem_training.self_play.optimiser import Muon, WhitenedMuon, optimisers_for
from holdem_training.self_play.trajectory import Batch
from holdem_training.self_play.update import Update, UpdateSettings


def losses(settings=None, **rows):
    """Those of a linear actor and critic on one decision, at which no action has an advantage."""
    torch.manual_seed(0)
    networks = {name: nn.Linear(2, 3) for name in ("actor", "critic", "magnet")}
    settings = UpdateSettings(whitening=False, **settings or {})
    found = {}
    for name, optimiser in (optimisers := optimisers_for(networks, settings)).items():
        optimiser.descend = lambda loss, rate, name=name: found.update({name: loss.item()})
    row = {
        "critic_inputs": np.float32([1, 2]),
        "observations": np.float32([]),
        "masks": np.int8([1, 1, 1]),
        "owners": ACTOR,
        "policy": np.float32([1 / 3] * 3),
        "actions": 1,
        "advantages": np.float32([0, 0, 0]),
        "targets": np.float32([5]),
        "fair": True,
    } | dict.fromkeys(("on_policy", "pot_before_bet", "pots"), np.float32(1))
    batch = Batch(**{name: np.array([value]) for name, value in (row | rows).items()})
    Update(settings, 0.0, 0.0, 0.0, 2).run(networks, optimisers, [batch], np.random.default_rng(0))
    return found["actor"], found["critic"]


def test_an_unfair_decision_teaches_nobody_and_one_off_the_policy_only_the_critic():
    actor, critic = losses()
    assert actor != 0 and critic > 0
    assert losses(fair=False) == (0, 0)
    assert losses(on_policy=np.float32(0)) == (0, critic)


def test_the_bonuses_shrink_with_the_bet_faced_and_each_can_be_left_out():
    whole, _ = losses()
    assert losses(pot_before_bet=0.01)[0] == pytest.approx(0.1 * whole)
    none = dict.fromkeys(("entropy", "barrier", "magnet"), 0)
    alone = [losses({key: 0 for key in none if key != kept})[0] for kept in none]
    assert losses(none)[0] == 0 and all(alone) and sum(alone) == pytest.approx(whole)


def test_a_whitened_step_moves_the_mean_output_no_more_than_a_detail():
    def shift_over_spread(whiten):
        torch.manual_seed(0)
        inputs, targets = 1 + 0.3 * torch.randn(4000, 32), torch.randn(4000, 32)
        network = nn.Sequential(nn.Linear(32, 32), nn.Linear(32, 32))
        optimiser = WhitenedMuon(network) if whiten else Muon(network.parameters())
        optimiser.param_groups[0]["lr"] = 0.01
        if whiten:
            optimiser.measure([inputs.numpy()])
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
    optimiser.measure([inputs.numpy()])
    network(inputs).square().mean().backward()
    optimiser.step()
    assert all((old != new).all() for old, new in zip(before, network.parameters(), strict=True))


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
