"""Latest: keeps the results that were last used."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Latest(Generic[Value]):
    """A cache of `size` values that threads may share. A pickled one is empty."""

    def __init__(self, size: int) -> None:
        self._size, self._values, self._lock = (
            size,
            OrderedDict[Hashable, Value](),
            threading.Lock(),
        )

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
        value = make()
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                self._values.popitem(last=False)
        return value

    def clear(self) -> None:
        with self._lock:
            self._values.clear()

    def __reduce__(self) -> tuple[object, ...]:
        return Latest, (self._size,)
