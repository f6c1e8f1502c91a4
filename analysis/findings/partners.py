"""Finds the partners whose refunds or repeat rate differ by more than chance would explain."""

import math
from collections.abc import Iterator
from dataclasses import replace

from analysis import partners, words
from analysis.findings.finding import Finding, FindingKind, share_of_orders
from analysis.findings.returns import FALSE_ALARMS
from analysis.links import Link
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong

FEWEST_REFUNDS = 5
# By what is compared, how many times the smaller rate the larger must be.
TIMES_AS_OFTEN = {"refunded": 1.5, "repeated": 1.25}


def often_refunded(context: QueryContext) -> Iterator[Finding]:
    if not _has_partners(context):
        return
    for row in _standing_out(context, "refunded"):
        sentence = [
            f"Of {row['compared_orders']:,} orders through ",
            Strong(row["vendor"]),
            f", {row['such_orders']:,} had a refund ({_rates(row)} for other orders).",
        ]
        yield _finding(context, row, sentence)


def unusual_repeat_rates(context: QueryContext) -> Iterator[Finding]:
    if not _has_partners(context):
        return
    when = ""
    # In the usual period of 90 days, nobody has had the time to come back.
    if partners.are_customers_too_new(context.rows("partners")):
        context, when = context.within(None, None), " over all dates"
    for row in _standing_out(context, "repeated"):
        sentence = [
            f"Of {row['compared_orders']:,} new customers through ",
            Strong(row["vendor"]),
            f"{when}, {row['such_orders']:,} ordered again within 90 days ({_rates(row)} for "
            "other new customers).",
        ]
        yield replace(_finding(context, row, sentence), is_good=row["z_score"] > 0)


def stands_out(row: Row) -> bool:
    """Whether a difference is large, and beyond chance even among so many comparisons."""
    # Each comparison can go two ways.
    bar = math.sqrt(2 * math.log(2 * row["comparisons"] / FALSE_ALARMS))
    lower, higher = sorted([row["such_pct"], row["others_such_pct"]])
    if row["compared"] == "refunded" and (
        row["z_score"] < 0 or row["such_orders"] < FEWEST_REFUNDS
    ):
        return False
    return bool(abs(row["z_score"]) > bar and higher >= TIMES_AS_OFTEN[row["compared"]] * lower)


def _has_partners(context: QueryContext) -> bool:
    # Codes are asked for first, as that reads no order where there are none.
    return context.has_any("order_codes") and partners.are_known(context)


def _standing_out(context: QueryContext, compared: str) -> list[Row]:
    rows = context.rows("partner_differences")
    return [row for row in rows if row["compared"] == compared and stands_out(row)]


def _rates(row: Row) -> str:
    return f"{words.percent(row['such_pct'])}, against {words.percent(row['others_such_pct'])}"


def _finding(context: QueryContext, row: Row, sentence: Sentence) -> Finding:
    difference = row["such_orders"] - row["compared_orders"] * row["others_such_pct"] / 100
    opened = {"tab": "channels", "pick": row["vendor"]}
    # The page shows one currency at a time, so the link opens the partner's commonest.
    own = context.by_own(vendor=[row["vendor"]]).query("partners").largest_first("orders")
    if currency := context.fetch(own, 1).rows[0].get("currency"):
        opened["currency"] = currency
    return Finding(
        f"partner_{row['compared']}:{row['vendor']}",
        FindingKind.PATTERN,
        sentence,
        row,
        Link("discount-channels", context.selection, opened),
        share_of_orders(context, abs(difference)),
    )
