"""The errors that a user's input can cause."""


class HoldemError(ValueError):
    """Bad input. The message names the cause, and the command line prints only that."""


class ConfigError(HoldemError):
    """A setting is misspelt, has the wrong type or asks for the impossible."""


class IllegalAction(HoldemError):
    """An action that the rules do not allow now. The game is left as it was."""
