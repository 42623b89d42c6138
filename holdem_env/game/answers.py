"""parse_action: finds the one action in what a person or a language model answers."""

import re
from collections.abc import Iterable

from holdem_env.errors import IllegalAction
from holdem_env.files import quoted
from holdem_env.game.actions import RaiseTo
from holdem_env.game.grammar import ACTION, ALL_IN, RAISE, Turn, named_action, pattern
from holdem_env.game.markup import ACTION_KEY, REASON_KEY, plain_lines
from holdem_env.game.view import View

MAX_ANSWER_CHARACTERS = 100_000
_LONGEST_STATEMENT = 200  # characters

_LABEL = re.compile(
    rf"(?:^[->' ]*+|[.!,] '?)(?:(?:my|final|best|chosen) ){{0,2}}{ACTION_KEY}'?(?: is)? ?[:=]",
    re.MULTILINE,
)
_WEIGHING = re.compile(rf"\b{REASON_KEY}'? ?[:=]|^or$")
_SENTENCE_END = re.compile(r"(?<![.!;])[.!;]++(?= |$)|(?<=\?) |,? (?:so|therefore),? ")
_ASIDE = re.compile(r"[()]|, | - | (?:because|since) | and (?:am |is |go )?(?=all)")
# Words around an action that leave it what it is. Any other word could turn its sense.
_LEAD = re.compile(
    r"(?:(?:ok(?:ay)?|so|therefore|thus|well|i(?:'ll|'m|'d)?|we(?:'ll)?|let's|am|will|would"
    r"|should|think|like|want|choose|decide|going|go|move|to|with|just|now|a|an"
    rf"|(?:the|my) (?:(?:final|best|right|correct) )?(?:{ACTION_KEY}|play) is)[,:]? )*+"
)
_TRAIL = re.compile(r"(?: (?:here|now|please|total|it|this hand|my hand|the hand))+$")
_RESPELLINGS = [
    (re.compile(old), new)
    for old, new in (
        (r"^check ?(?:/|or) ?call$", "call"),
        (rf"^call (?:the |your |his |her |their |that )?(?:bet|raise|{ALL_IN})$", "call"),
        (rf"^(?:{RAISE}|shove|jam|push)(?: to)?[ :]+(?={ALL_IN})", ""),
        (r"^make it ", "raise to "),
        (r"^raise ?to ?\((?:amount ?= ?)?([0-9]+)\)$", r"raise to \1"),
        (r"[ ,']+(?:amount|size)'? ?[:=] ?(?:0|null|none)$", ""),
        (r"[ ,']+(?:amount|size)'? ?[:=] ?| ?[:=] ?", " "),
    )
]
_ACTION = pattern(ACTION)
_SIZE_FIRST = re.compile(rf"(.+?)(?:[ -]sized?)?(?:[ -]?{RAISE})?")
_NAMES_AN_ACTION = re.compile(rf"\b(?:fold|check|call|raise|bet|{ALL_IN}|jam|shove|limp)\b")
_HEDGES = re.compile(
    r"\b(?:or|if|unless|instead|otherwise|actually|wait|maybe|then|no$|no way|never$)\b"
)
_HOW = "answer with one action, such as 'fold', 'call', 'raise to 30' or 'bet half pot'"


def _statement(text: str, terse: bool) -> re.Match[str] | None:
    """The match of the action that these words state, and nothing else.

    Only where an answer is known to stand, `terse`, is a letter or a bare size such as "3x" one.
    """
    if len(text) > _LONGEST_STATEMENT:
        return None
    text = _TRAIL.sub("", _LEAD.sub("", re.sub(r"^[-•>] ", "", text.strip(" ',")), 1))
    for old, new in _RESPELLINGS:
        text = old.sub(new, text)
    if not terse and not re.search("[a-z]{3}", text):
        return None
    if words := _ACTION.fullmatch(text):
        return words
    size = _SIZE_FIRST.fullmatch(text)
    if size and (terse or re.search(RAISE, text)) and not re.fullmatch("[^a-z%]*", text):
        words = _ACTION.fullmatch(f"raise {size[1]}")
        return None if words is None or words[0].endswith(("to", "by")) else words
    return None


class _Sentence:
    """A sentence as the action that it opens with, if it does, and the asides that follow."""

    def __init__(self, text: str, terse: bool) -> None:
        self.text, self.asides = text, list[str]()
        self.action = _statement(text, terse) or _statement(
            " ".join(re.sub("[()]", " ", text).split()), terse
        )
        if self.action is None:
            head, *asides = _ASIDE.split(re.sub(rf"(?<=[0-9]) (?={ALL_IN})", ", ", text))
            self.action, self.asides = _statement(head, terse and not asides), asides


