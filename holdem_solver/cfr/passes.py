"""The kernels of a walk. On each board, the opponent's reach goes down and the values come up.

`rows` is a street's working array, with a row for each node and a spare one.
"""

from typing import Any, NamedTuple

from numba.extending import register_jitable

from holdem_env.arrays import Array
from holdem_env.cards.showdowns import sweep
from holdem_env.kernels import Record, compiled, threaded
from holdem_solver.cfr.vectors import as_vectors, broadcast, transpose
from holdem_solver.tree.records import DEAL, END, WIDTH, FlatTree

_READ, _WRITE, _IN_ORDER = range(3)  # the lines of Scratch.starts
_TINY = 1e-25  # as good as 0, yet above the denormal floats, on which processors crawl
_LEAST_REACH = 1e-7  # in the average, so that a holding has sound play where it never comes

# A locked holding's regrets are its chances times this, which no learning is large enough to move.
LOCKED = 1e20

_helper = register_jitable(_nrt=False, forceinline=True, error_model="numpy")

# What the walking player does at their decisions.
LEARN, FOLLOW, RESPOND = range(3)


class Walk(NamedTuple):
    """One walk of the tree, which finds one player's values.

    To LEARN, both play by their regrets. Otherwise the opponent plays the average strategy, and
    the player does too (FOLLOW) or takes the best actions (RESPOND).
    """

    player: int
    aim: int
    keep_positive: float = 1.0  # the share of the regrets so far that is kept
    keep_negative: float = 1.0
    weight: float = 0.0  # what the opponent's strategy counts for in the average


class Scratch(NamedTuple):
    """A thread's working space for WIDTH ends at once, one in each item of a vector."""

    starts: Array  # where their rows start: the reach to read, the values to write, and 0, 1, 2...
    payoffs: Array
    reach: Array
    values: Array
    by_card: Array


@_helper
def _blocks(board: Record, player: int) -> int:
    return board.holdings[player] // WIDTH + 1


@_helper
def _matching(weights: Any, at: int, actions: int) -> tuple[Any, Any]:
    """Regret matching: an action's chance is (max(weight, 0) + floor) * scale.

    The floor makes the chances even where no weight is positive, and is 0 elsewhere.
    """
    zero = total = broadcast(0)
    for action in range(actions):
        total += max(weights[at + action], zero)
    floor = max(broadcast(_TINY) - total, zero)
    return floor, broadcast(1) / (total + floor * broadcast(actions))


@compiled
def spread_reach(tree: FlatTree, walk: Walk, number: int, rows: Array) -> None:
    """Takes the opponent's reach from the roots to every node on this board."""
    board, other = tree.boards[number], 1 - walk.player
    nodes = tree.nodes[board.nodes[0] : board.nodes[1]]
    blocks, stride, zero = _blocks(board, other), rows.shape[1] // WIDTH, broadcast(0)
    for node in nodes:
        if node.kind != other:
            continue
        actions, start = node.children, board.start[other] + node.first_action * blocks
        totals = as_vectors(tree.totals, start)
        weights = as_vectors(tree.regrets, start) if walk.aim == LEARN else totals
        reach = as_vectors(rows, node.reach[other] * stride)
        onward = as_vectors(rows, node.child * stride)
        for block in range(blocks):
            at = block * actions
            floor, scale = _matching(weights, at, actions)
            here = reach[block]
            counts_for = max(here, broadcast(_LEAST_REACH)) * broadcast(walk.weight)
            for action in range(actions):
                chance = (max(weights[at + action], zero) + floor) * scale
                onward[action * stride + block] = chance * here
                if walk.aim == LEARN:
                    totals[at + action] += chance * counts_for


@threaded
def go_down(tree: FlatTree, walk: Walk, number: int, above: Array, rows: Array) -> None:
    """Takes the opponent's reach from the street before to every node on this board."""
    board, other = tree.boards[number], 1 - walk.player
    places = tree.places[board.deals[0], other]
    for root in range(board.roots):
        source, target = above[tree.nodes[board.nodes[0] + root].above[other]], rows[root]
        as_vectors(target, 0)[_blocks(board, other) - 1] = broadcast(0)
        for holding in range(board.holdings[other]):
            target[holding] = source[places[holding]]
    spread_reach(tree, walk, number, rows)


@compiled
def _value_ends(tree: FlatTree, player: int, number: int, rows: Array, scratch: Scratch) -> None:
    """Values the ends in `scratch`. A vector holds holdings in `rows`, and ends in the sweep."""
    board, other, starts = tree.boards[number], 1 - player, scratch.starts
    for block in range(_blocks(board, other)):
        tile = as_vectors(scratch.reach, WIDTH * block)
        transpose(as_vectors(rows, block), starts[_READ], tile, starts[_IN_ORDER])
    values = as_vectors(scratch.values, 0)
    sweep(
        tree.line_ups[number, player],
        tree.line_ups[number, other],
        as_vectors(scratch.reach, 0),
        as_vectors(scratch.payoffs, 0),
        as_vectors(scratch.by_card, 0),
        values,
    )
    for padding in range(board.holdings[player], WIDTH * _blocks(board, player)):
        values[padding] = broadcast(0)
    for block in range(_blocks(board, player)):
        tile = as_vectors(scratch.values, WIDTH * block)
        transpose(tile, starts[_IN_ORDER], as_vectors(rows, block), starts[_WRITE])


