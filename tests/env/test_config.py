import pytest

from holdem_env import ConfigError, TableConfig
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
