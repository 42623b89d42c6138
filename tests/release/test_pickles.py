"""Games pickled by a release play on, in every later one, as they would have in their own."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from holdem_env import Hand, HoldemError, TableConfig
from holdem_env.earlier.records import current_records
from holdem_env.engine.state import TABLE
from tests.release import continuations

PICKLES = sorted(Path(__file__).parent.glob("fixtures/*/pickles/*.pickle"))


@pytest.mark.parametrize("pickled_again", [False, True])
@pytest.mark.parametrize("path", PICKLES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_a_stored_pickle_plays_on(path, pickled_again):
    loaded = pickle.loads(path.read_bytes())
    if pickled_again:
        loaded = pickle.loads(pickle.dumps(loaded))
    continued = getattr(continuations, path.stem.partition("-")[0])(loaded)
    expected = json.loads(path.with_name("continued.json").read_text())[path.stem]
    assert json.loads(json.dumps(continued)) == expected


def test_records_are_matched_by_the_names_of_their_fields():
    seat = [("gone", "f4"), ("stack", "i4")]
    stored = np.zeros(2, [("seats", seat, 3), ("gone", "i8"), ("pot", "i2")])
    stored["pot"], stored["seats"]["stack"] = [5, 6], [[1, 2, 3], [4, 5, 6]]
    records = current_records(stored, 1)
    assert records.dtype == TABLE and records["pot"].tolist() == [5, 6]
    assert records["seats"]["stack"][1, :4].tolist() == [4, 5, 6, 0]
    assert not records["current_bet"].any()


def test_a_table_pickled_before_a_key_existed_gets_its_default():
    state = TableConfig(big_blind=10, allow_limp=False).__getstate__()
    state["__dict__"] = {key: value for key, value in state["__dict__"].items() if key != "streets"}
    table = TableConfig.__new__(TableConfig)
    table.__setstate__(state)
    assert {table} == {TableConfig(big_blind=10, allow_limp=False)}
    assert table.replace(big_blind=20).small_bet == 20


def test_a_pickle_from_a_later_release_is_refused():
    with pytest.raises(HoldemError, match="upgrade holdem-env"):
        Hand.__new__(Hand).__setstate__(Hand().__getstate__() | {"version": 99})
