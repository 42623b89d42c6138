"""A scorecard in words, for the terminal and for its page."""

from typing import Any, TypeAlias

from holdem_arena.reports.bars import Bar, page_of_bars
from holdem_arena.reports.sheets import STYLE, Sheet, interval, percent
from holdem_training.scorecard.blunders import KINDS

Figures: TypeAlias = dict[str, Any]

_STYLE_NAMES = dict(zip(("vpip", "pfr", "three_bet", "aggression", "showdown"), STYLE, strict=True))


def heading(card: Figures) -> str:
    """What the card is of, and all that a paper should cite of it."""
    kind = "Quick scorecard" if card["quick"] else "Scorecard"
    return (
        f"{kind}, version {card['version']}, of {card['agent']} at {card['table']} "
        f"(holdem-env {card['release']})"
    )


def verdict(card: Figures) -> str:
    """The figure that matters most."""
    if not (rows := card["exploitability"]):
        return "No method of measuring exploitability applies."
    for row in (row for row in rows if row["method"] == "exact"):
        return f"It is exploitable for exactly {row['mbb_per_hand']:,.1f} mbb a hand."
    won = interval(rows[0]["mbb_per_hand"], rows[0]["ci95"], "", 0)
    return f"The best exploiter found ({rows[0]['method']}) wins {won} mbb a hand from it."


def _hands(row: Figures) -> str:
    return f"{row['hands']:,}" if row["hands"] else "-"


def sections(card: Figures) -> list[tuple[Sheet, list[Bar]]]:
    """Each table that has rows, with a bar for each row of those that are drawn."""
    won = [Bar(row["opponent"], row["bb_per_100"], row["ci95"]) for row in card["win_rates"]]
    lost = [Bar(row["method"], row["mbb_per_hand"], row["ci95"]) for row in card["exploitability"]]
    errs = [Bar(KINDS[r["kind"]].words, 100 * r["rate"], 100 * r["ci95"]) for r in card["blunders"]]
    style = {_STYLE_NAMES[key]: rate for key, rate in card["style"].items()}
    found = [
        (
            Sheet(
                "Win rates",
                ["Against", "bb/100", "Hands"],
                [
                    [bar.label, interval(bar.value, bar.half), _hands(row)]
                    for bar, row in zip(won, card["win_rates"], strict=True)
                ],
                "bb/100 is the big blinds won in 100 hands, and ± is half a 95% interval.",
            ),
            won,
        ),
        (
            Sheet(
                "Exploitability",
                ["Method", "mbb a hand", "Hands"],
                [
                    [bar.label, interval(bar.value, bar.half, ""), _hands(row)]
                    for bar, row in zip(lost, card["exploitability"], strict=True)
                ],
                "What a player who knows the strategy wins, in thousandths of a big blind. Lower "
                "is better. All but exact are lower bounds, and lbr is local best response.",
            ),
            [bar._replace(good=bar.value < 0) for bar in lost],
        ),
        (
            Sheet(
                "Blunders",
                ["The chance that it", "Percent", "Spots"],
                [
                    [bar.label, interval(bar.value, bar.half, "", 2), f"{row['spots']:,}"]
                    for bar, row in zip(errs, card["blunders"], strict=True)
                ],
                "In spots from random betting lines, where the right play is certain.",
            ),
            [bar._replace(good=False) for bar in errs],
        ),
        (
            Sheet(
                "Style against tag",
                ["Rate", "Of its chances"],
                [[name, percent(rate)] for name, rate in style.items()],
                "VPIP: it calls or raises before the flop. PFR: it raises there. 3-bet: it "
                "reraises there. Aggression: its share of bets among bets and calls after that."
                if "VPIP" in style
                else "Aggression is its share of bets among its bets and calls.",
            ),
            [Bar(name, 100 * (rate or 0), 0) for name, rate in style.items()],
        ),
    ]
    by_reason: dict[str, list[str]] = {}
    for name, reason in card["left_out"].items():
        by_reason.setdefault(reason, []).append("blunders" if name in KINDS else name)
    reasons = [[", ".join(dict.fromkeys(names)), why] for why, names in by_reason.items()]
    found.append((Sheet("Left out", ["Measure", "Because"], reasons, words=(0, 1)), []))
    return [(sheet, bars) for sheet, bars in found if sheet.rows]


def page(card: Figures) -> str:
    """The card as one HTML file."""
    return page_of_bars(
        card["agent"], heading(card), verdict(card), card["warnings"], sections(card)
    )
