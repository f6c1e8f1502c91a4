"""Finders of work that is waiting for somebody."""

from collections.abc import Iterator

from analysis import order_lists, purchasing, stock, words
from analysis.findings.finding import Finding, FindingKind, share_of_orders
from analysis.links import Link
from analysis.query_context import QueryContext, Row
from analysis.words import Strong
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

FEWEST_CODED_ORDERS = 5
FEWEST_UNSENT_ORDERS, MOST_ITEMS_NAMED = 5, 3


def overdue_orders(context: QueryContext) -> Iterator[Finding]:
    # An overdue order needs chasing however long ago it was due.
    ever = context.within(None, None)
    rows = ever.narrowed(outcome=["overdue"]).rows("otif", "promise_basis")
    if overdue := sum(row["overdue"] for row in rows):
        sentence = [
            "To chase: ",
            Strong(counted(overdue, "order")),
            f" overdue {order_lists.overdue_promises(ever)}, of any date.",
        ]
        link = Link("service-level", ever.selection, order_lists.opened("overdue"))
        stake = share_of_orders(context, overdue)
        yield Finding(
            "orders_to_chase", FindingKind.TO_DO, sentence, {"overdue": overdue}, link, stake
        )


def likely_misses(context: QueryContext) -> Iterator[Finding]:
    total = context.total("outlook")
    if likely := total.get("likely_late"):
        verb = "is" if likely == 1 else "are"
        sentence = [
            Strong(counted(likely, "pending order")),
            f" {verb} more likely than not to miss.",
        ]
        link = Link("today", context.selection, {"tab": "pending", "list": "likely"})
        stake = share_of_orders(context, likely)
        yield Finding("likely_misses", FindingKind.TO_DO, sentence, total, link, stake)


def items_never_sent(context: QueryContext) -> Iterator[Finding]:
    rows = context.rows("never_sent", limit=MOST_ITEMS_NAMED)
    items = [row for row in rows if row["orders"] >= FEWEST_UNSENT_ORDERS]
    if not items:
        return
    named = ", ".join(f"{row['variant_id']} ({counted(row['orders'], 'order')})" for row in items)
    sentence = [
        "Often ordered and never sent: ",
        Strong(named),
        ". Their orders count as missed. If one is a fee or a service, an admin can list it among "
        "the items that never ship.",
    ]
    link = Link("service-level", context.selection, {"tab": "scorecard", "by": "variant_id"})
    yield Finding(
        "items_never_sent",
        FindingKind.TO_DO,
        sentence,
        items[0],
        link,
        share_of_orders(context, items[0]["orders"]),
    )


def unmapped_code(context: QueryContext) -> Iterator[Finding]:
    total = context.total("revenue")
    currency = total.get("currency")
    code = context.narrowed(currency=[currency or UNKNOWN]).total("unmapped_codes")
    if code.get("orders", 0) < FEWEST_CODED_ORDERS:
        return
    worth = f", worth {words.money(code['revenue'], currency)}," if "revenue" in code else ""
    orders = counted(code["orders"], "order")
    if len(context.rows("revenue")) > 1:
        orders += f" in {currency}" if currency not in (None, UNKNOWN) else " without a currency"
    sentence = [
        "The code ",
        Strong(code["code"]),
        f" is on {orders}{worth} since {words.day(code['first_used'])}, "
        "and no rule gives it a channel.",
    ]
    measure = "revenue" if code.get("revenue") and total["revenue"] else "orders"
    link = Link("discount-channels", context.selection, {"tab": "rules", "pick": code["code"]})
    stake = code[measure] / total[measure]
    yield Finding(f"unmapped_code:{code['code']}", FindingKind.TO_DO, sentence, code, link, stake)


def stock_to_move(context: QueryContext) -> Iterator[Finding]:
    total = context.unfiltered().total("stock_summary")
    if total.get("to_receive"):
        move = context.unfiltered().total("move")
        sentence = [
            Strong(f"{counted(total['transfer_qty'], 'unit')} can be moved"),
            f" to shops that are short, starting with {move['quantity']:,} of "
            f"{move.get('product_name', move['variant_id'])} from "
            f"{words.shop(move['from_shop_id'])} to {words.shop(move['to_shop_id'])}.",
        ]
        stake = _share_of_demand(total, total["transfer_qty"])
        yield Finding(
            "stock_to_move", FindingKind.TO_DO, sentence, total, _stock_list("move"), stake
        )


def stock_to_reorder(context: QueryContext) -> Iterator[Finding]:
    total = context.unfiltered().total("stock_summary")
    if total.get("to_reorder"):
        sentence = [Strong(stock.products(context, total["to_reorder"])), " should be reordered"]
        if money := stock.worth(context.unfiltered(), "restock_value"):
            sentence.append(f", with {money} of sales at stake")
        link, stake = _stock_list("buy"), _share_of_demand(total, total.get("restock_qty", 0))
        yield Finding("stock_to_reorder", FindingKind.TO_DO, [*sentence, "."], total, link, stake)


def purchase_orders_to_chase(context: QueryContext) -> Iterator[Finding]:
    total = context.unfiltered().total("stock_summary")
    if late := total and context.has_any("purchase_orders") and purchasing.overdue(context):
        sentence = [
            Strong(counted(len(late), "purchase order")),
            f" should have come by the latest count: {purchasing.named(late)}.",
        ]
        stake = _share_of_demand(total, sum(row["units_to_come"] for row in late))
        link, facts = _stock_list("incoming"), {"overdue_orders": len(late)}
        yield Finding("purchase_orders_to_chase", FindingKind.TO_DO, sentence, facts, link, stake)


def possible_hubs(context: QueryContext) -> Iterator[Finding]:
    total = context.unfiltered().total("stock_summary")
    for row in context.unfiltered().rows("hub_candidates", limit=1) if total else []:
        sentence = [
            Strong(f"{words.shop(row['shop_id'])} may be a hub"),
            f": it has no sale on record, and holds {counted(row['transfer_qty'], 'unit')} that "
            "other shops are about to order. If an admin names it a hub under Settings, they are "
            "moved instead.",
        ]
        link = Link("stock", opened={"tab": "positions", "shop_id": row["shop_id"]})
        stake = _share_of_demand(total, row["transfer_qty"])
        about = f"possible_hub:{row['organization_id']}/{row['shop_id']}"
        yield Finding(about, FindingKind.TO_DO, sentence, row, link, stake)


def _share_of_demand(total: Row, units: float) -> float:
    """Returns units as a share of a quarter's demand, as orders are of a quarter's orders."""
    return units / max(3 * float(total.get("demand_30d", 0)), 1)


def _stock_list(name: str) -> Link:
    return Link("stock", opened={"tab": name})
