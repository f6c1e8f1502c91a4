"""What a supplier's scorecard has beyond a client's review: lead times, and what has not come."""

from analysis import segments, words
from analysis.query_context import Query, QueryContext
from analysis.review import tables
from analysis.review.tables import NOT_RECORDED, Table
from analysis.words import Sentence, Strong
from warehouse.metrics.columns import Unit
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

TITLE, OVERDUE = "Supplier scorecard", "Overdue now"
ORDERS, LINES = "inbound_orders", "inbound_lines"


def name(context: QueryContext) -> str:
    (supplier,) = context.selection.where["supplier_id"]
    return supplier


def overdue(context: QueryContext) -> Query:
    """Lists the orders that are overdue now, in whichever period they were due."""
    return context.within(None, None).narrowed(outcome=["overdue"]).query(ORDERS)


def about_overdue(context: QueryContext) -> str:
    return f"This list covers every period, and is as of {words.moment(context.gateway.now)}."


def sentences(context: QueryContext) -> Sentence:
    """Words the lead time against the quoted one, and how many orders are overdue."""
    total, parts = context.total("suppliers"), []
    if "median_lead_days" in total:
        parts += [" The median lead time was ", Strong(_days(total["median_lead_days"]))]
        quoted = total.get("quoted_lead_days")
        parts.append("." if quoted is None else f", against {_days(quoted)} quoted.")
    if orders := context.count(overdue(context)):
        verb = "is" if orders == 1 else "are"
        parts += [" ", Strong(f"{counted(orders, 'order')} {verb} overdue"), " now."]
    return parts


def _days(days: float) -> str:
    return "1 day" if days == 1 else f"{words.exact(days)} days"


def lead_time(context: QueryContext) -> Table | None:
    total = context.total("suppliers")
    if "median_lead_days" not in total:
        return None
    row = tables.filled(
        step="Days until received",
        quoted=total.get("quoted_lead_days"),
        median=total["median_lead_days"],
        before=context.total_before("suppliers").get("median_lead_days"),
        p90=total["p90_lead_days"],
        orders=total["received_orders"],
    )
    columns = [
        tables.own("step", Unit.TEXT, "From the order"),
        tables.own("quoted", Unit.NUMBER, "Quoted"),
        tables.own("median", Unit.NUMBER, "Median"),
        tables.own("before", Unit.NUMBER, "Median before"),
        tables.own("p90", Unit.NUMBER, "Nine in ten within"),
        tables.own("orders", Unit.COUNT, "Orders"),
    ]
    note = "In calendar days, of the orders that were due in the period and have been received."
    if "quoted" in row:
        note += " Quoted is the median of the lead times on record for your products."
    return tables.table("Lead time", columns, [row], note)


def short_products(context: QueryContext) -> Table | None:
    """Lists the products that came short, or gives None if no line that did names its product."""
    # Two clients may use one SKU for different products.
    by = segments.with_name(context, "client_id") if len(context.gateway.clients) > 1 else ()
    query = context.query("fill", *by).refined("from report where units_short > 0")
    found = context.fetch(query.largest_first("units_short", "units_ordered")).rows
    if all(row["variant_id"] == UNKNOWN for row in found):
        return None
    rows = [
        {name: NOT_RECORDED if value == UNKNOWN else value for name, value in row.items()}
        for row in found
    ]
    names = ("variant_id", "product_name", *by[-1:], "units_ordered", "units_short")
    columns = [*map(tables.known, names), tables.known("unit_fill_pct", "Received")]
    note = (
        "Of the orders of which something was received. Too much on one line makes up for no other."
    )
    return tables.table("Products that came short", columns, rows, note)
