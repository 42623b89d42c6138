"""Overrides, callbacks, kept agents, and the comparison of runs."""

import csv
import itertools
import time
import typing

import pytest

from holdem_cli.commands.train import _setting
from holdem_env import HoldemError, TableConfig
from holdem_training import TrainConfig, train
from holdem_training.run.compare import compare_runs, write_comparison
from holdem_training.run.evaluation import read_evaluations
from holdem_training.run.folder import RunFolder
from holdem_training.run.logs import RunLog
from holdem_training.run.trainer import TrainKeys
from tests.command import holdem, refusal, report
from tests.training.support import weights


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("k=3", 3),
        (" k = 1e-3 ", 0.001),
        ("k=[0.1, 0.01]", [0.1, 0.01]),
        ("k=False", False),
        ("k=pot-limit", "pot-limit"),
        ("k=runs/a=b", "runs/a=b"),
        ("k={hidden = [8]}", {"hidden": [8]}),
    ],
)
def test_a_setting_is_read_as_toml_or_else_as_a_word(text, value):
    assert _setting(text) == ("k", value)


def test_set_changes_single_keys_and_leaves_the_rest_of_their_sections(tiny, tmp_path):
    settings = ["Self_Play.entropy=[0.2, 0.1]", "table.big_blind=10", "decisions=1", "seed=5"]
    options = itertools.chain(*(("--set", each) for each in settings))
    report("train", tiny, "--out", tmp_path / "run", "--table", "limit", *options)
    stored = TrainConfig.load(tmp_path / "run" / "config.toml")
    assert (stored.seed, stored.self_play.entropy, stored.self_play.tables) == (5, (0.2, 0.1), 32)
    assert stored.table == TableConfig(betting="limit", big_blind=10)
    assert "KEY=VALUE" in refusal("train", "--set", "seed")


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("self_play.entropi", "did you mean 'entropy'"),
        ("selfplay.entropy", "did you mean 'self_play'"),
        ("seed.first", "'seed' is no section"),
        ("sede", "did you mean 'seed'"),
        ("source", "unknown key 'source'"),
        ("network.hidden", "network: hidden: should be a valid tuple"),
    ],
)
def test_a_bad_override_names_its_key(tmp_path, key, message):
    with pytest.raises(HoldemError, match=message):
        train(out=tmp_path / "run", overrides={key: 1})


def test_train_takes_the_networks_settings_and_every_key_of_a_config(tiny, tmp_path):
    agent = train(tiny, tmp_path / "run", network={"hidden": [5, 7]}, decisions=1).agent
    assert [layer.out_features for layer in agent.module[::2]] == [5, 7, 9]
    assert {*typing.get_type_hints(TrainKeys), "network"} == set(TrainConfig.model_fields)


@pytest.mark.parametrize("seconds_a_look", [0.001, 100])
def test_evaluations_fall_on_the_same_decisions_whatever_the_clock_does(
    tiny, tmp_path, monkeypatch, seconds_a_look
):
    clock = type(time)("time")
    clock.monotonic = itertools.count(0, seconds_a_look).__next__
    monkeypatch.setattr("holdem_training.run.runner.time", clock)
    train(tiny, tmp_path / "run", decisions=3000, evaluations=3, evaluation_hands=100)
    rows = read_evaluations(tmp_path / "run")
    assert sorted({row["decisions"] for row in rows}) == [1024, 2048, 3072]


def test_a_callback_sees_the_run_and_can_stop_it_and_agents_are_kept(tiny, tmp_path):
    seen, out = [], tmp_path / "run"

    def callback(state):
        seen.append((state.decisions, state.agent.module[0].weight.flatten().tolist()))
        assert state.metrics["entropy"] > 0 and not state.win_rates
        if state.decisions >= 2000:
            state.stop()

    assert train(tiny, out, decisions=4096, kept_agents=4, callback=callback).decisions == 2048
    assert [decisions for decisions, _ in seen] == [512, 1024, 1536, 2048]
    train(out=out, resume=True)
    kept = sorted(out.glob("agents/*"))
    assert [int(path.stem) for path in kept] == [1024, 2048, 3072, 4096]
    assert weights(kept[0])[: len(seen[1][1])] == seen[1][1] and weights(kept[-1]) == weights(out)
    (out / "agents" / "mine.txt").touch()
    train(tiny, out, decisions=1, overwrite=True)
    assert [path.name for path in out.glob("agents/*")] == ["mine.txt"]


