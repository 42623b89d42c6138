"""Finds an agent from its name, folder, file or import path."""

import importlib.resources
import inspect
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

from holdem_agents.baselines import BASELINES
from holdem_agents.chat import ChatBot
from holdem_agents.shipped import SHIPPED_NAMES, shipped_agent
from holdem_agents.user_code import import_object, is_chat, is_user_code
from holdem_env.errors import HoldemError
from holdem_env.files import PathLike
from holdem_env.game.protocols import Agent, AgentLike, check_fit, is_bot
from holdem_env.settings import suggest
from holdem_env.table.config import TableConfig, TableLike

AGENT_FILE = "agent.safetensors"
SEARCH_EFFORTS = {"search": "normal", "search-quick": "quick", "search-deep": "deep"}
BUILT_IN = (*BASELINES, *SHIPPED_NAMES, *SEARCH_EFFORTS)


def built_in_files(name: str, table: TableConfig) -> list[Path]:
    """The files by which an agent of this name may differ from release to release."""
    if name in SEARCH_EFFORTS:
        solver = Path(str(importlib.resources.files("holdem_solver")))
        folders = Path(__file__).with_name("search"), solver / "cfr", solver / "tree"
        code = (file for folder in folders for file in sorted(folder.glob("*.py")))
        return [shipped_agent(table), *code]
    return [shipped_agent(table, name)] if name in SHIPPED_NAMES else []


def _from_code(spec: str, table: TableConfig) -> Any:
    """An agent itself, or a class or function that makes one and may take the `table`."""
    found = import_object(spec)
    if not callable(found) or (
        not inspect.isclass(found) and (not is_bot(found) or hasattr(found, "act"))
    ):
        return found
    try:
        return found(table=table) if "table" in inspect.signature(found).parameters else found()
    except Exception as error:
        raise HoldemError(
            f"{spec} must be an agent, or a class or function that makes one from no argument or "
            f"from `table`; calling it gave {type(error).__name__}: {error}"
        ) from error


def _from_file(path: Path, network: Any) -> Agent:
    # The solver and torch are slow to import, and baselines need neither.
    if path.suffix.lower() == ".solution":
        from holdem_solver import Solution

        return Solution.load(path)
    from holdem_agents.networks.saved import read_agent

    if path.is_dir():
        if not (path / AGENT_FILE).exists():
            raise HoldemError(f"{path} is not a training run: it has no {AGENT_FILE}")
        path /= AGENT_FILE
    return read_agent(path, import_object(network) if isinstance(network, str) else network)


def _plain_name(spec: PathLike) -> str:
    return spec.strip().lower() if isinstance(spec, str) else ""


def load_agent(spec: PathLike, table: TableLike | None = None, *, network: Any = None) -> Agent:
    """Makes the agent that `spec` names, and checks that it can play at `table`.

    `spec` is a baseline (fold, call, raise, random, equity, tag), a shipped agent (pretrained,
    pretrained-v1, pretrained-v2, search, search-quick, search-deep), a training run's folder, a
    saved agent's file, a solver's `.solution` file, a language model as `chat:MODEL`, or your own
    code as `module:name` or `file.py:name`.

    Without a table, a saved agent keeps its own and the others get `no-limit`. `network` is the
    class, or import path, for weights saved from a user's own network.
    """
    config = TableConfig.load("no-limit" if table is None else table)
    name = _plain_name(spec)
    if name in BASELINES:
        return BASELINES[name](config)
    if name in SHIPPED_NAMES:
        return _from_file(shipped_agent(config, name), None)
    if name in SEARCH_EFFORTS:
        from holdem_agents.search.agent import SearchAgent

        return SearchAgent("pretrained", config, SEARCH_EFFORTS[name])
    if is_chat(spec):
        return ChatBot.named(str(spec))
    if is_user_code(spec):
        agent = _from_code(str(spec), config)
    elif spec and os.path.exists(spec):
        if Path(spec).suffix.lower() == ".py":
            raise HoldemError(f"say which object of {spec} plays, as in {spec}:MyBot")
        agent = _from_file(Path(spec), network)
    else:
        remedy = suggest(str(spec), list(BUILT_IN))
        raise HoldemError(f"agent '{spec}' is no file, folder, module:name or built-in: {remedy}")
    own = getattr(agent, "table", None)
    check_fit(agent, own if table is None and isinstance(own, TableConfig) else config, str(spec))
    return agent


def as_agent(agent: AgentLike, table: TableConfig, network: Any = None) -> Agent:
    """The agent, loaded if it is given by name, and checked to fit the table."""
    if isinstance(agent, str | os.PathLike):
        return load_agent(agent, table, network=network)
    check_fit(agent, table)
    return agent


_built_in = lru_cache(maxsize=64)(load_agent)


def shared_agent(spec: PathLike, table: TableConfig) -> Agent:
    """`load_agent` for callers that only play the agent, and may ask at every decision.

    A built-in agent has no memory and no file that could change, so it is made only once.
    """
    name = _plain_name(spec)
    return _built_in(name, table) if name in BUILT_IN else load_agent(spec, table)
