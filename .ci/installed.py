"""Uses an installed copy as a user would. .ci/wheel runs this away from the checkout."""

import json
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

import holdem_env

HOLDEM = str(Path(sys.executable).with_name("holdem"))


def report(*arguments: str) -> dict:
    return json.loads(subprocess.check_output([HOLDEM, *arguments, "--json"]))


assert Path(holdem_env.__file__).is_relative_to(Path.cwd().resolve()), holdem_env.__file__
assert report("train", "push-fold", "--decisions", "10000", "--out", "run")["decisions"] >= 10000
match = report("match", "run", "pretrained", "--table", "push-fold", "--hands", "1000")
assert [player["name"] for player in match["players"]] == ["run", "pretrained"], match

with subprocess.Popen(
    [HOLDEM, "play", "--no-browser", "--port", "0"], stdout=subprocess.PIPE, text=True
) as server:
    try:
        address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        files = re.findall(
            r'(?:src|href)="/?([^"]+\.(?:js|css))"', fetch(address, timeout=300).read().decode()
        )
        assert files and all(fetch(address + name, timeout=300).read() for name in files), files
    finally:
        server.terminate()
print("The installed package trains, plays a match and serves the page.")
