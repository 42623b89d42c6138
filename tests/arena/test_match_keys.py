"""A saved match is found by every later release, and by no tournament that would play it apart."""

import json
import tempfile
from importlib import metadata
from pathlib import Path

import pytest
from pydantic import Field, create_model

from holdem_agents import loading
from holdem_agents.shipped import shipped_agent
from holdem_arena.players.clock import Clock
from holdem_arena.tournament.config import Entrant, TournamentConfig
from holdem_arena.tournament.imports import find_agent
from holdem_arena.tournament.lineup import Lineup
from holdem_env import HoldemError, TableConfig
from holdem_env.game.session_rules import BlindLevel

V1 = Path(__file__).parents[1] / "release" / "fixtures" / "v1"
RELEASE_1 = json.loads((V1 / "match-keys.json").read_text())  # configs, and the keys it gave them
LEVEL = {"small_blind": 1, "big_blind": 2}
FREEZE_OUT = {"format": "freeze-out", "games": 2, "blind_schedule": [LEVEL]}
BOT = "timed-bot/bot.py:Bot"


def keys_of(config):
    with tempfile.TemporaryDirectory() as out:
        return [job.key for job in Lineup(config, V1, Path(out), []).jobs(record=False)]


def keys_with(**changes):
    return keys_of(TournamentConfig(**{"entrants": [BOT, "call"]} | changes))


@pytest.mark.parametrize("case", RELEASE_1.values(), ids=RELEASE_1)
def test_a_later_version_gives_the_keys_of_release_1(case, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda package: "99.0")
    monkeypatch.setattr(
        loading, "shipped_agent", lambda table, name: shipped_agent(table, "pretrained-v1")
    )
    assert keys_of(TournamentConfig(**case["config"])) == case["keys"]


def test_pretrained_with_other_weights_is_another_entrant(monkeypatch):
    monkeypatch.setattr(loading, "shipped_agent", lambda *_: V1 / "run" / "agent.safetensors")
    case = RELEASE_1["pretrained"]
    assert keys_of(TournamentConfig(**case["config"])) != case["keys"]


def test_pretrained_v1_is_an_entrant_with_its_weights_behind_it():
    table = TableConfig()
    weights = [shipped_agent(table, "pretrained-v1")]
    assert find_agent("Pretrained-V1", table, V1) == ("pretrained-v1", weights)


def test_search_is_an_entrant_with_its_blueprint_and_its_code_behind_it():
    weights, *code = find_agent("search", TableConfig(), V1)[1]
    assert weights == shipped_agent(TableConfig()) and "subgame.py" in [f.name for f in code]


@pytest.mark.parametrize("grown", [TableConfig, Entrant, Clock, BlindLevel, TournamentConfig])
def test_a_new_setting_counts_only_away_from_its_default(grown):
    later = create_model(
        "Later",
        __base__=grown,
        plain=(int, 0),
        derived=(int, Field(default_factory=lambda keys: keys["plain"] + 1)),
        nested=(Clock, Field(default_factory=Clock)),
    )

    def keys(**new):
        def make(kind, **given):
            return later(**given, **new) if kind is grown else kind(**given)

        return keys_of(
            make(
                TournamentConfig,
                **FREEZE_OUT | {"blind_schedule": [make(BlindLevel, **LEVEL)]},
                table=make(TableConfig),
                clock=make(Clock),
                entrants=[make(Entrant, agent=BOT), "call"],
            )
        )

    before = keys_with(**FREEZE_OUT)
    assert keys() == keys(plain=0, derived=1, nested={"bank": 5}) == before
    changed = keys(plain=1) + keys(plain=2) + keys(derived=2) + keys(nested={"bank": 6})
    assert len({*before, *changed}) == 5


def test_whatever_changes_a_result_changes_the_key():
    tables = [
        {"betting": "pot_limit"},
        {"small_blind": 2},
        {"big_blind": 4},
        {"stacks": 50},
        {"ante": 1},
        {"ante_trimming": False},
        {"small_bet": 3},
        {"big_bet": 2},
        {"streets": 3},
        {"max_raises": 2},
        {"raise_sizes": ["max"]},
        {"allow_limp": False},
        {"rake": 0.05},
        {"rake": 0.05, "rake_cap": 3},
    ]
    levels = [{"small_blind": 2}, {"big_blind": 4}, {"ante": 1}, {"hands": 3}]
    configs = [
        {},
        {"seed": 1},
        {"hands": 9_000},
        {"fresh_deals": True},
        {"entrants": [{"agent": BOT, "remembers": True}, "call"]},
        {"entrants": [BOT, "raise"]},
        {"entrants": ["call", BOT]},
        {"entrants": [BOT, {"agent": "call", "name": "Caller"}]},
        {"entrants": [BOT, {"agent": "call", "network": BOT}]},
        *({"clock": {key: 9}} for key in Clock.model_fields),
        *({"table": table} for table in tables),
        FREEZE_OUT,
        FREEZE_OUT | {"games": 3},
        FREEZE_OUT | {"max_hands": 9},
        *(FREEZE_OUT | {"blind_schedule": [LEVEL | level]} for level in levels),
    ]
    assert len({key for config in configs for key in keys_with(**config)}) == len(configs)


def test_what_changes_no_result_keeps_the_key():
    assert keys_with(**FREEZE_OUT, name="Cup", prizes=[3, 1]) == keys_with(**FREEZE_OUT)
    untimed = ["call", "raise"]
    assert keys_with(entrants=untimed, clock={"bank": 9}) == keys_with(entrants=untimed)


def test_a_clock_by_name_is_the_same_tournament_as_by_its_seconds():
    named, spelt = (
        TournamentConfig(entrants=["call", "fold"], clock=clock)
        for clock in ("ACPC", {"bank": 600, "per_hand": 7})
    )
    assert named.clock == spelt.clock and keys_of(named) == keys_of(spelt)
    with pytest.raises(HoldemError, match=r"clock: .*did you mean 'acpc'"):
        TournamentConfig(entrants=["call", "fold"], clock="apcc")
