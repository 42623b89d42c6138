import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdem_env import Hand, IllegalAction, RaiseTo, TableConfig, parse_action
from tests.env.playing import play, random_action, random_table


def view_after(line, table="acpc-no-limit"):
    hand = play(Hand(table, 0), line)
    return hand.view(hand.actor)


OPENING = view_after("")  # 50 to call, raises from 200 to 20,000
FLOP = view_after("300 c")  # a pot of 600, and no bet
FACING = view_after("300 c 400")  # 400 to call, and a pot of 1,000
DEFENDING = view_after("6", "no-limit")  # 4 to call, raises from 10 to 200
SHORT = view_after("200", TableConfig(stacks=[50, 200]))  # a call takes the last 48 chips
COVERING = view_after("50", TableConfig(stacks=[200, 50]))  # nobody is left to raise

READ = {
    OPENING: {
        0: ["fold", "**Fold**", "F", "I fold.", "\ufeffFOLD\r\n", "'fold'", "Fold my hand!"],
        1: ["I call", "c", "call 50", "Call $100", "limp", "I’ll just call here.", "check/call"],
        200: [
            "min raise",
            "Min-raise",
            "raise the minimum",
            "r min",
            "raise by 100",
            "bet half pot",
        ],
        250: ["raise 2.5bb", "2.5 BB", "open to 2.5x", "Raise to 2.5 big blinds", "r2.5×"],
        300: [
            *("Raise to $300.", "3x", "r300", "raise 300", "RAISE: 300", "raise to 300.00 chips"),
            *("raises 200 to 300", "raise 200 more", "make it 300", "3x the big blind", "pot"),
            *("RaiseTo(300)", "raise_to 300", "raise(300)", "Raise to 300 (3x)", "`raise 300`"),
            *("I would like to raise to €300", '{"action": "raise", "amount": 300}'),
            '```json\n{\n  "why": "he may bet",\n  "action": "raise",\n "amount": 300\n}\n```',
        ],
        1500: ["raise to 1,500", "3-bet to $1,500."],
        20_000: [
            *("all in", "ALL-IN!", "a", "I'm all in", "I go all-in", "shove", "raise max"),
            *("raise all in", "all in for 19,950", "All-in (20000)", "raise to 20000 (all-in)"),
            *("raise to 20,000 all in", "raises 19900 to 20000 and is all-in"),
        ],
    },
    FLOP: {
        1: ["check", "Check.", "k", "x", "call", '{"action": "check", "amount": 0}'],
        200: ["bet a third of the pot", "bet 1/3 pot", "bet ⅓ pot"],
        300: ["bet half pot", "Bet half the pot", "half-pot bet", "b50%", "bet 0.5 pot", "bet 3bb"],
        400: ["bet 2/3 pot", "bet two-thirds of the pot", "2/3rds pot"],
        450: ["bet 75% of the pot", "75%", "bet three quarters pot", "bet .75x pot"],
        600: ["bet the pot", "a pot-sized bet", "bet full pot"],
        1200: ["bet 2x pot", "bet 200 percent of the pot"],
    },
    FACING: {
        0: [
            "The bet is large, and a call needs 29%. Fold.",
            "My hand is weak, so I fold.",
            "I fold. I have no pair.",
            "Fold because the odds are poor",
            "<think>Action: call? No.\nRaise.</think>\n<action>fold</action>",
        ],
        1: [
            "I could fold or raise to 1200.\nHe bets a lot.\n\nAction: call",
            "Action: raise to 900\nOn reflection that is thin.\n**Final answer:** Call",
            "### Decision:\ncall the bet",
            "Action: call\nReasoning: his bet is too small to fold to.",
            "A raise would be thin. My action is: call (the pot odds are good)",
            "Should I fold? No. I call.",
            "Fold or call? Call.",
            "Action is on me. I think the best play is to call.",
        ],
        1200: ["3x", "Re-raise to 1200 - for value", "Action:\n- raise by 800"],
        1800: ["raise pot"],
    },
    DEFENDING: {
        0: [
            "Final Answer: <b>fold</b>",
            '<p>Too weak.</p><p class="x"><strong>Action:</strong>&nbsp;Fold</p>',
            '{"action": "fold", "amount": 0, "reasoning": "The price is too high to call"}',
            '{"action": "fold", "reasoning": "I weighed one other line, action: raise to 40"}',
            '{"action": "fold", "alternatives": [{"action": "call"}], "why": {"move": "call"}}',
            "<action>fold</action><reasoning>Close.\nBest move: call</reasoning>",
        ],
        1: [
            "The odds are good enough.\nFinal Answer: $\\boxed{call}$",
            "I need \\boxed{0.33} to go on. I call.",
            '{\n  "action": "call",\n  "raise_amount": null\n}',
            '{"action": "call", "reasoning": "A close spot. Best move: fold, but he bluffs a lot"}',
            'As in {"action": "fold"}, mine is:\n```json\n{"Action": "CALL", "amount": 4}\n```',
            '{"best_move": "fold", "action": "call"}',
            '{"action": "call", "reasoning": "<think>Close.</think> Fold"}',
            '{"reasoning": "No <think> tag was asked for", "action": "call"}',
            '<think>Is it {"action": "fold"}?</think>{"action": "<b>call</b>"}',
            '{"name": "act", "arguments": "{\\"action\\": \\"call\\"}"}',
            '{"action": "call",}',
            "{'action': 'call'}",
            "Reasoning: I have a pair. Action: call",
            "Action: fold\nReasoning: or is it?\nFinal answer: call",
        ],
        18: [
            '{\n  "amount": 18,\n  "action": "raise"\n}',
            '{"action": "raise to 18", "amount": 18}',
            '{"action": "raise", "raiseBy": 12}',
            '{"action": "raise", "amount_bb": 9.0}',
            '{"action": "raise", "amount": 9, "unit": "big_blinds"}',
            '{"action": "raise", "amount": 18, "units": "chips"}',
            '{"action": "raise", "amount": 18, "size": "pot", "raise_by": 12}',
            '{"decision": {"type": "raise", "size": "$18"}, "notes": "never fold"}',
            '{"name": "act", "arguments": {"action": "raise", "raise_to": 18}}',
            "<action>raise</action>\n<amount>18</amount>",
            "So the best play is \\[ \\boxed{\\textbf{Raise to \\$18}} \\]",
        ],
        12: ["\\boxed{\\text{bet } \\frac{1}{2} \\text{ pot}}"],
        22: ["Final Answer: \\boxed{\\text{raise 22}}"],
        24: ['{"action": "raise", "amount": 24, "reasoning": "Top of my range"}'],
    },
    SHORT: {1: ["all in", "call all-in", "Call (all-in)", "call 48"]},
    view_after("", "limit"): {4: ["raise", "r", "bet", "raise to 4"]},
    view_after("", "pot-limit"): {6: ["pot", "raise max"]},
}
REFUSED = {
    OPENING: [
        *(
            "",
            " \n",
            "what",
            "300",
            "$300",
            "1",
            "to",
            "check",
            "raise",
            "raise to",
            "raise to 150",
        ),
        *("raise to 20001", "raise to 0", "raise -300", "raise 2k", "raise 1e3", "raise to 3,00"),
        *("raise to 300.5", "raise to 300.000", "raise to 300 000", "raise to 300, 000", "1½ pot"),
        *("raise 300 or 400", "raise 300-400", "raise 100 to 300", "raise by 3x", "call 70"),
        *("all in for 500", "raise to 300 (all in)", "raise to 300 (4x)", "bet 1/0 pot", "1/4 pot"),
        *("fold or call", "call/fold", "don't fold", "I will not call", "never fold", "~~fold~~"),
        *("call?", "Should I call?", "I might call", "If he raises I fold", "call, then fold"),
        *("I call. No wait, fold is better", "Fold. Call.", "1. Fold\n2. Call", "call if cheap"),
        *("Call. Unless he has aces.", "Things to avoid:\nfold", "My equity is low (25%)"),
        *("Let me see.\n75%", "Take option (a)", "Action:", "Action: think", "caller", "a bet"),
        *(
            "Fold, no way",
            "If he bets; then fold",
            "His action is fold",
            "." * 99_999 + "x",
            "call. " + "1" * 99_000 + " or",
        ),
        *("Action: fold\nAction: call", "Action: call or fold", "Action: fold\nI call."),
        *("Action: call\nActually, folding is better.", "Action: raise to 150", "call " * 30_000),
    ],
    FLOP: ["fold", "3x", "check/fold", "check-raise", "call 100", "bet 10% pot", "bet 50x pot"],
    FACING: ["check", "limp", "raise to 600", "bet 400"],
    DEFENDING: [
        '{"reasoning": "Action: fold"}',
        '{"reasoning": "A close spot. Best move: fold, but he',
        '{"action": "call", "reasoning": "A close spot. Best move: fold, but he',
        "{'action': 'call', 'reasoning': 'A close spot. Final answer: fold'}",
        "Action: call\nReasoning: close. Best move: fold, but he bluffs a lot",
        "Action: call\nReasoning: close.\nBest move: fold, but he bluffs a lot",
        "Action: fold. I weighed one other line, action: raise to 40",
        "<think>He is tight. I fold.",
        '{"action": "fold", "action": "call"}',
        '[{"action": "fold"}, {"action": "call"}]',
        '{"action": "raise", "amount": 18, "size": 30}',
        '{"action": "raise", "amount": 12, "size": "pot"}',
        '{"action": "raise", "amount": 12, "unit": "stacks"}',
        '{"action": "raise to 18", "amount": 30}',
        '{"action": "fold", "amount": 30}',
        '{"action": ["fold", "call"]}',
        '{"action": 2}',
        '{"action":' * 9_000,
        "<why>" * 19_000,
        "\\boxed{fold} or \\boxed{call}",
        "Action: <s>fold</s>",
    ],
    SHORT: ["raise", "raise to 50"],
    COVERING: ["all in", "raise to 200"],
    view_after("", "limit"): ["raise to 6", "all in", "pot"],
    view_after("", "pot-limit"): ["all in", "2x pot"],
    view_after("", "push-fold"): ["call", "raise to 6"],
    view_after("", TableConfig(stacks="unlimited")): ["all in", "raise max"],
}