@compiled
def _value_leaves(
    tree: FlatTree, player: int, number: int, dealt: Array, rows: Array, scratch: Scratch
) -> None:
    """Values the street's ends, and its DEAL nodes from the sums over the cards in `dealt`."""
    board, stride, end = tree.boards[number], rows.shape[1] // WIDTH, 0
    nodes = tree.nodes[board.nodes[0] : board.nodes[1]]
    for row, node in enumerate(nodes):
        if node.kind == DEAL:
            sums, values = as_vectors(dealt, node.child * stride), as_vectors(rows, row * stride)
            for block in range(_blocks(board, player)):
                values[block] = sums[block] * broadcast(board.chance)
        elif node.kind == END:
            scratch.starts[_READ, end] = node.reach[1 - player] * stride
            scratch.starts[_WRITE, end] = row * stride
            for result in range(3):
                scratch.payoffs[result, end] = node.payoffs[player, result]
            end += 1
        if end == WIDTH or (end and row == len(nodes) - 1):
            for unused in range(end, WIDTH):
                scratch.starts[_READ, unused] = scratch.starts[_READ, 0]
                scratch.starts[_WRITE, unused] = len(nodes) * stride
            _value_ends(tree, player, number, rows, scratch)
            end = 0


@_helper
def _respond_where_free(
    regrets: Any, below: Any, values: Any, actions: int, blocks: int, stride: int
) -> None:
    for block in range(blocks):
        floor, scale = _matching(regrets, block * actions, actions)
        best, followed = below[block], broadcast(0)
        for action in range(actions):
            chance = (max(regrets[block * actions + action], broadcast(0)) + floor) * scale
            followed += chance * below[action * stride + block]
            best = max(best, below[action * stride + block])
        # 0 for a locked holding, and 1 for any other.
        free = max(min(scale, broadcast(2e3 / LOCKED)) * broadcast(LOCKED / 1e3), broadcast(1))
        values[block] = followed + (free - broadcast(1)) * (best - followed)


@compiled
def value_decisions(tree: FlatTree, walk: Walk, number: int, rows: Array) -> None:
    """Values each decision from its children, and updates the player's regrets."""
    board, stride, zero = tree.boards[number], rows.shape[1] // WIDTH, broadcast(0)
    nodes, blocks = tree.nodes[board.nodes[0] : board.nodes[1]], _blocks(board, walk.player)
    keep_positive, keep_negative = broadcast(walk.keep_positive), broadcast(walk.keep_negative)
    for row in range(len(nodes) - 1, -1, -1):
        node, actions = nodes[row], nodes[row].children
        values, below = as_vectors(rows, row * stride), as_vectors(rows, node.child * stride)
        own = node.kind == walk.player
        start = board.start[walk.player] + node.first_action * blocks
        if node.kind == 1 - walk.player or (own and walk.aim == RESPOND and not node.has_locks):
            for block in range(blocks):
                value = below[block]
                for action in range(1, actions):
                    onward = below[action * stride + block]
                    value = max(value, onward) if own else value + onward
                values[block] = value
        elif own and walk.aim == RESPOND:
            _respond_where_free(
                as_vectors(tree.regrets, start), below, values, actions, blocks, stride
            )
        elif own:
            weights = as_vectors(tree.regrets if walk.aim == LEARN else tree.totals, start)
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
                    kept += min(regret, broadcast(-_TINY)) * keep_negative
                    weights[at + action] = kept + (below[action * stride + block] - value)


@threaded
def go_up(
    tree: FlatTree, walk: Walk, number: int, dealt: Array, rows: Array, scratch: Scratch, out: Array
) -> None:
    """Values this board's nodes, and adds its roots' to `out` for each card that it stands for."""
    _value_leaves(tree, walk.player, number, dealt, rows, scratch)
    value_decisions(tree, walk, number, rows)
    board = tree.boards[number]
    for deal in range(board.deals[0], board.deals[1]):
        places = tree.places[deal, walk.player]
        for root in range(board.roots):
            source, target = rows[root], out[root]
            for holding in range(board.holdings[walk.player]):
                target[places[holding]] += source[holding]


@_helper
def clear(array: Array) -> None:
    """Sets an array from `floats` to 0."""
    for block in range(array.size // WIDTH):
        as_vectors(array, 0)[block] = broadcast(0)


@threaded
def walk_boards(
    tree: FlatTree,
    walk: Walk,
    arrays: tuple[Array, ...],
    scratch: Scratch,
    out: Array,
    start: int,
    stop: int,
) -> None:
    """Walks some of the boards with one more card than the spot's, and all that follow them.

    `arrays` are the rows of the spot's street and of the next two, and room for the last's sums.
    """
    first, second, third, dealt = arrays
    for index in range(start, stop):
        number = tree.boards[0].children[0] + index
        go_down(tree, walk, number, first, second)
        clear(dealt)
        for child in range(tree.boards[number].children[0], tree.boards[number].children[1]):
            go_down(tree, walk, child, second, third)
            go_up(tree, walk, child, dealt, third, scratch, dealt)
        clear(out[index])
        go_up(tree, walk, number, dealt, second, scratch, out[index])
