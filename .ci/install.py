"""Installs the checkout, with extras, into the virtual environment of the Python that runs this.

It does nothing if the same was installed before. `--versions` chooses among what the ranges in
pyproject.toml allow:

  preferred  the pins of constraints.txt, except for a package that is installed already
             or has no such version for this machine
  pinned     those pins, or an error
  lowest     the lower bound of every range
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
import tempfile
import tomllib
from importlib import metadata
from pathlib import Path

PROJECT, CONSTRAINTS = Path("pyproject.toml"), Path("constraints.txt")
RECORD = Path(sys.prefix) / "installed.json"
PIP_INSTALL = [sys.executable, "-m", "pip", "install", "--quiet"]


def name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement, maxsplit=1)[0]


def pins() -> list[str]:
    lines = (line.partition("#")[0].strip() for line in CONSTRAINTS.read_text("utf-8").splitlines())
    return [line for line in lines if line]


def is_preferred(pin: str) -> bool:
    """Whether to hold to this pin. If not, it says why."""
    name = name_in(pin)
    # Replacing a CPU build of torch that the user chose would download gigabytes.
    if installed := next(iter(metadata.distributions(name=name)), None):
        print(f"Keeping {name} {installed.version}, which is installed already", flush=True)
        return False
    tried = subprocess.run([*PIP_INSTALL, "--no-deps", pin], stderr=subprocess.PIPE, text=True)
    if tried.returncode == 0:
        return True
    if "No matching distribution" not in tried.stderr:
        sys.exit(tried.stderr)
    print(f"pip finds no {pin} for this machine: using the range in {PROJECT}", flush=True)
    return False


def lower_bounds(extras: list[str]) -> list[str]:
    project = tomllib.loads(PROJECT.read_text("utf-8"))["project"]
    optional = [each for extra in extras for each in project["optional-dependencies"][extra]]
    bounds = []
    for requirement in project["dependencies"] + optional:
        if not (least := re.search(r"[>=]=([\w.]+)", requirement.partition(";")[0])):
            sys.exit(f"{requirement!r} in {PROJECT} has no lower bound")
        bounds.append(f"{name_in(requirement)}=={least[1]}")
    return bounds


def install(extras: list[str], versions: str) -> None:
    if versions == "lowest":
        constraints = lower_bounds(extras)
    else:
        constraints = [pin for pin in pins() if versions == "pinned" or is_preferred(pin)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "constraints.txt"
        file.write_text("\n".join(constraints), "utf-8")
        done = subprocess.run([*PIP_INSTALL, "-c", str(file), "-e", f".[{','.join(extras)}]"])
    if done.returncode:
        sys.exit(f"pip could not install into {sys.prefix}, for the reason above")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("extras", nargs="+")
    parser.add_argument("--versions", choices=["preferred", "pinned", "lowest"], required=True)
    options = parser.parse_args()
    if sys.prefix == sys.base_prefix:
        parser.error("run this with the Python of a virtual environment")

    inputs = (Path.cwd(), options.versions, PROJECT.read_bytes(), CONSTRAINTS.read_bytes())
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()
    try:
        before = json.loads(RECORD.read_text("utf-8"))[key]
    except (OSError, ValueError, KeyError):
        before = []
    if set(options.extras) <= set(before):
        return
    print(f"Installing into {sys.prefix}, which takes a few minutes the first time", flush=True)
    extras = sorted({*before, *options.extras})
    RECORD.unlink(missing_ok=True)
    install(extras, options.versions)
    RECORD.write_text(json.dumps({key: extras}), "utf-8")


if __name__ == "__main__":
    main()
