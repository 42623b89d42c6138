import importlib
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from holdem_training.config import Sb3Config, SelfPlayConfig, TrainConfig
from holdem_training.sections.distil import DistilConfig
from holdem_training.sections.imitation import ImitationConfig

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC = [
    "holdem_env",
    "holdem_env.histories",
    "holdem_solver",
    "holdem_agents",
    "holdem_arena",
    "holdem_arena.acpc",
    "holdem_training",
    "holdem_training.sb3",
]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_code_in_a_page_runs_on_public_names(page, tmp_path, monkeypatch):
    code = "\n".join(blocks(page, "python"))
    for module, names in re.findall(r"^from (holdem_\S+) import (.*)", code, re.MULTILINE):
        assert module in PUBLIC
        assert set(names.split(", ")) <= set(importlib.import_module(module).__all__)
    (tmp_path / "page.py").write_text(code, "utf-8")
    monkeypatch.chdir(tmp_path)
    runpy.run_path("page.py", run_name="__main__")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings
            ]


def test_the_observation_page_is_what_the_layout_gives():
    page = runpy.run_path(str(ROOT / "docs" / "make_observations.py"))["page"]()
    assert (ROOT / "docs" / "observations.md").read_text("utf-8") == page


@pytest.mark.parametrize("module", PUBLIC)
def test_the_reference_lists_exactly_the_exports(module):
    section = (
        (ROOT / "docs" / "reference.md")
        .read_text("utf-8")
        .split(f"## `{module}`\n")[1]
        .split("\n## ")[0]
    )
    listed = [
        name
        for row in re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
        for name in re.findall(r"`(\w+)", row)
    ]
    assert sorted(listed) == sorted(importlib.import_module(module).__all__)


def test_the_training_page_names_every_key_and_its_config_loads(tmp_path):
    page = ROOT / "docs" / "training.md"
    pages = {
        TrainConfig: page,
        SelfPlayConfig: page,
        ImitationConfig: page,
        DistilConfig: page.with_stem("search"),
        Sb3Config: page.with_stem("stable-baselines3"),
    }
    for section, its_page in pages.items():
        for key in section.model_fields:
            assert re.search(rf"`\[?{key}\b", its_page.read_text("utf-8")), key
    (tmp_path / "config.toml").write_text(blocks(page, "toml")[0])
    assert TrainConfig.load(tmp_path / "config.toml").table.num_players == 3


def test_help_loads_nothing_heavy():
    code = "import sys, holdem_cli.main; print(*{'numpy', 'torch', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
