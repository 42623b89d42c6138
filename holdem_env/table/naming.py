"""What a table is called in a command's output."""

import json

from holdem_env.table.config import TableConfig, TableLike
from holdem_env.table.presets import PRESETS


def table_name(table: TableLike) -> str:
    """The preset that is most like the table, and any keys in which the table differs from it.

    >>> table_name("six-max")
    'six-max'
    >>> table_name({"betting": "pot_limit", "num_players": 3, "rake": 0.05})
    'pot-limit with num_players = 3, rake = 0.05'
    """
    config, changes = TableConfig.load(table), {}
    for name in PRESETS:
        if "endgame" in PRESETS[name] and not config.endgame:
            continue
        if (preset := TableConfig.load(name)).betting == config.betting:
            changes[name] = [key for key, value in config if value != getattr(preset, key)]
    name = min(changes, key=lambda name: len(changes[name]))
    values = dict(config)
    if config.endgame:  # its ranges would fill the line
        values["endgame"] = f"{config.endgame.line} on {config.endgame.board}"
    keys = ", ".join(f"{key} = {json.dumps(values[key])}" for key in changes[name])
    return f"{name} with {keys}" if keys else name
