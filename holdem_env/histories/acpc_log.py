"""Reads and writes the logs of the Annual Computer Poker Competition."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from holdem_env.errors import HoldemError
from holdem_env.files import quoted
from holdem_env.game.hand import Hand
from holdem_env.histories.acpc_notation import (
    BettingText,
    hole_field,
    load_acpc_table,
    parse_state,
)
from holdem_env.histories.amounts import parse_money
from holdem_env.histories.replay import Replay
from holdem_env.histories.script import (
    CUT_SHORT,
    MAX_HAND_CHARACTERS,
    Mismatch,
    Pieces,
    Script,
    Unsupported,
    salvaging,
)
from holdem_env.histories.writing import (
    UniqueNames,
    antes_and_blinds,
    has_sites_rake,
    positions,
    require_readable,
    whole_view,
)
from holdem_env.limits import MAX_CHIPS, MAX_PLAYERS, MOST_FINITE
from holdem_env.table.config import TableConfig
from holdem_env.table.gamefile import OtherGame, one_or_each

STATE_LINE = re.compile(
    r"^[ \t]*+STATE:[0-9]*+:([^:\n]*+):([^:\n]*+):?([^:\n]*+)", re.MULTILINE | re.IGNORECASE
)
_SAMPLE = 5000  # hands, from which a table is guessed
# So that a wrong result in one hand is reported, and not taken for another blind.
_FEWEST_VOTES = 3
_GAME_FILE = re.compile(r"^# name/game/hands/seed \S++ (.{1,500}) \d++ \d++[ \t]*+$", re.MULTILINE)
_OWN_COMMENT = "# holdem "
_OWN_VERSION = 1


def _game_file(text: str, path: Path) -> Path | None:
    """The game file that the log names, or one with the log's name, if it lies beside the log."""
    named = _GAME_FILE.search(text, 0, 10_000)
    names = [re.split(r"[/\\]", named[1])[-1]] if named else []
    files = (path.parent / name for name in (*names, f"{path.stem}.game"))
    return next((file for file in files if os.path.isfile(file)), None)


def _own_table(comment: str) -> TableConfig | HoldemError:
    try:
        keys = json.loads(comment[:10_000])
        if keys.pop("version") != _OWN_VERSION:
            return Unsupported(f"the table is not of version {_OWN_VERSION}; upgrade holdem-env")
        return load_acpc_table(TableConfig(**keys))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        return Mismatch(f"the comment that gives the table is damaged: {quoted(error, 200)}")


def _script(line: str, table: TableConfig | HoldemError) -> Script:
    if isinstance(table, HoldemError):
        raise type(table)(str(table))
    if len(line) > MAX_HAND_CHARACTERS:
        raise Mismatch(f"the line is longer than the limit of {MAX_HAND_CHARACTERS:,} characters")
    parts = [part.strip() for part in line.split(":", 5)]
    if len(parts) < 5 or parts[0].upper() != "STATE":
        raise Mismatch(f"{quoted(line)} is not STATE:hand:betting:cards:payoffs:players")
    script = parse_state(table, parts[2], parts[3], parts[5].split("|") if len(parts) > 5 else ())
    with salvaging(lambda: script):
        script.payoffs = [parse_money(text.strip(), "a payoff") for text in parts[4].split("|")]
        if (given := len(script.payoffs)) != table.num_players:
            raise Mismatch(f"{given} payoffs are given for {table.num_players} players")
    return script


def _folded_blind(hands: list[tuple[str, ...]], players: int, place: int, usual: int) -> int:
    """What the small (`place` 0) or big blind mostly loses by folding at the first chance."""
    position = 1 - place if players == 2 else place
    folds = re.compile(rf"(?:[cf]|r[0-9]*+){{{players - 2 + place}}}f")
    losses = Counter(
        payoffs.split("|")[position]
        for betting, _, payoffs in hands
        if payoffs.count("|") == players - 1 and folds.match(betting)
    )
    for loss, votes in losses.most_common(1):
        if votes >= _FEWEST_VOTES and re.fullmatch(r"-[1-9][0-9]{0,11}", loss):
            return -int(loss)
    return usual


def _stack(hands: list[tuple[str, ...]], usual: int) -> int:
    """The raise after which the board is dealt without more betting."""
    lasts = [
        (int(amounts[-1]), betting.endswith("/") and betting.count("/") == 3)
        for betting, _, _ in hands
        if (amounts := re.findall(r"r([1-9][0-9]{0,14})", betting))
    ]
    for stack, votes in Counter(amount for amount, all_in in lasts if all_in).most_common(1):
        if votes > sum(amount > stack for amount, _ in lasts):
            return stack
    return usual


def _is_limit(hands: list[tuple[str, ...]]) -> bool:
    sized = sum(bool(re.search("r[0-9]", betting)) for betting, _, _ in hands)
    unsized = sum("r" in betting for betting, _, _ in hands) - sized
    if sized or unsized:
        return unsized > sized
    return not any(re.search(r"-(50|100)\b", payoffs) for _, _, payoffs in hands)