@pytest.mark.parametrize(
    ("view", "text", "meant"),
    [
        pytest.param(view, text, meant, id=ascii(text[:40]))
        for view, answers in READ.items()
        for meant, texts in answers.items()
        for text in texts
    ],
)
def test_an_answer_is_read_as_it_was_meant(view, text, meant):
    assert parse_action(view, text) == (meant if meant < 2 else RaiseTo(meant))


@pytest.mark.parametrize(
    ("view", "text"),
    [
        pytest.param(view, text, id=ascii(text[:40]))
        for view, texts in REFUSED.items()
        for text in texts
    ],
)
def test_an_unclear_or_illegal_answer_is_told_what_is_legal(view, text):
    with pytest.raises(IllegalAction) as refusal:
        parse_action(view, text)
    assert str(refusal.value).endswith(f"Legal now: {view.legal}")


@pytest.mark.parametrize(
    ("view", "text", "words"),
    [
        (Hand().view(0), "call", "not this seat's turn"),
        (play(Hand(), "f").view(0), "call", "the hand is over"),
        (Hand(), "call", r"hand\.view\(seat\)"),
        (OPENING, None, "must be text"),
        (OPENING, " " * 100_000 + "call", "at most 100,000 characters"),
        (OPENING, "\x1b[2J", r"\\x1b"),
    ],
    ids=range(6),
)
def test_the_cause_is_named(view, text, words):
    with pytest.raises(IllegalAction, match=words):
        parse_action(view, text)


