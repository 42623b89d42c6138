"""Behaviour cloning: teaches a network the play in hand histories."""

import copy
import logging
import math
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import torch
from torch import nn

from holdem_agents.networks.policy import MASKED_LOGIT
from holdem_env import HoldemError, TableConfig
from holdem_env.histories import Decisions, history_arrays, read_histories
from holdem_training.config import TrainConfig

log = logging.getLogger(__name__)

_GLANCE = 200  # hands of each file or folder that say what game it holds
_HELD_OUT = 0.1
_PATIENCE = 3  # epochs without a better fit to the held-out decisions
_FEW_FOLDS = 0.05  # of the decisions that face a bet. Most players fold a third or more


def table_of_histories(paths: Sequence[str]) -> TableConfig:
    """A table with the commonest game among the files' first hands, and its commonest blinds."""
    replays = (each for path in paths for each in islice(read_histories(path), _GLANCE))
    tables = [next(each.hands()).table for each in replays if each.status == "matched"]
    if not tables:
        raise HoldemError("imitate: the files begin with no matched hand; see `holdem replay`")
    games = [(table.betting, table.num_players) for table in tables]
    commonest = Counter(games).most_common(1)[0][0]
    tables = [table for table, game in zip(tables, games, strict=True) if game == commonest]
    # A real table's hands differ: one may lack the small blind, or have a straddle.
    stakes = [(table.small_blind, table.big_blind, table.ante, table.straddles) for table in tables]
    return tables[stakes.index(Counter(stakes).most_common(1)[0][0])]


def _decisions(config: TrainConfig) -> Decisions:
    table = config.table
    decisions = history_arrays(
        config.imitate,
        num_players=table.num_players,
        betting=table.betting,
        raise_sizes=table.raise_sizes,
        players=config.imitation.players,
    )
    if not len(decisions.actions):
        whose = f" by {', '.join(config.imitation.players)}" if config.imitation.players else ""
        raise HoldemError(f"imitate: the files hold no decision{whose} with the cards known")
    facing = decisions.actions[decisions.action_masks[:, 0] == 1]
    if len(facing) and (folds := float((facing == 0).mean())) < _FEW_FOLDS:
        warnings.warn(
            f"only {folds:.1%} of the decisions that face a bet are folds. Files that give only "
            "the cards shown at a showdown hold almost no folds, and their clone calls everything",
            stacklevel=2,
        )
    return decisions


def imitate(module: nn.Module, config: TrainConfig) -> None:
    """Fits the module to the decisions in the config's files, stopping before it overfits."""
    decisions, settings = _decisions(config), config.imitation
    inputs = torch.from_numpy(config.network.encode(decisions.observations, config.table))
    illegal, actions = (
        torch.from_numpy(decisions.action_masks == 0),
        torch.tensor(decisions.actions),
    )
    module.eval()

    def logits(rows: torch.Tensor) -> torch.Tensor:
        return module(inputs[rows]).masked_fill(illegal[rows], MASKED_LOGIT)

    # One block from the end, as decisions of the same hand would give each other away.
    split = len(actions) - int(_HELD_OUT * len(actions))
    held = torch.arange(split if split < len(actions) else 0, len(actions))
    optimiser = torch.optim.AdamW(module.parameters(), settings.learning_rate)
    generator = torch.Generator().manual_seed(config.seed)
    least, best, waited = math.inf, copy.deepcopy(module.state_dict()), 0
    for _ in range(settings.epochs):
        for rows in torch.randperm(split, generator=generator).split(settings.minibatch):
            optimiser.zero_grad()
            nn.functional.cross_entropy(logits(rows), actions[rows]).backward()
            optimiser.step()
        with torch.no_grad():
            loss = nn.functional.cross_entropy(logits(held), actions[held]).item()
        if loss < least:
            least, best, waited = loss, copy.deepcopy(module.state_dict()), 0
        elif (waited := waited + 1) == _PATIENCE:
            break
    module.load_state_dict(best)
    with torch.no_grad():
        agreement = (logits(held).argmax(1) == actions[held]).float().mean().item()
    told = f"Imitated {split:,} decisions"
    if split < len(actions):
        told += (
            f"; the likeliest action is the recorded one in {agreement:.0%} of {len(held):,} more"
        )
    log.info(told)
