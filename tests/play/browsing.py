"""A real server on loopback and a real browser, for the tests of the page."""

import asyncio
import contextlib
import os
import shutil
import threading
import time

import pytest
from starlette.responses import Response

from holdem_cli.web.server import address, listen, make_server

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-quic",
    "--disable-background-networking",
]
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 375, "height": 667}
# Seconds to wait for anything. A request may have to compile the engine on a busy machine.
PATIENCE = 120
FIREFOX = os.environ.get("FIREFOX")  # its path, to use it in place of Chromium
chromium_only = pytest.mark.skipif(
    bool(FIREFOX), reason="Playwright can neither double-click nor download in a stock Firefox"
)


def find_browser():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextlib.contextmanager
def serving(app):
    server = make_server(app)
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        url = address(listener)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


class Gate:
    """Stops the requests whose path starts with `shut`. They fail or, if it `holds`, wait.

    This is done in the server, because a request can slip past Playwright's `page.route`.
    """

    def __init__(self, app, holds=False):
        self.app, self.holds, self.shut, self.stopped = app, holds, (), 0

    async def __call__(self, scope, receive, send):
        if scope.get("path", "").startswith(self.shut):
            self.stopped += 1
            if not self.holds:
                return await Response(status_code=503)(scope, receive, send)
            deadline = time.monotonic() + PATIENCE
            while self.shut and time.monotonic() < deadline:
                await asyncio.sleep(0.01)
        return await self.app(scope, receive, send)

    def silence(self, page):
        """From when this returns, the table's page no longer learns whose turn it is."""
        self.shut = "/api/turn"
        wait_until(page, lambda: self.stopped)


def settle(page):
    """Waits until the table needs the person, and returns "turn" or "over"."""
    page.wait_for_selector("#controls:is([data-phase=turn], [data-phase=over])")
    return page.get_attribute("#controls", "data-phase")


def wait_for_layout(page):
    """Lets a whole frame pass: the table is fitted to its space only when one is drawn."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def wait_until(page, condition):
    """Keeps the browser's events coming meanwhile."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        page.wait_for_timeout(10)


def drawn_cards(page, within="#table"):
    cards = page.locator(f"{within} .card").evaluate_all("all => all.map(c => c.dataset.card)")
    return [card for card in cards if card != "??"]
