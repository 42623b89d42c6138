"""Users' text in a picture."""

from holdem_arena.reports.sheets import printable


def drawable(text: str) -> str:
    """The text with what matplotlib's font lacks spelt out, where it would draw a box and warn."""
    from matplotlib import font_manager  # slow to import

    glyphs = font_manager.get_font(
        font_manager.findfont(font_manager.FontProperties())
    ).get_charmap()
    return "".join(
        c if ord(c) in glyphs else c.encode("unicode_escape").decode() for c in printable(text)
    )
