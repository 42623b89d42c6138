import os
import shutil
import subprocess
import sys
from pathlib import Path

import holdem_env

PROGRAM = """
import sys, holdem_env
print(holdem_env.rank_hand("AsKsQsJs9s").strength >> 26, "torch" in sys.modules)
"""


def test_the_cache_is_outside_the_install_and_an_edit_anywhere_misses_it(tmp_path):
    package = tmp_path / "site" / "holdem_env"
    shutil.copytree(
        Path(holdem_env.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    files = set(package.rglob("*"))

    def run():
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(
            [sys.executable, "-B", "-c", PROGRAM],
            cwd=package.parent,
            env=settings,
            capture_output=True,
            text=True,
            check=True,
        )
        return done.stdout.split(), "compiling" in done.stderr

    assert run() == (["5", "False"], True)
    assert run() == (["5", "False"], False)
    assert set(package.rglob("*")) == files
    ranking = package / "engine" / "ranking.py"  # called by the kernel, from another file
    ranking.write_text(ranking.read_text().replace("= range(9)", "= range(1, 10)"))
    assert run() == (["6", "False"], True)
