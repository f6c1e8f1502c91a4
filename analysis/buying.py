"""The buy list, and the draft that it makes for each supplier."""

from dataclasses import dataclass, replace

from analysis import words
from analysis.query_context import Query, QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.metrics.dimensions import UNKNOWN
from workspace.errors import Refused
from workspace.plurals import counted, some

# A product without a quantity is listed if nothing gives one, or somebody has decided against it.
IS_LISTED = (
    "restock_score > 0 or needed_qty > 0 or typed_qty is not null or skipped_until is not null"
)
MOST_NAMED = 5


@dataclass(frozen=True)
class Draft:
    """The next order to one supplier. Two organizations each have a draft of their own."""

    organization_id: str
    supplier_id: str
    supplier_name: str | None = None
    supplier_address: str | None = None
    min_order_value: float | None = None

    @property
    def title(self) -> str:
        supplier = "No supplier" if self.supplier_id == UNKNOWN else self.supplier_id
        supplier = f"{self.supplier_name} ({supplier})" if self.supplier_name else supplier
        whose = "" if self.organization_id == "default" else f", for {self.organization_id}"
        return supplier + whose

    def of(self, context: QueryContext) -> QueryContext:
        return context.narrowed(
            organization_id=[self.organization_id], supplier_id=[self.supplier_id]
        )


def drafts(context: QueryContext) -> list[Draft]:
    """Returns a draft for each supplier, the most urgent first. Some have no line yet."""
    suppliers = context.query("buy_list").refined(f"""
        select organization_id, coalesce(supplier_id, '{UNKNOWN}'), supplier_name,
            supplier_address, min_order_value::double
        from report left join mart_supplier_terms using (organization_id, supplier_id)
        group by all order by max(restock_score) desc, 1, 2""")
    return [Draft(*row) for row in context.fetch(suppliers).values]


def listed(context: QueryContext) -> Query:
    return context.query("buy_list").refined(f"from report where {IS_LISTED}")


def is_edited(context: QueryContext) -> bool:
    edited = "from report where typed_qty is not null or given_up_qty > 0"
    return context.count(context.query("buy_list").refined(edited)) > 0


def with_budget(context: QueryContext, budget: float | None) -> QueryContext:
    """The same selection within a budget, which cannot be shared among currencies."""
    if budget is not None:
        if not 0 <= budget < 1e15:
            raise Refused("A budget must be an amount from 0 up.")
        found = context.query("buy_list").refined("""
            select distinct coalesce(currency, 'none') from report
            where order_qty + given_up_qty > 0 and unit_cost > 0 order by 1""")
        if len(currencies := [each for (each,) in context.fetch(found).values]) > 1:
            raise Refused(
                "A budget is in one currency, and these products are in "
                f"{' and '.join(currencies)}. Choose one supplier or currency first."
            )
    return replace(context, selection=replace(context.selection, budget=budget))


def totals(context: QueryContext) -> list[Row]:
    """Sums up the products, units and cost of the lines, with a row for each currency."""
    summed = context.query("buy").refined("""
        select currency, count(*) as products, sum(order_qty) as units, sum(cost) as cost,
            count(*) - count(cost) as without_cost
        from report group by currency order by currency""")
    return context.fetch(summed).rows


def sentence(context: QueryContext) -> Sentence:
    rows = totals(context)
    if not rows:
        return ["Nothing to order."]
    products, units, without_cost = (
        sum(row[name] for row in rows) for name in ("products", "units", "without_cost")
    )
    found = [f"{in_units(units)} of {counted(products, 'product')}"]
    if costs := _amounts(rows, "cost"):
        found += [", for ", Strong(costs)]
        if without_cost:
            found.append(f", not counting {counted(without_cost, 'product')} without a cost")
    return [*found, "."]


def in_units(units: float) -> str:
    return f"{as_given(units)} {'unit' if units == 1 else 'units'}"


