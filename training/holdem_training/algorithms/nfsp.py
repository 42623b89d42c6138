"""Neural Fictitious Self-Play (Heinrich and Silver, arXiv 1603.01121).

One network learns a best response to the other players by Q-learning. A second learns to imitate
all the best responses so far, and that average is what approaches an equilibrium. In each hand, a
seat plays the best response with a small chance and otherwise the average. Unlike the paper's
players, all seats share the two networks, and a thousand hands are played between updates.
"""

import copy
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field

from holdem_agents import NetworkPolicy
from holdem_env import TableBatch, information_keys
from holdem_training import Algorithm, Averages, Memory, Settings


class NFSPSettings(Settings):
    """By the end of the run, `exploration` and `learning_rate` have fallen evenly to 0."""

    hands: int = Field(1024, ge=2, le=10**6)  # played in an iteration
    anticipation: float = Field(0.3, gt=0, le=1)  # the paper's eta: the share of best responders
    exploration: float = Field(0.2, ge=0, le=1)  # their share of random actions
    updates: int = Field(8, ge=1)  # of each network in an iteration
    minibatch: int = Field(512, ge=1)
    learning_rate: float = Field(4e-3, gt=0)  # the average's
    q_learning_rate: float = Field(3e-3, gt=0)  # falls only to a third: a response must keep up
    transitions: int = Field(20_000, ge=1, le=10**7)  # the latest ones, kept for Q-learning
    reservoir: int = Field(400_000, ge=1, le=10**7)  # information states of the best responses


class Turn(NamedTuple):
    """A decision at each of the tables whose hand is still in play."""

    rows: np.ndarray
    seats: np.ndarray
    inputs: torch.Tensor
    masks: torch.Tensor
    actions: torch.Tensor


def legal_only(outputs: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    """Values or logits, with those of illegal actions far below the rest."""
    return outputs.masked_fill(~masks, -1e4)


class NFSP(Algorithm):
    """The agent is the average."""

    settings: NFSPSettings

    def begin(self) -> None:
        settings = self.settings
        self.batch = TableBatch(self.table, settings.hands)
        self.average, self.q = self.policy_network(), self.network()
        self.average_optimiser = torch.optim.Adam(self.average.parameters(), fused=True)
        self.q_optimiser = torch.optim.Adam(self.q.parameters(), fused=True)
        self.transitions = Memory(settings.transitions, reservoir=False, device=self.device)
        self.responses = Averages(settings.reservoir, self.device)
        self.unit = 0.0  # the big blinds that count as a reward of 1

    def respond(
        self, keys: np.ndarray, inputs: torch.Tensor, masks: torch.Tensor, progress: float
    ) -> torch.Tensor:
        """The chances of the best response, which it also keeps for the average to imitate."""
        best = legal_only(self.q(inputs), masks).argmax(dim=1)
        greedy = torch.nn.functional.one_hot(best, masks.shape[1]).float()
        self.responses.merge(keys, greedy.sum(dim=1), greedy, inputs=inputs.half(), masks=masks)
        share = self.settings.exploration * (1 - progress)
        return (1 - share) * greedy + share * masks / masks.sum(dim=1, keepdim=True)

    @torch.no_grad()
    def play(self, progress: float) -> tuple[list[Turn], np.ndarray]:
        """Plays a hand at every table. Returns the decisions, and the rewards by table and seat."""
        step = self.batch.reset(seed=int(self.rng.integers(2**63)))
        rows, turns, rewards = np.arange(self.settings.hands), [], np.zeros_like(step.rewards)
        responders = np.less(self.rng.random(rewards.shape), self.settings.anticipation)
        while len(rows):
            inputs, seats = self.inputs(step.observations[rows]), step.actors[rows]
            masks = self.tensor(step.action_masks[rows]).bool()
            chances = legal_only(self.average(inputs), masks).softmax(dim=1)
            (best,) = responders[rows, seats].nonzero()
            keys = information_keys(step.observations[rows[best]])
            chances[best] = self.respond(keys, inputs[best], masks[best], progress)
            actions = torch.multinomial(chances, 1)
            turns.append(Turn(rows, seats, inputs.half(), masks, actions))
            step = self.batch.step(actions[:, 0].cpu().numpy(), rows=rows)
            rewards[rows] = step.rewards[rows]
            rows = rows[~step.dones[rows]]
        return turns, rewards

    def remember(self, turns: list[Turn], rewards: np.ndarray) -> int:
        """Keeps each decision with that same seat's next one, or with its reward after its last."""
        inputs, masks, actions = (
            torch.cat([getattr(turn, name) for turn in turns])
            for name in ("inputs", "masks", "actions")
        )
        following, paid = np.zeros(len(inputs), int), np.zeros(len(inputs), np.float32)
        latest, end = np.full(rewards.shape, -1), len(inputs)
        for turn in reversed(turns):
            places = np.arange(end - len(turn.rows), end)
            following[places] = latest[turn.rows, turn.seats]
            paid[places] = rewards[turn.rows, turn.seats] * (following[places] < 0)
            latest[turn.rows, turn.seats], end = places, end - len(places)
        self.transitions.add(
            inputs=inputs,
            actions=actions,
            rewards=self.tensor(paid),
            goes_on=self.tensor(following >= 0),
            next_inputs=inputs[following],
            next_masks=masks[following],
        )
        return len(inputs)

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        settings = self.settings
        turns, rewards = self.play(progress)
        self.unit = self.unit or rewards.std() or 1.0
        decisions = self.remember(turns, rewards / self.unit)

        self.q_optimiser.param_groups[0]["lr"] = settings.q_learning_rate * 3**-progress
        target = copy.deepcopy(self.q)
        for _ in range(settings.updates):
            rows = self.transitions.sample(settings.minibatch)
            with torch.no_grad():
                onward = legal_only(target(rows["next_inputs"]), rows["next_masks"]).amax(dim=1)
            values = self.q(rows["inputs"]).gather(1, rows["actions"])[:, 0]
            q_loss = (values - rows["rewards"] - rows["goes_on"] * onward).square().mean()
            self.q_optimiser.zero_grad()
            q_loss.backward()
            self.q_optimiser.step()
        figures = {"q_loss": q_loss.item()}

        self.average_optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 - progress)
        for _ in range(settings.updates if len(self.responses) else 0):
            rows = self.responses.sample(settings.minibatch)
            logits = legal_only(self.average(rows["inputs"]), rows["masks"])
            loss = torch.nn.functional.cross_entropy(logits, rows["targets"])
            self.average_optimiser.zero_grad()
            loss.backward()
            self.average_optimiser.step()
            figures["average_loss"] = loss.item()
        return decisions, figures

    def agent(self) -> NetworkPolicy:
        return self.agent_from(self.average)
