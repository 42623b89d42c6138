"""What a sandboxed entrant may read, reach and use."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from holdem_env.settings import Settings

MEGABYTE = 2**20


class Limits(Settings):
    """Each is for all of an entrant's processes in one match together.

    `memory` and the scratch folder's `disk` are in megabytes. Threads count as `processes`. It
    has one core while we wait for it, and may get `spare_seconds` of CPU time ahead of that.
    """

    memory: Annotated[int, Field(ge=256, le=2**24)] = 2048
    disk: Annotated[int, Field(ge=1, le=2**24)] = 256
    processes: Annotated[int, Field(ge=8, le=10**5)] = 128
    spare_seconds: Annotated[float, Field(gt=0, le=10**9)] = 3.0


@dataclass(frozen=True)
class Rights:
    """All that an entrant has beside the installed programs and packages. Paths are absolute."""

    readable: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()  # even where they lie within something that it may read
    internet: bool = False
    variables: tuple[str, ...] = ()  # the names of those of our environment that it gets
    limits: Limits = field(default_factory=Limits)
