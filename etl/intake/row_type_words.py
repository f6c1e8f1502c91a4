"""What the usual words in a column of row types mean. They are listed in the TOML file."""

import fnmatch
import re
import tomllib
import unicodedata
from collections.abc import Collection
from functools import cache
from pathlib import Path

FIELD = "row_type"
SALE, RETURN, IGNORE = MEANINGS = ("sale", "return", "ignore")
# A column with more different values than this holds something else.
MOST_CODES = 60

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_OF_ORDERS = {
    "sales": SALE,
    "payments": SALE,
    "kinds_of_sale": SALE,
    "returns": RETURN,
    "offers": IGNORE,
    "ledger_entries": IGNORE,
}
# Orders have a field of their own for the status.
_OF_SALES = _OF_ORDERS | {"valid_statuses": SALE, "void_statuses": IGNORE}


def usual_meanings(words: Collection[str], dataset: str) -> dict[str, str | None]:
    """Returns what each of a column's words means, or None where only the user can say."""
    by_list = dict(_OF_SALES if dataset == "sales" else _OF_ORDERS)
    list_of = {word: _list_of(word) for word in words}
    lists = set(list_of.values())
    if {"sales", "payments"} <= lists:
        # Beside invoices, a payment may well settle one of them.
        del by_list["payments"]
    # A ledger lists all money that moved, under more names than any list could hold.
    otherwise = IGNORE if is_ledger(words) else None
    return {word: by_list.get(name, otherwise) for word, name in list_of.items()}


def is_ledger(words: Collection[str]) -> bool:
    """Whether a column lists payouts or fees beside sales."""
    return {"sales", "ledger_entries"} <= set(map(_list_of, words))


def telling_words(words: Collection[str], dataset: str) -> list[str]:
    """Returns the words which show that a column tells sales from other rows."""
    lists = set(map(_list_of, words))
    telling = {"returns", "offers"}
    if dataset == "sales":
        telling.add("void_statuses")
    # Beside `Item`, a `Fee` is a line of an order.
    if lists & {"sales", "payments"}:
        telling.add("ledger_entries")
    if "sales" in lists:
        telling.add("payments")
    return [word for word in words if _list_of(word) in telling]


def _list_of(word: str) -> str:
    plain = _plain(word)
    return next((name for name in _LISTS if _pattern(name).match(plain)), "")


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(_plain(word)) for word in _LISTS[name]))


def _plain(word: str) -> str:
    """Reduces a text to plain words: `CreditMemo` and `CREDIT_MEMO` are `credit memo`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", word)
    letters = unicodedata.normalize(
        "NFKD", spaced.casefold().replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")
    )
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+|\*", bare))
