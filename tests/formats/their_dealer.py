"""Random hands by the rules of the competition's dealer, worked out apart from our engine."""

HOLES = ["JcJd", "QcQd", "KcKd", "AcAd"]  # from the worst to the best on BOARDS
BOARDS = ["", "/2h7s9h", "/3s", "/4d"]


class TheirHand:
    """Amounts count the whole hand, as that dealer has them. For three or four players."""

    def __init__(self, table, rng):
        self.table, self.rng, self.stacks = table, rng, table.starting_stacks
        self.seats = range(table.num_players)
        self.holes = rng.sample(HOLES, table.num_players)
        self.spent = [table.small_blind, table.big_blind, 0, 0][: table.num_players]
        self.price, self.least = table.big_blind, 2 * table.big_blind
        self.live, self.betting = set(self.seats), ""
        self.states = []  # the betting, the board, and who is asked

    def _with_chips(self):
        return {seat for seat in self.live if self.spent[seat] < self.stacks[seat]}

    def _raise_to(self, seat, street):
        stack, table = self.stacks[seat], self.table
        if table.betting == "fixed_limit":
            return min(self.price + (table.small_bet if street < 2 else table.big_bet), stack)
        least = min(self.least, stack)
        totals = [least, least, self.rng.randint(least, stack), min(least + 1, stack)]
        return self.rng.choice(totals) if stack > self.price else None

    def _round(self, street, seat):
        limit, raises = self.table.betting == "fixed_limit", 0
        waiting = self._with_chips()
        while len(self.live) > 1 and (waiting := waiting & self._with_chips()):
            seat = min(waiting, key=lambda other: (other - seat - 1) % len(self.seats))
            self.states.append((self.betting, "".join(BOARDS[: street + 1]), seat))
            may_raise = len(self._with_chips()) > 1 and not (limit and raises >= 3)
            total, roll = self._raise_to(seat, street) if may_raise else None, self.rng.random()
            if total and roll < 0.5:
                self.least = max(self.least, 2 * total - self.price)
                self.price = self.spent[seat] = total
                self.betting += "r" if limit else f"r{total}"
                raises, waiting = raises + 1, self._with_chips()
            elif roll > 0.85 and self.spent[seat] != self.price:
                self.live.remove(seat)
                self.betting += "f"
            else:
                self.spent[seat] = min(self.price, self.stacks[seat])
                self.betting += "c"
            waiting.discard(seat)

    def play(self):
        for street in range(4):
            if len(self.live) > 1:
                self.betting += "/" * bool(street)
                if not street or len(self._with_chips()) > 1:
                    self._round(street, -1 if street else 1)
                self.least = self.price + self.table.big_blind
        self.board = "".join(BOARDS[: self.betting.count("/") + 1])
        self.states.append((self.betting, self.board, None))
        return self

    @property
    def is_sound(self):
        """False where a player has folded more chips than any of the others has in."""
        return max(self.spent) == max(self.spent[seat] for seat in self.live)

    @property
    def payoffs(self):
        net, floor = [-chips for chips in self.spent], 0
        for level in sorted({self.spent[seat] for seat in self.live}):
            reach = (seat for seat in self.live if self.spent[seat] >= level)
            winner = max(reach, key=lambda seat: HOLES.index(self.holes[seat]))
            net[winner] += sum(min(chips, level) - min(chips, floor) for chips in self.spent)
            floor = level
        return net

    def log_line(self, number):
        payoffs = "|".join(map(str, self.payoffs))
        return f"STATE:{number}:{self.betting}:{'|'.join(self.holes)}{self.board}:{payoffs}\n"

    def messages(self, seat, number):
        """Each message to the seat, and whether it waits for an answer."""
        for betting, board, asked in self.states:
            shown = {seat} | (self.live if asked is None and len(self.live) > 1 else set())
            holes = "|".join(hole * (other in shown) for other, hole in enumerate(self.holes))
            yield f"MATCHSTATE:{seat}:{number}:{betting}:{holes}{board}", asked == seat