def _sentences(lines: Iterable[str]) -> list[str]:
    parts = (part.strip() for line in lines for part in _SENTENCE_END.split(line))
    return [part for part in parts if re.search(r"\w", part)]


def _casts_doubt(remark: str) -> bool:
    """Whether words after an action may have been meant to change it."""
    stray_number = re.fullmatch("[^a-z0-9]*+[0-9][^a-z]*+", remark)
    return bool(_NAMES_AN_ACTION.search(remark) or _HEDGES.search(remark) or stray_number)


def _decide(turn: Turn, chosen: _Sentence, remarks: list[str], others: list[str]) -> int | RaiseTo:
    """The chosen sentence's action, unless the text leaves room for another.

    `remarks` follow it and must agree or be harmless. `others` must only not state another action.
    """
    if chosen.action is None:
        raise turn.refusal(f"{quoted(chosen.text)} is not an action: {_HOW}")
    action = named_action(turn, chosen.action)
    unclear = turn.refusal(f"the answer is unclear: it says more than {quoted(chosen.action[0])}")
    for text in (*chosen.asides, *remarks):
        words = _statement(text, terse=True)
        if named_action(turn, words) != action if words else _casts_doubt(text):
            raise unclear
    for text in others:
        if (words := _Sentence(text, terse=False).action) and named_action(turn, words) != action:
            raise unclear
    return action


def _overrules(label: str, before: list[str]) -> bool:
    """Whether a label replaces the one that these lines follow, and is no part of what they say."""
    mid_line, in_reasoning = label[0] in ".!,", any(map(_WEIGHING.search, before))
    in_a_list = not mid_line and not _sentences(before[1:])
    return not in_a_list and mid_line + in_reasoning <= ("final" in label)


def _labelled(turn: Turn, labels: list[str], lines: list[list[str]]) -> int | RaiseTo:
    """The action after the last label, given the lines that follow each."""
    line, *later = lines.pop()
    answer, *remarks = _sentences([line]) or [""]
    others = _sentences(later)
    if any(_HEDGES.match(text) for text in others):
        remarks += others
    while lines and not _overrules(labels.pop(), lines[-1]):
        others += _sentences(lines.pop())[:1]
    return _decide(turn, _Sentence(answer, terse=True), remarks, others)


def parse_action(view: View, text: str) -> int | RaiseTo:
    """The legal action that a person or a language model names: 0, 1 or a RaiseTo.

    0 is a fold, and 1 a check or call. Letter case, markup and currency signs do not matter.
    A size is a street total ("Raise to $30.", "raise 2.5bb"), a step ("raise by 10"), a share of
    the pot ("bet half pot", "bet 2/3 pot", "75%"), a multiple of the current bet ("3x"), "min",
    "max" or "all in". In a longer text of up to 100,000 characters, the action is what follows the
    last label such as "Action:", or else a last or first sentence such as "I call." Of a JSON
    object, only the action and its amount are read.

    >>> from holdem_env import Hand
    >>> parse_action(Hand("no-limit").view(1), "Worth a try.\\nAction: **Raise to $6**")
    RaiseTo(amount=6)

    Raises IllegalAction, which says what is legal, for a text that names no action, several, or
    an illegal one. Nothing is moved to the nearest legal amount.
    """
    if not isinstance(view, View):
        raise IllegalAction(f"parse_action takes hand.view(seat), not a {type(view).__name__}")
    if view.actor != view.seat:
        raise IllegalAction("the hand is over" if view.done else "it is not this seat's turn")
    turn = Turn.of(view)
    if not isinstance(text, str):
        raise turn.refusal(f"an answer must be text, not {type(text).__name__}")
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise turn.refusal(f"an answer has at most {MAX_ANSWER_CHARACTERS:,} characters")
    text = "\n".join(lines := plain_lines(text))
    if labels := _LABEL.findall(text):
        return _labelled(turn, labels, [part.split("\n") for part in _LABEL.split(text)[1:]])
    sentences = _sentences(lines) or [""]
    last = _Sentence(sentences[-1], terse=len(sentences) == 1)
    if last.action is None and (first := _Sentence(sentences[0], terse=False)).action:
        return _decide(turn, first, sentences[1:], [])
    return _decide(turn, last, [], sentences[:-1])