def as_given(number: float, fewest_decimals: int = 0) -> str:
    """Writes a quantity or a unit cost with all its decimals, so that a line multiplies out."""
    whole, _, decimals = f"{number:,.6f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(fewest_decimals, '0')}".removesuffix(".")


def _amounts(rows: list[Row], name: str) -> str:
    return " and ".join(
        words.money(row[name], row.get("currency"), True) for row in rows if name in row
    )


def given_up(context: QueryContext) -> str | None:
    """Says what a budget leaves out, if it leaves out anything."""
    summed = context.query("buy_list").refined("""
        select currency, count(*) filter (order_qty = 0) as dropped,
            count(*) filter (order_qty > 0) as cut, sum(line_cost(given_up_qty, unit_cost)) as cost,
            sum(restock_value) filter (order_qty = 0) as at_stake,
            list(coalesce(product_name, variant_id) order by restock_value desc, variant_id)
                as names
        from report where given_up_qty > 0 group by currency order by currency""")
    rows = context.fetch(summed).rows
    if not rows:
        return None
    dropped, cut = (sum(row[name] for row in rows) for name in ("dropped", "cut"))
    stake = _amounts(rows, "at_stake")
    parts = [
        f"{verb} {counted(products, 'product')}"
        for verb, products in [("leaves out", dropped), ("cuts down", cut)]
        if products
    ]
    names = some([name for row in rows for name in row["names"]], MOST_NAMED)
    return (
        f"The budget {' and '.join(parts)}: {names}. That saves "
        f"{_amounts(rows, 'cost')}{f', and leaves {stake} of sales at stake' if stake else ''}."
    )


def cautions(context: QueryContext) -> list[str]:
    """Names the lines that break a product's terms, and those that buy stock for very long."""
    found = context.query("buy").refined("""
        select variant_id, order_qty < min_order_qty
                or order_qty <> in_whole_packs(order_qty, pack_size) as is_off_terms,
            days_bought > excess_days and order_qty > needed_qty as is_excess
        from report cross join set_stock where is_off_terms or is_excess""")
    rows = context.fetch(found).rows
    said = {
        "is_off_terms": "Below the minimum, or not in whole packs",
        "is_excess": "Far more than will sell soon",
    }
    named = {flag: [row["variant_id"] for row in rows if row.get(flag)] for flag in said}
    return [f"{said[flag]}: {some(names, MOST_NAMED)}." for flag, names in named.items() if names]


@dataclass(frozen=True)
class Shortfall:
    said: str
    # The products that are needed soonest, as many as it takes to reach the minimum.
    due_next: list[Row]


def below_minimum(context: QueryContext, draft: Draft) -> Shortfall | None:
    """Says how far a draft is below its supplier's minimum, if it is."""
    rows = totals(context)
    if len(rows) != 1 or "cost" not in rows[0] or not draft.min_order_value:
        return None
    gap, currency = round(draft.min_order_value - rows[0]["cost"], 2), rows[0].get("currency")
    if gap <= 0:
        return None
    due_next = context.query("buy_list").refined(
        """select organization_id, variant_id, product_name, early_qty,
            line_cost(early_qty, unit_cost) as cost
        from report where early_qty > 0 and unit_cost > 0
            and coalesce(currency, '') = getvariable('in_currency')
        window in_turn as (order by days_until_due, variant_id)
        qualify sum(line_cost(early_qty, unit_cost)) over in_turn - line_cost(early_qty, unit_cost)
            < getvariable('gap')::double
        order by days_until_due, variant_id""",
        gap=str(gap),
        in_currency=currency or "",
    )
    offered = context.fetch(due_next).rows
    short, minimum = (words.money(each, currency, True) for each in (gap, draft.min_order_value))
    said = f"This order is {short} below the supplier's minimum of {minimum}."
    if offered:
        names = [f"{as_given(row['early_qty'])} of {row['variant_id']}" for row in offered]
        cost = words.money(sum(row["cost"] for row in offered), currency, True)
        said += f" Due next: {some(names, MOST_NAMED)}, for {cost}."
    return Shortfall(said, offered)
