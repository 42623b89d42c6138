"""An answer as plain lines: without its Markdown, HTML, LaTeX, JSON and marked-off reasoning.

Whatever the markup gives as the action becomes a line that begins with "action:".
"""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

ACTION_KEY = r"(?:action|answer|decision|move)"
REASON_KEY = r"(?:think(?:ing)?|thoughts?|reason(?:s|ing)?|rationale|analysis|explanation|why)"

_JSON = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, strict=False)
_OBJECT = re.compile(r'\{\s*+"[^"\n]{1,50}"\s*+:')
_TEXT_VALUE = re.compile(r'(?s)"\s*+:\s*+"(?:[^"\\]|\\.)*+"(?=\s*+[,}])')
# The keys that may hold the action, the surest first. The last hold objects that do.
_ACTION_KEYS = (
    f"final{ACTION_KEY}",
    "action(?:type)?",
    f"(?:my|best|chosen)?{ACTION_KEY}",
    "arguments|parameters|input|output|response|result",
)
_AMOUNT_KEY = re.compile(r"(?:raise|bet)?(?:amount|size|to|(by))(?:in)?(bb)?")
_UNIT_KEY = re.compile(r"(?:raise|bet)?(?:amount|size)?units?")

_PLAIN = str.maketrans(
    dict.fromkeys('*_`#"“”{}\ufeff\u200b', " ")
    | {"’": "'", "‘": "'", "[": "(", "]": ")", "×": "x", "‑": "-", "–": "-", "—": " - "}
    | {"½": " 1/2", "⅓": " 1/3", "⅔": " 2/3", "¼": " 1/4", "¾": " 3/4"}
)
_ATTRIBUTES = r"(?: [^<>]{0,200})?/?>"
_MARKUP = [
    (re.compile(old), new)
    for old, new in (
        (rf"<({ACTION_KEY}|amount|size)>", r"\n\1:"),
        (rf"</?(?:b|i|u|em|strong|span|code|mark|font){_ATTRIBUTES}", " "),
        (rf"</?(?:{ACTION_KEY}|amount|size|p|br|div|pre|[ou]l|li|h[1-6]){_ATTRIBUTES}", "\n"),
        (r"\\[dt]?frac\{([0-9]+)\}\{([0-9]+)\}", r"\1/\2"),
        (r"\\(?:text|math)[a-z]{0,2} ?\{([^{}]{0,200})\}", r"\1"),
        (r"(?<!\\)\${1,2}(?= ?\\boxed)|\\[][() ,;]|\\(?=[$%])", " "),
        (r"\\boxed ?\{(?=[^{}]{0,200}[a-z])([^{}]{0,200})\}", r"\naction: \1\n"),
    )
]


def _actions_in(pairs: tuple[tuple[str, Any], ...], inner: bool = False) -> Iterator[str]:
    """What a JSON object gives as its action, with the amount. Other keys are never read."""
    fields = [(re.sub("[^a-z]", "", key), value) for key, value in pairs if value]
    unit = next((value for key, value in fields if _UNIT_KEY.fullmatch(key)), "")
    amounts = [
        f"{match[1] or ''} {value} {match[2] or unit}".strip()
        for key, value in fields
        if (match := _AMOUNT_KEY.fullmatch(key)) and not re.fullmatch("[0.]+|none", str(value))
    ]
    for keys in (*_ACTION_KEYS[:-1], *["type|name"] * inner, _ACTION_KEYS[-1]):
        if values := [value for key, value in fields if re.fullmatch(keys, key)]:
            break
    for value in values:
        if isinstance(value, str) and _OBJECT.match(value):  # a tool call's arguments come as text
            value = _JSON.decode(value)
        if isinstance(value, tuple):
            yield from _actions_in(value, inner=True)
            continue
        stated = str(value).split()
        for amount in amounts or [""]:  # each as an action of its own, so that they must agree
            yield " ".join([*stated, *(word for word in amount.split() if word not in stated)])


def _without_json(text: str) -> str:
    """The text with each JSON object's action in the object's place."""
    parts, at = [], 0
    while found := _OBJECT.search(text, at):
        parts.append(text[at : found.start()])
        try:
            pairs, at = _JSON.raw_decode(text, found.start())
            parts += [f"\naction: {action}\n" for action in _actions_in(pairs)]
        except (ValueError, RecursionError):
            # Not quite JSON. It is read as words if it has the key, and else it is all reasoning.
            rest = text[found.start() :]
            return "".join(parts) + (rest if re.search(f'"{ACTION_KEY}" ?:', rest) else "")
    return "".join(parts) + text[at:]


def plain_lines(text: str) -> list[str]:
    """The lines in lower case, a heading joined to what it introduces."""
    # A tag within a JSON string marks nothing off, so it is escaped until the JSON has been read.
    text = _TEXT_VALUE.sub(lambda value: value[0].replace("<", r"\u003c"), text.lower())
    text = text.rpartition("</think>")[2]  # some models leave out the opening tag
    text = _without_json(re.sub(rf"(?s)<({REASON_KEY})>.*?(?:</\1>|\Z)", "\n", text))
    for old, new in _MARKUP:
        text = old.sub(new, text)
    text = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text).translate(_PLAIN)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    return re.sub(r"(?<=:)\n(?!action:)|\n(?=(?:amount|size) ?:)", " ", text).split("\n")
