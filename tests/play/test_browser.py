import functools
import itertools
import re
import threading
from importlib.util import find_spec
from pathlib import Path

import pytest

from holdem_cli.table.timeline import Timeline
from holdem_env import Hand, RaiseTo
from holdem_env.histories import read_histories
from tests.play import support
from tests.play.support import Bot, cards_in, seen_by_person

if not all(map(find_spec, ("starlette", "uvicorn", "playwright"))):
    pytest.skip("needs the web extra and playwright", allow_module_level=True)

from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from holdem_cli import web
from holdem_cli.web import messages
from holdem_cli.web.app import play_app
from tests.play.browsing import (
    PATIENCE,
    PHONE,
    Gate,
    chromium_only,
    drawn_cards,
    serving,
    settle,
    wait_for_layout,
    wait_until,
)

STATIC = Path(web.__file__).parent / "static"
session_of = functools.partial(support.session_of, timeout=PATIENCE)


class Slow:
    """Checks or calls, once it is released."""

    def __init__(self):
        self.asked, self.released = threading.Event(), threading.Event()

    def act(self, view):
        self.asked.set()
        self.released.wait()
        return 1


def move_all_in(session):
    while session.opponent_to_act:
        session.advance()
    session.act(RaiseTo(session.hand.legal.raise_to[1]))
    support.call_down(session)


def press(page, key):
    page.keyboard.press(key)
    return settle(page)


def test_a_hand_is_played_with_the_mouse(visit):
    session = session_of("call", table="acpc-no-limit")
    page = visit(play_app(session))
    settle(page)
    assert tuple(drawn_cards(page)) == session.hand.hole_cards[0]
    expect(page.locator(".own .dealer")).to_be_visible()
    page.click("#sizes >> text=Pot")
    expect(page.locator("#raise b")).to_have_text("300")
    page.click("#raise")
    settle(page)
    expect(page.locator(".total b")).to_have_text("600")
    expect(page.locator(".own .stack")).to_have_text("19,700")
    expect(page.locator("#fold")).to_be_disabled()
    assert tuple(drawn_cards(page, ".board")) == session.hand.board
    page.locator("#slider").fill("1000")
    expect(page.locator("#raise")).to_contain_text("All-in19,700")
    page.click("#raise")
    assert settle(page) == "over"
    assert len(drawn_cards(page)) == 9
    assert page.inner_text("#net").replace("−", "-") == f"{session.winnings[0]:+,}"
    expect(page.locator("#log")).to_contain_text("You raise to 300")
    page.click("#deal")
    expect(page.locator("#subtitle")).to_have_text("Hand 2")


def test_a_hand_is_played_with_the_keyboard(visit):
    session = session_of("call")
    page = visit(play_app(session))
    settle(page)
    for key in ("Control+c", "n", "5", "ArrowUp", "ArrowUp", "ArrowDown", "r"):
        press(page, key)
    assert session.hand.pot == 16
    for key in ("f", "b", "1", "Enter"):  # no fold when a check is free, and no bet of 1
        press(page, key)
    assert (session.hand.pot, session.hand.street) == (16, 1)
    expect(page.locator("#amount")).to_have_attribute("aria-invalid", "true")
    for key in ("3", "Enter"):
        press(page, key)
    assert session.hand.pot == 16 + 2 * 13
    assert [press(page, key) for key in ("c", "c", " ")] == ["turn", "over", "turn"]
    assert session.number == 2


@pytest.mark.parametrize(
    ("preset", "amount", "may_call"), [("limit", 4, True), ("push-fold", 20, False)]
)
def test_a_single_raise_size_needs_no_slider(visit, preset, amount, may_call):
    page = visit(play_app(session_of("call", table=preset)))
    settle(page)
    expect(page.locator("#sizing")).to_be_hidden()
    expect(page.locator("#raise b")).to_have_text(str(amount))
    expect(page.locator("#call")).to_be_enabled(enabled=may_call)


def recording(app, session, answers):
    """Keeps every body that the server sends, with the hand as it stands at that moment."""

    async def recorded(scope, receive, send):
        async def note(message):
            if message.get("body"):
                answers.append((scope["path"], message["body"].decode(), session.hand.copy()))
            await send(message)

        await app(scope, receive, note)

    return recorded