def made_up_run(path, seed, points, **keys):
    RunFolder(path).create(TrainConfig(seed=seed, **keys), overwrite=False)
    rest = {"seconds": 1.0, "opponent": "call", "ci95": 9.0, "hands": 100}
    RunLog(path, 0).write_evaluations(
        [{"decisions": n, "bb_per_100": won, **rest} for n, won in points]
    )
    return path


def test_compare_averages_seeds_and_names_what_differs(tmp_path):
    runs = [made_up_run(tmp_path / f"a{n}", n, [(10, n), (20, 10 * n)]) for n in (1, 2, 3)]
    runs.append(made_up_run(tmp_path / "b", 1, [(10, 5)], self_play={"clip": 0.1}))
    found = report("compare", *runs, "--out", tmp_path / "both.png")
    assert [group["label"] for group in found["groups"]] == ["clip = 0.3", "clip = 0.1"]
    rows = list(csv.DictReader((tmp_path / "both.csv").read_text().splitlines()))
    numbers = [
        [float(row[key]) for key in ("bb_per_100", "ci95", "seeds", "hands")] for row in rows
    ]
    half = 4.302653 / 3**0.5  # Student's t for three samples that deviate by 1
    expected = [[2, half, 3, 300], [20, 10 * half, 3, 300], [5, 9, 1, 100]]
    assert numbers == [pytest.approx(row) for row in expected]
    assert (tmp_path / "both.png").read_bytes().startswith(b"\x89PNG")


def test_compare_names_each_runs_table(tmp_path):
    runs = [made_up_run(tmp_path / name, 1, [(10, 5)], table=name) for name in ("limit", "six-max")]
    said = holdem("compare", *runs, cwd=tmp_path).stdout
    assert "evaluation, at limit" in said and "evaluation, at six-max" in said
    assert report("compare", runs[0], cwd=tmp_path)["table"] == "limit"
    both = report("compare", *runs, cwd=tmp_path)
    assert [each["table"] for each in (both, *both["groups"])] == [None, "limit", "six-max"]


def test_runs_timed_by_the_clock_are_compared_where_they_overlap(tmp_path):
    first = made_up_run(tmp_path / "=$a^$", 1, [(10, 0), (30, 20)])
    second = made_up_run(tmp_path / "b", 2, [(5, 7), (15, 5), (25, 25)])
    (group,) = compare_runs([first, second])
    assert [(row["decisions"], row["bb_per_100"]) for row in group.rows] == [(15, 5), (25, 20)]
    assert '"\'=$a^$ and 1 more"' in write_comparison([group], tmp_path / "out")[1].read_text()


def test_compare_reads_evaluations_as_a_spreadsheet_saves_them_and_refuses_the_rest(tmp_path):
    run = made_up_run(tmp_path / "a", 1, [(10, 1.5)])
    path, clean = run / "evaluations.csv", compare_runs([run])
    path.write_text(
        "\ufeff\n" + path.read_text().replace('"', "").title() + ",,,,,\n", newline="\r\n"
    )
    assert compare_runs([run])[0].rows == [clean[0].rows[0] | {"opponent": "Call"}]
    with pytest.raises(HoldemError, match="same settings and seed"):
        compare_runs([run, run])
    for damaged in (path.read_text().replace(",", ";"), path.read_text().replace("Call", "")):
        path.write_text(damaged)
        with pytest.raises(HoldemError, match=r"evaluations\.csv, line 3"):
            compare_runs([run])
    with pytest.raises(HoldemError, match="not the folder of a training run"):
        compare_runs([tmp_path])
