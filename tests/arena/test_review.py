"""The review of played hands."""

import pytest

from holdem_arena import play_match, review_hands
from holdem_arena.review import run
from tests.command import holdem, refusal, report
from tests.play.histories import SAMPLES, heads_up, write

TO_THE_RIVER = "p2 cc, p1 cc, d db AsKs9s, p1 cc, p2 cc, d db 7d, p1 cc, p2 cc, d db 2h"


def test_folding_the_nuts_to_an_all_in_costs_the_pot_and_calling_nothing(tmp_path, monkeypatch):
    bets, cards = f"{TO_THE_RIVER}, p1 cbr 7, p2 cbr 198", ("QsJs", "????")
    hands = [heads_up(f"{bets}, p1 {last}", cards=cards) for last in ("f", "cc")]
    write(path := tmp_path / "a.phhs", [*hands, heads_up("p2 f")])
    found = report("review", path, "--player", "ANN", cwd=tmp_path)
    worst = found["decisions"][0]
    assert (found["player"], found["hands"], found["priced"], found["unpriced"]) == ("Ann", 3, 8, 0)
    assert (worst["hand"], worst["street"], worst["better"]) == ("1", "river", "call 191")
    assert worst["values_bb"] == pytest.approx({"fold": -4.5, "call 191": 100}, rel=0.01)
    assert worst["loss_bb"] == pytest.approx(104.5, rel=0.01)
    own = {each["action"]: each for each in found["decisions"] if each["hand"] == "2"}
    assert own["call 191"]["loss_bb"] == 0 and "bet 7" in own["bet 7"]["values_bb"]
    total = sum(each["loss_bb"] for each in found["decisions"])
    assert found["loss"]["all"]["bb_per_100"] == pytest.approx(100 * total / 3)

    monkeypatch.setattr(run, "values_of", None)  # nothing is solved again
    said = holdem("review", path, "--player", "Ann", cwd=tmp_path).stdout
    assert f"{worst['loss_bb']:.2f}" in said and "Assumed:" in said and "--review Ann" in said
    other = review_hands(path, "Basil")
    assert (other.priced, other.unpriced_causes) == (0, {"the file does not give the cards": 6})
    assert "Most often: 'Ann', 'Basil'" in refusal("review", path, "--player", "Anne")


def test_each_seat_is_priced_with_its_own_cards(tmp_path):
    hand = heads_up(f"{TO_THE_RIVER}, p1 cc, p2 cc", cards=("QsJs", "4c3d"))
    write(path := tmp_path / "a.phhs", [hand])
    for name, cards, most in (("Ann", "Qs Js", True), ("Basil", "4c 3d", False)):
        decisions = review_hands(path, name).decisions
        assert {each.cards for each in decisions} == {cards}
        assert all((max(each.values_bb.values()) > 1) == most for each in decisions)


def test_search_loses_next_to_nothing_and_a_random_player_much(tmp_path):
    play_match(["search", "random"], hands=8, seed=3, record=(path := tmp_path / "a.phhs"))
    careful, careless = (review_hands(path, name) for name in ("search", "random"))
    losses = sorted(each.loss_bb for each in careful.decisions)
    assert len(losses) > 8 and sum(losses[:-1]) < 0.5  # it also draws a rare action now and then
    assert careless.loss["all"]["bb_per_100"] > 50


def test_decisions_among_three_are_counted_and_not_priced(tmp_path):
    play_match(["call"] * 3, hands=6, names="abc", record=(path := tmp_path / "a.phhs"))
    found = review_hands(path, "a")
    assert (found.priced, found.unpriced) == (0, 18) and found.loss["all"]["bb_per_100"] == 0


def test_a_sites_hands_are_priced_in_their_own_money():
    found = review_hands(SAMPLES / "stars-cash.txt", "ann")
    assert found.priced and all(each.action in each.values_bb for each in found.decisions)
    assert any("." in action for each in found.decisions for action in each.values_bb)
