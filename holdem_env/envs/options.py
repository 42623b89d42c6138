"""The options that the environments share."""

from holdem_env.errors import ConfigError


def substitutes(on_illegal: str) -> bool:
    """Whether an illegal action becomes a check or fold instead of an error."""
    if on_illegal not in ("raise", "check_fold"):
        raise ConfigError(f'on_illegal must be "raise" or "check_fold", not {on_illegal!r}')
    return on_illegal == "check_fold"
