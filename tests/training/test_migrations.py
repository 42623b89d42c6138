"""Configs and runs of earlier releases keep their meaning."""

import shutil
import tomllib
from pathlib import Path

import pytest

from holdem_env import ConfigError
from holdem_training import TrainConfig, migrations, train
from holdem_training.run.compare import compare_runs
from tests.training.support import weights

FIRST_RUN = Path(__file__).parents[1] / "release" / "fixtures" / "v1" / "run"


def test_a_key_that_a_run_lacks_is_off_and_one_that_a_user_leaves_out_has_its_default(tmp_path):
    of_run = TrainConfig.load(FIRST_RUN / "config.toml").self_play
    of_user = TrainConfig.load(shutil.copy(FIRST_RUN / "config.toml", tmp_path)).self_play
    assert (of_run.whitening, of_run.nudges, of_run.magnet_lag) == (False, 0, 8)
    assert (of_user.whitening, of_user.nudges, of_user.magnet_lag) == (True, 0.15, 8)
    # So no later change of a default can reach the run.
    assert type(of_run).model_fields.keys() - of_run.model_fields_set == {
        "exploiter_every",
        "variants",
    }


def test_a_run_resumes_and_compares_after_a_key_is_renamed(tiny, tmp_path, monkeypatch):
    keys = {"evaluations": 1, "evaluation_hands": 100, "overrides": {"self_play.clip": 0.1}}
    old, new = tmp_path / "old", tmp_path / "new"
    train(tiny, old, decisions=1024, callback=lambda state: state.stop(), **keys)
    stored = old / "config.toml"
    stored.write_text(stored.read_text().replace("\nclip =", "\nformer_name ="))

    def rename(keys, of_run):
        if of_run:
            keys["self_play"]["clip"] = keys["self_play"].pop("former_name")
        return keys

    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, rename])
    train(tiny, new, decisions=1024, seed=1, **keys | {"evaluations": 2})
    assert [group.runs for group in compare_runs([old, new])] == [[str(old), str(new)]]
    train(out=old, resume=True, evaluations=0)
    train(tiny, tmp_path / "whole", decisions=1024, overrides=keys["overrides"])
    assert weights(old) == weights(tmp_path / "whole")
    assert tomllib.loads(stored.read_text())["version"] == len(migrations.STEPS) + 1


def test_a_run_of_a_later_release_is_refused(tmp_path):
    stored = shutil.copytree(FIRST_RUN, tmp_path / "run") / "config.toml"
    stored.write_text(stored.read_text().replace("version = 1", "version = 99"))
    with pytest.raises(ConfigError, match="upgrade holdem-env"):
        train(out=stored.parent, resume=True)