@chromium_only
def test_no_answer_holds_a_card_that_the_person_may_not_see(visit):
    class Blurter:
        def act(self, view):
            raise ValueError(view.hole_cards)

    session, answers, seen = session_of("call", "equity", Blurter(), "call", seed=3), [], []
    page = visit(recording(play_app(session), session, answers))
    settle(page)
    page.keyboard.press("h")
    for key in ("c", "f", "c"):
        while settle(page) == "turn":
            expect(page.locator(".choice").first).to_be_visible()
            page.keyboard.press(key if session.hand.legal.can_fold else "c")
        seen.append(seen_by_person(session.hand))
        assert set(drawn_cards(page)) == seen[-1]
        press(page, "n")
    page.reload()
    settle(page)
    with page.expect_download() as download:
        page.keyboard.press("d")
    saved = download.value.path()
    assert download.value.suggested_filename == "session.phhs"
    assert [replay.status for replay in read_histories(saved)] == ["matched"] * 3

    api = {"/api/state", "/api/move", "/api/hint", "/api/session.phhs"}
    assert api <= {path for path, _, _ in answers}
    for path, body, hand in answers:
        if path == "/api/session.phhs":
            assert [cards_in(text) for text in re.split(r"(?m)^\[\d+\]$", body)[1:]] == seen
        elif path.startswith("/api/"):
            assert cards_in(body.replace(session.key, "")) <= seen_by_person(hand)
        else:
            assert body == (STATIC / (path[1:] or "index.html")).read_text(encoding="utf-8")


def test_the_hint_is_asked_for_only_when_switched_on(visit):
    session, answers = session_of("call", hint="raise"), []
    page = visit(recording(play_app(session), session, answers))
    settle(page)
    assert "/api/hint" not in {path for path, _, _ in answers}
    page.click("#hint-toggle")
    expect(page.locator(".choice")).to_have_text(["fold0%", "call 10%", "raise to 6100%"])


def test_a_reload_keeps_the_game(visit):
    session = session_of("call", "call")
    page = visit(play_app(session))
    settle(page)
    for key in "fnr":
        press(page, key)
    before = page.inner_text("body"), drawn_cards(page), messages.turn(session)
    page.reload()
    settle(page)
    assert (page.inner_text("body"), drawn_cards(page), messages.turn(session)) == before


def test_a_tab_that_is_behind_catches_up_and_shows_no_hint_but_its_own(visit):
    session = session_of("call", hint="call")
    page = visit(gate := Gate(play_app(session)))
    settle(page)
    gate.silence(page)
    session.act(RaiseTo(6))  # as from another tab
    session.advance()
    session.advance()
    with page.expect_request_finished(lambda request: "hint" in request.url):
        page.keyboard.press("h")
    wait_for_layout(page)
    assert page.inner_text("#hint-body") == "Thinking…"
    gate.shut = ()
    expect(page.locator(".choice").first).to_have_text("check100%")
    expect(page.locator("#notice")).to_contain_text("caught up")
    assert tuple(drawn_cards(page, ".board")) == session.hand.board


def test_a_move_from_a_tab_that_is_behind_is_not_played_and_the_tab_says_so(visit):
    session = session_of("call")
    page = visit(gate := Gate(play_app(session)))
    settle(page)
    gate.silence(page)
    session.act(0)
    session.deal()
    session.advance()
    moment = messages.turn(session)
    page.click("#raise")
    expect(page.locator("#notice")).to_contain_text("Your move was not played")
    expect(page.locator("#subtitle")).to_have_text("Hand 2")
    assert messages.turn(session) == moment


