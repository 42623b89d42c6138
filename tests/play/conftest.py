"""The browser for the page's tests. It is imported late: the other tests need no extra."""

import contextlib

import pytest


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    from tests.play.browsing import FLAGS, PATIENCE, find_browser

    expect.set_options(timeout=1000 * PATIENCE)
    if (path := find_browser()) is None:
        pytest.skip("no Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens an app's page. A script error, or a request to any other server, fails the test."""
    from tests.play.browsing import LAPTOP, PATIENCE, serving

    problems = []
    with contextlib.ExitStack() as stack:

        def opened(app, viewport=LAPTOP):
            url = stack.enter_context(serving(app))
            context = browser.new_context(viewport=viewport, reduced_motion="reduce")
            stack.callback(context.close)
            context.set_default_timeout(1000 * PATIENCE)
            context.add_init_script("try { localStorage.speed = 0 } catch {}")
            page = context.new_page()
            page.on("pageerror", lambda error: problems.append(error))
            page.on("request", lambda r: r.url.startswith(url) or problems.append(r.url))
            page.goto(url)
            return page

        yield opened
    assert not problems
