"""What a tournament's report and the terminal's standings say, and that all of it is in view."""

import itertools
import json
import math
import shutil
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from rich.cells import cell_len

from holdem_arena import Cell, run_tournament
from holdem_arena.reports.findings import fault_alerts, summary, verdict
from holdem_arena.reports.page import html_report
from holdem_arena.reports.sheets import Sheet
from holdem_arena.reports.tournament import labels, standings_sheet
from holdem_arena.tournament.leads import leads
from holdem_arena.variance.estimates import Moments
from holdem_cli.standings import print_tournament
from tests.arena.support import write
from tests.conftest import WorkersInThisProcess

V1 = Path(__file__).parents[1] / "release" / "fixtures" / "v1"
LONG = [
    "W" * 200,
    "runs/self-play-with-a-wide-network-seed-1/checkpoints/000004000.safetensors",
    "runs/self-play-with-a-wide-network-seed-2/checkpoints/000004000.safetensors",
    '德州扑克"><b>' * 6,
]
NAMED = [{"name": name, "agent": "raise"} for name in LONG]


def played(keys):
    """A tournament's result, without the seconds that it takes to start a worker."""
    with mock.patch("holdem_arena.tournament.run.LocalWorkers", WorkersInThisProcess):
        return run_tournament(keys | {"secret": "fixed"} if "clock" in keys else keys)


@pytest.fixture(scope="module")
def sit_and_go(tmp_path_factory):
    """Nine entrants, of whom eight knock each other out while the one that never started folds."""
    bot = write(tmp_path_factory.mktemp("bots") / "dead.py", "raise OSError('no' + '-file' * 40)")
    entrants = [{"name": "Dead", "agent": f"{bot}:Bot"}, *NAMED, *["raise"] * 4]
    config = {"format": "freeze-out", "games": 6, "prizes": [50, 30, 20], "entrants": entrants}
    return played(config | {"table": {"stacks": 10}, "clock": {"start": 300}})


@pytest.fixture(scope="module")
def league():
    result = played({"hands": 4, "entrants": [*NAMED, "fold", *["call"] * 10]})
    players = [replace(result.players[0], flagged=True), *result.players[1:]]
    return replace(result, players=players, warnings=(f"{LONG[0]} remembers.",))


def freeze_outs(**keys):
    config = {"format": "freeze-out", "table": {"stacks": 6}, "entrants": ["fold", "raise"]}
    return played(config | keys)


def test_a_lead_is_the_gap_in_the_standings():
    result = played({"hands": 200, "entrants": ["random", "call", "fold"]})
    means = [player.bb_per_100 for player in result.players]
    assert result.leads[0][1].value == pytest.approx(means[0] - means[1])
    # Of two entrants, one loses just what the other wins, so their intervals add up.
    pair = played({"hands": 200, "entrants": ["random", "call"]})
    assert pair.leads[0][1].ci95 == pytest.approx(2 * pair.players[0].ci95)


def test_one_lead_in_twenty_between_equals_is_significant():
    rng = np.random.default_rng(0)

    def significant():
        noise = {(0, 1): 5, (0, 2): 1, (1, 2): 2}
        scores = {g: Moments.of(rng.normal(0, s, (40, 1)) * [1, -1]) for g, s in noise.items()}
        return leads(scores, 3)[0][1].significant

    assert np.mean([significant() for _ in range(1500)]) == pytest.approx(0.05, abs=0.015)


def test_a_few_games_that_agree_decide_nothing_and_more_do():
    few, more = freeze_outs(games=3), freeze_outs(games=10)
    assert few.players[1].mean_prize == more.players[1].mean_prize == 1
    assert verdict(few).startswith("The first two places cannot be told apart: raise leads fold")
    assert verdict(more).startswith("First place is clear")
    assert [row[0] for row in standings_sheet(few).rows] == ["1 (1-2)", "2 (1-2)"]
    assert [row[0] for row in standings_sheet(more).rows] == ["1", "2"]


def test_first_place_is_open_while_anybody_could_hold_it():
    result = played({"hands": 4, "entrants": ["raise", "fold", "fold"]})
    assert verdict(result).startswith("First place is clear")
    assert labels(result) == ["1. raise", "2a. fold", "2b. fold (2)"]
    result.leads[0][2] = Cell(100, 200, False)
    assert verdict(result).endswith("but cannot be told apart from fold (2).")
    level = played({"hands": 4, "entrants": ["fold", "fold"]})
    assert verdict(level).endswith("cannot be told apart: fold and fold (2) are level.")


@pytest.mark.parametrize(
    ("prizes", "said", "score"),
    [
        ([0.007, 0.003], "0.007 for #1 and 0.003 for #2", "0.00700 ± 0.00000"),
        ([25_000], "25,000 for #1.", "25,000 ± 0"),
        ([], "There were no prizes", "1.00 ± 0.00"),
    ],
)
def test_the_prizes_are_stated_and_without_any_the_places_decide(prizes, said, score):
    result = freeze_outs(games=10, prizes=prizes)
    assert said in summary(result)
    assert standings_sheet(result).rows[0] == ["1", "raise", score, "0"]


def test_an_entrant_that_never_started_is_marked_wherever_it_stands(sit_and_go, capsys):
    dead = sit_and_go.players[0]
    assert [(p.failed_starts, p.matches) for p in sit_and_go.players] == [(1, 1)] + [(0, 1)] * 8
    assert dead.rank == 1
    print_tournament(sit_and_go)
    for text in (" ".join(capsys.readouterr().out.split()), html_report(sit_and_go)):
        assert "Did not start: Dead (rank 1)" in text
        assert "told apart: Dead (did not start) leads" in text
        assert text.count("1. Dead (did not start)") >= 3
        assert "50 for #1, 30 for #2 and 20 for #3" in text
        assert "not corrected for luck" in text