def test_neither_a_slow_hint_nor_a_slow_bot_holds_up_the_page(visit):
    coach, bot = Slow(), Slow()
    session = session_of(bot, hint=coach)
    page = visit(play_app(session))
    try:
        settle(page)
        page.keyboard.press("h")
        assert coach.asked.wait(PATIENCE)
        page.keyboard.press("c")
        wait_until(page, bot.asked.is_set)
        page.reload()
        expect(page.locator("#status")).to_have_text("bot #1 is thinking…")
        assert tuple(drawn_cards(page)) == session.hand.hole_cards[0]
    finally:
        coach.released.set()
        bot.released.set()
    assert settle(page) == "turn"
    expect(page.locator(".choice")).to_have_text("check100%")
    assert session.hand.street == 1
    expect(page.locator("#notice")).to_be_hidden()


def test_typing_in_the_amount_box_never_plays(visit):
    session = session_of("call", table="acpc-no-limit")
    page = visit(play_app(session))
    settle(page)
    page.click("#amount")
    page.keyboard.type("half, or a crown? ")
    expect(page.locator("#amount")).to_have_value("half, or a crown? ")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#amount")).to_have_value("300")
    assert len(session.timeline.frames) == 1


def test_an_amount_that_is_not_legal_is_answered_with_what_is(visit):
    session = session_of("call", table="pot-limit", small_blind=5, big_blind=500, stacks=9000)
    page = visit(play_app(session))
    settle(page)
    for text in ("5000", "999", "1200.5", "12,00", "1,2,0,0", "1 2 00", "-1200", ""):
        page.fill("#amount", text)
        page.keyboard.press("Enter")
        assert page.inner_text("#amount-rule") == "Raise to a whole number from 1,000 to 1,500."
    page.fill("#amount", " 1,200 ")
    assert page.inner_text("#amount-rule") == ""
    press(page, "Enter")
    assert session.hand.pot == 2400


@pytest.mark.parametrize("kind", ["double click", "double tap", "slow double click"])
@chromium_only
def test_the_second_half_of_a_double_click_plays_nothing(visit, kind):
    session = session_of("raise")
    session.act(0)
    page = visit(play_app(session), PHONE, own_window=True)
    settle(page)
    # Stopped, so that a busy machine cannot stretch the time between the clicks.
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 10 * PATIENCE)
    page.click("#deal")
    while page.get_attribute("#controls", "data-phase") != "turn":
        page.clock.run_for(0)
    page.clock.run_for(600 if "slow" in kind else 200)
    moment, fold = messages.turn(session), page.locator("#fold").bounding_box()
    page.mouse.move(fold["x"] + 20, fold["y"] + 20)
    for half in (page.mouse.down, page.mouse.up):
        half(click_count=1 if kind == "double tap" else 2)  # some phones count no taps
    assert page.get_attribute("#controls", "data-phase") == "turn"
    assert (session.number, messages.turn(session)) == (2, moment)
    page.clock.resume()
    page.click("#fold")
    expect(page.locator("#hands-played")).to_have_text("2 hands")


def test_a_call_for_the_whole_stack_says_all_in(visit):
    session = session_of(Bot(lambda view: RaiseTo(200)), stacks=[50, 200], hint="call")
    page = visit(play_app(session))
    settle(page)
    expect(page.locator("#call span")).to_have_text("Call")
    press(page, "c")
    page.keyboard.press("h")
    expect(page.locator("#call span")).to_have_text("Call all-in")
    expect(page.locator(".choice-call span")).to_have_text("call 48, all-in")


def test_each_pot_is_numbered_and_has_its_winners_and_the_rake_is_named(visit):
    stacks = [6000, 1000, 2500, 4000, 10000, 8000]
    keys = {"table": "six-max", "stacks": stacks, "rake": 0.05, "rake_cap": 300}
    session = session_of(*["call"] * 5, seed=3, **keys)
    move_all_in(session)
    page = visit(play_app(session))
    expect(page.locator("#title")).to_contain_text("rake 5% up to 300")
    expect(page.locator(".pots span")).to_have_text(
        ["Main: 5,929", "Side 1: 7,411", "Side 2: 5,930", "Side 3: 5,930", "Rake: 300"]
    )
    expect(page.locator("#status p")).to_have_text(
        [
            "bot #3 wins 5,929 from the main pot",
            "bot #3 wins 7,411 from side pot 1",
            "bot #3 wins 5,930 from side pot 2",
            "bot #4 wins 5,930 from side pot 3",
            "The rake is 300",
        ]
    )
    expect(page.locator(".bet.won")).to_have_text(["+19,270", "+5,930"])


