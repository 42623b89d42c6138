import json
import re
import shutil
import threading
from importlib.util import find_spec
from pathlib import Path

import pytest

from holdem_arena import review_hands
from holdem_cli.table import archive
from holdem_cli.table.archive import Archive
from holdem_cli.table.history import read_replays as read_folder
from tests.play.histories import LOG, SAMPLES, heads_up, read_replays, write

if not all(map(find_spec, ("starlette", "uvicorn", "playwright"))):
    pytest.skip("needs the web extra and playwright", allow_module_level=True)

from playwright.sync_api import expect

from holdem_cli.web.viewer import history_app
from tests.play.browsing import PATIENCE, Gate, chromium_only, drawn_cards, serving, wait_until
from tests.play.support import fetch

HANDS = Path(__file__).with_name("hands.phhs")


@pytest.fixture
def viewer(visit):
    """The page with the first hand of a file on it."""
    return opened(visit, read_replays(HANDS))


def test_the_page_steps_through_a_history(viewer):
    page = viewer
    expect(page.locator(".name").first).to_have_text('<img src=x onerror="document.title=1">')
    assert page.locator("main img").count() == 0
    assert drawn_cards(page) == ["As", "Ks"]
    # The address lags the keys, so they end on a step that they have not passed on the way.
    for key in ["ArrowRight"] * 3 + ["ArrowLeft"] + ["ArrowRight"] * 2:
        page.keyboard.press(key)
    expect_address(page, "1.4")
    page.reload()
    expect(page.locator(".total b")).to_have_text("1.50")
    assert drawn_cards(page, ".board") == ["Kd", "7h", "2c"]
    page.click("#run")
    expect(page.locator("#hand-number")).not_to_have_value("1")
    page.fill("#hand-number", "5")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Skipped")
    page.click("#previous-hand")
    expect(page.locator("#notice")).to_contain_text("p1 cbr 3")
    assert drawn_cards(page) == ["2c", "2d", "3c", "3d"]


def test_playback_stops_for_a_number_to_be_typed(visit):
    viewer = opened(visit, read_replays(HANDS), own_window=True)
    viewer.clock.install()
    viewer.clock.pause_at(viewer.evaluate("Date.now()") / 1000 + 10 * PATIENCE)
    viewer.keyboard.press("End")
    viewer.click("#run")
    expect(viewer.locator("#run")).to_have_text("Pause")
    viewer.fill("#hand-number", "4")
    viewer.clock.run_for(60_000)
    assert viewer.input_value("#hand-number") == "4"
    assert viewer.inner_text("#run") == "Play"


def test_keys_pressed_while_a_hand_loads_act_on_that_hand(visit):
    gate = Gate(history_app(Archive(read_replays(HANDS)), Path("hands")), holds=True)
    viewer = visit(gate)
    expect_address(viewer, "1.0")
    gate.shut = "/api/hand"
    for key in ("End", "ArrowRight", "ArrowRight", "ArrowRight"):
        viewer.keyboard.press(key)
    wait_until(viewer, lambda: gate.stopped)
    expect(viewer.locator("#hand-count")).to_contain_text("1 of ")
    gate.shut = ()
    expect_address(viewer, "2.2")


def expect_address(page, address):
    place, step = address.split(".")
    expect(page.locator("#hand-count")).to_have_text(re.compile(f"^{place} of "))
    expect(page).to_have_url(re.compile(f"step={step}$"))


def opened(visit, replays, root=Path("hands"), review=None, left_out=None, **options):
    page = visit(history_app(Archive(replays, left_out), root, review), **options)
    expect_address(page, "1.0")
    return page


@chromium_only
def test_a_double_click_skips_neither_a_hand_nor_a_result(visit, tmp_path):
    short, unreadable = heads_up("p2 f"), heads_up("p2 f", variant="F7S")
    page = opened(visit, write(tmp_path / "a.phhs", [short, short, unreadable, short]))
    page.keyboard.press("End")
    last = int(page.get_attribute("#scrubber", "max"))
    page.dblclick("#forward")
    expect_address(page, "2.1")
    page.locator("#scrubber").fill(str(last - 1))
    page.dblclick("#forward")
    expect_address(page, f"2.{last}")
    page.dblclick("#forward")
    expect_address(page, "3.0")
    page.click("#forward")
    expect_address(page, "4.0")
    page.dblclick("#back")
    expect_address(page, "3.0")


def test_the_table_shows_the_files_result_and_its_rake(visit):
    files = [SAMPLES / "irregular" / name for name in ("unshown-loser.phh", "rake.phh")]
    page = opened(visit, [replay for file in files for replay in read_replays(file)])
    page.keyboard.press("End")
    expect(page.locator("#log")).to_contain_text("p2 wins 28")
    expect(page.locator("#notice")).to_be_hidden()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("End")
    expect(page.locator(".bet.won")).to_have_text("+12.35")
    expect(page.locator("#log")).to_contain_text("0.65 is missing, and taken for a rake")
    page.keyboard.press("l")
    expect(page.locator(".results")).to_have_text(["p2+14", "p3+6.35"])


