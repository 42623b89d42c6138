"""Memory: the decisions that an algorithm keeps to learn from."""

from collections.abc import Mapping
from typing import Any

import torch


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

    def add(self, **columns: torch.Tensor) -> None:
        """Takes in tensors of one length, and keeps each in its own type. `half()` saves room."""
        numbers = self._given + torch.arange(len(next(iter(columns.values()))))
        if self._reservoir:
            drawn = (torch.rand(len(numbers), dtype=torch.float64) * (numbers + 1)).long()
            places = torch.where(numbers < self._size, numbers, drawn)
            (kept,) = torch.where(places < self._size)
        else:
            places, kept = numbers % self._size, torch.arange(len(numbers))[-self._size :]
        for name, rows in columns.items():
            self._column(name, rows)[places[kept]] = rows.detach().to(self._device)[kept]
        self._given += len(numbers)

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
