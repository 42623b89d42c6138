"""`holdem evaluate`: what a scorecard holds, what it leaves out, and that it resumes."""

import json
from dataclasses import astuple

import pytest

from holdem_agents import load_agent
from holdem_arena import local_best_response, play_match
from holdem_env import TableConfig
from holdem_training import evaluate
from holdem_training.scorecard import measures
from holdem_training.scorecard.blunders import KINDS, blunder_rate
from tests.command import holdem, report

EFFORTS = measures.EFFORTS.copy()


@pytest.fixture(autouse=True)
def little_effort(monkeypatch):
    effort = measures.Effort(100, 0, 4, 2, 100, 2, 0, 100, 3)
    monkeypatch.setitem(measures.EFFORTS, (True, False), effort)


def test_version_1_keeps_its_seed_and_its_effort():
    assert (measures.VERSION, measures.SEED) == (1, 2026)
    assert [astuple(each) for each in EFFORTS.values()] == [
        (100_000, 600, 8_000, 1_000, 50_000, 200, 16_000_000, 100_000, 2_000),
        (10_000, 40, 600, 0, 5_000, 25, 1_000_000, 10_000, 200),
        (240, 0, 300, 0, 0, 0, 0, 0, 30),
        (16, 0, 20, 0, 0, 0, 0, 0, 3),
    ]


def test_a_card_holds_the_figures_of_the_other_tools_with_the_largest_exploit_first(tmp_path):
    card = report("evaluate", "tag", "--table", "no-limit", "--quick", "--out", tmp_path)
    assert card == json.loads((tmp_path / "scorecard.json").read_text())
    assert (card["version"], card["table"], card["quick"]) == (1, "no-limit", True)
    won = {row["opponent"]: row for row in card["win_rates"]}
    match = play_match(["tag", "pretrained-v2"], "no-limit", 100, 2026).players[0]
    assert (won["pretrained-v2"]["bb_per_100"], len(won)) == (match.bb_per_100, 7)
    found = {row["method"]: row["mbb_per_hand"] for row in card["exploitability"]}
    assert list(found.values()) == sorted(found.values(), reverse=True) and len(found) == 4
    local = local_best_response("tag", "no-limit", streets="3-4", hands=4, seed=2026)
    assert found["lbr fcpa 3-4"] == local.mbb_per_hand
    assert [row["kind"] for row in card["blunders"]] == list(KINDS)
    assert 0 < card["style"]["pfr"] <= card["style"]["vpip"] < 1
    assert card["left_out"].keys() == {"search", "exact", "learned"}


def test_a_stopped_card_goes_on_from_its_finished_measures(tmp_path, monkeypatch):
    def stop(done, total):
        if done > 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate("random", "kuhn", quick=True, out=tmp_path, progress=stop)
    whole, played = evaluate("random", "kuhn", quick=True), []
    monkeypatch.setattr(
        measures, "play_match", lambda *a, **k: played.append(a) or play_match(*a, **k)
    )
    assert evaluate("random", "kuhn", quick=True, out=tmp_path) == whole and len(played) == 3
    assert whole.exploitability[0]["mbb_per_hand"] == pytest.approx(1375 / 3)
    assert "not for endgames" in whole.left_out["river"] and not whole.blunders


def test_a_bots_card_says_what_it_leaves_out_and_its_name_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "<b>.py").write_text("class Bot:\n    def act(self, view):\n        return 1\n")
    printed = holdem("evaluate", "<b>.py:Bot", "--table", "limit", "--quick").stdout
    assert (
        "this needs a policy or a range player" in printed and "Calls with a sure loser" in printed
    )
    (page,) = tmp_path.glob("runs/scorecards/*/scorecard.html")
    assert "&lt;b&gt;.py:Bot" in page.read_text("utf-8") and "<b>" not in page.read_text("utf-8")


@pytest.mark.parametrize(
    "keys", [{}, {"num_players": 4, "straddles": [4], "ante": 1}, {"small_blind": 2}]
)
def test_a_caller_makes_every_calling_blunder_and_no_other(keys):
    table = TableConfig(**keys)
    rates = {
        name: blunder_rate(load_agent("call", table), table, name, 3, 0).rate for name in KINDS
    }
    assert rates == {name: name.startswith("calls") for name in KINDS}
