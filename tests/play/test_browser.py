import functools
import itertools
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from holdem_env.histories import read_histories
from tests.play import support
from tests.play.support import cards_in, seen_by_person

if not all(map(find_spec, ("starlette", "uvicorn", "playwright"))):
    pytest.skip("needs the web extra and playwright", allow_module_level=True)

from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from holdem_cli import web
from holdem_cli.web import messages
from holdem_cli.web.app import play_app
from tests.play.browsing import (
    LAPTOP,
    PATIENCE,
    PHONE,
    drawn_cards,
    serving,
    settle,
    wait_for_layout,
)

STATIC = Path(web.__file__).parent / "static"
session_of = functools.partial(support.session_of, timeout=PATIENCE)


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
        elif path in api:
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


def test_a_reload_keeps_the_game_and_a_second_tab_catches_up(visit):
    session = session_of("call", "call")
    page = visit(play_app(session))
    settle(page)
    for key in "fnr":
        press(page, key)
    before = page.inner_text("body"), drawn_cards(page), messages.turn(session)
    page.reload()
    settle(page)
    assert (page.inner_text("body"), drawn_cards(page), messages.turn(session)) == before

    second = page.context.new_page()
    second.goto(page.url)
    settle(second)
    press(second, "c")
    moment = messages.turn(session)
    press(page, "r")
    assert messages.turn(session) == moment
    assert page.inner_text("#log") == second.inner_text("#log")


def test_a_failing_bot_is_reported_and_play_goes_on(visit):
    class Cheat:
        def act(self, view):
            return 99

    page = visit(play_app(session_of(Cheat())))
    settle(page)
    assert press(page, "r") == "over"
    expect(page.locator("#notice")).to_have_text("bot #1 chose an illegal action")
    press(page, "n")
    expect(page.locator("#hands-played")).to_have_text("2 hands")


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_another_sites_page_can_neither_read_nor_drive_nor_frame_the_table(visit, host):
    session, answers = session_of("call"), []
    own = visit(recording(play_app(session), session, answers))
    settle(own)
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
    assert not read
    assert len(session.film.frames) == 1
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


@pytest.mark.parametrize("players", [2, 3, 6, 8, 11])
def test_nothing_overlaps_or_leaves_the_screen(visit, players):
    session = session_of("raise", *["call"] * (players - 2), table="six-max", stacks=10**6)
    while session.opponent_to_act or not session.hand.street:
        session.advance() if session.opponent_to_act else session.act(1)
    page = visit(play_app(session))
    settle(page)
    for viewport, shape in ((LAPTOP, "wide"), (PHONE, "tall")):
        page.set_viewport_size(viewport)
        expect(page.locator("#table")).to_have_class(re.compile(shape))
        wait_for_layout(page)
        parts = ".plate, .cards, .tag, .bet, .slots, .total, .action, .size, #slider, #amount"
        boxes = page.locator(parts).evaluate_all(BOXES)
        assert len(boxes) > 3 * players
        for box in boxes:
            assert 0 <= box["left"] < box["right"] <= viewport["width"], box
            assert 54 <= box["top"] < box["bottom"] <= viewport["height"], box
        for one, other in itertools.combinations(boxes, 2):
            assert one["seat"] == other["seat"] >= 0 or overlap(one, other) < 1, (one, other)
        assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]


def test_a_name_that_is_cut_short_keeps_its_number_in_view(visit):
    session = session_of("call", "call")
    session.film.names[2] = "a name far too long for its plate (2)"
    name = visit(play_app(session)).locator(".name").nth(2)
    expect(name).to_have_text(session.film.names[2])
    whole, stem = name.bounding_box(), name.locator(".stem").bounding_box()
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth + 1")
    assert 0 < stem["width"] < whole["width"] - 10
