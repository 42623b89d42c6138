"""Times a heads-up league of simple bots, each in its sandbox: python benchmarks/league.py [BOTS]

They declare no memory, which is the slower case: each starts twice a match.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from holdem_arena import run_tournament

BOT = """from holdem_env import RaiseTo


class Bot:
    remembers = False

    def act(self, view):
        strength = sum("23456789TJQKA".index(card[0]) for card in view.hole_cards)
        if strength > 16 + {number} % 6 and view.legal.raise_to and not any(view.bets):
            return RaiseTo(view.legal.raise_to[0])
        return int(strength > {number} // 3 or not view.legal.can_fold)
"""

if __name__ == "__main__":
    bots = int(sys.argv[1]) if sys.argv[1:] else 30
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("bots").mkdir()
        for number in range(bots):
            (folder / f"bots/{number:02}.py").write_text(BOT.format(number=number))
        (folder / "league.toml").write_text('hands = 200\nentrants = ["bots/*"]')
        began = time.perf_counter()
        result = run_tournament(folder / "league.toml", folder / "out")
        seconds = round(time.perf_counter() - began)
    faults = sum(sum(player.faults.values()) for player in result.players)
    print(json.dumps({"bots": len(result.players), "seconds": seconds, "faults": faults}))
