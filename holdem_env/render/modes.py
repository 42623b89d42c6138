"""The render modes that the environments share."""

import warnings
from typing import Any

from holdem_env.errors import ConfigError
from holdem_env.game.view import View
from holdem_env.render.text import render_text

RENDER_MODES = ["ansi", "human", "rgb_array"]


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ConfigError(f"render_mode must be None or one of {RENDER_MODES}, not {mode!r}")
    return mode


def render(view: View, mode: str | None) -> Any:
    if mode == "ansi":
        return render_text(view)
    if mode == "rgb_array":
        from holdem_env.render.picture import render_picture  # Pillow loads only for those who draw

        return render_picture(view)
    if mode == "human":
        print(render_text(view), end="\n\n")
    else:
        warnings.warn("render() does nothing without a render_mode", stacklevel=3)
    return None
