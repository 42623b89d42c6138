"""The kernels of a walk. On each board, the opponent's reach goes down and the values come up.

`rows` is a street's working array, with a row for each node and a spare one.
"""

from typing import Any

from numba.extending import register_jitable

from holdem_env.arrays import Array
from holdem_env.cards.showdowns import sweep
from holdem_env.kernels import Record, compiled, threaded
from holdem_solver.lanes import WIDTH, as_lanes, each_lane, transpose
from holdem_solver.records import DEAL, END, LEARN, RESPOND, Game, Room, Walk

_READ, _WRITE, _IN_ORDER = range(3)  # the lines of Room.starts
_TINY = 1e-25  # as good as 0, yet above the denormal floats, on which processors crawl
_LEAST_REACH = 1e-7  # in the average, so that a holding has sound play where it never comes

_helper = register_jitable(_nrt=False, forceinline=True, error_model="numpy")


@_helper
def _blocks(board: Record, player: int) -> int:
    return board.holdings[player] // WIDTH + 1


@_helper
def _matching(weights: Any, at: int, actions: int) -> tuple[Any, Any]:
    """Regret matching: an action's chance is (max(weight, 0) + floor) * scale.

    The floor makes the chances even where no weight is positive, and is 0 elsewhere.
    """
    zero = total = each_lane(0)
    for action in range(actions):
        total += max(weights[at + action], zero)
    floor = max(each_lane(_TINY) - total, zero)
    return floor, each_lane(1) / (total + floor * each_lane(actions))


@threaded
def go_down(game: Game, walk: Walk, number: int, above: Array, rows: Array) -> None:
    """Takes the opponent's reach from the street before to every node on this board."""
    board, other = game.boards[number], 1 - walk.player
    nodes, places = game.nodes[board.nodes[0] : board.nodes[1]], game.places[board.deals[0], other]
    blocks, stride, zero = _blocks(board, other), rows.shape[1] // WIDTH, each_lane(0)
    for root in range(board.roots):
        source, target = above[nodes[root].above[other]], rows[root]
        as_lanes(target, 0)[blocks - 1] = zero
        for holding in range(board.holdings[other]):
            target[holding] = source[places[holding]]
    for node in nodes:
        if node.kind != other:
            continue
        actions, start = node.children, board.start[other] + node.first_action * blocks
        totals = as_lanes(game.totals, start)
        weights = as_lanes(game.regrets, start) if walk.aim == LEARN else totals
        reach = as_lanes(rows, node.reach[other] * stride)
        onward = as_lanes(rows, node.child * stride)
        for block in range(blocks):
            at = block * actions
            floor, scale = _matching(weights, at, actions)
            here = reach[block]
            counts_for = max(here, each_lane(_LEAST_REACH)) * each_lane(walk.weight)
            for action in range(actions):
                chance = (max(weights[at + action], zero) + floor) * scale
                onward[action * stride + block] = chance * here
                if walk.aim == LEARN:
                    totals[at + action] += chance * counts_for


@compiled
def _value_ends(game: Game, player: int, number: int, rows: Array, room: Room) -> None:
    """Values the ends in the room. Lanes are holdings in `rows`, and ends in the sweep."""
    board, other, starts = game.boards[number], 1 - player, room.starts
    for block in range(_blocks(board, other)):
        tile = as_lanes(room.reach, WIDTH * block)
        transpose(as_lanes(rows, block), starts[_READ], tile, starts[_IN_ORDER])
    values = as_lanes(room.values, 0)
    sweep(
        game.line_ups[number, player],
        game.line_ups[number, other],
        as_lanes(room.reach, 0),
        as_lanes(room.payoffs, 0),
        as_lanes(room.by_card, 0),
        values,
    )
    for padding in range(board.holdings[player], WIDTH * _blocks(board, player)):
        values[padding] = each_lane(0)
    for block in range(_blocks(board, player)):
        tile = as_lanes(room.values, WIDTH * block)
        transpose(tile, starts[_IN_ORDER], as_lanes(rows, block), starts[_WRITE])


