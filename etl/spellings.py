"""Compares a column's header with the names and usual spellings of fields."""

import re
from functools import cache, lru_cache

from warehouse.fields import BARE_AMOUNT, BARE_PROMISE, FIELDS, Field, Kind

OWN_NAME = 0
CURRENCIES = (
    *("aed", "aud", "brl", "cad", "chf", "cny", "czk", "dkk", "eur", "gbp", "hkd", "huf", "inr"),
    *("jpy", "krw", "mxn", "nok", "nzd", "pln", "ron", "sek", "sgd", "usd", "zar"),
)
LONGEST_HEADER = 100
# Only a remark on the format. Any other, such as (planned) or (tax), changes the meaning.
HARMLESS_REMARK = (
    r"\((date\w*|time|utc|gmt|local( time)?|[dmyhs:/. -]{4,}|units?|pcs|ea|y/n|[$€£])\)"
)
TABLE_PREFIX = r"^(case:|event |\w{3,}\.(?=\w{4})|[a-z]_)"


def reduce(header: str) -> str:
    return re.sub(r"[\W_]", "", header.lower().replace("#", "no").replace("%", "pct"))


def currency_in(header: str) -> str | None:
    """The currency of a header such as `order_value_eur` or `Total (USD)`."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())
    return words[-1].upper() if len(words) > 1 and words[-1] in CURRENCIES else None


def rank(header: str, field: Field) -> int | None:
    """How well a header names a field: OWN_NAME, then ever looser, or None."""
    forms = _forms(header, field.kind is Kind.MONEY)
    if forms[0] == reduce(field.name):
        return OWN_NAME
    for place, pattern in enumerate([reduce(field.name), *field.spellings.split()], start=1):
        if any(map(_compiled(pattern).fullmatch, forms)):
            return place
    return None


def is_spelled(header: str, patterns: str) -> bool:
    return any(map(_compiled("|".join(patterns.split())).fullmatch, _forms(header, True)))


def is_known(header: str) -> bool:
    return len(header) <= LONGEST_HEADER and any(map(_any_field().fullmatch, _forms(header, True)))


@lru_cache(maxsize=4096)
def _forms(header: str, is_money: bool) -> list[str]:
    """The header, then without a remark in brackets or the prefix of its table."""
    # A repeated name is as good a match as the first, so that neither is taken on trust.
    header = re.sub(r" \[\d+\]$", "", header)
    whole = reduce(header)
    if is_money and currency_in(header):
        whole = whole[:-3]
    bare = re.sub(HARMLESS_REMARK, "", header.lower())
    return [whole, reduce(bare), reduce(re.sub(TABLE_PREFIX, "", bare))]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


@cache
def _any_field() -> re.Pattern[str]:
    patterns = [f"{reduce(name)} {field.spellings}" for name, field in FIELDS.items()]
    return re.compile("|".join(" ".join([*patterns, BARE_PROMISE, BARE_AMOUNT]).split()))