def _guess_table(text: str) -> TableConfig:
    """The competition's table, or that of Pluribus, unless the hands show other amounts."""
    found = zip(range(_SAMPLE), STATE_LINE.finditer(text), strict=False)
    hands = [tuple(part.lower() for part in state.groups()) for _, state in found]
    counts = Counter(cards.count("|") + 1 for _, cards, _ in hands)
    players = min(max(counts.most_common(1)[0][0], 2), MAX_PLAYERS)
    limit = _is_limit(hands)
    small = _folded_blind(hands, players, 0, 0)
    big = _folded_blind(hands, players, 1, 2 * small or (10 if limit else 100))
    keys: dict[str, Any] = {
        "num_players": players,
        "small_blind": min(small or big // 2, big),
        "big_blind": big,
    }
    if limit:
        return TableConfig.load("acpc-limit", **keys)
    stacks = _stack(hands, big * (100 if players == 6 else 200))
    return TableConfig.load("acpc-no-limit", **keys, big_bet=big, stacks=stacks)


def _opening_table(text: str, path: Path) -> tuple[TableConfig | HoldemError, str]:
    """The table of a log that does not state one, and a note if it is a guess."""
    if file := _game_file(text, path):
        try:
            return load_acpc_table(file), ""
        except OtherGame as error:
            return Unsupported(str(error)), ""
    table = _guess_table(text)
    return table, (
        f" (no game file lies beside the log, so blinds {table.small_blind}/{table.big_blind} "
        f"and stacks {table.stacks} are assumed; name the table if that is wrong)"
    )


def read_log(pieces: Pieces, path: Path, given: TableConfig | None) -> Iterator[Replay]:
    table: TableConfig | HoldemError | None = given
    note, own = "", False
    for text, first in pieces:
        for number, whole in enumerate(lines := text.split("\n"), first):
            line = whole.strip()
            if line.lower().startswith(_OWN_COMMENT + "{"):
                table, note, own = _own_table(line[len(_OWN_COMMENT) :]), "", True
            elif not "SCORE:".startswith(line[:6].upper()) and line[0] not in "#;":
                if own and number - first == len(lines) - 1:  # our writer would have ended the line
                    table = Unsupported(CUT_SHORT)
                elif table is None:
                    table, note = _opening_table(text, path)
                name = re.match(r"(?i)STATE:([0-9]{1,20}):", line)
                replay = Replay(name[1] if name else "?", number, partial(_script, line, table))
                if replay.action:
                    replay.reason += note
                yield replay


@lru_cache(maxsize=256)
def _comment(table: TableConfig, **seated: object) -> str:
    keys = {"version": _OWN_VERSION, **table.model_dump(exclude={"endgame"}), **seated}
    return f"{_OWN_COMMENT}{json.dumps(keys)}\n"


class LogLines:
    """Turns hands into a log's lines. A comment states the table whenever that changes."""

    holds = "ACPC"

    def __init__(self) -> None:
        self._table = ""
        self._names = UniqueNames(_safe)
        self._scores: Counter[str] = Counter()

    def hand(self, number: int, hand: Hand, players: Sequence[str] | None) -> str:
        view = whole_view(hand)
        if view.payoffs is None:
            raise HoldemError("an ACPC log holds only finished hands; write this one as PHH")
        if has_sites_rake(hand):
            raise HoldemError("an ACPC log cannot state a site's rake; write this hand as PHH")
        order, starting = positions(view), hand.starting_stacks
        antes, blinds = antes_and_blinds(view)
        if any(MAX_CHIPS < chips < MOST_FINITE for chips in starting):
            raise HoldemError(f"an ACPC log holds stacks up to {MAX_CHIPS:,}; write this as PHH")
        stacks = [
            "unlimited" if starting[seat] >= MOST_FINITE else starting[seat] for seat in order
        ]
        table = _comment(
            view.table,
            num_players=len(order),
            stacks=one_or_each(stacks),
            ante=one_or_each(antes),
            straddles=tuple(blinds[2 : 2 + len(view.table.straddles)]),
        )
        names, payoffs = self._names.of(players, view), [view.payoffs[seat] for seat in order]
        text = BettingText().follow(view)
        betting, board = text.state(len(text) - 1)
        cards = hole_field(view, hand.hole_cards) + board
        line = f"STATE:{number}:{betting}:{cards}:{_bars(payoffs)}:{_bars(names)}\n"
        require_readable(table + line, hand, "an ACPC log", read_log)
        for name, chips in zip(names, payoffs, strict=True):
            self._scores[name] += chips
        comment, self._table = table if table != self._table else "", table
        return comment + line

    def end(self) -> str:
        scores, self._scores, self._table = self._scores, Counter(), ""
        return f"SCORE:{_bars(scores.values())}:{_bars(scores)}\n"


def _safe(name: str) -> str:
    return "".join(each if each.isprintable() and each not in ":| " else "_" for each in name)


def _bars(values: Iterable[object]) -> str:
    return "|".join(map(str, values))
