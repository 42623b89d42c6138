"""Takes docs/images/hands.png of a recorded match: `python -m tests.play.screenshot_hands FILE`."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from holdem_cli.table.archive import Archive
from holdem_cli.web.viewer import history_app
from holdem_env.histories import read_histories
from tests.play.browsing import FLAGS, PATIENCE, find_browser, serving

OUT = Path(__file__).parents[2] / "docs" / "images" / "hands.png"


def main(path):
    app = history_app(Archive(read_histories(path)), path)
    with sync_playwright() as playwright, serving(app) as url:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=FLAGS)
        page = browser.new_page(viewport={"width": 1160, "height": 600})
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(url)
        page.click("#open-hands")
        page.select_option("[name=player]", index=1)
        page.select_option("[name=only]", "flop")
        page.select_option("[name=sort]", "pot")
        page.wait_for_selector("#hand-rows[aria-busy=false]")
        picture = Image.open(io.BytesIO(page.locator("#overview").screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(OUT, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