def test_every_side_pot_can_be_read_on_a_phone_while_the_hand_goes_on(visit):
    stacks = [9000, *range(1000, 8000, 1000), 9000]
    session = session_of(*["call"] * 8, table="six-max", stacks=stacks)
    while session.opponent_to_act:
        session.advance()
    session.act(RaiseTo(8000))
    while session.opponent_to_act:
        session.advance()
    page = visit(play_app(session), PHONE)
    assert settle(page) == "turn"
    page.click(".pots button")
    told = " · ".join(f"Side {n}: {each.amount:,}" for n, each in enumerate(session.hand.pots) if n)
    expect(page.locator("#notice-text")).to_have_text(f"Main: 9,000 · {told}")


def test_the_ante_and_the_straddle_are_named_and_a_phone_shows_the_whole_hint(visit):
    session = session_of(*["call"] * 3, hint="random", ante=1, straddles=[4], stacks=2000)
    page = visit(play_app(session), {"width": 320, "height": 553})
    settle(page)
    expect(page.locator("#title")).to_contain_text("1/2, ante 1, straddle 4")
    expect(page.locator("#log")).to_contain_text("bot #3 straddles 4")
    page.keyboard.press("h")
    expect(page.locator(".choice")).to_have_count(9)
    frame, last = (page.locator(each).last.bounding_box() for each in ("#hint", ".choice"))
    assert last["y"] + last["height"] <= frame["y"] + frame["height"]


def test_a_typed_amount_loses_the_focus_when_another_tab_moves(visit):
    session = session_of("call")
    page = visit(play_app(session))
    settle(page)
    page.fill("#amount", "50")
    session.act(1)
    session.advance()
    session.advance()
    expect(page.locator("#notice")).to_contain_text("caught up")
    assert settle(page) == "turn"
    expect(page.locator("#amount")).not_to_be_focused()


def test_the_notice_that_the_table_does_not_answer_goes_when_it_does(visit):
    page = visit(gate := Gate(play_app(session_of("call"))))
    settle(page)
    gate.shut = "/api/"
    page.keyboard.press("c")
    expect(page.locator("#notice")).to_contain_text("does not answer")
    gate.shut = ()
    expect(page.locator("#notice")).to_be_hidden()
    assert settle(page) == "turn"


def test_a_raise_that_the_cap_bars_says_so(visit):
    session = session_of("raise", table="limit", max_raises=2)
    session.act(2)
    session.advance()
    page = visit(play_app(session))
    settle(page)
    expect(page.locator("#raise:disabled b")).to_have_text("Betting capped")


def test_a_failing_bot_is_reported_and_play_goes_on(visit):
    class Cheat:
        def act(self, view):
            return 99

    page = visit(play_app(session_of(Cheat())))
    settle(page)
    assert press(page, "r") == "over"
    expect(page.locator("#notice")).to_have_text("bot #1 chose an illegal action")
    wait_for_layout(page)
    notice, stage = (page.locator(part).bounding_box() for part in ("#notice", "#table"))
    assert notice["y"] + notice["height"] <= stage["y"] + 1
    page.click("#close-notice")
    expect(page.locator("#notice")).to_be_hidden()
    press(page, "n")
    expect(page.locator("#hands-played")).to_have_text("2 hands")


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_another_sites_page_can_neither_read_nor_drive_nor_frame_the_table(visit, host):
    session, answers = session_of("call"), []
    own = visit(gate := Gate(recording(play_app(session), session, answers)))
    settle(own)
    gate.silence(own)
    answers.clear()
    with serving(HTMLResponse(f"<iframe src='{own.url}'></iframe>")) as elsewhere:
        page = own.context.new_page()
        page.goto(elsewhere.replace("127.0.0.1", host))
        read = page.evaluate(
            """async ([url, turn]) => {
                const body = JSON.stringify({ turn, action: "call" });
                const tries = [
                    fetch(url + "api/state"),
                    fetch(url + "api/move", { method: "POST", body, mode: "no-cors" }),
                    fetch(url + "api/move", {
                        method: "POST", body, headers: { "Content-Type": "application/json" },
                    }),
                ];
                return (await Promise.allSettled(tries)).some((each) => each.value?.ok);
            }""",
            [own.url, list(messages.turn(session))],
        )
        assert page.frames[1].locator("#stage").count() == 0
        page.close()
    assert not read
    assert len(session.timeline.frames) == 1
    # The browser fetches the icon for the table's own tab whenever it likes.
    refusals = [body for path, body, _ in answers if path != "/icon.svg"]
    assert len(refusals) >= 4
    assert all("own page" in body for body in refusals)