def test_some_failed_starts_and_other_faults_are_told_as_such(sit_and_go):
    dead, other, *rest = sit_and_go.players
    players = [replace(dead, matches=5), replace(other, name="Ada", faults={"print": 1200}), *rest]
    result = replace(sit_and_go, players=players)
    absent, faulty = fault_alerts(result)
    assert "Dead (rank 1, in 1 of 5 matches)" in absent and "Ada (1,200)" in faulty
    assert labels(result)[0] == "1. Dead (did not always start)"


@pytest.mark.parametrize("width", [60, 80])
@pytest.mark.parametrize("name", ["sit_and_go", "league"])
def test_the_standings_fit_the_terminal(name, width, request, monkeypatch, capsys):
    result = request.getfixturevalue(name)
    monkeypatch.setenv("COLUMNS", str(width))
    print_tournament(result)
    text = capsys.readouterr().out
    tables = text[text.index("Standings") : text.index("The first two")].splitlines()
    assert max(cell_len(line) for line in tables if not line.startswith("First fault")) <= width
    for rank, player, score, faults in standings_sheet(result).rows:
        words = [rank, player[:4], score]
        assert any(all(w in line for w in words) and line.endswith(faults) for line in tables)
    assert ("\nCross-table" in text) == (len(result.players) <= 12)


def test_columns_that_find_no_room_follow_beside_the_names():
    sheet = Sheet("T", ["Who", "A", "B"], [["Ada Lovelace", "1" * 9, "2" * 9]])
    assert sheet.as_text().splitlines()[-1] == "Ada Lovelace  111111111  222222222"
    first, second = (block.split() for block in sheet.as_text(24).split("\n\n"))
    assert (first[-3:], second[-3:]) == tuple(["Ada", digit * 9, "Lovelace"] for digit in "12")


def test_a_round_robin_says_what_is_corrected_for_luck(league):
    page = html_report(league)
    assert "per 100 hands, corrected for luck" in page and "Totals are corrected for luck" in page


@pytest.mark.parametrize("name", ["tournament", "freeze-outs", "timed-bot"])
def test_a_folder_of_release_1_gets_the_whole_report(name, tmp_path):
    folder = shutil.copytree(V1 / name, tmp_path / name)
    result = run_tournament(folder / "config.toml", folder / "results")
    assert verdict(result) in (folder / "results/report.html").read_text("utf-8")
    stored = json.loads((folder / "results/results.json").read_text())
    assert math.isfinite(stored["leads"][0][1]["ci95"])


@pytest.fixture(scope="module")
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    browsing = pytest.importorskip("tests.play.browsing")
    if (path := browsing.find_browser()) is None:
        pytest.skip("no Chromium or Chrome on PATH")
    with playwright.sync_playwright() as running:
        page = running.chromium.launch(executable_path=path, args=browsing.FLAGS).new_page()
        page.set_default_timeout(1000 * browsing.PATIENCE)
        yield page


def boxes(page, selector):
    script = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    found = page.eval_on_selector_all(selector, script)
    assert found
    return found


@pytest.mark.parametrize("name", ["sit_and_go", "league"])
def test_name_result_interval_and_faults_are_in_view_at_any_width(name, page, request):
    result = request.getfixturevalue(name)
    page.set_content(html_report(result))
    shown = page.locator(".standings tbody :is(th, td)").all_text_contents()
    assert shown == [cell for row in standings_sheet(result).rows for cell in row]
    assert page.locator("tr:has([data-marked])").count() == 1
    for width in (1280, 720, 375, 320):
        page.set_viewport_size({"width": width, "height": 553})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert all(box["right"] <= width for box in boxes(page, ".standings :is(th, td)"))
        assert all(box["width"] >= 70 for box in boxes(page, ".standings .words"))

        ticks = boxes(page, ".chart text")
        assert all(b["height"] >= 12 and b["left"] >= 0 and b["right"] <= width for b in ticks)
        below = boxes(page, ".chart text[text-anchor=middle]")
        assert all(a["right"] < b["left"] for a, b in itertools.pairwise(below))

        page.eval_on_selector_all(".scroll", "all => all.map(each => each.scrollTo(9999, 9999))")
        names = boxes(page, ".wide .words")
        assert all(box["left"] >= 0 and box["right"] <= 0.55 * width for box in names)
        heading, frame = boxes(page, ".heat thead th")[-1], boxes(page, ".scroll:has(.heat)")[0]
        assert heading["top"] >= frame["top"] - 1 and heading["right"] <= width


def test_a_phone_shows_the_whole_table_of_faults(sit_and_go, page):
    page.set_viewport_size({"width": 320, "height": 553})
    page.set_content(html_report(sit_and_go))
    assert all(box["right"] <= 320 for box in boxes(page, "[aria-label=Faults] :is(th, td)"))
    assert "over all opponents" in verdict(sit_and_go) or "level" in verdict(sit_and_go)


def test_nine_long_names_leave_every_table_whole_on_a_laptop(sit_and_go, page):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.set_content(html_report(sit_and_go))
    hidden = page.eval_on_selector_all(".scroll", "a => a.map(e => e.scrollWidth - e.clientWidth)")
    assert hidden == [0] * 4
    headings = page.eval_on_selector_all(".heat thead [title]", "all => all.map(e => e.title)")
    assert headings == [player.name for player in sit_and_go.ranked]


def test_no_two_keys_of_the_chart_look_alike(league, page):
    page.set_content(html_report(league))
    pens = page.eval_on_selector_all(".key svg", "all => all.map(each => each.innerHTML)")
    assert len(set(pens)) == len(pens) == 15
    assert page.locator(".key").last.text_content() == "1 more"