@pytest.mark.parametrize("seed", range(20))
def test_a_share_of_the_pot_is_that_of_the_numbered_raises_or_is_refused(seed):
    rng = random.Random(seed)
    hand = Hand(random_table(rng, betting=rng.choice(["no_limit", "pot_limit"])), seed)
    while not hand.done:
        view = hand.view(hand.actor)
        for percent in (33, 50, 75, 100, 150):
            numbered = hand.legal_actions([percent / 100]).get(2)
            try:
                assert parse_action(view, f"bet {percent}% pot") == numbered
            except IllegalAction:
                assert numbered is None or numbered.amount in view.legal.raise_to
        hand.step(random_action(rng, hand))


PIECES = [
    *("fold", "check", "call", "raise", "bet", "all in", "to", "by", "pot", "half", "min", "more"),
    *("Action:", "I", "x", "bb", "%", "$", "0", "3", "2/3", "400", "1,200", "9" * 18, "a", "for"),
    *(".", ",", "(", ")", "\n", "-", ":", "*", "٣", "\0", "amount:"),
    *('{"action":', '"', "}", "<b>", "\\boxed{", "&#0;"),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=6), st.sampled_from(["", " "]))
def test_any_text_gives_a_legal_action_or_says_what_is_legal(pieces, gap):
    for view in (OPENING, FLOP, SHORT):
        try:
            action = parse_action(view, gap.join(pieces))
        except IllegalAction as error:
            assert "Legal now" in str(error)
        else:
            Hand.from_view(view).step(action)
