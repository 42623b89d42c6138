"""Writes token observations in the layout of `layout.py`. An array of them starts as zeros."""

from holdem_env.arrays import Array
from holdem_env.engine.betting import logged
from holdem_env.engine.bits import has, wide
from holdem_env.engine.jit import compiled, inlined, threaded
from holdem_env.engine.state import BOARD, Record
from holdem_env.layout import TOKEN_COLUMNS, Token

_WIDTH, _STREET = len(TOKEN_COLUMNS), TOKEN_COLUMNS.index("street")


@inlined
def put_token(out: Array, at: int, kind: int, position: int, street: int, value: float) -> int:
    """Writes a token, and returns the place of the next."""
    at &= 255
    out[at, 0], out[at, 1], out[at, 2], out[at, 3], out[at, 4] = 1, kind, position, street, value
    return at + 1


@inlined
def _position(r: Record, t: Record, seat: int) -> int:
    return seat - t.button + r.num_players * (seat <= t.button)


@inlined
def _seat(r: Record, t: Record, position: int) -> int:
    return (t.button + position - r.num_players * (t.button + position >= r.num_players)) & 15


@inlined
def _put_hole(r: Record, t: Record, out: Array, at: int, kind: int, seat: int, street: int) -> int:
    first, second = wide(t.cards[2 * seat]), wide(t.cards[2 * seat + 1])
    put_token(out, at, kind, _position(r, t, seat), street, max(first, second))
    return put_token(out, at + 1, kind, _position(r, t, seat), street, min(first, second))


@inlined
def _put_board(t: Record, out: Array, at: int, street: int) -> int:
    """The cards that have come since the last token, up to this street."""
    for each in range(out[at - 1 & 255, _STREET] + 1, street + 1):
        if each == 1:  # from the highest, as their order says nothing
            a, b, c = wide(t.cards[BOARD]), wide(t.cards[BOARD + 1]), wide(t.cards[BOARD + 2])
            for card in (max(a, b, c), a + b + c - max(a, b, c) - min(a, b, c), min(a, b, c)):
                at = put_token(out, at, Token.BOARD.value, 0, 1, card)
        else:
            at = put_token(out, at, Token.BOARD.value, 0, each, wide(t.cards[BOARD + 1 + each]))
    return at


@inlined
def _put_action(r: Record, t: Record, out: Array, at: int, index: int) -> int:
    seat, street, kind, total = logged(t, index)
    return put_token(out, at, Token.FOLD.value + kind, _position(r, t, seat), street, total)


@compiled
def _rewrite(r: Record, t: Record, out: Array) -> int:
    """All but the viewer's cards. Returns how many tokens there are."""
    at, positions = put_token(out, 2, Token.BIG_BLIND.value, 0, 0, r.big_blind), r.num_players + 1
    for position in range(1, positions):
        if has(t.seated, _seat(r, t, position)):
            player = t.seats[_seat(r, t, position)]
            began = player.stack - player.won + player.committed + player.ante
            at = put_token(out, at, Token.STACK.value, position, 0, began)
            if player.ante:
                at = put_token(out, at, Token.ANTE.value, position, 0, player.ante)
            if player.blind:
                at = put_token(out, at, Token.BLIND.value, position, 0, player.blind)
    played, street = wide(t.num_actions), wide(t.street)
    for index in range(max(0, played - r.history_length), played):
        at = _put_action(r, t, out, _put_board(t, out, at, logged(t, index)[1]), index)
    at = _put_board(t, out, at, street)
    for position in range(1, positions if t.shown or played >= r.history_length else 0):
        seat = _seat(r, t, position)
        if has(t.shown, seat):
            at = _put_hole(r, t, out, at, Token.SHOWN.value, seat, street)
        if played >= r.history_length and has(t.seated, seat):
            at = put_token(out, at, Token.TOTAL.value, position, street, t.seats[seat].committed)
    return at


@threaded
def observe(rules: Array, tables: Array, rows: Array, seats: Array, out: Array) -> None:
    """Fills a line of zeros for each of the rows."""
    for line, row in enumerate(rows):
        r, t = rules[0], tables[row]
        _rewrite(r, t, out[line])
        if has(t.seated, seats[line]):
            _put_hole(r, t, out[line], 0, Token.HOLE.value, seats[line], 0)


@inlined
def follow(r: Record, t: Record, renewed: bool, length: int, out: Array) -> int:
    """Brings the actor's `length` tokens up to date, and returns how many there now are.

    Unless the hand is `renewed`, it is one action further.
    """
    if renewed or t.num_actions >= r.history_length:
        now = _rewrite(r, t, out)
        for at in range(now, length):
            for column in range(_WIDTH):
                out[at & 255, column] = 0
    else:
        now = _put_board(t, out, _put_action(r, t, out, length, t.num_actions - 1), wide(t.street))
    _put_hole(r, t, out, 0, Token.HOLE.value, wide(t.actor), 0)
    return now
