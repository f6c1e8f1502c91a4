"""Finders among the inbound orders: those to chase, and suppliers that are clearly slow."""

from collections.abc import Iterator

from analysis import order_lists, words
from analysis.findings import misses
from analysis.findings.changes import SEGMENT_Z, SMALLEST_RATIO, TOTAL_Z
from analysis.findings.finding import Finding, FindingKind, share_of_orders
from analysis.links import Link
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.metrics.dimensions import UNKNOWN
from workspace.directions import Direction
from workspace.plurals import counted, some

MOST_SUPPLIERS = 3
# A quote is in whole days, and a weekend can add two.
SMALLEST_EXCESS_RATIO, SMALLEST_EXCESS_DAYS = 1.2, 3
# Rates are compared by their arcsines, which do not overrate a few misses among few orders.
_CLEARLY_SLOW = f"""
    select *,
        coalesce(share >= {SMALLEST_RATIO} * others_share
            and 2 * (asin(sqrt(share)) - asin(sqrt(others_share)))
                >= {SEGMENT_Z} * sqrt(1 / judged_orders + 1 / other_orders), false) as is_late,
        coalesce(median_lead_days >= {SMALLEST_EXCESS_RATIO} * quoted_lead_days
            and median_lead_days >= quoted_lead_days + {SMALLEST_EXCESS_DAYS}
            and 2 * slower_than_quoted - received_orders >= {TOTAL_Z} * sqrt(received_orders),
            false) as is_slow,
        greatest(if(is_late, not_on_time, 0), if(is_slow, slower_than_quoted, 0)) as affected
    from (
        select *, sum(judged_orders) over () - judged_orders as other_orders,
            not_on_time / nullif(judged_orders, 0) as share,
            (sum(not_on_time) over () - not_on_time) / nullif(other_orders, 0) as others_share
        from report)
    where supplier_id <> '{UNKNOWN}' and (is_late or is_slow)
    order by affected desc, supplier_id"""


def orders_to_chase(context: QueryContext) -> Iterator[Finding]:
    overdue = context.total("workload").get("overdue_orders")
    if not overdue:
        return
    by_supplier = context.narrowed(need=["overdue"]).query("workload", "supplier_id")
    most = by_supplier.refined("from report where orders > 0").largest_first("orders")
    names = [row["supplier_id"] for row in context.fetch(most, MOST_SUPPLIERS + 1).rows]
    whose = "" if UNKNOWN in names else f" from {some(names, MOST_SUPPLIERS)}"
    sentence = ["To chase: ", Strong(counted(overdue, "inbound order")), f" overdue{whose}"]
    link = Link("today", context.selection, {"tab": "to_do", "list": "overdue"}, Direction.INBOUND)
    yield Finding(
        "inbound_to_chase",
        FindingKind.TO_DO,
        [*sentence, "" if whose.endswith(".") else "."],
        {"overdue": overdue},
        link,
        share_of_orders(context, overdue),
    )


def slow_suppliers(context: QueryContext) -> Iterator[Finding]:
    """Finds the suppliers that are late far more often than the others, or slower than quoted."""
    query = context.query("suppliers").refined(_CLEARLY_SLOW)
    for row in context.fetch(query, MOST_SUPPLIERS).rows:
        supplier = row["supplier_id"]
        theirs = context.narrowed(supplier_id=[supplier]).selection
        listed = "not_on_time" if row["is_late"] else "all"
        yield Finding(
            f"slow_supplier:{supplier}",
            FindingKind.HOT_SPOT,
            _sentence(row),
            row,
            Link("service-level", theirs, order_lists.opened(listed), Direction.INBOUND),
            share_of_orders(context, row["affected"]),
        )


def other_hot_spots(context: QueryContext) -> Iterator[Finding]:
    """Finds the hot spots, without the suppliers that are named as slow already."""
    named = [finding.link.selection for finding in slow_suppliers(context)]
    return (each for each in misses.hot_spots(context) if each.link.selection not in named)


def _sentence(row: Row) -> Sentence:
    facts = []
    if row["is_late"]:
        facts.append(
            f"was not on time with {row['not_on_time']:,} of "
            f"{counted(row['judged_orders'], 'inbound order')} "
            f"({words.percent(100 * row['share'])}, against "
            f"{words.percent(100 * row['others_share'])} for the other suppliers)"
        )
    if row["is_slow"]:
        facts.append(
            f"takes {row['median_lead_days']:g} days to deliver, where "
            f"{row['quoted_lead_days']:g} are quoted"
        )
    return ["The supplier ", Strong(row["supplier_id"]), f" {', and '.join(facts)}."]
