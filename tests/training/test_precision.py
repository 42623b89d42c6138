"""Mixed precision, on processors with and without bfloat16. Torch emulates it on any."""

import pytest
import torch
from torch import nn

from holdem_agents import load_agent
from holdem_training import train
from holdem_training.self_play import precision
from holdem_training.self_play.optimiser import orthogonalised
from holdem_training.self_play.precision import forward, has_bfloat16
from tests.training.support import weights

MIXED = {"self_play.mixed_precision": True}


@pytest.fixture
def processor(monkeypatch):
    def pretend(bfloat16):
        monkeypatch.setattr(precision, "get_host_cpu_features", lambda: {"avx512bf16": bfloat16})
        has_bfloat16.cache_clear()

    yield pretend
    has_bfloat16.cache_clear()


def test_outputs_and_gradients_are_float32_and_near_the_exact_ones(processor):
    processor(bfloat16=True)
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(40, 64), nn.Tanh(), nn.Linear(64, 5))
    inputs = torch.randn(256, 40)

    def results(mixed):
        outputs = forward(network, inputs, mixed)
        (gradient,) = torch.autograd.grad(outputs.square().sum(), network[0].weight)
        return outputs, gradient, orthogonalised(gradient, mixed)

    for rough, exact, bound in zip(results(True), results(False), (0.01, 0.01, 0.2), strict=True):
        assert rough.dtype == torch.float32
        assert 0 < (rough - exact).norm() / exact.norm() < bound


def test_it_changes_a_run_only_where_the_processor_has_bfloat16(processor, tiny, tmp_path):
    def trained(name, bfloat16, overrides):
        processor(bfloat16)
        train(tiny, tmp_path / name, decisions=1000, overrides=overrides)
        return weights(tmp_path / name)

    plain = trained("plain", True, {"self_play.mixed_precision": False})
    assert trained("without", False, MIXED) == plain != trained("with", True, MIXED)
    assert {each.dtype for each in load_agent(tmp_path / "with").module.parameters()} == {
        torch.float32
    }


def test_a_mixed_run_resumes_to_the_same_weights(processor, tiny, tmp_path):
    processor(bfloat16=True)
    keys, broken = {"decisions": 2000, "overrides": MIXED}, tmp_path / "broken"
    train(tiny, broken, callback=lambda state: state.progress > 0.4 and state.stop(), **keys)
    halfway = weights(broken)
    train(out=broken, resume=True)
    train(tiny, tmp_path / "whole", threads=1, **keys)
    assert halfway != weights(broken) == weights(tmp_path / "whole")