def test_a_hand_with_a_bad_river_card_is_shown_up_to_it(visit, tmp_path):
    checks = "p1 cc, p2 cc"
    hand = heads_up(f"p2 cc, p1 cc, d db Ah9c4d, {checks}, d db 2s, {checks}, d db As, {checks}")
    page = opened(visit, write(tmp_path / "a.phhs", [hand]))
    page.keyboard.press("End")
    expect(page.locator("#notice")).to_contain_text("As is dealt twice")
    expect(page.locator("#log")).to_contain_text("Turn")
    assert drawn_cards(page, ".board") == ["Ah", "9c", "4d", "2s"]
    page.keyboard.press("l")
    expect(page.locator(".dealt .mini")).to_have_text(["A", "9", "4", "2"])


def go_to(page, number):
    page.fill("#hand-number", number)
    page.keyboard.press("Enter")


def test_a_hand_has_the_number_that_its_file_gives_it(visit, tmp_path):
    for name in ("a.log", "b.log"):
        (tmp_path / name).write_text(LOG.read_text())
    page = opened(visit, read_replays(tmp_path), tmp_path)
    expect(page.locator("#hand-number")).to_have_value("0")
    go_to(page, "2")
    expect(page.locator("#hand-count")).to_have_text("3 of 6")
    expect(page.locator("#subtitle")).to_have_text("a.log, line 4")
    go_to(page, "0")  # the other file's hand 0 is nearer
    expect(page.locator("#hand-count")).to_have_text("1 of 6")
    go_to(page, "5")
    expect(page.locator("#notice")).to_contain_text("No hand is numbered 5, so this is 5 of 6")
    go_to(page, "river")
    expect(page.locator("#notice")).to_contain_text("No hand is numbered river.")
    expect(page.locator("#hand-number")).to_have_value("1")


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """Hands 1001 to 1060, in which Basil loses more each time. 1020 and 1055 are damaged."""
    hands = [heads_up(f"p2 cbr {4 + n}, p1 cbr 200, p2 f") for n in range(60)]
    hands[19] = hands[54] = heads_up("p1 cc")
    hands[2] = heads_up("p2 f", ("<img src=x>", "a name that is far too long for a phone " * 2))
    return write(tmp_path_factory.mktemp("many") / "many.phhs", hands, first=1001)


@chromium_only
def test_the_list_is_paged_filtered_and_sorted_and_the_arrows_follow_it(visit, many):
    page = opened(visit, many)
    rows, numbers = page.locator("button.hand"), page.locator("button.hand .number")
    page.keyboard.press("l")
    expect(rows).to_have_count(50)
    expect(rows.first).to_have_text("1001AnnAKBasil7784.0 bbAnn+4")
    expect(rows.nth(2)).to_contain_text("<img src=x>")
    page.click("#next-page")
    expect(page.locator("#listed")).to_have_text("51–60 of 60")
    expect(page.locator("#next-page")).to_be_disabled()
    page.keyboard.press("ArrowDown")  # not for the table behind
    page.locator("[name=find]").press_sequentially("basil 77")
    expect(page.locator("#listed")).to_have_text("1–50 of 59")
    page.select_option("[name=sort]", "loss")
    expect(rows.first.locator(".results")).to_have_text("Basil−63")
    expect_address(page, "1.0")

    # The second click lands on whatever the closed list has uncovered.
    page.evaluate("document.querySelector('main').onclick = () => (document.title = 'clicked'); 0")
    rows.nth(1).dblclick()
    expect(page.locator("#hand-count")).to_have_text("2 of 59 listed")
    assert page.title() != "clicked"
    page.keyboard.press("ArrowDown")
    expect(page.locator("#hand-number")).to_have_value("1058")
    page.click("#open-hands")
    expect(page.locator("[aria-current] .number")).to_have_text("1058")
    page.fill("[name=find]", "nobody")
    expect(numbers).to_have_count(0)
    expect(page.locator("#hand-rows")).to_contain_text("No hand fits.")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    go_to(page, "1058 ")
    expect(page.locator("#hand-count")).to_have_text("58 of 60")


def test_the_list_leads_from_one_damaged_hand_to_the_next(visit, many):
    page = opened(visit, many)
    page.click("#open-hands")
    page.click("text=Show the 2 damaged hands")
    expect(page.locator("button.hand .number")).to_have_text(["1020", "1055"])
    page.locator("button.hand").first.click()
    expect(page.locator("#notice")).to_contain_text("out of turn: 'Basil' is to act")
    page.click("#next-hand")
    expect(page.locator("#hand-number")).to_have_value("1055")
    expect(page.locator("#next-hand")).to_be_disabled()