BOXES = """all => all.map(each => {
    const { left, right, top, bottom } = each.getBoundingClientRect();
    return { left, right, top, bottom, seat: [...document.querySelectorAll(".seat")]
        .indexOf(each.closest(".seat")), name: each.className };
}).filter(box => box.right > box.left)"""


def overlap(one, other):
    wide = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return min(wide, min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]))


SCREENS = [(1366, 768), (375, 812), (375, 667), (375, 553), (320, 568)]
NAME_SIZE = """name => parseFloat(getComputedStyle(name).fontSize)
    * name.closest(".seat").getBoundingClientRect().width / name.closest(".seat").offsetWidth"""


def check_layout(page, players):
    """On each screen all is in view, nothing overlaps, and a name is large enough to read."""
    parts = ".plate, .cards, .tag, .bet, .slots, .total, .pots span, .action, .size, #slider"
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        wait_for_layout(page)
        boxes = page.locator(f"{parts}, #amount, #status p").evaluate_all(BOXES)
        assert len(boxes) > 3 * players
        top = page.locator("header").bounding_box()["height"]
        for box in boxes:
            assert 0 <= box["left"] < box["right"] <= width, (width, height, box)
            assert top <= box["top"] < box["bottom"] <= height, (width, height, box)
        pairs = itertools.combinations(boxes, 2)
        apart = (pair for pair in pairs if not pair[0]["seat"] == pair[1]["seat"] >= 0)
        assert not [pair for pair in apart if overlap(*pair) >= 1], (width, height)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".name").last.evaluate(NAME_SIZE) >= 8.5, (width, height)
        assert page.locator("#status").evaluate("all => all.scrollHeight <= all.clientHeight")


@pytest.mark.parametrize(
    "players", [2, 6, 11, *(pytest.param(n, marks=pytest.mark.slow) for n in (3, 8))]
)
def test_nothing_overlaps_or_leaves_the_screen(visit, players):
    session = session_of("raise", *["call"] * (players - 2), table="six-max", stacks=10**6)
    while session.opponent_to_act or not session.hand.street:
        session.advance() if session.opponent_to_act else session.act(1)
    page = visit(play_app(session))
    settle(page)
    check_layout(page, players)


@pytest.mark.parametrize("short_stacks", [[], [5000, 10000, 15000]])
def test_eleven_winners_are_all_in_view(visit, short_stacks):
    stacks = [20000] * (11 - len(short_stacks)) + short_stacks
    session = session_of(*["call"] * 10, table="six-max", stacks=stacks)
    session.hand = Hand(session.table, 0, board="AsKsQsJsTs")
    session.timeline = Timeline(session.hand, ["You", *"ABCDEFGHIJ"], [0])
    move_all_in(session)
    page = visit(play_app(session))
    expect(page.locator("#status")).to_contain_text("You, A, B, C, D, E, F, G, H, I and J split")
    expect(page.locator(".bet.won")).to_have_count(11)
    check_layout(page, 11)


def test_a_name_that_is_cut_short_keeps_its_number_in_view(visit):
    session = session_of("call", "call")
    session.timeline.names[2] = "a name far too long for its plate (2)"
    name = visit(play_app(session)).locator(".name").nth(2)
    expect(name).to_have_text(session.timeline.names[2])
    whole, stem = name.bounding_box(), name.locator(".stem").bounding_box()
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth + 1")
    assert 0 < stem["width"] < whole["width"] - 10
