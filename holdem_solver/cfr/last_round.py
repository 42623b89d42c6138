"""Values at a depth limit: what each holding is worth where a flop's or a turn's betting ends.

From each such leaf, the hand goes on as one last round of betting on a complete board. There the
holdings are grouped into buckets by strength, which makes it some thirty times cheaper, and the
players learn it along with the street above. The buckets decide only what that round's bets add.
The pot itself goes by exact hand strength and card removal.
"""

from typing import NamedTuple

import numpy as np

from holdem_env.arrays import Array
from holdem_env.kernels import compiled, threaded
from holdem_solver.cfr.passes import Walk, spread_reach, value_decisions
from holdem_solver.cfr.vectors import as_vectors, broadcast, floats, transpose
from holdem_solver.tree.layout import Layout
from holdem_solver.tree.nodes import Node
from holdem_solver.tree.records import BOARD, END, WIDTH, FlatTree
from holdem_solver.tree.runouts import Runouts
from holdem_solver.tree.streets import Root, Street, in_pots

BUCKETS = 24
_BASE, _STAKE = range(2)  # a showdown pays the base, plus or minus the stake


class _Arrays(NamedTuple):
    """Outside the round, a vector holds a group of WIDTH leaves. In it, WIDTH runouts."""

    sources: Array  # by player, group and leaf: where the row of their reach starts
    targets: Array  # by group and leaf: where the row for its values starts
    roots: Array  # by group and leaf: where its row in the round starts, or else the spare one
    payoffs: Array  # by group, player, and _BASE or _STAKE
    slots: Array  # by set of runouts, holding and runout: its level's place in `by_level`
    buckets: Array  # by runout and level
    levels: Array  # by runout: how many it has
    sharing: Array
    margins: Array
    reach: Array  # by group and holding
    values: Array
    by_level: Array  # by group, runout and level
    by_bucket: Array  # by group: the reach by bucket and runout, then the values
    rows: Array  # the round's
    in_order: Array  # 0, 1, 2...
    each_pair: float


@compiled
def _into_buckets(a: _Arrays, number: int, group: int) -> None:
    """Sums the reach by level and bucket on each runout of this set, and starts the round."""
    zero, width = broadcast(0), a.buckets.shape[1]
    reach, by_level = as_vectors(a.reach[group], 0), as_vectors(a.by_level[group], 0)
    by_bucket = as_vectors(a.by_bucket[group, 0], 0)
    for runout in range(WIDTH):
        for level in range(a.levels[WIDTH * number + runout]):
            by_level[runout * width + level] = zero
    for holding, slots in enumerate(a.slots[number]):
        weight = reach[holding]
        for runout in range(WIDTH):
            by_level[slots[runout]] += weight
    for at in range(BUCKETS * WIDTH):
        by_bucket[at] = zero
    for runout in range(WIDTH):
        buckets = a.buckets[WIDTH * number + runout]
        for level in range(1, a.levels[WIDTH * number + runout]):
            by_bucket[buckets[level] * WIDTH + runout] += by_level[runout * width + level]
    for bucket in range(BUCKETS):
        tile = as_vectors(a.by_bucket[group, 0], bucket * WIDTH)
        transpose(tile, a.in_order, as_vectors(a.rows, bucket), a.roots[group])


@compiled
def _value_ends(nodes: Array, player: int, rows: Array) -> None:
    """Buckets block no cards, and tie with themselves."""
    for row, node in enumerate(nodes):
        if node.kind == END:
            reach = as_vectors(rows, node.reach[1 - player] * BUCKETS)
            values, value = as_vectors(rows, row * BUCKETS), broadcast(0)
            win, tie, lose = node.payoffs[player]
            for bucket in range(BUCKETS):
                value += reach[bucket]
            value *= broadcast(lose)
            for bucket in range(BUCKETS):
                weight = reach[bucket]
                values[bucket] = value + broadcast(tie - lose) * weight
                value += broadcast(win - lose) * weight


