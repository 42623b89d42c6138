"""The kinds of value in a training config."""

from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field

Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Weight: TypeAlias = Annotated[float, Field(ge=0)]
Count: TypeAlias = Annotated[int, Field(ge=1, le=2**20)]


def _schedule(value: Any) -> Any:
    return value if isinstance(value, tuple) else (value, value)


# One number, or the values at the start and at the end of the run.
Schedule: TypeAlias = Annotated[tuple[Weight, Weight], BeforeValidator(_schedule)]


def scheduled(schedule: tuple[float, float], progress: float) -> float:
    """Geometric between two positive values, and otherwise linear."""
    first, last = schedule
    return (
        first * (last / first) ** progress if first and last else first + (last - first) * progress
    )
