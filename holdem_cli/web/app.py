"""The server's routes for a session, and the page's files."""

import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Literal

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


def _play(session: Session, move: Move) -> Response:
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
    return JSONResponse(messages.play_state(session, 0 if move.action == "deal" else move.turn[1]))


def play_app(session: Session) -> ASGIApp:
    """The page and the routes for playing the session."""
    lock = threading.Lock()

    def state(_: Request) -> Response:
        with lock:
            return JSONResponse(messages.play_state(session))

    def play(move: Move) -> Response:
        with lock:
            return _play(session, move)

    async def move(request: Request) -> Response:
        try:
            wanted = Move.model_validate_json(await request.body())
        except ValidationError:
            return refusal(400, "a move holds a turn, an action and, to raise, a whole amount")
        return await run_in_threadpool(play, wanted)

    def hint(_: Request) -> Response:
        with lock:
            choices = [asdict(choice) for choice in session.hint()]
            return JSONResponse({"turn": messages.turn(session), "choices": choices})

    def download(_: Request) -> Response:
        with lock:
            attachment = {"Content-Disposition": 'attachment; filename="session.phhs"'}
            return Response(session.history(), headers=attachment, media_type="text/plain")

    return page_app(
        Route("/api/state", state),
        Route("/api/move", move, methods=["POST"]),
        Route("/api/hint", hint),
        Route("/api/session.phhs", download),
    )
