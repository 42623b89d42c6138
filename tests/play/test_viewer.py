import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from holdem_cli.table.history import read_replays

if not all(map(find_spec, ("starlette", "uvicorn", "playwright"))):
    pytest.skip("needs the web extra and playwright", allow_module_level=True)

from playwright.sync_api import expect

from holdem_cli.web.viewer import history_app
from tests.play.browsing import PATIENCE, drawn_cards

HANDS = Path(__file__).with_name("hands.phhs")


@pytest.fixture
def viewer(visit):
    """The page with the first hand of a file on it."""
    page = visit(history_app(read_replays(HANDS), HANDS.name))
    expect(page).to_have_url(re.compile(r"#1\.0$"))
    return page


def test_the_page_steps_through_a_history(viewer):
    page = viewer
    expect(page.locator(".name").first).to_have_text('<img src=x onerror="document.title=1">')
    assert page.locator("main img").count() == 0
    assert drawn_cards(page) == ["As", "Ks"]
    # The address lags the keys, so they end on a step that they have not passed on the way.
    for key in ["ArrowRight"] * 3 + ["ArrowLeft"] + ["ArrowRight"] * 2:
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"#1\.4$"))
    page.reload()
    expect(page.locator(".total b")).to_have_text("1.50")
    assert drawn_cards(page, ".board") == ["Kd", "7h", "2c"]
    page.click("#run")
    expect(page.locator("#hand-number")).not_to_have_value("1")
    page.fill("#hand-number", "99")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Skipped")
    page.click("#previous-hand")
    expect(page.locator("#notice")).to_contain_text("p1 cbr 3")
    assert drawn_cards(page) == ["2c", "2d", "3c", "3d"]


def test_playback_stops_for_a_number_to_be_typed(viewer):
    viewer.clock.install()
    viewer.clock.pause_at(viewer.evaluate("Date.now()") / 1000 + 10 * PATIENCE)
    viewer.keyboard.press("End")
    viewer.click("#run")
    expect(viewer.locator("#run")).to_have_text("Pause")
    viewer.fill("#hand-number", "4")
    viewer.clock.run_for(60_000)
    assert viewer.input_value("#hand-number") == "4"
    assert viewer.inner_text("#run") == "Play"


def test_keys_pressed_while_a_hand_loads_act_on_that_hand(viewer):
    held = []
    viewer.route("**/api/hands/2", lambda route: held.append(route))
    for key in ("End", "ArrowRight", "ArrowRight", "ArrowRight"):
        viewer.keyboard.press(key)
    assert viewer.input_value("#hand-number") == "2"
    while not held:
        viewer.wait_for_timeout(10)
    held[0].continue_()
    expect(viewer).to_have_url(re.compile(r"#2\.2$"))
