"""Which groups of entrants meet, where they cannot all."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from pydantic import Field

from holdem_arena.tournament.kept import Kept

Group: TypeAlias = tuple[int, ...]  # entrants' numbers, in rising order


class Sample(Kept):
    """The groups so far by their names, so that a new entrant adds groups and changes none."""

    file = "groups.json"
    settings: list[int] = Field(default_factory=list)
    groups: list[list[str]] = Field(default_factory=list)

    def complete(self, names: Sequence[str], seats: int, each: int, seed: int) -> list[Group]:
        """Keeps the groups of these entrants, and adds more until every entrant is in `each`.

        A seat goes to one who has played least, and among those to one who has met the others at
        that table least. Some may stay one group short, where more would pass the budget.
        """
        numbers = {name: number for number, name in enumerate(names)}
        kept = (group for group in self.groups if numbers.keys() >= set(group))
        groups = dict.fromkeys(tuple(sorted(numbers[name] for name in group)) for group in kept)
        met, rng = np.zeros((len(names), len(names)), int), np.random.default_rng(seed)
        for group in groups:
            met[np.ix_(group, group)] += 1
        repeats, affordable = False, len(names) * each / seats
        while (played := met.diagonal()).min() < each - (len(groups) >= affordable):
            seated: list[int] = []
            for _ in range(seats):
                # After a group that has met already, the balance gives way to chance.
                by_need = (met[seated] ** 2).sum(axis=0), np.minimum(played, each + 1)
                keys = () if repeats and seated else by_need
                order = np.lexsort((rng.random(len(names)), *keys)).tolist()
                seated.append(next(number for number in order if number not in seated))
            repeats = (group := tuple(sorted(seated))) in groups
            if not repeats:
                groups[group] = None
                met[np.ix_(group, group)] += 1
        self.groups = [[names[number] for number in group] for group in groups]
        return list(groups)
