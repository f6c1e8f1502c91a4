"""What the usual words in a column of row types mean. They are listed in the TOML file."""

import fnmatch
import re
import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path

from etl import column_aliases

FIELD = "row_type"
SALE, RETURN, IGNORE = MEANINGS = ("sale", "return", "ignore")
# A column with more different values than this holds something else.
MOST_CODES = 60

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_OF_OUTBOUND = [name for name in _LISTS if name not in ("purchases", "reversals")]
_OF_ORDERS = {
    "sales": SALE,
    "payments": SALE,
    "kinds_of_sale": SALE,
    "returns": RETURN,
    "offers": IGNORE,
    "ledger_entries": IGNORE,
    "beside_ledger_entries": IGNORE,
}
# Orders have a field of their own for the status.
_OF_SALES = _OF_ORDERS | {"valid_statuses": SALE, "void_statuses": IGNORE}


def usual_meanings(words: Collection[str], dataset: str) -> dict[str, str | None]:
    """Returns what each of a column's words means, or None where only the user can say."""
    if dataset == "inbound":
        return {word: _inbound_meaning(word) for word in words}
    by_list = dict(_OF_SALES if dataset == "sales" else _OF_ORDERS)
    list_of = {word: _list_of(word) for word in words}
    lists = set(list_of.values())
    if {"sales", "payments"} <= lists:
        # Beside invoices, a payment may well settle one of them.
        del by_list["payments"]
    if "ledger_entries" not in lists:
        # Elsewhere a transfer may be a way to pay, and an order on hold is still an order.
        del by_list["beside_ledger_entries"]
    return {word: by_list.get(name) for word, name in list_of.items()}


def telling_words(words: Collection[str], dataset: str) -> list[str]:
    """Returns the words which show that a column tells sales from other rows."""
    if dataset == "inbound":
        return [word for word in words if _inbound_meaning(word) == RETURN]
    lists = set(map(_list_of, words))
    telling = {"returns", "offers", "doubtful_codes"}
    if dataset == "sales":
        telling.add("void_statuses")
    # Beside `Item`, a `Fee` is a line of an order.
    if lists & {"sales", "payments"}:
        telling.add("ledger_entries")
    if "sales" in lists:
        telling.add("payments")
    return [word for word in words if _list_of(word) in telling]


def is_doubtful(word: str) -> bool:
    return _list_of(word) == "doubtful_codes"


def _inbound_meaning(word: str) -> str | None:
    """On an inbound row, `sale` stands for goods that are ordered or come in."""
    meanings = {"returns": RETURN, "reversals": RETURN, "purchases": SALE, "kinds_of_sale": SALE}
    plain = column_aliases.spaced(word)
    return next((meanings[name] for name in meanings if _pattern(name).match(plain)), None)


def _list_of(word: str) -> str:
    plain = column_aliases.spaced(word)
    return next((name for name in _OF_OUTBOUND if _pattern(name).match(plain)), "")


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(map(_as_regex, _LISTS[name])))


def _as_regex(entry: str) -> str:
    parts = [part if part == "*" else column_aliases.spaced(part) for part in entry.split()]
    return fnmatch.translate(" ".join(parts))