def test_the_players_results_are_sorted_and_lead_to_their_hands(visit):
    page = opened(visit, read_replays(LOG))
    names = page.locator("#player-rows tbody th")
    page.keyboard.press("p")
    expect(names).to_have_text(["cy", "bo", "ann"])
    cells = page.locator("#player-rows tbody tr").nth(1).locator("td")
    expect(cells).to_contain_text(["3", "+725", "+241.7 ± 1,097.6"])
    page.click("thead >> text=Player")
    expect(names).to_have_text(["ann", "bo", "cy"])
    page.click("thead >> text=Player")
    expect(names).to_have_text(["cy", "bo", "ann"])
    page.fill("#players-view input", "AN")
    expect(names).to_have_text(["ann"])
    page.click("tbody >> text=ann")
    expect(page.locator(".results")).to_have_text(["ann−50", "ann−20,000", "ann+25"])


SPILLING = """holder => [holder, ...holder.querySelectorAll("*")].filter(each => {
    const { left, right } = each.getBoundingClientRect();
    return right > left && (left < 0 || right > innerWidth + 1);
}).map(each => each.outerHTML.slice(0, 80))"""


def test_the_lists_fit_a_small_phone(visit, many):
    replays = read_replays(SAMPLES / "stars-cash.txt") + many
    page = opened(visit, replays, viewport={"width": 320, "height": 553})
    assert page.locator("#player").evaluate(SPILLING) == []
    page.click("#open-hands")
    expect(page.locator("button.hand")).to_have_count(50)
    assert page.locator("#overview").evaluate(SPILLING) == []
    expect(page.locator("#next-page")).to_be_in_viewport(ratio=1)
    page.click("#tab-players")
    expect(page.locator("#player-rows")).to_contain_text("far too long")
    assert page.locator("#overview").evaluate(SPILLING) == []


def test_the_lists_keep_the_units_apart(visit):
    page = opened(visit, read_replays(SAMPLES / "stars-cash.txt"))
    expect(page.locator("#title")).to_have_text("No limit 5.00/10.00 EUR, 5 players, PokerStars")
    page.keyboard.press("l")
    expect(page.locator(".size-of-pot")).to_contain_text(["EUR", "USD", "USD"])
    page.click("#tab-players")
    page.click("thead >> text=Net")
    nets = page.locator("#player-rows tr:has(bdi:text-is('ann')) [data-label=Net]")
    expect(nets).to_have_text(["−5.00 EUR", "+3.27 USD"])


def test_hands_are_shown_while_the_rest_are_being_read(visit, many):
    go_on = threading.Event()

    def held_half_way():
        yield from many[:40]
        go_on.wait(PATIENCE)
        yield from many[40:]

    page = opened(visit, held_half_way())
    assert drawn_cards(page) == ["As", "Kd", "7h", "7c"]
    expect(page.locator("#hand-count")).to_have_text("1 of 32 so far")
    page.keyboard.press("l")
    expect(page.locator("#hand-rows")).to_have_text("Reading the hands: 32 so far")
    go_on.set()
    expect(page.locator("#listed")).to_have_text("1–50 of 60")
    expect(page.locator("#hand-count")).to_have_text("1 of 60")


