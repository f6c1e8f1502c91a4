"""What the figures cover, in words: their period, their filters, and what they leave out."""

from collections.abc import Sequence
from datetime import timedelta

from analysis import segments, words
from analysis.query_context import QueryContext
from warehouse import filter_values
from warehouse.metrics.dimensions import Level
from workspace.plurals import counted, some

MOST_VALUES_NAMED = 8
# The reports whose cards show a change.
COMPARED = ("otif", "cycle_time", "receiving", "interventions", "revenue")
OUTCOMES = {"outcome", "days_late_band", "miss_reason", "party"}


def period(context: QueryContext) -> str:
    span = context.selection.span
    return words.period(span) if span else "All dates"


def period_before(context: QueryContext) -> str | None:
    earlier = context.before()
    return period(earlier) if earlier else None


def with_comparison(context: QueryContext, compared: Sequence[str] = COMPARED) -> str:
    """Names the period, and the one before if any of these reports has rows in it."""
    readable = filter(context.can_read, compared)
    if any(context.has_any(report) and context.total_before(report) for report in readable):
        return f"{period(context)}, compared with {period_before(context)}"
    return period(context)


def clock(context: QueryContext) -> list[str]:
    if not context.selection.counts_working_hours:
        return []
    return [f"Times in working hours: {context.gateway.build.working_time}"]


def filters(context: QueryContext, is_of_stock: bool = False) -> list[str]:
    return [
        f"{segments.label(context, name)}: "
        + some(
            [segments.name_of(context, name, value, is_of_stock) for value in wanted],
            MOST_VALUES_NAMED,
        )
        for name, wanted in context.selection.where.items()
        if name in context.gateway.dimensions and not _is_unnamed_whole(context, name)
    ]


def _is_unnamed_whole(context: QueryContext, name: str) -> bool:
    """Whether a filter selects the default organization, and there is no other.

    Whoever never named an organization would not know what the default one is.
    """
    if name != "organization_id":
        return False
    known = segments.values(context, name, is_of_stock=True)
    return {*context.selection.where[name], *known} == {"default"}


def filters_lines(context: QueryContext) -> bool:
    """Whether a filter is on something in which an order's lines can differ."""
    gateway = context.gateway
    return any(
        gateway.dimensions[name].levels.isdisjoint([Level.ORDER, Level.STEP])
        or filter_values.is_mixed(gateway, name)
        for name in context.selection.where
    )


def filters_outcomes(context: QueryContext) -> bool:
    """Whether orders are picked by how they turned out, so that no rate is fair to a target."""
    return not OUTCOMES.isdisjoint(context.selection.where)


def not_in_service_rates(context: QueryContext) -> list[str]:
    """A sentence on the orders that the rates do not count, if there are any."""
    total, span = context.total("otif"), context.selection.span
    counts = {"cancelled": total["cancelled"], "still pending": total["pending"]}
    if span and context.has_undated_orders:
        counts["without any date"] = context.total("undated").get("orders", 0)
    if span and span[1] >= context.today:
        later = context.within(span[1] + timedelta(1), None).total("otif")
        counts["finished but due after this period"] = later.get("judged_orders", 0)
    parts = [f"{counted(orders, 'order')} {why}" for why, orders in counts.items() if orders]
    return [f"Left out of the rates: {', '.join(parts)}."] if parts else []


def cancelled(context: QueryContext) -> list[str]:
    """Says how many cancelled orders are left out of the figures that go by order date."""
    orders = context.total("placed").get("cancelled")
    return [f"Left out: {counted(orders, 'cancelled order')} of this period."] if orders else []
