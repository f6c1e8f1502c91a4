"""Finds the money that was charged beyond the fines in the terms."""

from collections.abc import Iterator

from analysis import fines
from analysis.findings.finding import Finding, FindingKind, share_of_orders
from analysis.links import Link
from analysis.query_context import QueryContext


def to_dispute(context: QueryContext) -> Iterator[Finding]:
    rows = fines.totals(context) if context.gateway.has_charges else []
    if orders := fines.count(rows, "disputed_orders"):
        yield Finding(
            "fines_to_dispute",
            FindingKind.TO_DO,
            ["To dispute: ", *fines.to_dispute(rows)],
            {"disputed_orders": orders},
            Link("service-level", context.selection, {"tab": "fines", "list": "dispute"}),
            share_of_orders(context, orders),
        )
