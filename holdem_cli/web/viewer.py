"""The server's routes for a history, and what they send of one hand."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from holdem_arena import Review
from holdem_arena.reports.sheets import printable
from holdem_cli.table.archive import Archive, name_key
from holdem_cli.table.history import caveat, heading, timeline_of
from holdem_cli.table.search import Query
from holdem_cli.web.app import page_app
from holdem_cli.web.messages import timeline_state
from holdem_cli.web.overview import Overview
from holdem_cli.web.reviewed import Reviewed
from holdem_env import HoldemError
from holdem_env.arrays import Array

_MOST_TOLD = 20  # of the files that were left out


def _whole(query: QueryParams, key: str) -> int:
    try:
        return int(query.get(key, 0))
    except ValueError:
        raise HoldemError(f"{key} must be a whole number") from None


def _query(query: QueryParams) -> Query:
    return Query(**{key: query[key] for key in Query._fields if key in query})


class _Viewer:
    """Each route answers None for what it cannot know until more hands have been read."""

    def __init__(self, archive: Archive, root: Path, review: Review | None) -> None:
        self._archive, self._opened = archive, root
        self.reviewed = Reviewed(archive, review)
        self.overview = Overview(archive, self.reviewed.costs)

    def state(self, _: QueryParams) -> dict[str, Any]:
        reading, left_out = not self._archive.is_read(), self._archive.left_out
        more = len(left_out) - _MOST_TOLD
        return {
            "mode": "history",
            "file": printable(self._opened.name),
            "hands": len(self._archive),
            "reading": reading,
            "left_out": [*map(printable, left_out[:_MOST_TOLD]), *[f"{more:,} more"] * (more > 0)],
        }

    def _file_name(self, path: Path | None) -> str:
        """From the folder that was opened. A bookmark keeps it, as places change with new files."""
        inside = path and self._opened in path.parents
        return printable(path.relative_to(self._opened).as_posix()) if path and inside else ""

    def _namesakes(self, file: str, name: str) -> Array:
        files = [
            n for path, n in self._archive.files.copy().items() if self._file_name(path) == file
        ]
        (places,) = np.nonzero((hands := self._archive.hands)["name"] == name_key(name))
        return places[np.isin(hands["file"][places], files)] + 1

    def hand(self, query: QueryParams) -> dict[str, Any] | None:
        """With `listed`, its neighbours are those in the list that the query gives."""
        place, is_read = _whole(query, "place"), self._archive.is_read(0)
        if not 1 <= place <= len(self._archive):
            if is_read:
                raise HoldemError(f"There is no hand {place:,}: there are {len(self._archive):,}.")
            return None
        timeline = timeline_of(replay := self._archive.replay(place))
        file, name = self._file_name(replay.path), printable(replay.name)
        copy = int(np.searchsorted(self._namesakes(file, replay.name), place))
        found: dict[str, Any] = {
            "name": name,
            "bookmark": {"file": file, "hand": name, "copy": copy},
            "source": printable(f"{replay.path.name}, line {replay.line:,}" if replay.path else ""),
            "caveat": caveat(replay),
            "listed": self.overview.around(_query(query), place) if "listed" in query else None,
            "frames": [],
        }
        if timeline:
            found["decisions"] = self.reviewed.decisions(place, replay, timeline)
            found |= {"title": heading(replay, timeline), **timeline_state(timeline)}
        return found

    def bookmark(self, query: QueryParams) -> dict[str, Any] | None:
        is_read, copy = self._archive.is_read(0), _whole(query, "copy")
        places = self._namesakes(query.get("file", ""), query.get("hand", "")).tolist()
        place = places[copy] if 0 <= copy < len(places) else None
        return {"place": place} if place or is_read else None

    def place(self, query: QueryParams) -> dict[str, Any] | None:
        """Where the hand with this number is. Of several, one in the file of the hand `near`."""
        is_read, hands, key = (
            self._archive.is_read(0),
            self._archive.hands,
            name_key(query.get("name", "")),
        )
        near = min(max(_whole(query, "near"), 1), len(hands)) - 1
        (found,) = np.nonzero((named := hands["name"] == key) | (hands["number"] == key))
        keys = abs(found - near), ~named[found], hands["file"][found] != hands["file"][near]
        place = int(found[np.lexsort(keys)[0]]) + 1 if len(found) else None
        return {"place": place} if place or is_read else None


def history_app(archive: Archive, root: Path, review: Review | None = None) -> ASGIApp:
    """The page and the routes for the hands of a file or folder. A hand's `place` is from 1."""
    viewer = _Viewer(archive, root, review)
    overview = viewer.overview

    def route(name: str, answer: Callable[[QueryParams], Any], needs_all: bool = False) -> Route:
        def endpoint(request: Request) -> Response:
            found = None if needs_all and not archive.is_read() else answer(request.query_params)
            if found is None:
                archive.is_read()  # so that the page does not ask again at once
                return JSONResponse({"read": len(archive)}, 202)
            return JSONResponse(found)

        return Route(f"/api/{name}", endpoint)

    def hands(query: QueryParams) -> dict[str, Any]:
        return overview.hands(_query(query), _whole(query, "at"), _whole(query, "place"))

    def players(query: QueryParams) -> dict[str, Any]:
        rising = query.get("rising") == "true"
        return overview.players(query.get("find", ""), query.get("sort", "hands"), rising)

    return page_app(
        route("state", viewer.state),
        route("hand", viewer.hand),
        route("bookmark", viewer.bookmark),
        route("place", viewer.place),
        route("grid", lambda q: viewer.reviewed.grid(_whole(q, "place"), _whole(q, "number"))),
        route("menus", lambda _: overview.menus(), needs_all=True),
        route("hands", hands, needs_all=True),
        route("players", players, needs_all=True),
    )
