"""Plays a script through the engine, one recorded action at a time."""

from collections.abc import Iterator

import numpy as np

from holdem_env.engine import direct, recorded, single
from holdem_env.engine.state import BOARD
from holdem_env.errors import IllegalAction
from holdem_env.game.actions import Action, RaiseTo
from holdem_env.game.hand import Hand
from holdem_env.game.records import NO_CARDS, blank_record
from holdem_env.game.view import STREET_NAMES
from holdem_env.histories.script import Mismatch, Script, Step
from holdem_env.limits import MOST_FINITE
from holdem_env.table.setup import set_up

_BOARD_SIZES = (0, 3, 4, 5)


class RecordedHand(Hand):
    """A hand from a file. It may hold what our tables do not play, and some formats cannot."""

    __slots__ = ()


class IrregularHand(RecordedHand):
    """A recorded hand with blinds, boards or chips that its table lacks, so it is not written."""

    __slots__ = ()


def _deal(script: Script) -> Hand:
    """Like Hand(...), but the mucks are set first, as the forced bets alone may end a hand."""
    places = bytearray(NO_CARDS)
    for seat, hole in script.holes.items():
        places[2 * seat : 2 * seat + len(hole)] = hole
    places[BOARD : BOARD + len(script.board)] = script.board
    cards = np.frombuffer(places, np.uint8)
    setup, stacks = set_up(script.table), np.array(script.stacks)
    posting = setup
    if script.posts:
        rules = setup.rules.copy()
        rules["blinds"][0, : len(stacks)] = script.posts.blinds
        posting = setup._replace(rules=rules, rule_bytes=rules.view(np.uint8))
    record = blank_record()
    actor = single.begin(posting.rule_bytes, record, stacks, cards, 0, len(stacks) - 1)
    if script.posts:
        actor = recorded.open_after(setup.rule_bytes, record, script.posts.last)
    kind = IrregularHand if script.posts or script.reruns or script.cash_drop else RecordedHand
    hand = kind.__new__(kind)._adopt(setup, record, actor, 0)
    if script.mucks:
        hand._record["mucks"] = script.mucks
    if script.cash_drop:
        hand._record["pot"] += script.cash_drop
    if hand._forced:
        hand.check_or_call()
    return hand


