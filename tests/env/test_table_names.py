import pytest

from holdem_env.table.naming import table_name
from holdem_env.table.presets import PRESETS


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_goes_by_its_name_however_it_is_given(preset):
    assert table_name(PRESETS[preset]) == preset


def test_any_other_table_is_named_by_what_sets_it_apart():
    table = PRESETS["acpc-no-limit"] | {"stacks": [500, "unlimited"], "ante": 5}
    assert table_name(table) == 'acpc-no-limit with stacks = [500, "unlimited"], ante = 5'
