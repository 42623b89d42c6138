"""The server's routes for a history file, and what they send."""

from collections.abc import Sequence
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from holdem_cli.table.film import title
from holdem_cli.table.history import caveat, film_of
from holdem_cli.web.app import page_app, refusal
from holdem_cli.web.messages import film_state
from holdem_env.histories import Replay


def _replayed_hand(replay: Replay) -> dict[str, Any]:
    film = film_of(replay)
    told = {"title": title(film.table, replay.chip), **film_state(film)} if film else {"frames": []}
    return {"name": replay.name, "caveat": caveat(replay), **told}


def history_app(replays: Sequence[Replay], file_name: str) -> ASGIApp:
    """The page and the routes for stepping through a file's hands."""

    def state(_: Request) -> Response:
        return JSONResponse({"mode": "history", "file": file_name, "hands": len(replays)})

    def hand(request: Request) -> Response:
        if not 1 <= (number := request.path_params["number"]) <= len(replays):
            return refusal(404, f"the file has hands 1 to {len(replays)}")
        return JSONResponse(_replayed_hand(replays[number - 1]))

    return page_app(Route("/api/state", state), Route("/api/hands/{number:int}", hand))
