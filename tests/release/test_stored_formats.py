"""What a release stored must open in every later one. Add fixtures; never regenerate them."""

import json
import shutil
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

from holdem_agents import load_agent
from holdem_arena import run_tournament
from holdem_env import Hand, TableConfig
from holdem_env.features.rows import features
from holdem_env.histories import read_histories
from holdem_solver import Solution
from holdem_training import TrainConfig, train
from tests.command import report
from tests.env.playing import play

V1 = Path(__file__).parent / "fixtures" / "v1"
V2 = V1.with_name("v2")  # made at commit 74046ff, as V1 was at 5b1f12a
PINNED_V2 = json.loads((V2 / "pinned.json").read_text())
PINNED = json.loads((V1 / "pinned.json").read_text())
FEATURES_V2 = json.loads((V1.parent / "features-v2.json").read_text())


def dense(entries, size):
    out = np.zeros(size, np.float32)
    out[[int(index) for index in entries]] = list(entries.values())
    return out


@pytest.mark.parametrize("case", PINNED["hands"], ids=lambda case: case["line"])
def test_a_fixed_hand_gives_the_pinned_observation_and_features(case):
    hand = play(Hand(TableConfig(**case["table"]), case["seed"]), case["line"])
    seen, mask = hand.observe(case["seat"]).values()
    assert ["".join(cards) for cards in hand.hole_cards] == case["hole_cards"]
    assert mask.tolist() == case["mask"]
    assert (seen == dense(case["observation"], case["size"])).all()
    inputs = features(seen[None], hand.table)[0]
    assert inputs == pytest.approx(dense(case["features"], case["feature_size"]), abs=1e-5)


@pytest.mark.parametrize("case", FEATURES_V2, ids=lambda case: case["line"])
def test_a_fixed_hand_gives_the_pinned_features_of_version_2(case):
    hand = play(Hand(TableConfig(**case["table"]), case["seed"]), case["line"])
    inputs = features(hand.observe(hand.actor)["observation"][None], hand.table, 2)[0]
    assert inputs == pytest.approx(dense(case["features"], 193), abs=1e-5)


@pytest.mark.parametrize("name", ["run", "sb3-run"])
def test_a_stored_agent_gives_the_pinned_distribution(name):
    seen = [array[None] for array in play(Hand("no-limit", 0), "6 c 4").observe(1).values()]
    agent = load_agent(V1 / name / "agent.safetensors")
    assert agent.probabilities(*seen)[0] == pytest.approx(PINNED[name], abs=1e-5)


@pytest.mark.parametrize("name", ["run", "sb3-run"])
def test_a_stored_run_goes_on(name, tmp_path):
    out = shutil.copytree(V1 / name, tmp_path / name)
    stored = train(out=out, resume=True)
    assert stored.decisions == 1024
    assert load_agent(V1 / name).module[0].weight.tolist() == stored.agent.module[0].weight.tolist()
    assert train(out=out, resume=True, decisions=2048).decisions == 2048


@pytest.mark.parametrize("name", PINNED_V2["agents"])
def test_a_stored_agent_of_either_format_gives_the_pinned_distribution(name):
    agent = load_agent(V2 / "agents" / name)
    hand = play(Hand(agent.table, 0), "6")
    seen = [array[None] for array in hand.observe(hand.actor).values()]
    assert agent.probabilities(*seen)[0] == pytest.approx(PINNED_V2["agents"][name], abs=1e-5)
    assert agent.any_seats == (name == "any-seats.safetensors")


@pytest.mark.parametrize("name", ["league", "opponents", "session", "data-parallel", "ring"])
def test_a_stored_run_of_each_technique_goes_on_with_its_settings(name, tmp_path):
    out = shutil.copytree(V2 / "runs" / name, tmp_path / name)
    before, weights = TrainConfig.load(out / "config.toml"), load_agent(out).module[-1].weight
    stored = train(out=out, resume=True)
    assert (stored.decisions, stored.agent.module[-1].weight.tolist()) == (1024, weights.tolist())
    longer = train(out=out, resume=True, decisions=2048)
    assert longer.decisions == 2048 and longer.agent.module[-1].weight.tolist() != weights.tolist()
    assert TrainConfig.load(out / "config.toml") == before.replace(decisions=2048)


