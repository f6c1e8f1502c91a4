"""Finds the products that come back far more often than chance would explain."""

import math
from collections.abc import Iterator

from analysis import returns, words
from analysis.findings.finding import Finding, FindingKind, share_of_orders
from analysis.links import Link
from analysis.query_context import QueryContext, Row
from analysis.words import Strong

# Where all products are alike, the chance that any of them is named stays below this.
FALSE_ALARMS = 0.01
FEWEST_RETURNS, TIMES_AS_OFTEN = 5, 2
MOST_TRIED = 20


def often_returned(context: QueryContext) -> Iterator[Finding]:
    if context.gateway.is_inbound or not context.has_any("return_list"):
        return
    for row in filter(stands_out, context.rows("often_returned", limit=MOST_TRIED)):
        sentence = [
            Strong(returns.product(row)),
            f" came back from {row['returned_orders']:,} of {row['orders']:,} orders "
            f"({words.percent(row['returned_orders_pct'])}, against "
            f"{words.percent(row['others_returned_pct'])} for other products).",
        ]
        extra = row["returned_orders"] - row["orders"] * row["others_returned_pct"] / 100
        yield Finding(
            f"often_returned:{row['variant_id']}",
            FindingKind.PATTERN,
            sentence,
            row,
            Link(
                "returns",
                context.selection,
                {"tab": "list", "bar": ["variant_id", row["variant_id"]]},
            ),
            share_of_orders(context, extra),
        )


def stands_out(row: Row) -> bool:
    """Whether a product's excess is large, and beyond chance even among so many products."""
    bar = math.sqrt(2 * math.log(row["compared_products"] / FALSE_ALARMS))
    is_large = row["returned_orders_pct"] >= TIMES_AS_OFTEN * row["others_returned_pct"]
    return bool(row["returned_orders"] >= FEWEST_RETURNS and is_large and row["z_score"] > bar)
