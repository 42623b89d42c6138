import pytest

from holdem_env import ConfigError, TableConfig
from holdem_env.settings import read_config
from holdem_env.table.presets import PRESETS


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_just_its_keys(name):
    table = TableConfig.load(name)
    assert TableConfig(**table.model_dump()) == table


def test_defaults_follow_a_changed_key():
    table = TableConfig.load("no-limit", betting="fixed_limit", big_blind=10)
    assert (table.small_bet, table.big_bet, table.max_raises, table.num_actions) == (10, 20, 3, 3)
    assert table.replace(big_blind=50).big_bet == 100


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"big_blnd": 4}, "unknown key 'big_blnd': did you mean 'big_blind'"),
        ({"betting": "nolimit"}, "betting: .*did you mean 'no_limit'"),
        ({"num_players": 12}, "num_players: must be a whole number from 2 to 11"),
        ({"stacks": 1.5}, "stacks: must be a whole number"),
        ({"stacks": 10**16}, "stacks: must be a whole number"),
        ({"stacks": [5, 5, 5]}, "stacks lists 3 values but num_players is 2"),
        ({"big_blind": True}, "big_blind: must be a whole number"),
        ({"small_blind": 3}, "small_blind .* is above big_blind"),
        ({"straddles": [4]}, "straddles lists 1"),
        ({"allow_limp": "no"}, "allow_limp: should be a valid boolean"),
        ({"rake": 5}, "rake: must be a share .* 0.05 for 5%"),
        ({"rake": "5%"}, "rake: must be a share"),
        ({"rake_cap": 0.5}, 'rake_cap: must be a whole number .* or "none"'),
        ({"raise_sizes": [1, 0.5]}, "raise_sizes: .*small to large"),
        ({"raise_sizes": [float("nan")]}, "raise_sizes: nan is no raise size"),
        ({"betting": "fixed_limit", "raise_sizes": [1, 2]}, "fixed limit has one size"),
    ],
)
def test_a_bad_key_is_named_with_its_remedy(keys, message):
    with pytest.raises(ConfigError, match=message):
        TableConfig(**keys)


def test_a_raise_size_may_be_a_percentage():
    assert TableConfig(raise_sizes=["33%", "57.3 %", 1]).raise_sizes == (0.33, 0.573, 1.0)
    with pytest.raises(ConfigError, match="'0%' is no raise size"):
        TableConfig(raise_sizes=["0%"])


@pytest.mark.parametrize("name", ["table.toml", "table.game"])
@pytest.mark.parametrize("text", ["", " \r\n\n", "\ufeff", "\ufeff# to do\n", "version = 1\n"])
def test_a_file_that_sets_nothing_is_refused(name, text, tmp_path):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(ConfigError, match="is empty" if name == "table.toml" else name):
        TableConfig.load(tmp_path / name)


def test_only_an_older_config_is_migrated_and_a_newer_is_refused(tmp_path):
    def read(text):
        (tmp_path / "a.toml").write_text(text)
        return read_config(tmp_path / "a.toml", 2, lambda keys, found: keys | {"was": found})

    assert read("A = 1") == read("version = 1\na = 1") == {"a": 1, "was": 1}
    assert read("version = 2\na = 1") == {"a": 1}
    with pytest.raises(ConfigError, match=r"version is 3, .* up to version 2"):
        read("version = 3\na = 1")
