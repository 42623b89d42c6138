"""The distilling learner: solves some hands, keeps the examples, and fits the network to all."""

import copy
from functools import partial

import numpy as np
import torch

from holdem_agents import SearchAgent
from holdem_agents.cores import prepare_worker
from holdem_agents.networks.policy import MASKED_LOGIT, NetworkPolicy
from holdem_env import ConfigError, Hand
from holdem_env.arrays import Array
from holdem_env.cards.holdings import HOLDINGS
from holdem_env.cards.notation import card_names
from holdem_training.config import TrainConfig
from holdem_training.distil.examples import HOLDINGS_EACH, Examples, examples_from
from holdem_training.learners import LearnerSetup
from holdem_training.sections.values import scheduled
from holdem_training.self_play.optimiser import WhitenedMuon
from holdem_training.self_play.precision import forward
from holdem_training.self_play.rare_boards import rare_boards
from holdem_training.self_play.variety import varied_rules, varied_stacks
from holdem_training.tensors import Parts, flatten, restore

_MOST_KEPT = 300_000  # of the latest examples, which every checkpoint holds
_NEVER = 0.01
_MEASURED_EVERY = 20  # steps, for the optimiser


class _Teacher(SearchAgent):
    """Keeps to the blueprint's flop, as flops take long to solve and vary most."""

    first_street = 2


def solved(config: TrainConfig, blueprint: NetworkPolicy, part: tuple[int, int]) -> list[Examples]:
    """Depends on its arguments alone, so it gives the same in any process."""
    prepare_worker()
    settings, rng, found = config.distil, np.random.default_rng((config.seed, *part)), []
    teacher = _Teacher(blueprint, config.table, settings.effort)
    for _ in range(settings.hands):
        table = varied_rules(config.table, settings, rng)
        (stacks,) = varied_stacks(table, 1, settings, rng).tolist()
        rare = rng.random() < settings.rare_boards
        board = card_names(rare_boards(1, rng)[0, : table.streets + 1].tolist()) if rare else None
        hand = Hand(table, int(rng.integers(2**63)), stacks=stacks, board=board)
        found.append(examples_from(hand, teacher, blueprint, rng, same_cards=rare))
    return [each for each in found if each]


class Distil:
    """A `Learner`. The agent that the run starts from stays the teacher's blueprint throughout."""

    def __init__(self, setup: LearnerSetup) -> None:
        self._config = config = setup.config
        if config.init is None or config.table.num_players != 2 or config.table.streets < 3:
            raise ConfigError(
                'algorithm = "distil" needs `init`, the agent that search is added to, and a '
                "heads-up table with a turn"
            )
        module = setup.start.module if setup.start else config.network.build(config.table)
        self._blueprint = NetworkPolicy(copy.deepcopy(module), config.table, config.network)
        self._student, self._workers = module.to(setup.device), setup.workers
        self._optimiser = WhitenedMuon(self._student, mixed=True)
        self._examples: Examples | None = None

    def _loss(self, examples: Examples, rng: np.random.Generator) -> tuple[Array, torch.Tensor]:
        """A minibatch's inputs, and the KL divergence from the teacher on it, with the penalty."""
        config, size = self._config, self._config.distil.minibatch
        rows, picks = (
            rng.integers(len(examples.masks), size=size),
            rng.integers(HOLDINGS_EACH, size=size),
        )
        observations = examples.observations[rows]
        observations[np.arange(size)[:, None], HOLDINGS[examples.holdings[rows, picks]]] = 1
        inputs = config.network.encode(observations, config.table)
        logits = forward(self._student, inputs, mixed=True)
        illegal = torch.from_numpy(examples.masks[rows] == 0).to(logits.device)
        wanted = torch.from_numpy(examples.chances[rows, picks]).to(logits)
        found = logits.masked_fill(illegal, MASKED_LOGIT).log_softmax(1)
        divergence = torch.nn.functional.kl_div(found, wanted, reduction="batchmean")
        # The divergence alone has it hedge between spots that it cannot tell apart, at a loss.
        blunders = (found.exp() * (wanted < _NEVER)).sum(1).mean()
        return inputs, divergence + config.distil.blunder_penalty * blunders

    def iterate(self, iteration: int, progress: float) -> tuple[int, dict[str, float]]:
        """The more hands there are, the longer it learns, so that all of them count about alike."""
        config, settings = self._config, self._config.distil
        parts = [(iteration, shard) for shard in range(settings.shards)]
        work = partial(solved, config, self._blueprint)
        shards = dict(
            self._workers.map(work, parts) if self._workers else enumerate(map(work, parts))
        )
        new = _joined([each for shard in range(settings.shards) for each in shards[shard]])
        self._examples = _joined([self._examples, new] if self._examples else [new])

        rng = np.random.default_rng((config.seed, iteration, settings.shards))
        figures = {"loss_on_new": self._loss(new, rng)[1].item()}
        decisions = (iteration + 1) * settings.shards * settings.hands * settings.samples
        for step in range(-(-decisions // settings.minibatch)):
            inputs, loss = self._loss(self._examples, rng)
            if step % _MEASURED_EVERY == 0:
                self._optimiser.measure([inputs])
            self._optimiser.descend(loss, scheduled(settings.learning_rate, progress))
        return decisions, figures | {"loss": loss.item()}

    def agent(self) -> NetworkPolicy:
        """A copy of the student."""
        module = copy.deepcopy(self._student).cpu()
        return NetworkPolicy(module, self._config.table, self._config.network)

    def _parts(self) -> Parts:
        modules = {"blueprint": self._blueprint.module, "student": self._student}
        return {**modules, "optimiser": self._optimiser}

    def arrays(self) -> dict[str, Array]:
        """The networks, the optimiser and the examples."""
        return flatten(self._parts()) | (self._examples._asdict() if self._examples else {})

    def restore(self, arrays: dict[str, Array]) -> None:
        """Undoes `arrays`."""
        restore(self._parts(), arrays)
        if "masks" in arrays:
            self._examples = Examples(*(arrays[name] for name in Examples._fields))


def _joined(examples: list[Examples]) -> Examples:
    if not examples:
        raise ConfigError("no hand at this table gave the teacher a decision; use deeper stacks")
    return Examples(*(np.concatenate(each)[-_MOST_KEPT:] for each in zip(*examples, strict=True)))
