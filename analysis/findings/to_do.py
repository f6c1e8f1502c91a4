"""Finders of work that is waiting for somebody."""

from collections.abc import Iterator

from analysis import words
from analysis.figures import Figures, Row
from analysis.findings.finding import Finding, FindingKind, share_of_orders
from analysis.links import Link
from analysis.words import Strong
from warehouse.selection import UNKNOWN, Selection
from workspace.plurals import counted

FEWEST_CODED_ORDERS = 5
FEWEST_UNSENT_ORDERS, MOST_ITEMS_NAMED = 5, 3


def orders_to_chase(figures: Figures) -> Iterator[Finding]:
    # An overdue order needs chasing however long ago it was due.
    ever = figures.within(None, None)
    overdue = ever.narrowed(outcome=["overdue"]).total("otif").get("overdue", 0)
    likely = figures.total("outlook").get("likely_late", 0)
    if not (overdue or likely):
        return
    sentence = ["To chase: "]
    if overdue:
        sentence += [Strong(counted(overdue, "order")), " overdue in all"]
    if overdue and likely:
        sentence.append(", and ")
    if likely:
        sentence += [Strong(counted(likely, "pending order")), " more likely than not to miss"]
    yield Finding(
        "orders_to_chase",
        FindingKind.TO_DO,
        [*sentence, "."],
        {"overdue": overdue, "likely_late": likely},
        Link("service-level", ever.selection),
        share_of_orders(figures, overdue + likely),
    )


def items_never_sent(figures: Figures) -> Iterator[Finding]:
    rows = figures.rows("never_sent", limit=MOST_ITEMS_NAMED)
    items = [row for row in rows if row["orders"] >= FEWEST_UNSENT_ORDERS]
    if not items:
        return
    named = ", ".join(f"{row['variant_id']} ({counted(row['orders'], 'order')})" for row in items)
    sentence = [
        "Often ordered and never sent: ",
        Strong(named),
        ". Their orders count as missed. A fee or a service belongs among the items that never "
        "ship, under Settings.",
    ]
    link, stake = Link("service-level", figures.selection), items[0]["orders"]
    yield Finding(
        "items_never_sent",
        FindingKind.TO_DO,
        sentence,
        items[0],
        link,
        share_of_orders(figures, stake),
    )


def unmapped_code(figures: Figures) -> Iterator[Finding]:
    total = figures.total("revenue")
    currency = total.get("currency")
    code = figures.narrowed(currency=[currency or UNKNOWN]).total("unmapped_codes")
    if code.get("orders", 0) < FEWEST_CODED_ORDERS:
        return
    worth = f", worth {words.money(code['revenue'], currency)}," if "revenue" in code else ""
    sentence = [
        "The code ",
        Strong(code["code"]),
        f" is on {counted(code['orders'], 'order')}{worth} since {words.day(code['first_used'])}, "
        "and no rule gives it a channel.",
    ]
    measure = "revenue" if code.get("revenue") and total["revenue"] else "orders"
    link, stake = Link("discount-channels", figures.selection), code[measure] / total[measure]
    yield Finding(f"unmapped_code:{code['code']}", FindingKind.TO_DO, sentence, code, link, stake)


def stock_to_move(figures: Figures) -> Iterator[Finding]:
    total = figures.unfiltered().total("stock_summary")
    if total.get("to_receive"):
        move = figures.unfiltered().total("move")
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


def stock_to_reorder(figures: Figures) -> Iterator[Finding]:
    total = figures.unfiltered().total("stock_summary")
    if total.get("to_reorder"):
        sentence = [Strong(counted(total["to_reorder"], "stock position")), " should be reordered"]
        if "restock_value" in total:
            sentence.append(f", with {words.money(total['restock_value'])} of sales at stake")
        link, stake = _stock_list("reorder"), _share_of_demand(total, total.get("restock_qty", 0))
        yield Finding("stock_to_reorder", FindingKind.TO_DO, [*sentence, "."], total, link, stake)


def _share_of_demand(total: Row, units: float) -> float:
    """Against a quarter's demand, as orders are against a quarter's orders."""
    return units / max(3 * float(total.get("demand_30d", 0)), 1)


def _stock_list(name: str) -> Link:
    return Link("stock", Selection(where={"list": [name]}))
