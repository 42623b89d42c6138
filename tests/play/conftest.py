"""The browser for the page's tests. It is imported late: the other tests need no extra."""

import contextlib

import pytest


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    from tests.play.browsing import FIREFOX, FLAGS, PATIENCE, find_browser

    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        if FIREFOX:
            calm = {"ui.prefersReducedMotion": 1}
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=calm
            )
        elif path := find_browser():
            yield playwright.chromium.launch(executable_path=path, args=FLAGS)
        else:
            pytest.skip("no Chromium or Chrome on PATH")


def new_page(browser):
    from tests.play.browsing import PATIENCE

    motion = "reduce" if browser.browser_type.name == "chromium" else "null"  # Firefox has its own
    page = browser.new_context(reduced_motion=motion).new_page()
    page.context.set_default_timeout(1000 * PATIENCE)
    page.context.add_init_script("try { localStorage.speed = 0 } catch {}")
    return page


@pytest.fixture(scope="module")
def shared_page(browser):
    """Opening a window costs more than most tests do."""
    return new_page(browser)


@pytest.fixture
def visit(browser, shared_page):
    """Opens an app's page. A script error, or a request to any other server, fails the test.

    A test that sets the clock needs `own_window`, since that cannot be undone.
    """
    from tests.play.browsing import LAPTOP, serving

    problems = []
    with contextlib.ExitStack() as stack:

        def opened(app, viewport=LAPTOP, own_window=False):
            url = stack.enter_context(serving(app))
            page = new_page(browser) if own_window else shared_page
            if own_window:
                stack.callback(page.context.close)
            else:
                stack.callback(page.goto, "about:blank")
                stack.callback(page.evaluate, "localStorage.clear(); sessionStorage.clear()")
            listeners = {
                "pageerror": lambda error: problems.append(error),
                "request": lambda sent: sent.url.startswith(url) or problems.append(sent.url),
            }
            for event, listener in listeners.items():
                page.on(event, listener)
                stack.callback(page.remove_listener, event, listener)
            page.set_viewport_size(viewport)
            page.goto(url)
            return page

        yield opened
    assert not problems
