"""The server's routes for a session, and the page's files."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, StrictInt, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from holdem_cli.table.session import Session
from holdem_cli.web import messages
from holdem_cli.web.guard import Guard
from holdem_env import HoldemError, RaiseTo

_STATIC = Path(__file__).parent / "static"
# Stated here, since some systems' own tables call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class Move(BaseModel):
    """`advance` lets one opponent act; `deal` starts the next hand."""

    turn: tuple[StrictInt, StrictInt, str]
    action: Literal["fold", "call", "raise", "advance", "deal"]
    amount: StrictInt = 0


def refusal(status: int, text: str) -> Response:
    """An answer that the page shows as a notice."""
    return JSONResponse({"error": text}, status)


def _file(path: Path) -> Route:
    url = "/" if path.name == "index.html" else f"/{path.name}"
    return Route(url, lambda _: Response(path.read_bytes(), media_type=_TYPES[path.suffix]))


def page_app(*routes: Route) -> ASGIApp:
    """The page's files and these routes, behind the guard."""
    files = [_file(path) for path in _STATIC.iterdir() if path.suffix in _TYPES]
    refused = {HoldemError: lambda _, error: refusal(400, str(error))}
    return Guard(Starlette(routes=[*routes, *files], exception_handlers=refused))


class _Table:
    """The routes of one session. Moves wait for moves and hints for hints, and nothing else waits.

    They wait in the event loop, so that a queue of them cannot use up the server's threads.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._moving, self._advising = asyncio.Lock(), asyncio.Lock()
        self._hint: dict[str, Any] = {}  # the latest, for other tabs and for a reload

    def state(self, _: Request) -> Response:
        with self._session.lock:
            return JSONResponse(messages.play_state(self._session))

    def turn(self, _: Request) -> Response:
        with self._session.lock:
            return JSONResponse({"turn": messages.turn(self._session)})

    def download(self, _: Request) -> Response:
        attachment = {"Content-Disposition": 'attachment; filename="session.phhs"'}
        with self._session.lock:
            return Response(self._session.history(), headers=attachment, media_type="text/plain")

    async def move(self, request: Request) -> Response:
        try:
            wanted = Move.model_validate_json(await request.body())
        except ValidationError:
            return refusal(400, "a move holds a turn, an action and, to raise, a whole amount")
        async with self._moving:
            return await run_in_threadpool(self._play, wanted)

    def _play(self, move: Move) -> Response:
        session = self._session
        if move.turn != messages.turn(session):
            return refusal(409, "the table has moved on")
        plays: dict[str, Callable[[], None]] = {
            "fold": lambda: session.act(0),
            "call": lambda: session.act(1),
            "raise": lambda: session.act(RaiseTo(move.amount)),
            "advance": session.advance,
            "deal": session.deal,
        }
        plays[move.action]()
        first = 0 if move.action == "deal" else move.turn[1]
        return JSONResponse(messages.play_state(session, first))

    async def hint(self, request: Request) -> Response:
        async with self._advising:
            if await request.is_disconnected():
                return refusal(409, "the table has moved on")
            return await run_in_threadpool(self._advise)

    def _advise(self) -> Response:
        with self._session.lock:
            turn, hand = messages.turn(self._session), self._session.hand
        if self._hint.get("turn") != turn:
            choices = [asdict(choice) for choice in self._session.hint(hand)]
            self._hint = {"turn": turn, "choices": choices}
        return JSONResponse(self._hint)


def play_app(session: Session) -> ASGIApp:
    """The page and the routes for playing the session."""
    table = _Table(session)
    return page_app(
        Route("/api/state", table.state),
        Route("/api/turn", table.turn),
        Route("/api/move", table.move, methods=["POST"]),
        Route("/api/hint", table.hint),
        Route("/api/session.phhs", table.download),
    )
