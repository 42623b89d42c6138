"""Takes docs/images/table.png: `python -m tests.play.screenshot [AGENT ...]`."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from holdem_cli.table.lineup import start_session
from holdem_cli.web.app import play_app
from holdem_env import TableConfig, choose_action, rank_hand
from tests.play.browsing import FLAGS, find_browser, serving, settle, wait_for_layout

OUT = Path(__file__).parents[2] / "docs" / "images" / "table.png"


def worth_showing(hand):
    """A bet to answer after the flop, with a made hand and three or more players in."""
    if hand.street not in (1, 2) or not (hand.legal.can_fold and hand.legal.raise_to):
        return False
    made = rank_hand([*hand.hole_cards[0], *hand.board]).category not in ("high card", "pair")
    return made and hand.status.count("active") >= 3 and "all_in" not in hand.status


def main(agents):
    session = start_session(TableConfig.load("six-max"), agents, seed=1)
    while session.opponent_to_act or session.number < 12 or not worth_showing(session.hand):
        if session.hand.done:
            session.deal()
        elif session.opponent_to_act:
            session.advance()
        else:
            session.act(choose_action(session.adviser.agent, session.hand, session._moves))
    with sync_playwright() as playwright, serving(play_app(session)) as url:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 760}, reduced_motion="reduce")
        page.goto(url)
        settle(page)
        page.keyboard.press("4")
        page.keyboard.press("h")
        page.wait_for_selector(".choice")
        wait_for_layout(page)
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    palette = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3)
    picture.quantize(palette=palette).save(OUT, optimize=True)  # dithered, to keep it small


if __name__ == "__main__":
    main(sys.argv[1:])
