"""A small transformer that reads the hand as tokens, and is told nothing else about poker.

holdem train examples/transformer.toml --network examples/transformer.py:Transformer --out runs/t
holdem exploit runs/t --network examples/transformer.py:Transformer
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from holdem_env import Token

WIDTH, HEADS, COLUMNS = 48, 4, 5
SHORT = 11  # tokens. Most decisions have no more, and are spared the padding of the others


def describe(tokens: Tensor) -> Tensor:
    """Each token as 38 numbers. Here its value is a card, or else big blinds."""
    mask, kind, position, street, value = tokens.unbind(-1)
    is_card = (kind == Token.HOLE) | (kind == Token.BOARD)
    rank, suit = value // 4, value % 4
    choices = [(kind, len(Token), mask), (street, 4, mask), (rank, 13, is_card), (suit, 4, is_card)]
    is_own, is_last = position == position[:, :1], mask.flip(1).cumsum(1).flip(1) == 1
    numbers = [is_card * (rank / 6 - 1), ~is_card * value.log1p(), is_own, is_last]
    one_hots = [
        (x[..., None] == torch.arange(n, device=x.device)) * on[..., None] for x, n, on in choices
    ]
    return torch.cat([*one_hots, torch.stack(numbers, -1)], -1)


class Block(nn.Module):
    """Attention and a perceptron, for as many tokens as ask."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key_value = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        self.mix = nn.Sequential(
            nn.Linear(2 * WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, asking: Tensor, tokens: Tensor, mask: Tensor) -> Tensor:
        """`mask` is False for the padding among the `tokens`."""
        parts = self.query(asking), *self.key_value(tokens).chunk(2, -1)
        by_head = [each.unflatten(-1, (HEADS, -1)).transpose(1, 2) for each in parts]
        heard = functional.scaled_dot_product_attention(*by_head, attn_mask=mask[:, None, None])
        return asking + self.mix(torch.cat([asking, heard.transpose(1, 2).flatten(2)], -1))


class Transformer(nn.Module):
    """Two blocks. The action is read from the two hole cards, which are the first tokens."""

    def __init__(self, inputs: int, actions: int) -> None:
        super().__init__()
        self.embed, self.first, self.last = nn.Linear(38, WIDTH), Block(), Block()
        self.head = nn.Sequential(nn.Linear(2 * WIDTH, 96), nn.ReLU(), nn.Linear(96, actions))

    def _logits(self, tokens: Tensor) -> Tensor:
        mask = tokens[..., 0] > 0
        mask[:, 0] = True  # the row of zeros with which a network is tried out
        seen = self.embed(describe(tokens))
        seen = self.first(seen, seen, mask)
        return self.head(self.last(seen[:, :2], seen, mask).flatten(1)).float()

    def forward(self, inputs: Tensor) -> Tensor:
        """A logit for each action, from rows of flattened tokens."""
        tokens = inputs.unflatten(1, (-1, COLUMNS))
        lengths = tokens[..., 0].sum(1).clamp(min=2)
        groups = [
            rows
            for part in (lengths <= SHORT, lengths > SHORT)
            if len(rows := part.argwhere()[:, 0])
        ]
        logits = [self._logits(tokens[rows, : int(lengths[rows].max())]) for rows in groups]
        return torch.cat(logits)[torch.cat(groups).argsort()]
