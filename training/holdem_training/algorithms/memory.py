"""Memory: the decisions that an algorithm keeps to learn from."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from holdem_env.arrays import Array


class Memory:
    """Up to `size` rows, each with an entry in every named column.

    Once it is full, a `reservoir` stays an even sample of all that it was ever given. Any other
    memory keeps the latest rows.

    >>> memory = Memory(2, reservoir=False)
    >>> memory.add(rewards=torch.tensor([1.0, 5.0, 5.0]))
    >>> len(memory), memory.sample(3)
    (2, {'rewards': tensor([5., 5., 5.])})
    """

    def __init__(self, size: int, reservoir: bool, device: torch.device | str = "cpu") -> None:
        self._device = device
        self._size, self._reservoir, self._given = size, reservoir, 0
        self._columns: dict[str, torch.Tensor] = {}

    def __len__(self) -> int:
        return min(self._given, self._size)

    def _places(self, count: int) -> tuple[Array, Array]:
        """Where the next so many rows go, each place once, and which of them those are."""
        numbers = self._given + np.arange(count)
        places = numbers % self._size
        if self._reservoir:
            drawn = torch.rand(count, dtype=torch.float64).numpy() * (numbers + 1)
            places = np.where(numbers < self._size, numbers, drawn.astype(np.int64))
        places, last = np.unique(places[::-1], return_index=True)
        return places[places < self._size], count - 1 - last[places < self._size]

    def _put(self, places: Array, columns: Mapping[str, torch.Tensor]) -> None:
        at = torch.as_tensor(places, device=self._device)
        for name, rows in columns.items():
            self._column(name, rows).index_copy_(0, at, rows.detach().to(self._device))

    def add(self, **columns: torch.Tensor) -> None:
        """Takes in tensors of one length, and keeps each in its own type. `half()` saves room."""
        places, kept = self._places(count := len(next(iter(columns.values()))))
        self._put(places, {name: rows[kept] for name, rows in columns.items()})
        self._given += count

    def _column(self, name: str, rows: torch.Tensor) -> torch.Tensor:
        if name not in self._columns:
            self._columns[name] = rows.new_empty((self._size, *rows.shape[1:]), device=self._device)
        return self._columns[name]

    def sample(self, count: int) -> dict[str, torch.Tensor]:
        """So many rows at random, by column. Half precision comes back as single."""
        rows = torch.randint(len(self), (count,)).to(self._device)
        found = {key: own.index_select(0, rows) for key, own in self._columns.items()}
        return {key: own.float() if own.dtype == torch.half else own for key, own in found.items()}

    def state_dict(self) -> dict[str, torch.Tensor]:
        """For a checkpoint."""
        columns = {f"column.{name}": rows[: len(self)] for name, rows in self._columns.items()}
        return columns | {"given": torch.tensor(self._given)}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Undoes `state_dict`."""
        self._given = int(state["given"])
        for key, rows in state.items():
            if key != "given":
                self._column(key.removeprefix("column."), rows)[: len(rows)] = rows


class Averages(Memory):
    """A reservoir with one row for each information state, which holds its mean `targets`.

    A row's `weights` are the sum of those that it was given. So a weighted squared error or
    cross-entropy has the same minimum as over all the rows apart, and far less noise where states
    come again, as in a small game.

    >>> memory, ones = Averages(10), torch.ones(2)
    >>> memory.merge(np.array([7, 7]), weights=ones, targets=torch.tensor([[1.0], [4.0]]))
    >>> len(memory), memory.sample(1)["targets"].item()
    (1, 2.5)
    """

    def __init__(self, size: int, device: torch.device | str = "cpu") -> None:
        super().__init__(size, reservoir=True, device=device)
        self._rows: dict[int, int] = {}  # by key

    def merge(
        self, keys: Array, weights: torch.Tensor, targets: torch.Tensor, **columns: torch.Tensor
    ) -> None:
        """Takes in rows with their `information_keys`. Other columns must follow from the key."""
        keys, first, groups = np.unique(keys.view(np.int64), return_index=True, return_inverse=True)
        at = torch.as_tensor(groups, device=weights.device)
        sums = targets.new_zeros((len(keys), targets.shape[1]))
        sums.index_add_(0, at, weights[:, None] * targets)
        weights = weights.new_zeros(len(keys)).index_add_(0, at, weights)
        rows = np.array([self._rows.get(key, -1) for key in keys.tolist()], np.int64)
        known, unknown = (np.flatnonzero(each).tolist() for each in (rows >= 0, rows < 0))
        if known:
            old, means = rows[known], self._columns["targets"]
            self._columns["weights"][old] += weights[known]
            gaps = sums[known] - weights[known, None] * means[old]
            means[old] += gaps / self._columns["weights"][old, None]
        places, kept = self._places(len(unknown))
        new = np.array(unknown, np.int64)[kept]
        for key in self._columns["keys"][places[places < len(self)]].tolist() if self._rows else ():
            del self._rows[key]
        self._rows.update(zip(keys[new].tolist(), places.tolist(), strict=True))
        own = {
            "keys": torch.as_tensor(keys),
            "weights": weights,
            "targets": sums / weights[:, None],
        }
        self._put(places, {name: each[new] for name, each in own.items()})
        self._put(places, {name: each[first[new]] for name, each in columns.items()})
        self._given += len(unknown)

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Undoes `state_dict`."""
        super().load_state_dict(state)
        keys = self._columns["keys"][: len(self)].tolist() if len(self) else []
        self._rows = {key: row for row, key in enumerate(keys)}
