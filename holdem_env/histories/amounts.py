"""A file's money as whole chips, scaled exactly."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from holdem_env.files import quoted
from holdem_env.histories.script import CHIPS, Chips, Mismatch

Money: TypeAlias = int | Fraction

MAX_PLACES = 8
_MOST = 10**18
_FLOAT_DIGITS = 15
_NUMBER = re.compile(r"[+-]?[0-9]{1,19}(\.[0-9]{0,40})?([eE][+-]?[0-9]{1,2})?|\.[0-9]{1,40}")
# Such as $, R$, CHF, Rs. or 元. One Latin letter after an amount is more likely a slip, or a k.
_SIGN = r"[^\W\d_]{0,3}[^\w\s.,+-]|[^\W\d_]{2,4}\.?|[^\W\d_a-z]\.?"
_PRICE = re.compile(
    rf"""(?P<before>{_SIGN}|[a-z])?\s?
    (?P<whole>[0-9]+|[1-9][0-9]{{0,2}}(?P<gap>[,.'\s])(?:[0-9]{{2,3}}(?P=gap))*[0-9]{{3}})
    (?:(?!(?P=gap))[.,](?P<cents>[0-9]{{1,2}}))?
    \s?(?P<after>{_SIGN})?""",
    re.VERBOSE | re.IGNORECASE,
)

_CODES = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "RS": "INR"}


def currency(name: object) -> str:
    """The unit that a currency's code or sign stands for."""
    name = name.strip().rstrip(".").upper()[:20] if isinstance(name, str) else ""
    return _CODES.get(name, name) or CHIPS


def _without_noise(value: Decimal) -> Decimal:
    """2.2 for 2.1999999999999997: a number too long to be money, and all but a round one."""
    _, digits, exponent = value.as_tuple()
    if len(digits) >= _FLOAT_DIGITS or int(exponent) < -MAX_PLACES:
        for places in range(2, MAX_PLACES + 1):
            if abs(value - (near := round(value, places))) < Decimal(1).scaleb(-places - 5):
                return near
    return value


def money(value: Any, name: str) -> Money:
    """An integer or a decimal of TOML or JSON as an exact number."""
    if type(value) is int and abs(value) < _MOST:
        return value
    # The exponent is looked at first, since 1e999999999 takes minutes to write out.
    finite = isinstance(value, Decimal) and value.is_finite()
    if finite and -40 < value.adjusted() < 18 and len(value.as_tuple().digits) <= 60:
        exact = Fraction(_without_noise(value))
        return exact.numerator if exact.denominator == 1 else exact
    if isinstance(value, str):
        raise Mismatch(f"{name} must be a number without quotes, not {quoted(value)}")
    shown = quoted(value) if isinstance(value, Decimal) else f"this {type(value).__name__}"
    raise Mismatch(f"{name} must be a number of at most 18 digits, not {shown}")


def are_whole(values: list[Any]) -> bool:
    """Whether `money` would give each of these back as it is."""
    for value in values:  # noqa: SIM110, to spare each call a generator
        if type(value) is not int or not -_MOST < value < _MOST:
            return False
    return True


def parse_money(text: str, name: str) -> Money:
    if not _NUMBER.fullmatch(text):
        raise Mismatch(f"{name} must be a number such as 25 or 0.50, not {quoted(text)}")
    return money(int(text) if text.isdigit() else Decimal(text), name)


@lru_cache(maxsize=8192)
def parse_price(text: str) -> Money:
    """Money as a site prints it, such as $1,234.50 or 1.234,50 €. It has at most two decimals."""
    if not (found := _PRICE.fullmatch(text)):
        raise Mismatch(f"{quoted(text)} is not an amount such as $1,250.50")
    whole = re.sub(r"\D", "", found["whole"])
    return parse_money(f"{whole}.{found['cents']}" if found["cents"] else whole, "an amount")


def sign_of(price: str) -> str:
    """The currency sign or code of a price, if it has one."""
    found = _PRICE.fullmatch(price)
    return (found["before"] or found["after"] or "") if found else ""


def decimal_places(amounts: Iterable[Money]) -> int:
    """0 for whole amounts, 2 for cents, and more where even cents are too coarse."""
    denominators = {amount.denominator for amount in amounts}
    if denominators <= {1}:
        return 0
    for places in range(2, MAX_PLACES + 1):
        if all(10**places % denominator == 0 for denominator in denominators):
            return places
    raise Mismatch(f"an amount has more than {MAX_PLACES} decimal places")


def in_chips(amount: Money, places: int) -> Chips:
    chips = amount * 10**places
    return chips.numerator if chips.denominator == 1 else chips
