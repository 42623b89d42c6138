"""Tells which site wrote a file that no reader takes, so that the refusal can name it."""

import re

_GLANCE = 20_000  # characters from the start of the file

# How each site's hands begin.
_SITES = {
    "888poker": r"\*+ (?:888|pacific|cassava)\w*(?: poker|\.\w+)? (?:snap poker )?hand history",
    "Betfair": r"\*+ betfair poker hand history",
    "partypoker": r"\*+ hand history for game",
    "Ongame": r"\*+ history for hand",
    "Winamax": r"winamax poker - ",
    "Full Tilt": r"full ?tilt ?poker (?:game|hand) #",
    "Ignition": r"ignition hand #",
    "Bovada": r"bovada hand #",
    "Bodog": r"bodog\S* (?:\w+ )?hand #",
    "Absolute Poker": r"stage #\w+:",
    "iPoker": r"(?:<\?xml[^>]*>\s*+)?<session sessioncode|game #[0-9]+:? (?:version|texas|omaha)",
    "Merge": r"<description type=",
    "Microgaming": r"<game hhversion=",
    "Winning Poker Network": r"game started at:|(?:game )?hand #[0-9]+ - ",
    "Unibet": r"unibet hand #|game #[0-9]+: table ",
    "PokerNow": r'"?entry"?,"?at"?,"?order|"?-- starting hand #',
}
_MARKS = {site: re.compile(rf"(?im)^[ \t]*+(?:{mark})") for site, mark in _SITES.items()}
_NAMED_HEADER = re.compile(
    r"(?m)^[ \t]*+(?!PokerStars)(\w[\w .]{1,30}?) (?:Hand|Game) #[A-Z]*[0-9]{5}"
)
_STARS_TABLE = re.compile(r"(?m)^[^\n]{0,20}PokerStars(?! Tournament #)[^\n]{0,30}[0-9]{6}")


def refusal(text: str) -> str | None:
    """Why this text is not read, if it is some site's hand history."""
    text = text[:_GLANCE]
    site = next((site for site, mark in _MARKS.items() if mark.search(text)), None)
    if site is None and (header := _NAMED_HEADER.search(text)):
        site = header[1]
    if site:
        return (
            f"is a hand history of {site}, whose format is not read; "
            "have a tracker or a converter export it as Open Hand History or PokerStars text"
        )
    if _STARS_TABLE.search(text):
        return "is from PokerStars, but not in English; set the client to save hands in English"
    return None
