"""Random tables and random play for the tests."""

from holdem_env import RaiseTo, TableConfig


def random_table(rng, **keys):
    """Any structure and size, with short and uneven stacks, antes and straddles."""
    players = keys.get("num_players") or rng.randint(2, 11)
    big_blind = rng.choice([2, 10, 25])
    ante = rng.choice([0, 0, 1, [0, big_blind] + [0] * (players - 2)])
    depths = [rng.choice([1, 3, 10, 10, 60]) for _ in range(players)]
    chosen = {
        "betting": rng.choice(["fixed_limit", "pot_limit", "no_limit"]),
        "num_players": players,
        "small_blind": big_blind // 2,
        "big_blind": big_blind,
        "big_bet": big_blind * rng.choice([1, 2]),
        "stacks": [rng.randint(1, depth * big_blind) + big_blind * (depth > 1) for depth in depths],
        "ante": ante,
        "straddles": [2 * big_blind] if players > 2 and rng.random() < 0.2 else [],
    }
    return TableConfig(**chosen | keys)


def with_empty_seats(rng, table):
    """The table with at least one seat emptied, and at least two kept."""
    seats = range(table.num_players)
    empty = rng.sample(seats, rng.randint(1, table.num_players - 2))
    return table.replace(stacks=[0 if seat in empty else table.stacks[seat] for seat in seats])


def random_action(rng, hand):
    """A legal action, leaning to calls and small raises so that hands go deep."""
    legal, roll = hand.legal, rng.random()
    if legal.raise_to and (roll < 0.3 or not legal.can_call):
        least, most = legal.raise_to
        return RaiseTo(rng.choice([least, least, most, rng.randint(least, most)]))
    return 0 if legal.can_fold and roll > 0.8 else 1


def play(hand, line):
    for word in line.split():
        hand.step({"f": 0, "c": 1}[word] if word in "fc" else RaiseTo(int(word)))
    return hand


def random_legal(rng, masks):
    return (rng.random(masks.shape) * masks + masks).argmax(axis=-1)