def test_a_stored_run_can_be_compared(tmp_path):
    shutil.copytree(V2 / "runs" / "league", tmp_path / "league")
    assert "league" in json.dumps(report("compare", "league", cwd=tmp_path))


def test_a_stored_solution_gives_the_pinned_answers():
    solution, pinned = Solution.load(V2 / "river.solution"), PINNED_V2["solution"]
    assert solution.values == pytest.approx(pinned["values"])
    for line, holdings in pinned["strategy"].items():
        for holding, chances in holdings.items():
            assert solution.strategy(line).holdings[holding] == pytest.approx(chances, abs=1e-6)


@pytest.mark.parametrize("suffix", ["phhs", "log", "txt"])
def test_stored_hands_whose_main_pot_paid_all_the_rake_still_match(suffix):
    replays = list(read_histories(V2 / f"raked.{suffix}"))
    assert [replay.status for replay in replays] == ["matched"] * 12
    won = [sorted(replay.payoffs) for replay in replays]
    assert won == [sorted(payoffs) for payoffs in PINNED_V2["raked"]]


def test_a_stored_run_keeps_the_defaults_of_its_day(tmp_path):
    out = shutil.copytree(V1 / "run", tmp_path / "run")
    before = TrainConfig.load(out / "config.toml")
    train(TrainConfig(table=before.table, seed=before.seed, decisions=2048), out, resume=True)
    after = TrainConfig.load(out / "config.toml")
    assert (after.network.inputs, after.self_play.exploration) == ("features", (0.05, 0.01))
    added = ("nudges", "bet_discount", "card_luck", "trace_falloff", "wild_hands", "rare_boards")
    switches = ("whitening", "raises_as_one", "data_parallel")
    off = dict.fromkeys(added, 0) | dict.fromkeys(switches, False)
    assert after.self_play == before.self_play.replace(**off)


def test_stored_configs_load():
    table = TableConfig.load(V1 / "table.toml")
    assert (table.stacks, table.ante, table.raise_sizes) == (
        (500, 500, 69),
        (0, 10, 0),
        ("min", 0.5, "max"),
    )
    assert TrainConfig.load(V1 / "run" / "config.toml").self_play.pool_share == 0.25


def test_a_stored_history_replays():
    replays = list(read_histories(V1 / "hands.phhs"))
    assert [replay.status for replay in replays] == ["matched"] * 6
    assert next(iter(replays[0].hands())).table.betting == "pot_limit"


def saved_matches(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("results/matches/*")}


@pytest.mark.parametrize(
    "name",
    ["v1/tournament", "v1/freeze-outs", "v1/timed-bot", "v2/tournament", "v2/raked-freeze-outs"],
)
def test_a_stored_tournament_is_read_and_not_played_again(name, tmp_path, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda package: "99.0")
    folder = shutil.copytree(V1.parent / name, tmp_path / name)
    matches = saved_matches(folder)
    stored = json.loads((folder / "results" / "results.json").read_text())["players"]
    result = run_tournament(folder / "config.toml", out=folder / "results")
    assert matches == saved_matches(folder) != {}
    for player, row in zip(result.to_dict()["players"], stored, strict=True):
        assert player["faults"] == row.pop("faults")
        for place, figures in enumerate(row.pop("places", ())):
            assert player["places"][place] == pytest.approx(figures)
        # The stored intervals took Student's t to four decimals.
        intervals = {key: row.pop(key) for key in list(row) if key.endswith("ci95")}
        assert {key: player[key] for key in intervals} == pytest.approx(intervals, rel=1e-4)
        assert {key: player[key] for key in row} == pytest.approx(row)


@pytest.mark.parametrize(
    ("name", "fresh"),
    [("v1/freeze-outs", False), ("v1/freeze-outs", True), ("v2/raked-freeze-outs", False)],
)
def test_stored_freeze_outs_give_their_hands_and_are_played_the_same_again(name, fresh, tmp_path):
    def states(log):
        return [line for line in log.read_text("utf-8").splitlines() if line.startswith("STATE")]

    folder = shutil.copytree(V1.parent / name, tmp_path / "freeze-outs")
    matches, log = saved_matches(folder), tmp_path / "hands.log"
    run_tournament(folder / "config.toml", folder / "results", record=log, fresh=fresh)
    assert (matches == saved_matches(folder)) != fresh
    assert states(log) == states(folder / "hands.log") != []
