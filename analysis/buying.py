"""One order for each supplier, with the quantities as the planner has changed them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from analysis import words
from analysis.query_context import Query, QueryContext, Row
from analysis.sheets import Sheet
from analysis.words import Sentence, Strong
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

# A line is its organization, product and need, so that an edit lapses when the need changes.
Line = tuple[str, str, int]
Edits = Mapping[Line, float]
# An order that is planned from an older count is taken to be a trial on an old export.
FRESH_COUNT_DAYS = 45
# What a supplier needs to see.
SENT_COLUMNS = (
    *("variant_id", "product_name", "order_qty", "pack_size", "unit_cost", "cost", "currency"),
    *("arrival_date", "supplier_id"),
)


@dataclass(frozen=True)
class Order:
    """A purchase order to one supplier.

    Two organizations that buy from one supplier each have an order of their own.
    """

    organization_id: str
    supplier_id: str

    @property
    def title(self) -> str:
        supplier = "No supplier" if self.supplier_id == UNKNOWN else self.supplier_id
        whose = "" if self.organization_id == "default" else f", for {self.organization_id}"
        return supplier + whose

    def of(self, context: QueryContext) -> QueryContext:
        return context.narrowed(
            organization_id=[self.organization_id], supplier_id=[self.supplier_id]
        )


def orders(context: QueryContext) -> list[Order]:
    """Returns the purchase orders to place, those with the most products first."""
    suppliers = context.query("buy").refined(f"""
        select organization_id, coalesce(supplier_id, '{UNKNOWN}') from report
        group by all order by count(*) desc, 1, 2""")
    return [Order(*row) for row in context.fetch(suppliers).values]


def line_of(row: Row) -> Line:
    return (row["organization_id"], row["variant_id"], row["needed_qty"])


def lines(context: QueryContext, edits: Edits) -> Query:
    """The report buy as it would be ordered today, with the edited quantities and their cost."""
    listed = [list(map(str, [*line, quantity])) for line, quantity in edits.items()]
    return context.query("buy").refined(
        f"""
        select report.* replace (
            coalesce(edit[4]::double, order_qty) as order_qty,
            unit_cost::double as unit_cost,
            (coalesce(edit[4]::double, order_qty) * unit_cost)::decimal(38, 2) as cost,
            if(today - snapshot_date between 0 and {FRESH_COUNT_DAYS}, today, snapshot_date)
                + (arrival_date - snapshot_date)::integer as arrival_date)
        from report cross join today
        left join (select unnest(getvariable('edits')::json::varchar[][]) as edit)
            on [organization_id, variant_id, needed_qty::varchar] = edit[:3]
        order by organization_id, supplier_id, variant_id""",
        edits=json.dumps(listed),
    )


def totals(context: QueryContext, edits: Edits) -> list[Row]:
    """Sums up the products, units and cost of the lines, with a row for each currency."""
    summed = lines(context, edits).refined("""
        select currency, count(*) as products, sum(order_qty) as units, sum(cost) as cost,
            count(*) - count(cost) as without_cost
        from report where order_qty > 0 group by currency order by currency""")
    return context.fetch(summed).rows


def sentence(context: QueryContext, edits: Edits) -> Sentence:
    rows = totals(context, edits)
    products, units, without_cost = (
        sum(row[name] for row in rows) for name in ("products", "units", "without_cost")
    )
    found = [f"{counted(units, 'unit')} of {counted(products, 'product')}"]
    if costs := [
        words.money(row["cost"], row.get("currency"), True) for row in rows if "cost" in row
    ]:
        found += [", for ", Strong(" and ".join(costs))]
        if without_cost:
            found.append(f", not counting {counted(without_cost, 'product')} without a cost")
    return [*found, "."]


def off_terms(context: QueryContext, edits: Edits) -> list[str]:
    """The products whose edited quantity is below their minimum, or not in whole packs."""
    found = lines(context, edits).refined("""
        select variant_id from report where order_qty > 0
            and (order_qty < min_order_qty or order_qty <> in_whole_packs(order_qty, pack_size))""")
    return [name for (name,) in context.fetch(found).values]


def to_send(context: QueryContext, order: Order, edits: Edits) -> Sheet:
    wanted = lines(order.of(context), edits).refined(
        f"select {', '.join(SENT_COLUMNS)} from report where order_qty > 0"
    )
    total = "".join(sentence(order.of(context), edits))
    return Sheet("Purchase order", wanted, SENT_COLUMNS, total)


def marked(context: QueryContext) -> list[Row]:
    """The orders that were marked as placed and are still awaited, the latest first."""
    found = context.query("incoming").refined("""
        select order_no, min(supplier_id) as supplier_id, count(distinct variant_id) as products,
            sum(quantity) as units, max(expected_date) as expected_date
        from report where order_no is not null group by order_no order by order_no desc""")
    return context.fetch(found).rows
