"""What do the user's own amounts, such as freight, come to?"""

from analysis import segments, words
from analysis.query_context import Query, QueryContext, Row
from analysis.scorecard import MONTHS
from analysis.words import Sentence, Strong
from warehouse import sql
from warehouse.catalogue import kept
from workspace.plurals import counted


def labels(context: QueryContext) -> dict[str, str]:
    """The amounts that the selected orders have, each with its label."""
    if not context.gateway.amounts:
        return {}
    given = {row["amount"] for row in context.rows("amounts")}
    return {each.name: each.label for each in context.gateway.amounts if each.name in given}


def only(context: QueryContext, name: str) -> QueryContext:
    return context.by_own(amount=[name])


def sentence(context: QueryContext, name: str) -> Sentence:
    """Gives an amount's total in each currency, and says which orders are not in it."""
    rows = only(context, name).rows("amounts")
    parts: Sentence = []
    for row in [row for row in rows if "total" in row]:
        parts += [
            ", and to " if parts else f"{labels(context)[name]} comes to ",
            Strong(_money(row, "total")),
            f" on {counted(row['orders'], 'order')} ({_money(row, 'per_order')} per order)",
        ]
    parts += ["."] if parts else []
    total = context.total("otif")
    if lacking := total["orders"] - total["cancelled"] - _orders_with(context, name):
        parts.append(f" It is not known for {counted(lacking, 'order')}.")
    if cancelled := [_money(row, "cancelled_total") for row in rows if row.get("cancelled_total")]:
        parts.append(f" Cancelled orders have another {' and '.join(cancelled)}.")
    return parts


def _orders_with(context: QueryContext, name: str) -> int:
    # An order with the amount in two currencies is in two of the report's rows.
    value, currency = (sql.identifier(each) for each in (name, name + kept.CURRENCY_SUFFIX))
    having = (
        f"from report where outcome <> 'cancelled' and ({value} not null or {currency} not null)"
    )
    return context.count(context.query("orders").refined(having))


def _money(row: Row, name: str) -> str:
    return words.money(row[name], row.get("currency"), is_exact=True)


def breakdown(context: QueryContext, name: str, split: str) -> Query:
    """An amount by month, or by a dimension with the largest total first."""
    if split == MONTHS:
        return only(context, name).query("amounts", MONTHS)
    found = only(context, name).query("amounts", *segments.with_name(context, split))
    return found.largest_first("total")


def of_order(context: QueryContext, order: Row) -> list[tuple[str, str]]:
    """Returns an order's amounts, as pairs of a label and a value."""
    found = []
    for each in context.gateway.amounts:
        value, currency = (order.get(column.name) for column in each.amount_columns)
        if value is not None:
            found.append((each.label, words.money(value, currency, is_exact=True)))
        elif currency:
            found.append((each.label, "in several currencies"))
    return found
