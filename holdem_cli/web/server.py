"""Serves an app on loopback."""

import contextlib
import os
import socket
import threading
import webbrowser
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from holdem_arena.workers.process import LOOPBACK
from holdem_env import HoldemError

USUAL_PORT = 8642


def listen(port: int | None) -> socket.socket:
    """A socket on the given port; without one, on the usual port or else any that is free."""
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((LOOPBACK, 0))
        reason = os.strerror(error.errno or 0)
        raise HoldemError(f"cannot listen on port {port}: {reason}; try another --port") from None


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


class _Server(uvicorn.Server):
    on_stop: Callable[[], object]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.on_stop()
        await super().shutdown(sockets)


def make_server(app: ASGIApp, on_stop: Callable[[], object] = lambda: None) -> uvicorn.Server:
    """`on_stop` ends whatever a request may be waiting for, before the server waits for those."""
    server = _Server(
        uvicorn.Config(
            app,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
    )
    server.on_stop = on_stop
    return server


def serve(
    app: ASGIApp,
    port: int | None,
    open_browser: bool,
    *notes: str,
    on_stop: Callable[[], object] = lambda: None,
) -> None:
    """Prints the address and the notes, and runs until Ctrl-C."""
    with listen(port) as listener, contextlib.suppress(KeyboardInterrupt):
        opening = f"The table is at {address(listener)}  (Ctrl-C closes it)"
        print(opening, *notes, sep="\n", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address(listener)], daemon=True).start()
        make_server(app, on_stop).run([listener])
