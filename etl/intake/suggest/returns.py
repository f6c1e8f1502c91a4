"""Tells a list of returns from a list of orders, some of which came back."""

import re

from etl import column_aliases
from etl.intake.suggest import header_words
from etl.intake.suggest.close_matches import FEW
from etl.intake.suggest.profile import Profile
from warehouse.catalogue.datasets import DATASETS, PROMISES
from warehouse.catalogue.fields import FIELDS

A_FLAG = FIELDS["needs_shipping"]
# Whole words in the name of a file or sheet. `orders with returns.csv` holds orders.
NAMED_FOR_RETURNS = (
    r"\b(returns?|rmas?|refunds|retouren|retours|devoluciones|devoluções|resi|возвраты|zwroty)\b"
)
AMONG_OTHER_ROWS = r"\b(and|with|without|incl?|including|excl?|excluding|net|no)\b"
# What stands in a column about returns, on the row of an order that did not come back.
NOT_RETURNED = (
    r"(?i)[-0.,/ :]*|n|f|no|false|none|n/?a|nan|nat|null|unknown|kept|(1899|1900|9999)-.*"
    r"|(no|not|non)\W*(return|applic|refund).*|nein|non|nee|não"
)
SURE_SIGNS = "{return_number}, {return_day}, {return_requested}"


def is_a_list_of_them(profile: Profile, title: str) -> bool:
    """Whether every row is a return. `title` is the name of the file and its sheet."""
    header, as_returns = profile.header, profile.reading_as(DATASETS["returns"])
    sure = _named(header, SURE_SIGNS)
    if not (sure or as_returns.named("order_id")):
        return False
    flags = [
        column
        for column in column_aliases.with_sign(header, "returned")
        if profile.holds(column, A_FLAG)
    ]
    # A reason counts only by itself, as some exports fill one in on every order.
    signs = sure + _named(header, "{units_returned}") + flags or _named(header, "{why_returned}")
    has_progress = any(map(profile.named, ("ship_date", *PROMISES, "units_picked")))
    if signs:
        # The orders of a short file can all have come back.
        is_chance = has_progress and profile.distinct(header) <= FEW
        return not is_chance and any(profile.is_on_every_row(each, NOT_RETURNED) for each in signs)
    is_of_refunds = any(
        profile.is_on_every_row(column, NOT_RETURNED)
        for column in _named(header, "{refund_number}")
    )
    if has_progress or not (is_of_refunds or _is_named_so(title) or _has_only_refunds(profile)):
        return False
    details = _named(header, "refund {id}/{when}, {return} status, {return}")
    details += as_returns.named("refunded_amount")
    statuses = profile.statuses_in(profile.named("order_status")).values()
    return not any({"shipped", "delivered"} & set(meanings) for meanings in statuses) and all(
        profile.is_on_every_row(column, NOT_RETURNED) for column in details[:1]
    )


def has_signs(header: list[str]) -> bool:
    return bool(_named(header, f"{SURE_SIGNS}, {{why_returned}}, {{units_returned}}, returned"))


def _named(header: list[str], alias: str) -> list[str]:
    return [column for column in header if column_aliases.fits_alias(column, alias)]


def _is_named_so(title: str) -> bool:
    words = header_words.of_title(title)
    return bool(re.search(NAMED_FOR_RETURNS, words)) and not re.search(AMONG_OTHER_ROWS, words)


def _has_only_refunds(profile: Profile) -> bool:
    has_orders = any(map(profile.named, ("order_status", "order_value", "order_date")))
    return bool(_named(profile.header, "refund {id}/{when}")) and not has_orders