@compiled
def _out_of_buckets(a: _Arrays, player: int, number: int, group: int) -> None:
    """Adds to each holding's values its margin of showdowns, and what its bucket's bets won."""
    zero, width, payoffs = broadcast(0), a.buckets.shape[1], as_vectors(a.payoffs[group, player], 0)
    by_level, values = as_vectors(a.by_level[group], 0), as_vectors(a.values[group], 0)
    reach, won = as_vectors(a.by_bucket[group, 0], 0), as_vectors(a.by_bucket[group, 1], 0)
    base, stake, bets = payoffs[_BASE], payoffs[_STAKE], payoffs[2]
    for bucket in range(BUCKETS):
        tile = as_vectors(a.by_bucket[group, 1], bucket * WIDTH)
        transpose(as_vectors(a.rows, bucket), a.roots[group], tile, a.in_order)
    for runout in range(WIDTH):
        total = zero
        for bucket in range(BUCKETS):
            total += reach[bucket * WIDTH + runout]
        below, buckets = zero, a.buckets[WIDTH * number + runout]
        for at in range(runout, BUCKETS * WIDTH, WIDTH):
            won[at] = bets * (won[at] - base * total - stake * (below + below + reach[at] - total))
            below += reach[at]
        by_level[runout * width] = worse = zero
        for level in range(1, a.levels[WIDTH * number + runout]):
            tied = by_level[runout * width + level]
            showdown = stake * (worse + worse + tied - total)
            by_level[runout * width + level] = showdown + won[buckets[level] * WIDTH + runout]
            worse += tied
    for holding, slots in enumerate(a.slots[number]):
        value = values[holding]
        for runout in range(WIDTH):
            value += by_level[slots[runout]]
        values[holding] = value


@compiled
def _remove_cards(a: _Arrays, player: int, group: int) -> None:
    """Takes out the holdings that share a card with each, and adds the base."""
    zero, payoffs = broadcast(0), as_vectors(a.payoffs[group, player], 0)
    reach, values = as_vectors(a.reach[group], 0), as_vectors(a.values[group], 0)
    base, stake = payoffs[_BASE] * broadcast(a.each_pair), payoffs[_STAKE]
    total, near = zero, as_vectors(a.by_bucket[group, 0], 0)
    for card, places in enumerate(a.sharing):
        with_card = zero
        for at, place in enumerate(places):
            near[at] = reach[place]
            with_card += reach[place]
        total += with_card
        for first, place in enumerate(places):
            margins, one, two, three, four = a.margins[card, first], zero, zero, zero, zero
            for at in range(0, len(margins), 4):  # sums that need not wait for each other
                one += broadcast(margins[at]) * near[at]
                two += broadcast(margins[at + 1]) * near[at + 1]
                three += broadcast(margins[at + 2]) * near[at + 2]
                four += broadcast(margins[at + 3]) * near[at + 3]
            values[place] -= stake * (one + two + (three + four)) + base * with_card
    total *= broadcast(0.5)
    for holding in range(a.slots.shape[1]):
        value = values[holding] + base * (total + reach[holding])
        values[holding] = value * broadcast(1 / a.each_pair)


@threaded
def _walk(tree: FlatTree, a: _Arrays, walk: Walk, above: Array, out: Array) -> None:
    groups, blocks = len(a.targets), above.shape[1] // WIDTH
    for group in range(groups):
        for block in range(blocks):
            source, tile = as_vectors(above, block), as_vectors(a.reach[group], block * WIDTH)
            transpose(source, a.sources[1 - walk.player, group], tile, a.in_order)
        for holding in range(blocks * WIDTH):
            as_vectors(a.values[group], 0)[holding] = broadcast(0)
    for number in range(len(a.slots)):
        for group in range(groups):
            _into_buckets(a, number, group)
        spread_reach(tree, walk, number, a.rows)
        _value_ends(tree.nodes, walk.player, a.rows)
        value_decisions(tree, walk, number, a.rows)
        for group in range(groups):
            _out_of_buckets(a, walk.player, number, group)
    for group in range(groups):
        _remove_cards(a, walk.player, group)
        for block in range(blocks):
            tile = as_vectors(a.values[group], block * WIDTH)
            transpose(tile, a.in_order, as_vectors(out, block), a.targets[group])


