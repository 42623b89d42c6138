"""The tokens as a network's inputs. They come from the vector, which every tool gives a policy."""

import numpy as np

from holdem_env.arrays import Array
from holdem_env.features.reading import checked, offsets, read_action
from holdem_env.kernels import Record, inlined, put_token, threaded
from holdem_env.layout import ACTION_WIDTH, BIG_BLINDS_PER_UNIT, Token, token_shape


@inlined
def _put_cards(seen: Array, start: int, out: Array, at: int, position: int, street: int) -> int:
    kind, left = Token.BOARD.value if street else Token.HOLE.value, (2, 3, 1, 1)[street]
    for card in range(51, -1, -1):
        if seen[start + card] > 0 and left:
            at, left = put_token(out, at, kind, position, street, card), left - 1
    return at


@inlined
def _write(seen: Array, at: Record, players: int, out: Array) -> None:
    button, dealt, unit = int(np.argmax(seen[at.button : at.actor])), 0, BIG_BLINDS_PER_UNIT
    _put_cards(seen, at.hole, out, 0, players - button, 0)
    place = put_token(out, 2, Token.BIG_BLIND.value, 0, 0, 1.0)
    for position in range(1, players + 1):
        seat = (button + position) % players
        if seen[at.seated + seat]:
            ante, blind = seen[at.antes + seat], seen[at.blinds + seat]
            began = seen[at.stacks + seat] + seen[at.committed + seat] + ante
            place = put_token(out, place, Token.STACK.value, position, 0, unit * began)
            if ante:
                place = put_token(out, place, Token.ANTE.value, position, 0, unit * ante)
            if blind:
                place = put_token(out, place, Token.BLIND.value, position, 0, unit * blind)
    now = int(np.argmax(seen[at.street : at.button]))
    for start in range(at.history, len(seen) + 1, ACTION_WIDTH):
        over = start == len(seen) or not 0 < seen[start] <= 1
        seat, street, kind = (0, now, 0) if over else read_action(seen, start, players)
        while dealt < street:
            dealt += 1
            place = _put_cards(seen, at.hole + 52 * dealt, out, place, 0, dealt)
        if over:
            break
        position = (seat - button - 1) % players + 1
        place = put_token(out, place, Token.FOLD + kind, position, street, unit * seen[start + 3])
    for position in range(1, players + 1 if seen[len(seen) - ACTION_WIDTH] else 0):
        seat = (button + position) % players
        if seen[at.seated + seat]:
            total = unit * seen[at.committed + seat]
            place = put_token(out, place, Token.TOTAL.value, position, now, total)


@threaded
def _write_rows(observations: Array, starts: Array, players: int, out: Array) -> None:
    for row in range(len(out)):
        _write(observations[row], starts[0], players, out[row])


def token_inputs(observations: Array, num_players: int) -> Array:
    """The tokens of decisions, each flattened to a row of float32, with chips in big blinds."""
    observations, (length, width) = checked(observations, num_players), token_shape(num_players)
    out = np.zeros((len(observations), length, width), np.float32)
    _write_rows(observations, offsets(num_players), num_players, out)
    return out.reshape(len(out), length * width)
