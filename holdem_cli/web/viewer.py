"""The server's routes for a history file, and what they send of one hand."""

from collections.abc import Callable, Sequence
from typing import Any

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from holdem_arena.reports.sheets import printable
from holdem_cli.table.history import caveat, heading, timeline_of
from holdem_cli.table.search import Query
from holdem_cli.web.app import page_app, refusal
from holdem_cli.web.messages import timeline_state
from holdem_cli.web.overview import Overview
from holdem_env import HoldemError
from holdem_env.histories import Replay


def _replayed_hand(replay: Replay) -> dict[str, Any]:
    timeline = timeline_of(replay)
    told = (
        {"title": heading(replay, timeline), **timeline_state(timeline)}
        if timeline
        else {"frames": []}
    )
    source = f"{replay.path.name}, line {replay.line:,}" if replay.path else ""
    return {
        "name": printable(replay.name),
        "source": printable(source),
        "caveat": caveat(replay),
        **told,
    }


def _place_of(replays: Sequence[Replay], name: str, near: int) -> int | None:
    """Where the hand with this number is. Of several, the one in the file of the hand `near`."""
    here = replays[max(1, min(near, len(replays))) - 1].path
    places = [at for at, replay in enumerate(replays, 1) if printable(replay.name) == name]
    return min(places, key=lambda at: (replays[at - 1].path != here, abs(at - near)), default=None)


def _whole(query: QueryParams, key: str) -> int:
    try:
        return int(query.get(key, 0))
    except ValueError:
        raise HoldemError(f"{key} must be a whole number") from None


def history_app(replays: Sequence[Replay], file_name: str) -> ASGIApp:
    """The page and the routes for a file's hands. A route's `number` is a place, from 1."""
    overview = Overview(replays)

    def state(_: Request) -> Response:
        return JSONResponse({"mode": "history", "file": file_name, "hands": len(replays)})

    def hand(request: Request) -> Response:
        if not 1 <= (number := request.path_params["number"]) <= len(replays):
            return refusal(404, f"the file has hands 1 to {len(replays)}")
        return JSONResponse(_replayed_hand(replays[number - 1]))

    def place(request: Request) -> Response:
        query = request.query_params
        found = _place_of(replays, query.get("name", ""), _whole(query, "near"))
        return JSONResponse({"place": found})

    def hands(query: QueryParams) -> dict[str, Any]:
        wanted = Query(**{key: query[key] for key in Query._fields if key in query})
        return overview.hands(wanted, _whole(query, "at"), _whole(query, "place"))

    def players(query: QueryParams) -> dict[str, Any]:
        rising = query.get("rising") == "true"
        return overview.players(query.get("find", ""), query.get("sort", "hands"), rising)

    def once_summarised(path: str, answer: Callable[[QueryParams], dict[str, Any]]) -> Route:
        def endpoint(request: Request) -> Response:
            if (progress := overview.progress()) is not None:
                return JSONResponse({"progress": progress}, 202)
            return JSONResponse(answer(request.query_params))

        return Route(path, endpoint)

    return page_app(
        Route("/api/state", state),
        Route("/api/hands/{number:int}", hand),
        Route("/api/place", place),
        once_summarised("/api/menus", lambda _: overview.menus()),
        once_summarised("/api/hands", hands),
        once_summarised("/api/players", players),
    )
