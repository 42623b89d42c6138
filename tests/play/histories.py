"""Small history files for the tests of the viewer."""

from pathlib import Path

from holdem_env.histories import read_histories

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"
LOG = SAMPLES / "three-handed.log"


def read_replays(path):
    return list(read_histories(path))


def heads_up(actions, players=("Ann", "Basil"), cards=("AsKd", "7h7c"), blind=2, **fields):
    """A hand's PHH fields. The second player has the button, and acts first."""
    dealt = [f"d dh p{n} {hole}" for n, hole in enumerate(cards, 1)]
    return {
        "variant": "NT",
        "antes": [0, 0],
        "blinds_or_straddles": [blind // 2, blind],
        "min_bet": blind,
        "starting_stacks": [200, 200],
        "players": list(players),
        "actions": dealt + actions.split(", "),
        **fields,
    }


def write(path, hands, first=1):
    """Writes the hands as PHH, numbered from `first`, and reads them back."""
    tables = (
        f"[{number}]\n" + "".join(f"{key} = {value!r}\n" for key, value in fields.items())
        for number, fields in enumerate(hands, first)
    )
    path.write_text("\n".join(tables), encoding="utf-8")
    return read_replays(path)
