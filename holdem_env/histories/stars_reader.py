"""Reads PokerStars' text hand histories, and those of GGPoker and others in its layout."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from holdem_env.errors import HoldemError
from holdem_env.files import quoted
from holdem_env.histories.amounts import Money, currency, parse_price, sign_of
from holdem_env.histories.replay import Replay
from holdem_env.histories.script import (
    CHIPS,
    CUT_SHORT,
    MAX_HAND_CHARACTERS,
    PLAY_MONEY,
    TOO_LONG,
    TOURNAMENT_CHIPS,
    Mismatch,
    Origin,
    Pieces,
    Script,
    Unsupported,
    card_numbers,
    salvaging,
)
from holdem_env.histories.site_hand import PostKind, SiteHand
from holdem_env.table.config import Betting, TableConfig

MAX_LINE_CHARACTERS = 1000
OWN_TABLE = "Table 'holdem-env'"  # our writer's, whose dollars are chips

_pattern = partial(re.compile, flags=re.IGNORECASE)

_TABLE = r"[ \t]*+Table[ ](?:ID[ ])?'.{0,200}[ ]is[ ]the[ ]button"
# Files that were joined end to end may have no line break before a hand. Under another site's
# name, or none, it is the line of the table that tells this layout from the others.
STARS_HEADER = re.compile(
    rf"""(?:(?:^[ \t"]*+|(?=Poker)(?<=[\w)\]])(?=PokerStars|(?<![a-z]))(?!.{{0,1000}}"$))
        (?:(?P<stars>PokerStars)(?:[ ]Zoom|[ ]Home[ ]Game)?|(?P<gg>GG|)Poker(?=[ ]Hand))[ ]
      | ^(?=.{{0,1000}}+\n\s{{0,100}}+{_TABLE})[ \t"]*+(?P<site>(?:[\w.&'+!-]{{1,20}}+[ ]){{0,5}}?)
    )(?:Hand|Game)[ ]\#(?P<number>[\w-]{{1,40}}):""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_HEADER_OR_TABLE = re.compile(f"{STARS_HEADER.pattern}|^{_TABLE}", STARS_HEADER.flags)
_GAME = _pattern(
    r"(?<!6\+ )(?<!split )(?<!swap )(?<!showtime )(?<!deck )"
    r"hold['\u2019]?em (no limit|pot limit|(?:fixed )?limit)"
)
_OTHER_GAME = _pattern(
    r"omaha|plo|stud|razz|draw|badugi|courchevel|fusion|short ?deck|(?:6\+|split|swap|showtime) \S+"
)
_STAKES = _pattern(
    r"[(,] ?([^()/]+?)/([^()/]+?)(?: - ([^()]+?) cap\b[^()]*| ante [^()]*| [a-z]{3})? ?[(/)]"
)
_CODE = _pattern(r"[ (](?!cap)([a-z]{3}) ?\)")  # of a currency
_TOURNAMENT = _pattern(r"tournament #|\blevel ?[0-9ivxlc]+ ?\(")
_BUTTON = _pattern(r"seat #([0-9]{1,3}) is the button")
_SEAT = _pattern(r"seat ([0-9]{1,3}): (.+) \(([^()]+) in chips(?:, [^()]*)?\)")
_SEAT_SUMMARY = _pattern(r"seat ([0-9]{1,3}): (.*)")
_LAST_CARDS = _pattern(r" (showed|mucked) \[([^\[\]]*)\]")
_ACTION = _pattern(r"(.+): (?:folds|checks|(?:calls|bets|raises|posts) .+)")
_MARKER = _pattern(r"\*\*\* ?(?:first |second |third )?([a-z -]+?) ?\*\*\*((?: *\[[^\[\]]*\])*)")
_RETURN = _pattern(r"uncalled bet \(([^()]+)\) returned to (.+)")
_DEALT = _pattern(r"dealt to (.+) \[([^\[\]]*)\]")
_COLLECT = _pattern(r"(.+) collected (.+?) from (?:main |(side) )?pot(?:-([0-9]{1,2}))?")
_CASH_OUT = _pattern(r"(.+?):? cashed out the hand for (.+?)(?: ?\|.*)?")
_EV_CASH_OUT = _pattern(r"(.+): (pays cashout risk|receives cashout) \((.+)\)")
_CASH_DROP = _pattern(r"(?:cash drop to pot ?: total|stp added:) (.+)")
_TOTAL = _pattern(r"total pot (.+?)(?: main pot .*?)?(?: ?\|(.*))?")
_ALL_IN = r"(?: and (?:is all[- ]in|has reached.*))?"
_BETTING = _pattern(rf"(calls|bets|raises) ((?:.+? )?to )?(.+?){_ALL_IN}")
_POST = _pattern(
    rf"(?:posts )?(?:the |an? )?([a-z &]*(?:blinds?|ante|straddle)) (?:of )?(.+?){_ALL_IN}"
)
_CARDS = re.compile(r"\[([^\[\]]*)\]")

_BET_AND_MUCK = "bet & muck "
_STREETS = {"flop": 1, "turn": 2, "river": 3}
_STRUCTURES: dict[str, Betting] = {"no limit": "no_limit", "pot limit": "pot_limit"}
_POSTS: dict[str, PostKind] = {
    "ante": "ante",
    "small blind": "small",
    "big blind": "big",
    "small & big blinds": "extra",
    "missed blind": "dead",
    "straddle": "straddle",
}


def _unit(header: str, stakes: re.Match[str], table: str) -> str:
    after_name = table.rpartition("'")[2]
    if _TOURNAMENT.search(header):
        return TOURNAMENT_CHIPS
    if table.startswith(OWN_TABLE):
        return CHIPS
    if "play money" in (header + after_name).lower():
        return PLAY_MONEY
    code = _CODE.search(stakes[0] + after_name)
    return currency(code[1] if code else sign_of(stakes[2].strip()))


def _opening(header: str, table: str, origin: Origin) -> SiteHand:
    """An empty hand at the game and stakes of the first two lines."""
    games = list(_GAME.finditer(header))  # a tournament's name may hold one too
    if not games:
        other = _OTHER_GAME.search(header)
        if other or _STAKES.search(header):
            name = quoted(other[0]) if other else "this game"
            raise Unsupported(f"{name} is not Texas hold'em")
        raise Mismatch("the first line names no game, such as Hold'em No Limit")
    if not (stakes := _STAKES.search(header, games[-1].end())):
        raise Mismatch("the first line gives no stakes, such as ($0.05/$0.10)")
    betting = _STRUCTURES.get(games[-1][1].lower(), "fixed_limit")
    small, big, cap = (parse_price((text or "0").strip()) for text in stakes.groups())
    unit = _unit(header, stakes, table)
    return SiteHand(betting, (small, big), cap, origin=origin._replace(unit=unit))


class _Parser:
    """Goes through the lines of one hand. Chat and notices are passed over.

    Names may hold anything, so a line's player is found among those of the seats.
    """

    def __init__(self, hand: SiteHand) -> None:
        self.hand = hand
        self.seats: dict[str, int] = {}
        self.dealt = self.in_summary = False
        self.returned: Money | None = None
        self.pot: Money | None = None

    def read(self, line: str) -> None:
        if self.in_summary:
            self._summary(line)
        elif not self._players_line(line):
            self._dealers_line(line)

    def _marker(self, name: str, rest: str, line: str) -> None:
        self.dealt = True
        self.in_summary = name == "summary"
        if name in _STREETS:
            groups = _CARDS.findall(rest) or [""]
            self.hand.deal(_STREETS[name], card_numbers(groups[-1]), line)

    def _players_line(self, line: str) -> bool:
        """Whether the line is "name: verb". The longest name that fits is tried first."""
        if (won := _COLLECT.fullmatch(line)) and won[1] in self.seats:
            return False
        end = len(line)
        while (end := line.rfind(": ", 0, end)) > 0:
            seat = self.seats.get(line[:end].strip())
            if seat is not None and self._action(seat, line[end + 2 :], line):
                return True
        return False

    def _action(self, seat: int, words: str, line: str) -> bool:
        hand = self.hand
        if words.lower().startswith(_BET_AND_MUCK):
            words = self._bet_and_muck(seat, words[len(_BET_AND_MUCK) :])
        verb = words.partition(" ")[0].lower()
        if verb in ("folds", "checks"):
            hand.act(seat, "fold" if verb == "folds" else "call", 0, line)
        elif verb in ("calls", "bets", "raises"):
            self._bet(seat, words, line)
        elif verb in ("posts", "straddle"):
            if not (post := _POST.fullmatch(words)) or post[1].lower() not in _POSTS:
                raise Mismatch("this is no blind or ante that is known")
            hand.post(seat, _POSTS[post[1].lower()], parse_price(post[2]))
        elif verb in ("mucks", "doesn't"):
            hand.muck(seat, line)
        elif verb != "shows":
            return False
        if cards := _CARDS.search(words):
            (hand.show if verb == "shows" else hand.see)(seat, shown := card_numbers(cards[1]))
            if verb == "shows" and len(shown) < 2:
                hand.muck(seat, line)
        return True

    def _bet_and_muck(self, seat: int, rest: str) -> str:
        """The usual words for GGPoker's bet whose player gives up unless all fold."""
        if rest.lower() != "folds":
            return f"bets {rest}"
        return "folds" if self._is_behind(seat) else "mucks"

    def _is_behind(self, seat: int) -> bool:
        return self.hand.bet_of(seat) < max(self.hand.bets.values(), default=0)

    def _bet(self, seat: int, words: str, line: str) -> None:
        found = _BETTING.fullmatch(words)
        if not found or (found[1].lower() == "raises") != bool(found[2]):
            raise Mismatch("this needs an amount, as in 'calls $2' or 'raises $4 to $6'")
        added = parse_price(found[3])
        if found[2]:
            added -= self.hand.bet_of(seat)
        self.hand.act(seat, "call" if found[1].lower() == "calls" else "raise", added, line)

    def _seat_of(self, name: str) -> int:
        if (seat := self.seats.get(name.strip())) is None:
            raise Mismatch(f"{quoted(name)} has no seat")
        return seat

    def _dealers_line(self, line: str) -> None:
        hand = self.hand
        if line.endswith('"') and ' said, "' in line.lower():
            return
        if found := _MARKER.fullmatch(line):
            self._marker(found[1].lower(), found[2], line)
        elif not self.dealt and (found := _SEAT.match(line)):
            if (name := found[2].strip()) in self.seats:
                raise Mismatch(f"two seats have the name {quoted(name)}")
            self.seats[name] = int(found[1])
            hand.sit(int(found[1]), name, parse_price(found[3]))
        elif not self.seats and (found := _BUTTON.search(line)):
            hand.button = int(found[1])
        elif found := _RETURN.fullmatch(line):
            self._return(self._seat_of(found[2]), parse_price(found[1]))
        elif (found := _DEALT.fullmatch(line)) and line[len("dealt to ") :] not in self.seats:
            hand.see(self._seat_of(found[1]), card_numbers(found[2]))
        elif found := _COLLECT.fullmatch(line):
            hand.win(
                self._seat_of(found[1]), parse_price(found[2]), int(found[4] or bool(found[3]))
            )
        elif found := _CASH_OUT.fullmatch(line):
            hand.cashed_out.add(seat := self._seat_of(found[1]))
            hand.cash_out(seat, parse_price(found[2]))
        elif found := _EV_CASH_OUT.fullmatch(line):
            sign = -1 if found[2].lower().startswith("pays") else 1
            hand.cash_out(self._seat_of(found[1]), sign * parse_price(found[3]))
        elif found := _ACTION.fullmatch(line):
            raise Mismatch(f"{quoted(found[1])} has no seat")
        elif found := _CASH_DROP.fullmatch(line):
            hand.cash_drop += parse_price(found[1])

    def _return(self, seat: int, amount: Money) -> None:
        if self._is_behind(seat):
            raise Mismatch("only the highest bet can be uncalled")
        self.returned = (self.returned or 0) + amount

    def _deductions(self, text: str, pot: Money) -> None:
        """The rake and the fees, as for a jackpot. Some sites list the pots here too."""
        hand, fees = self.hand, []
        for name, _, amount in (part.strip().lower().partition(" ") for part in text.split("|")):
            if name == "rake":
                hand.rake += parse_price(amount)
            elif amount and name not in ("main", "side", "stp"):
                fees.append(parse_price(amount))
        # A fee may be stated though it was paid outside the pot, as GGPoker's tax is.
        over = sum((hand.winnings or {}).values()) + hand.rake + sum(fees) - pot
        hand.fees = sum(fees) - (over if over in (*fees, sum(fees)) else 0)

    def _summary(self, line: str) -> None:
        if self.pot is None and (found := _TOTAL.fullmatch(line)):
            self.pot = parse_price(found[1])
            self._deductions(found[2] or "", self.pot)
        elif (found := _SEAT_SUMMARY.match(line)) and int(found[1]) in self.hand.names:
            seat = int(found[1])
            if cards := _LAST_CARDS.search(found[2].removeprefix(self.hand.names[seat])):
                known = self.hand.show if cards[1].lower() == "showed" else self.hand.see
                known(seat, card_numbers(cards[2]))

    def script(self) -> Script:
        hand = self.hand
        if self.pot is None:
            raise Unsupported(CUT_SHORT)
        hand.winnings = hand.winnings or {}
        script = hand.script()
        put_in = sum(hand.put_in.values()) + hand.cash_drop - (self.returned or 0)
        paid = sum(hand.winnings.values()) + hand.rake + hand.fees
        # Without a line for the uncalled bet, only the engine can tell what stayed in the pot.
        sums = {"the players put in": put_in} if self.returned is not None else {}
        sums |= {} if hand.cashed_out else {"the winners and the rake take": paid}
        for what, amount in sums.items():
            if amount != self.pot and not script.flaw:
                pot, other = (script.money(n * int(1 / script.chip)) for n in (self.pot, amount))
                script.flaw = f"the total pot is {pot}, but {what} {other}"
        return script


def _script(text: str, start: int, end: int, origin: Origin) -> Script:
    if end - start > MAX_HAND_CHARACTERS:
        raise Mismatch(TOO_LONG)
    header, *lines = (line.strip() for line in text[start:end].split("\n"))
    if max(map(len, [header, *lines])) > MAX_LINE_CHARACTERS:
        raise Mismatch(f"a line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
    if any(line.lower().startswith("hand cancelled") for line in lines):
        raise Unsupported("the site cancelled the hand")
    table = next(filter(None, lines), "")
    # Our writer ends every line, so a last line without its end may have lost digits.
    if not any(map(_TOTAL.match, lines[:-1] if table.startswith(OWN_TABLE) else lines)):
        raise Unsupported(CUT_SHORT)
    parser = _Parser(_opening(header, table, origin))
    with salvaging(parser.hand.script):
        for line in filter(None, lines):
            try:
                parser.read(line)
            except HoldemError as error:
                raise Mismatch(str(error), f"the line {quoted(line)}") from None
    return parser.script()


def _starts(text: str) -> Iterator[tuple[int, Origin]]:
    """Where each hand begins. One that lost its first line begins at its table."""
    has_table = True
    for found in _HEADER_OR_TABLE.finditer(text):
        if found["number"] or has_table:
            site = "PokerStars" if found["stars"] else (found["site"] or "").strip()
            site = site if found["gg"] is None else "GGPoker"
            yield found.start(), Origin(site, found["number"] or "")
        has_table = not found["number"]
    yield len(text), Origin()


def read_stars(pieces: Pieces, path: Path, table: TableConfig | None) -> Iterator[Replay]:
    """A hand for each first line. A hand states its own table, so `table` is not used."""
    for text, first in pieces:
        line, counted = first, 0
        for (start, origin), (end, _) in pairwise(_starts(text)):
            line, counted = line + text.count("\n", counted, start), start
            yield Replay(origin.number or "?", line, partial(_script, text, start, end, origin))
