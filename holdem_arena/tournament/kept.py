"""The small files in which a tournament's folder keeps what its next run needs."""

from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import BaseModel, ValidationError

from holdem_env import HoldemError
from holdem_env.files import read_text, write_atomically

_MAX_BYTES = 50_000_000


class Kept(BaseModel):
    """One such file. Every field has a default, for a folder that does not have it yet."""

    file: ClassVar[str]
    version: Literal[1] = 1

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Raises HoldemError for a file that is damaged, or from a later release."""
        if not (path := folder / cls.file).exists():
            return cls()
        try:
            return cls.model_validate_json(read_text(path, _MAX_BYTES))
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
            raise HoldemError(f"cannot use {path} ({cause}); restore it, or delete it") from None

    def write(self, folder: Path) -> None:
        """Replaces the file, whole or not at all."""
        write_atomically(folder / self.file, self.model_dump_json(indent=1) + "\n")
