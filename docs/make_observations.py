"""Writes observations.md from the layout that the encoder uses: python docs/make_observations.py"""

from pathlib import Path

from holdem_env import OBSERVATION_VERSION, TOKENS_VERSION, observation_layout
from holdem_env.layout import FIELDS, history_length, observation_size, token_shape

PAGE = """\
<!-- Written by make_observations.py; edit that file or the layout. -->
# Observations

Every environment takes `observation=`: `"vector"`, the default; `"tokens"`, for sequence models;
`"features"`, version 2 of [what our networks are told](agents.md#a-network-of-your-own); or
[`"text"`](language-models.md#for-fine-tuning). Policies are always given the vector.

## The vector

Version {version} is an array of float32 that holds the whole hand as one seat sees
it. Its length depends only on the number of seats: {sizes}.

- Seats count clockwise from the observer, who is always seat 0. An
  [empty seat](rules.md#empty-seats) keeps its place, and reads as 0 in every field.
- Chips are divided by 100 of the current big blinds, so a usual stack reads as 1.
- A card's number is `4 * rank + suit`, with ranks from 2 to A and suits in the order c, d, h, s.

| Field | Heads-up | Six seats | Holds |
|---|---|---|---|
{rows}

```python
from holdem_env import Hand, observation_layout

seen = Hand("no-limit", seed=0).observe(1)["observation"]
assert round(seen[observation_layout(2)["pot"]][0] * 100, 3) == 1.5  # big blinds
```

`state()`, for central critics, is seat 0's observation followed by 52 numbers for each seat's hole
cards. It leaves out the cards still to come.

### Limits

Two situations that a player can tell apart give different observations, within two limits:

- The history holds 12 + 6 × seats actions ({history} heads-up, enough for any `acpc-limit` hand).
  A longer hand keeps its latest actions, and every total stays right.
- Amounts that differ by one chip stay apart up to 8,000,000 chips, the precision of float32.
  `Hand.view` is exact at any size.

With an unlimited stack in no limit, `max_raise` reads as `min_raise` + 1.

## Tokens

Version {tokens_version} tells the same hand as a list of events: an int64 array with a row for
each, {tokens} rows heads-up. Its columns are `mask` (0 for padding), `kind`, `position`, `street`
and `value`. Positions run clockwise from 1, left of the button; the board has 0. Chips are exact.

| `kind`, a `holdem_env.Token` | `value` |
|---|---|
| `HOLE`, twice | The observer's card, the higher first. The position is the observer's |
| `BIG_BLIND` | Its size |
| `STACK`, `ANTE`, `BLIND`, seat by seat | What it began with, and any that it posted |
| `FOLD`, `CHECK`, `CALL`, `RAISE` | The player's street total after that action |
| `BOARD`, among those | The card. A flop's highest comes first |
| `SHOWN` | A card at the showdown |
| `TOTAL`, once the history is full | What a seat has bet in the whole hand |

Until the history is full, a seat's tokens only grow. The batch, too, only adds to its array, which
is therefore read-only. With `network.inputs = "tokens"`, a network gets them flattened to float32,
with chips in big blinds. [`examples/transformer.py`](../examples/transformer.py) is such a network.
After 3 million decisions, half of them at tables with `equity`, it wins 25 ± 14 bb/100 from that
baseline (20,000 hands).
"""


def page() -> str:
    spans = [observation_layout(seats) for seats in (2, 6)]
    rows = [
        [
            f"`{field.name}`",
            *(f"{s[field.name].start}:{s[field.name].stop}" for s in spans),
            field.meaning,
        ]
        for field in FIELDS
    ]
    return PAGE.format(
        version=OBSERVATION_VERSION,
        sizes=", ".join(f"{observation_size(seats)} for {seats}" for seats in (2, 6, 11)),
        rows="\n".join(f"| {' | '.join(row)} |" for row in rows),
        history=history_length(2),
        tokens_version=TOKENS_VERSION,
        tokens=token_shape(2)[0],
    )


if __name__ == "__main__":
    Path(__file__).with_name("observations.md").write_text(page(), "utf-8")