def test_the_page_says_what_was_left_out(visit, many, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Winamax Poker - CashGame - HandId: #1-2-3")
    shutil.copy(many[0].path, tmp_path)
    monkeypatch.setattr(archive, "MOST_HANDS", 40)
    left_out = []
    replays = read_folder(tmp_path, None, lambda error: left_out.append(str(error)))
    page = opened(visit, replays, tmp_path, left_out=left_out)
    page.click("#left-out summary")
    expect(page.locator("#left-out li")).to_contain_text(["Winamax", "All after hand 40"])


def test_a_bookmark_keeps_its_hand_when_the_folder_grows_and_never_opens_another(visit, tmp_path):
    write(tmp_path / "b.phhs", [heads_up("p2 f", hand=900 + n) for n in range(3)])
    page = opened(visit, read_replays(tmp_path), tmp_path)
    go_to(page, "901")  # PHH's own number
    expect_address(page, "2.0")
    expect(page).to_have_url(re.compile("#file=b.phhs&hand=2&step=0$"))
    bookmark = page.url.partition("#")[2]
    page.keyboard.press("l")
    page.fill("[name=find]", "#902")
    expect(page.locator("button.hand .number")).to_have_text(["3"])

    write(tmp_path / "a.phhs", [heads_up("p2 f")] * 4)
    page = opened(visit, read_replays(tmp_path), tmp_path, own_window=True)
    page.evaluate("address => (location.hash = address)", bookmark)
    expect_address(page, "6.0")
    for address, words in ("file=b.phhs&hand=4", "no hand 4 in b.phhs"), ("8.0", "no hand 8"):
        page.evaluate("address => (location.hash = address)", address)
        expect(page.locator("#notice")).to_contain_text(words)
        assert not drawn_cards(page)


SIDE_POTS = """PokerStars Hand #1:  Hold'em No Limit ($1/$2 - $50 Cap - USD) - 2024/01/01
Table 'A' 6-max Seat #3 is the button
Seat 1: ann ($10 in chips)
Seat 2: bo ($80 in chips)
Seat 3: cy ($80 in chips)
Seat 4: di ($20 in chips)
di: posts small blind $1
ann: posts big blind $2
*** HOLE CARDS ***
bo: raises $48 to $50 and has reached the cap
cy: calls $50
di: calls $19 and is all-in
ann: calls $8 and is all-in
*** FLOP *** [2c 7d 9h]
*** TURN *** [2c 7d 9h] [Jc]
*** RIVER *** [2c 7d 9h Jc] [3s]
*** SHOW DOWN ***
bo: shows [Ks Kd]
cy: shows [5s 5d]
di: shows [Qs Qd]
ann: shows [As Ad]
bo collected $59 from side pot-2
bo collected $28 from side pot-1
ann collected $40 from main pot
*** SUMMARY ***
Total pot $130 Main pot $40. Side pot-1 $28. Side pot-2 $59. | Rake $3
"""


def test_the_page_has_the_files_own_pots_and_its_cap(visit, tmp_path):
    (tmp_path / "a.txt").write_text(SIDE_POTS)
    page = opened(visit, read_replays(tmp_path))
    expect(page.locator("#title")).to_have_text("No limit 1/2 USD, 4 players, cap 50, PokerStars")
    page.keyboard.press("End")
    expect(page.locator(".pots span")).to_have_text(
        ["Main: 40", "Side 1: 28", "Side 2: 59", "Rake: 3"]
    )
    page.keyboard.press("l")
    expect(page.locator(".size-of-pot")).to_contain_text("USD")


def test_a_second_board_a_cash_out_and_a_tournament_are_shown(visit, tmp_path):
    twice, cashed = (
        SAMPLES / name for name in ("irregular/run-twice.phh", "dialects/stars-cash-out.txt")
    )
    replays = read_replays([twice, cashed]) + write(
        tmp_path / "a.phhs", [heads_up("p2 f", level=3)]
    )
    page = opened(visit, replays)
    page.keyboard.press("End")
    (second,) = replays[0].other_boards
    ranks = [card[0].replace("T", "10") for card in second]
    expect(page.locator(".other-board .mini")).to_have_text(ranks)
    assert second != replays[0].known_board and "Board 2" in page.inner_text("#log")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("End")
    expect(page.locator("#log")).to_contain_text("ada cashes out, and takes home")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#title")).to_contain_text("tournament chips")


def test_a_reviewed_hand_shows_its_costs_and_the_grid_and_the_list_sorts_by_cost(visit, tmp_path):
    start = (
        "p2 cc, p1 cc, d db AhKc4d, p1 cc, p2 cc, d db 2s, p1 cc, p2 cc, d db 9c, p1 cc, p2 cbr 4"
    )
    replays = write(path := tmp_path / "a.phhs", [heads_up("p2 f"), heads_up(f"{start}, p1 f")])
    page = opened(visit, replays, review=review_hands(path, "Ann"))
    expect(page.locator("#review")).to_be_hidden()
    page.keyboard.press("l")
    page.select_option("[name=sort]", "cost")
    expect(page.locator("button.hand .number")).to_have_text(["2", "1"])
    page.locator("button.hand", has_text="Cost").click()
    expect(page.locator("#decisions li")).to_have_count(4)
    page.locator("#decisions button", has_text="river: fold").click()
    expect(page.locator("#grid .cell")).to_have_count(169)
    expect(page.locator("#grid .own")).to_have_text("AKo")
    expect(page.locator("#grid-values dt").first).to_have_text("fold (played)")
    expect(page.locator("#log li").last).to_have_text("Basil bets 4")
    assert page.locator("#grid").evaluate(SPILLING) == []


def test_a_bad_query_is_refused_with_its_cause(many):
    causes = {
        "hands?only=best": "only must be one of all,",
        "hands?sort=best": "sort must be one of file,",
        "hands?at=first": "at must be a whole number",
        f"hands?find={'a' * 201}": "at most 200 characters",
        "players?sort=cells": "sort must be one of name,",
    }
    with serving(history_app(Archive(many), Path())) as url:
        while fetch(url, "/api/menus")[0] == 202:
            pass
        for query, cause in causes.items():
            status, _, body = fetch(url, f"/api/{query}")
            assert status == 400 and cause in json.loads(body)["error"]
