"""Which suppliers are late or short, and how long they really take."""

from analysis import segments, service
from analysis.query_context import Query, QueryContext
from warehouse.metrics.dimensions import UNKNOWN

ENOUGH_TO_RANK = 5
ORDER = (
    f"Suppliers with fewer than {ENOUGH_TO_RANK} judged orders come after the others that missed."
)


def are_known(context: QueryContext) -> bool:
    """Whether the orders are inbound, and some name their supplier."""
    return context.gateway.is_inbound and bool(
        segments.values(context, "supplier_id").keys() - {UNKNOWN}
    )


def worst_first(context: QueryContext) -> Query:
    rate = service.leading_rate(context.total("otif"))
    return context.query("suppliers").refined(f"""
        from report
        order by missed_orders = 0, judged_orders < {ENOUGH_TO_RANK}, {rate}, orders desc,
            supplier_id""")
