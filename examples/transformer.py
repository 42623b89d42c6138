"""A small transformer that reads the hand as tokens, and is told nothing else about poker.

holdem train examples/transformer.toml --network examples/transformer.py:Transformer --out runs/t
holdem exploit runs/t --network examples/transformer.py:Transformer
"""

import torch
from torch import Tensor, nn

from holdem_env import Token

WIDTH, HEADS, COLUMNS = 32, 2, 5
LENGTHS = torch.tensor([9, 14, 20])  # hands go in groups, so that short ones have little padding


def describe(tokens: Tensor) -> Tensor:
    """Each token as 38 numbers. Here its value is a card, or else big blinds."""
    mask, kind, position, street, value = tokens.unbind(-1)
    is_card = (kind == Token.HOLE) | (kind == Token.BOARD)
    card, out = (value * is_card).long(), tokens.new_zeros(*mask.shape, 38)
    ones = [kind.long(), 13 + street.long(), (17 + card // 4) * is_card, (30 + card % 4) * is_card]
    out.scatter_(-1, torch.stack(ones, -1), 1.0)
    is_own, is_last = position == position[:, :1], mask.cumsum(1) == mask.sum(1, keepdim=True)
    numbers = [is_card * (card / 25 - 1), ~is_card * value.log1p(), is_own, is_last]
    out[..., 34:] = torch.stack(numbers, -1)
    return out


class Block(nn.Module):
    """Attention and a perceptron, for as many tokens as ask."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key_value = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        self.mix = nn.Sequential(
            nn.Linear(2 * WIDTH, 2 * WIDTH), nn.ReLU(inplace=True), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, asking: Tensor, tokens: Tensor, barred: Tensor) -> Tensor:
        """`barred` is very negative for the padding among the `tokens`."""
        parts = self.query(asking), *self.key_value(tokens).chunk(2, -1)
        query, key, value = (each.unflatten(-1, (HEADS, -1)).transpose(1, 2) for each in parts)
        # By hand and in float32, which on a CPU is several times faster for so few tokens.
        with torch.autocast(asking.device.type, enabled=False):
            scores = query.float() @ key.float().mT / query.shape[-1] ** 0.5 + barred
            heard = (scores.softmax(-1) @ value.float()).transpose(1, 2).flatten(2)
        return asking + self.mix(torch.cat([asking, heard.to(asking.dtype)], -1))


class Transformer(nn.Module):
    """Two blocks. The action is read from the two hole cards, which are the first tokens."""

    def __init__(self, inputs: int, actions: int) -> None:
        super().__init__()
        self.embed, self.first, self.last = nn.Linear(38, WIDTH), Block(), Block()
        self.head = nn.Sequential(nn.Linear(2 * WIDTH, 96), nn.ReLU(), nn.Linear(96, actions))

    def _logits(self, tokens: Tensor) -> Tensor:
        seen, barred = self.embed(describe(tokens)), 1e4 * (tokens[:, None, None, :, 0] - 1)
        seen = self.first(seen, seen, barred)
        return self.head(self.last(seen[:, :2], seen, barred).flatten(1))

    def forward(self, inputs: Tensor) -> Tensor:
        """A logit for each action, from rows of flattened tokens."""
        tokens = inputs.unflatten(1, (-1, COLUMNS))
        lengths = tokens[..., 0].sum(1).long().clamp(min=2)
        group = torch.bucketize(lengths, LENGTHS.to(lengths.device))
        groups = [(group == each).argwhere()[:, 0] for each in group.unique()]
        logits = [self._logits(tokens[rows, : lengths[rows].max()]) for rows in groups]
        return torch.cat(logits)[torch.cat(groups).argsort()]
