"""Finds the money that was charged beyond the fines in the terms."""

from collections.abc import Iterator

from analysis import fines
from analysis.findings.finding import Finding, FindingKind, share_of_orders
from analysis.links import Link
from analysis.query_context import QueryContext


def to_dispute(context: QueryContext) -> Iterator[Finding]:
    """Looks at all dates, as a new charge may be for an order that was due before the period."""
    if not context.gateway.has_charges:
        return
    outside, ending = fines.outside_period(context), []
    if fines.count(outside, "disputed_orders"):
        context = context.within(None, None)
        ending = [f" Of that, {fines.in_words(outside, 'to_dispute')} is outside this period."]
    rows = fines.totals(context)
    if orders := fines.count(rows, "disputed_orders"):
        yield Finding(
            "fines_to_dispute",
            FindingKind.TO_DO,
            ["To dispute: ", *fines.to_dispute(rows), *ending],
            {"disputed_orders": orders},
            Link("service-level", context.selection, {"tab": "fines", "list": "dispute"}),
            share_of_orders(context, orders),
        )