def _checked_to(node: Node, street: int) -> Node:
    while node.player is not None and node.street < street:
        node = node.after(1)
    return node


def _in_groups(items: object, filler: int | None = None) -> Array:
    """Filled up to whole groups, by default with the last item."""
    array = np.array(items)
    spare = np.repeat(array[-1:], -len(array) % WIDTH, axis=0)
    filled = np.concatenate([array, spare if filler is None else np.full_like(spare, filler)])
    return filled.reshape(-1, WIDTH, *array.shape[1:])


def _round_tree(street: Street, sets: int) -> FlatTree:
    """Each set of runouts is one board, on which each bucket is one block of holdings."""
    boards, size = np.zeros(sets, BOARD), sum(street.actions) * BUCKETS
    boards["nodes"], boards["holdings"] = (0, len(street.nodes)), BUCKETS * WIDTH - 1
    boards["start"] = size * np.arange(sets)[:, None] + (0, street.actions[0] * BUCKETS)
    unused = floats(0)
    return FlatTree(street.nodes, boards, unused, unused, *floats(2, sets * size * WIDTH))


class LastRound:
    """Values the leaves of a layout that stops a street or two early, and keeps every holding.

    `reaches` are the two ranges, by which the buckets are drawn.
    """

    def __init__(self, layout: Layout, reaches: list[Array]) -> None:
        start, leaves, holdings = layout.root, layout.streets[0].onward, layout.board.holdings[0]
        last = start.hand.table.streets - 1
        nodes = [_checked_to(leaf.node, last) for leaf in leaves]
        street = Street([Root(node) for node in nodes if node.player is not None], last, start)
        ends = np.array([in_pots(_checked_to(node, last + 1), start) for node in nodes])
        win, lose, rows = ends[..., 0], ends[..., 2], len(street.nodes)

        runouts = Runouts(layout.board.cards, last + 2, holdings)
        shares = [each[holdings] / each[holdings].sum() for each in reaches]
        weights = shares[0] + shares[1] + 1 / len(holdings)
        buckets = runouts.buckets(weights, BUCKETS)
        levels, width = _in_groups(runouts.levels.T, 0), buckets.shape[1]
        left = 52 - len(layout.board.cards) - runouts.cards.shape[1]
        unblocked = (left - 2) * (left - 3) / (left * (left - 1))

        stride, groups = layout.width // WIDTH, -(-len(leaves) // WIDTH)
        bets = np.array([[unblocked * (node.player is not None)] * 2 for node in nodes])
        payoffs = floats(groups, 2, 3, WIDTH)
        payoffs[:] = np.moveaxis(
            _in_groups(np.dstack([(win + lose) / 2, (win - lose) / 2, bets])), 1, 3
        )
        self._tree = _round_tree(street, len(levels))
        self._arrays = _Arrays(
            np.moveaxis(_in_groups([leaf.above for leaf in leaves]), 2, 0).copy() * stride,
            _in_groups(range(len(leaves)), len(leaves)) * stride,
            _in_groups([street.rows.get(node, rows) for node in nodes], rows) * BUCKETS,
            payoffs,
            np.array(levels.transpose(0, 2, 1) + width * np.arange(WIDTH), np.uint16, order="C"),
            _in_groups(buckets).reshape(-1, width),
            levels.max(axis=2).ravel() + 1,
            runouts.sharing,
            runouts.margins,
            floats(groups, layout.width, WIDTH),
            floats(groups, layout.width, WIDTH),
            floats(groups, WIDTH * width, WIDTH),
            floats(groups, 2, BUCKETS * WIDTH, WIDTH),
            floats(rows + 1, BUCKETS * WIDTH),
            np.arange(WIDTH),
            runouts.each_pair,
        )

    def value(self, walk: Walk, rows: Array, out: Array) -> None:
        """Given the street's `rows` of reach, writes a row of `out` for each leaf, and a spare."""
        _walk(self._tree, self._arrays, walk, rows, out)