@compiled
def _value_leaves(
    game: Game, player: int, number: int, dealt: Array, rows: Array, room: Room
) -> None:
    """Values the street's ends, and its DEAL nodes from the sums over the cards in `dealt`."""
    board, stride, lane = game.boards[number], rows.shape[1] // WIDTH, 0
    nodes = game.nodes[board.nodes[0] : board.nodes[1]]
    for row, node in enumerate(nodes):
        if node.kind == DEAL:
            sums, values = as_lanes(dealt, node.child * stride), as_lanes(rows, row * stride)
            for block in range(_blocks(board, player)):
                values[block] = sums[block] * each_lane(board.chance)
        elif node.kind == END:
            room.starts[_READ, lane] = node.reach[1 - player] * stride
            room.starts[_WRITE, lane] = row * stride
            for result in range(3):
                room.payoffs[result, lane] = node.payoffs[player, result]
            lane += 1
        if lane == WIDTH or (lane and row == len(nodes) - 1):
            for unused in range(lane, WIDTH):
                room.starts[_READ, unused] = room.starts[_READ, 0]
                room.starts[_WRITE, unused] = len(nodes) * stride
            _value_ends(game, player, number, rows, room)
            lane = 0


@compiled
def _value_decisions(game: Game, walk: Walk, number: int, rows: Array) -> None:
    """Values each decision from its children, and updates the player's regrets."""
    board, stride, zero = game.boards[number], rows.shape[1] // WIDTH, each_lane(0)
    nodes, blocks = game.nodes[board.nodes[0] : board.nodes[1]], _blocks(board, walk.player)
    keep_positive, keep_negative = each_lane(walk.keep_positive), each_lane(walk.keep_negative)
    for row in range(len(nodes) - 1, -1, -1):
        node, actions = nodes[row], nodes[row].children
        values, below = as_lanes(rows, row * stride), as_lanes(rows, node.child * stride)
        own = node.kind == walk.player
        if node.kind == 1 - walk.player or (own and walk.aim == RESPOND):
            for block in range(blocks):
                value = below[block]
                for action in range(1, actions):
                    onward = below[action * stride + block]
                    value = max(value, onward) if own else value + onward
                values[block] = value
        elif own:
            start = board.start[walk.player] + node.first_action * blocks
            weights = as_lanes(game.regrets if walk.aim == LEARN else game.totals, start)
            # Backward like the nodes, so that memory is read in one direction.
            for block in range(blocks - 1, -1, -1):
                at, value = block * actions, zero
                floor, scale = _matching(weights, at, actions)
                for action in range(actions):
                    chance = (max(weights[at + action], zero) + floor) * scale
                    value += chance * below[action * stride + block]
                values[block] = value
                for action in range(actions if walk.aim == LEARN else 0):
                    regret = weights[at + action]
                    kept = max(regret, zero) * keep_positive
                    kept += min(regret, each_lane(-_TINY)) * keep_negative
                    weights[at + action] = kept + (below[action * stride + block] - value)


@threaded
def go_up(
    game: Game, walk: Walk, number: int, dealt: Array, rows: Array, room: Room, out: Array
) -> None:
    """Values this board's nodes, and adds its roots' to `out` for each card that it stands for."""
    _value_leaves(game, walk.player, number, dealt, rows, room)
    _value_decisions(game, walk, number, rows)
    board = game.boards[number]
    for deal in range(board.deals[0], board.deals[1]):
        places = game.places[deal, walk.player]
        for root in range(board.roots):
            source, target = rows[root], out[root]
            for holding in range(board.holdings[walk.player]):
                target[places[holding]] += source[holding]


@_helper
def _clear(array: Array) -> None:
    for block in range(array.size // WIDTH):
        as_lanes(array, 0)[block] = each_lane(0)


@threaded
def walk_boards(
    game: Game,
    walk: Walk,
    arrays: tuple[Array, ...],
    room: Room,
    out: Array,
    start: int,
    stop: int,
) -> None:
    """Walks some of the boards with one more card than the spot's, and all that follow them.

    `arrays` are the rows of the spot's street and of the next two, and room for the last's sums.
    """
    first, second, third, dealt = arrays
    for index in range(start, stop):
        number = game.boards[0].children[0] + index
        go_down(game, walk, number, first, second)
        _clear(dealt)
        for child in range(game.boards[number].children[0], game.boards[number].children[1]):
            go_down(game, walk, child, second, third)
            go_up(game, walk, child, dealt, third, room, dealt)
        _clear(out[index])
        go_up(game, walk, number, dealt, second, room, out[index])