class Playback:
    """Cards that the script does not know are dealt at random, the same each time."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.hand = _deal(script)
        self.board_cards = 0
        self.shared_cards = 0  # those dealt when the betting ended, which every board has
        self._checked_last = False
        self._steps_played = 0
        self._other_rules = [recorded.step] * script.card_room
        self._other_rules += [recorded.dealers_step] * script.acpc_dealer

    @property
    def finished(self) -> bool:
        return self.hand.done and self.board_cards == _BOARD_SIZES[self.hand.street]

    @property
    def live(self) -> list[int]:
        live = self.hand._live
        return [seat for seat in range(len(self.script.stacks)) if live >> seat & 1]

    @property
    def unasked(self) -> int | None:
        """The last player with chips, where others would ask for a check that the engine spares."""
        t = self.hand._record[0]
        waiting = int(t["waiting"] & t["active"])
        if not self.hand.done or self._checked_last or not waiting or len(self.live) < 2:
            return None
        return waiting.bit_length() - 1

    def _play_the_ordinary(self) -> None:
        """Plays on quickly while the steps are in turn and legal. `decisions` sees to any other."""
        hand, script, step = self.hand, self.script, direct.step
        rules, record, sizes = hand._setup.rule_bytes, hand._bytes, hand._setup.sizes
        for kind, _, _, seat, amount in script.steps[self._steps_played :]:
            due = _BOARD_SIZES[hand.street] - self.board_cards
            if kind == "board" and amount == due:
                self.board_cards += due
            elif due or seat != hand._actor:
                return
            else:
                if amount is None and kind in ("fold", "call"):
                    actor = step(rules, record, sizes, int(kind == "call"), 0)
                elif kind == "raise" and 0 < (amount or 0) < MOST_FINITE:
                    actor = step(rules, record, sizes, 0, amount or 0)
                else:
                    return
                if actor == single.REFUSED:
                    return
                hand._acted(actor)
                self.shared_cards = self.board_cards
            self._steps_played += 1

    def run(self) -> "Playback":
        if not self.script.whole_hand_raises:
            self._play_the_ordinary()
        for _ in self.decisions():
            pass
        return self

    def decisions(self) -> Iterator[Action]:
        """Yields each player's action while `hand` still stands before it.

        A later call goes on with the steps that the script has gained.
        """
        for step in self.script.steps[self._steps_played :]:
            self._steps_played += 1
            try:
                if step.kind == "board":
                    self._deal_board(step)
                elif step.kind == "rerun":
                    self._deal_again()
                elif step.kind in ("show", "muck"):
                    self._show()
                elif step.kind == "fold" and self._folded_by_site(step.seat):
                    self._fold_unasked(step.seat or 0)
                elif self.hand.done:
                    self._check_last(step)
                else:
                    action = self._action(step)
                    yield action
                    self.hand._step_also_by(action, *self._other_rules)
                    self.shared_cards = self.board_cards
            except IllegalAction:
                raise Mismatch(self._refusal(step), str(step)) from None
            except Mismatch as mismatch:
                raise Mismatch(str(mismatch), str(step)) from None

    def _turn(self) -> str:
        if self.hand.done:
            return "the hand is over"
        return f"{self.script.label(self.hand._actor)} is to act"

    def _folded_by_site(self, seat: int | None) -> bool:
        """Whether this is a live player with no decision left, whom a site may still fold."""
        hand = self.hand
        if not self.script.card_room or seat == hand._actor:
            return False
        if seat is None or seat not in (live := self.live) or len(live) < 2:
            return False
        return hand.done or hand.status[seat] == "all_in"

    def _fold_unasked(self, seat: int) -> None:
        hand, street = self.hand, max(0, self.board_cards - 2)
        hand._acted(recorded.fold_unasked(hand._setup.rule_bytes, hand._bytes, seat, street))

    def _deal_again(self) -> None:
        if not self.finished or len(self.live) < 2 or self.shared_cards == 5:
            raise Mismatch("the board has at most five cards, and is run again only after all-ins")

    def _deal_board(self, step: Step) -> None:
        due = _BOARD_SIZES[self.hand.street] - self.board_cards
        if (step.amount or 0) > due:
            raise Mismatch(f"only {due} board cards are due" if due else self._turn())
        self.board_cards += step.amount or 0

    def _show(self) -> None:
        if not self.hand.done:
            raise Mismatch(f"it is too early for a showdown: {self._turn()}")

    def _check_last(self, step: Step) -> None:
        seat = self.unasked
        if seat is None or step.seat not in (None, seat) or self.board_cards > self.shared_cards:
            raise Mismatch("the betting is over")
        held = self.script.stacks[seat]
        comes_back = self.script.card_room and 0 < (step.amount or 0) <= held
        if step.kind != "call" and not comes_back:
            raise Mismatch("the betting is over")
        self._checked_last = True

    def earlier_streets(self) -> int:
        """What the file's raises count beyond the street total, for the player to act."""
        if not self.script.whole_hand_raises:
            return 0
        player = self.hand._record["seats"][0, self.hand._actor]
        return int(player["committed"] - player["bet"])

    def _action(self, step: Step) -> Action:
        hand = self.hand
        if self.board_cards < _BOARD_SIZES[hand.street]:
            raise Mismatch(f"the {STREET_NAMES[hand.street]} has to be dealt first")
        if step.seat is not None and step.seat != hand._actor:
            raise Mismatch(f"out of turn: {self._turn()}")
        if step.kind == "call" and step.amount is not None:
            self._check_call(step.amount)
        if step.kind != "raise":
            return int(step.kind == "call")
        if step.amount is not None:
            return RaiseTo(step.amount - self.earlier_streets())
        if hand.table.betting != "fixed_limit":
            raise Mismatch("this raise needs an amount")
        if self.script.acpc_dealer:
            return RaiseTo(recorded.limit_raise(hand._bytes))
        return RaiseTo((hand.legal.raise_to or (0, 0))[0])

    def _check_call(self, total: int) -> None:
        """Against a short blind alone, a site asks only for the chips that can be matched."""
        hand = self.hand
        bet, owed = hand.bets[hand._actor], int(hand._record["call_amount"][0])
        if total == bet + owed:
            return
        if not recorded.reach(hand._setup.rule_bytes, hand._bytes) <= total < bet + owed:
            money = self.script.money
            raise Mismatch(f"a call here is {money(owed)}" if owed else "there is nothing to call")

    def _refusal(self, step: Step) -> str:
        legal, money = self.hand.legal, self.script.money
        if step.kind == "fold":
            return "a fold when a check is free, which these rules leave out"
        if step.kind == "call":
            return "this table allows no limp"
        if legal.raise_to is None:
            choices = f"fold or call {money(legal.call_amount)}" if legal.can_fold else "check"
            actor = self.script.label(self.hand._actor)
            return f"no raise is allowed here: {actor} may only {choices}"
        least, most = (amount + self.earlier_streets() for amount in legal.raise_to)
        if most >= MOST_FINITE:
            return f"a raise here is to at least {money(least)}"
        return f"a raise here is to {money(least)}" + (f"..{money(most)}" if most > least else "")
