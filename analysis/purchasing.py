"""The purchase orders that were placed here: how they stand, and what stands on them."""

import re
from dataclasses import dataclass

from analysis import words
from analysis.buying import as_given, in_units
from analysis.query_context import Query, QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.metrics.dimensions import UNKNOWN
from workspace.errors import Refused
from workspace.plurals import counted, some

MOST_NAMED = 5


def orders(context: QueryContext) -> Query:
    """The placed orders: the overdue ones first, then the open ones, and then the latest."""
    return (
        context.unfiltered()
        .query("purchase_orders")
        .refined("""from report order by is_overdue desc, status = 'placed' desc,
            if(status = 'placed', expected_date, null), order_no desc""")
    )


def with_drafts(context: QueryContext) -> Query:
    """The placed orders, and after them the drafts that somebody has edited."""
    return context.query("purchase_orders").refined(f"""
        from report
        union all by name
        select distinct organization_id, supplier_id, 'draft' as status
        from stock_signals semi join (
            from draft_edits where edit_kind <> 'skip') using (organization_id, variant_id)
        order by order_no, coalesce(supplier_id, '{UNKNOWN}')""")


def lines(context: QueryContext, po_id: str) -> Query:
    return context.unfiltered().by_own(po_id=[po_id.strip().upper()]).query("purchase_lines")


def standing(context: QueryContext) -> Sentence:
    """Says how many orders are open, which are to be chased, and what only the counts have seen."""
    rows = context.fetch(orders(context)).rows
    open_ones = [row for row in rows if row["status"] == "placed"]
    verb = "is" if len(open_ones) == 1 else "are"
    found = [f"{counted(len(open_ones), 'purchase order')} {verb} open."]
    if not open_ones:
        found = ["No purchase order is open."]
    if late := overdue(context):
        found += [" ", Strong("Overdue, to chase:"), f" {named(late)}."]
    latest = sorted(rows, key=lambda row: -row["order_no"])
    if seen := [row["po_id"] for row in latest if row["received_by_counts"]]:
        found.append(
            f" Received in whole or part because the counts rose: {some(seen, MOST_NAMED)}."
        )
    return found


def overdue(context: QueryContext) -> list[Row]:
    return context.fetch(orders(context).refined("from report where is_overdue")).rows


def named(rows: list[Row]) -> str:
    return some([f"{row['po_id']} from {supplier_of(row)}" for row in rows], MOST_NAMED)


def supplier_of(row: Row) -> str:
    return str(row.get("supplier_name") or row.get("supplier_id", "no supplier"))


def described(row: Row) -> str:
    """Says in a sentence where one order stands."""
    received = f"{as_given(row['units_received'])} of {in_units(row['units_ordered'])} received"
    state = {
        "placed": f"{'overdue since' if row['is_overdue'] else 'due on'} "
        f"{words.day(row['expected_date'])}, with {received}",
        "received": f"closed, with {received}",
        "cancelled": "cancelled",
    }[row["status"]]
    return f"{row['po_id']} from {supplier_of(row)} is {state}."


def usual_heading(context: QueryContext, sender_name: str) -> tuple[str, str]:
    """A draft's buyer and place of delivery: the last order's, or else the plain names."""
    needs = context.query("positions").refined("""
        select any_value(organization_id), coalesce(list(distinct shop_id order by shop_id)
            filter (restock_qty > 0), list(distinct shop_id order by shop_id)) from report""")
    organization, shops = context.fetch(needs).values[0]
    earlier = context.gateway.query(
        """select arg_max(buyer_name, order_no),
            arg_max(deliver_to, order_no) filter (for_shops = getvariable('shops')::varchar[])
        from (
            select order_no, buyer_name, deliver_to,
                list_sort(list_distinct(flatten(list([one.shop_id for one in shops])))) as for_shops
            from int_purchase_lines where organization_id = getvariable('organization')
            group by all)""",
        {"organization": organization, "shops": shops},
    )
    buyer, place = earlier.fetchall()[0]
    own_name = sender_name if organization == "default" else organization
    return buyer or own_name, place or ", ".join(each for each in shops if each != "default")


@dataclass(frozen=True)
class Document:
    """A purchase order as its supplier gets it."""

    po_id: str
    is_cancelled: bool
    is_sample: bool
    # Only then does the supplier need to know which shop gets what.
    has_several_places: bool
    # Each is a label and its text, and none is empty.
    heading: list[tuple[str, str]]
    lines: list[Row]
    # By currency. They are empty unless every line has a cost.
    totals: dict[str | None, float]

    @property
    def title(self) -> str:
        return f"Purchase order {self.po_id}"


def _names(place: str, shop: str) -> bool:
    """Whether a place of delivery names a shop, which `Dock 12` does not for the shop 1."""
    return bool(re.search(rf"(?<!\w){re.escape(shop)}(?!\w)", place))


def document(context: QueryContext, po_id: str) -> Document:
    query = lines(context, po_id)
    rows = context.fetch(query).rows
    if not rows:
        raise Refused(f"There is no purchase order {po_id}.")
    summed = query.refined("select currency, sum(cost)::double from report group by 1 order by 1")
    first = rows[0]
    shops = context.gateway.query(
        """select distinct unnest(shops).shop_id from int_purchase_lines
        where po_id = getvariable('po')""",
        {"po": first["po_id"]},
    )
    supplier = [
        first.get("supplier_name") or first.get("supplier_id"),
        first.get("supplier_address"),
    ]
    heading = {
        "Buyer": first.get("buyer_name"),
        "Supplier": "\n".join(filter(None, supplier)),
        "Deliver to": first.get("deliver_to"),
        "Date": words.day(first["order_date"]),
    }
    return Document(
        first["po_id"],
        all(row["po_status"] == "cancelled" for row in rows),
        context.gateway.build.is_sample,
        sum(_names(first.get("deliver_to", ""), shop) for (shop,) in shops.fetchall()) > 1,
        [(label, text) for label, text in heading.items() if text],
        rows,
        dict(context.fetch(summed).values) if all("cost" in row for row in rows) else {},
    )
