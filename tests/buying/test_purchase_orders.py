"""A placed order counts once, until it is received or cancelled."""

import json

import pytest

from analysis import buying, purchasing
from analysis.query_context import QueryContext
from etl import drafts, purchase_orders
from tests import documents
from tests.buying.shop import count, day, on_order, purchase, sell, to_buy
from tests.workspaces import lines, pick, refused

pytestmark = pytest.mark.slow
LIST = "po_id,variant_id,quantity,expected_date,po_status"
INBOUND = (
    "order_id,variant_id,order_date,promised_delivery_date,delivered_date,"
    "units_ordered,units_received"
)


def statuses(workspace):
    return {row["variant_id"]: row["po_status"] for row in workspace.report("purchase_lines")}


def placed(workspace, products):
    """Orders 300 of each product, which sells 10 a day and is sold out."""
    sell(workspace, {f"{name}/S": 10 for name in products})
    count(workspace, 0, {f"{name}/S": 0 for name in products})
    purchase(workspace, "place", "--supplier", "unknown")


@pytest.mark.parametrize("transfers", [True, False])
def test_what_one_shop_gets_beyond_its_need_covers_the_other(workspace, transfers):
    paces = {f"{name}/{shop}": 2 for name in ("least", "packs", "listed") for shop in "AB"}
    stock = {key: 10 if key.endswith("A") else 42 for key in paces}
    sell(workspace, paces)
    count(workspace, 0, stock)
    workspace.add("variant_id,min_order_qty,pack_size\nleast,500,\npacks,,100\nlisted,500,")
    workspace.add(
        lines("variant_id,shop_id,quantity,expected_date", [("listed", "A", 500, day(9))])
    )
    workspace.set(stock={"transfers": transfers})
    assert "600 units of 2 products" in purchase(workspace, "place", "--supplier", "unknown")
    sell(workspace, paces, [1])
    count(workspace, 1, {key: units - 2 for key, units in stock.items()})
    workspace.refresh()
    assert to_buy(workspace) == ({} if transfers else {"listed": 500})
    assert (
        "on order for other shops"
        in workspace.total("positions", variant_id="least", shop_id="B")["reason"]
    )


def test_an_order_counts_once_whatever_the_next_count_says(workspace):
    products = ["late", "known", "more known", "early", "risky"]
    placed(workspace, products[:4])
    sell(workspace, {"early/S": 10, "risky/S": 10}, range(-41, 15))
    stock = dict.fromkeys((f"{name}/S" for name in products), 0) | {"early/S": 160, "risky/S": 20}
    count(workspace, 14, stock, {"known/S": 300, "more known/S": 450, "risky/S": 300})
    workspace.refresh()
    assert on_order(workspace) == {
        "late": {"overdue": 300},
        "known": {"overdue": 300},
        "more known": {"overdue": 300, "undated": 150},
        "risky": {"undated": 300},
    }
    assert to_buy(workspace).keys() <= {"early"} and statuses(workspace)["early"] == "received"
    assert workspace.total("positions", variant_id="risky")["status"] == "at_risk"


def test_an_order_adds_to_what_the_count_that_it_was_planned_from_has_on_order(workspace):
    sell(workspace, {"V/S": 10})
    count(workspace, 0, {"V/S": 0}, {"V/S": 50})
    purchase(workspace, "place", "--supplier", "unknown")
    assert on_order(workspace) == {"V": {"marked": 250, "undated": 50}} and not to_buy(workspace)


def test_a_files_line_is_taken_for_an_order_only_by_its_number_or_if_it_came_later(workspace):
    older = ("77", "older", 40, day(20), "Open")
    workspace.add(lines(LIST, [older]), "incoming_stock")
    placed(workspace, ["older", "newer", "own", "gone", "void", "inbound", "arrived"])
    own = [("OL-0001", name, 300, day(15), "Open") for name in ("own", "gone", "void")]
    workspace.add(lines(LIST, [older, ("78", "newer", 280, day(15), "Open"), *own]))
    rows = [
        ("90", "inbound", day(1), day(15), "", 300, ""),
        ("ol-0001", "arrived", day(0), day(14), day(2), 300, 300),
    ]
    workspace.add(lines(INBOUND, rows), "inbound")
    workspace.refresh()
    assert on_order(workspace) == {
        "older": {"listed": 40, "marked": 260},
        "newer": {"listed": 280, "marked": 20},
        **{name: {"listed": 300} for name in ("own", "gone", "void")},
        "inbound": {"inbound": 300},
        "arrived": {"received": 300},
    }
    workspace.add(lines(LIST, [own[0], (*own[2][:4], "Cancelled")]))
    workspace.add(lines(LIST, [own[0]]))
    workspace.refresh()
    assert pick(statuses(workspace), "own", "gone", "void", "arrived", "newer") == (
        *("placed", "received", "cancelled", "received", "placed"),
    )
    assert pick(on_order(workspace), "gone", "newer") == ({"received": 300}, {"marked": 300})
    assert to_buy(workspace) == {"void": 300}


def test_placed_orders_are_judged_and_measured_but_not_by_a_receipt_without_a_day(workspace):
    sell(workspace, {"V/S": 1, "W/S": 1})
    count(workspace, 0, {"V/S": 999, "W/S": 999})
    workspace.add("variant_id,supplier_id,lead_time_days\nV,Acme,14\nW,Brit,14")
    workspace.refresh()
    for name, supplier in [*[("V", "Acme")] * 7, *[("W", "Brit")] * 2]:
        drafts.set_quantities(workspace.gateway(), {drafts.Product("default", name): 10}, "anna")
        purchase(workspace, "place", "--supplier", supplier)
    for number, days in enumerate([12, 14, 16, 18, 20], start=1):
        purchase(workspace, "receive", f"OL-000{number}", "--on", day(days))
    purchase(workspace, "cancel", "OL-0007")
    count(workspace, 30, {"V/S": 1049, "W/S": 1009})
    workspace.refresh()
    shown = ("supplier_id", "judged_orders", "overdue", "median_lead_days")
    acme, brit = workspace.report("suppliers")
    assert (pick(acme, *shown), pick(brit, *shown)) == (("Acme", 6, 1, 16), ("Brit", 0, 0, None))
    assert round(acme["on_time_pct"]) == 33 and brit["in_full_pct"] is None
    assert workspace.total("positions", variant_id="V")["lead_days"] == 16
    assert workspace.report("otif") == []


def test_an_order_for_one_dock_does_not_tell_the_supplier_of_the_shops(workspace):
    sell(workspace, {"NUT/1": 1, "NUT/2": 2})
    count(workspace, 0, {"NUT/1": 0, "NUT/2": 0})
    purchase(workspace, "place", "--supplier", "unknown", "--deliver-to", "Dock 12")
    printed = purchasing.document(QueryContext(workspace.gateway()), "OL-0001")
    assert not printed.has_several_places


def test_an_order_is_printed_received_in_part_and_closed(workspace, tmp_path):
    sell(workspace, {"NUT/North": 1, "NUT/South": 2, "=BOLT/North": 1})
    count(workspace, 0, {"NUT/North": 0, "NUT/South": 0, "=BOLT/North": 0})
    workspace.add(
        "variant_id,supplier_id,unit_cost,currency\nNUT,OAK,1.255,EUR\n=BOLT,OAK,0.10,EUR"
    )
    workspace.add(
        "supplier_id,supplier_name,supplier_address\nOAK,Oak #[x],Mill Lane 4", "suppliers"
    )
    purchase(
        workspace,
        "place",
        "--supplier",
        "OAK",
        "--buyer",
        "Shop Ltd",
        "--deliver-to",
        "North and South",
    )
    workspace.add("variant_id,unit_cost\nNUT,9.99")
    for suffix in ("pdf", "xlsx"):
        purchase(workspace, "print", "OL-0001", "-o", tmp_path / f"order.{suffix}")
    text = documents.pdf_text(tmp_path / "order.pdf")
    for part in (
        "Shop Ltd",
        "Oak #[x] Mill Lane 4",
        "North and South",
        "31 Mar 2026",
        "115.95 EUR",
    ):
        assert part in text
    assert "NUT North: 30, South: 60 14 Apr 2026 90 1.255 112.95" in text
    rows = documents.sheets(tmp_path / "order.xlsx")["OL-0001"]
    assert [(row[0], row[-1]) for row in rows[-3:]] == [
        ("=BOLT", 3),
        ("NUT", 112.95),
        ("Total", 115.95),
    ]

    for _twice in range(2):
        said = purchase(workspace, "receive", "OL-0001", "--total", "NUT=40")
    assert said == "OL-0001 from OAK is due on 14 Apr 2026, with 40 of 120 units received.\n"
    assert on_order(workspace)["NUT"] == {"received": 40, "marked": 50}
    assert "closed, with 40 of 120" in purchase(workspace, "cancel", "OL-0001")
    assert to_buy(workspace) == {"=BOLT": 30, "NUT": 90}
    for arguments, message in [
        (["cancel", "OL-0001"], "Nothing of OL-0001 is open"),
        (["receive", "OL-0009"], "There is no purchase order OL-0009"),
        (["receive", "OL-0001", "--total", "CUP=1"], "has no product CUP"),
        (["receive", "OL-0001", "--total", "NUT=nan"], "from 0 up"),
        (["receive", "OL-0001", "--total", "NUT=1", "--on", "2020-01-01"], "only from 2026-03-31"),
        (["place", "--supplier", "Elm"], "has the supplier Elm"),
    ]:
        assert message in workspace.run("purchase", *arguments).stderr


def test_two_people_cannot_place_the_same_or_an_unseen_draft(workspace):
    sell(workspace, {"V/S": 1})
    count(workspace, 0, {"V/S": 0})
    workspace.refresh()

    def place(gateway):
        chosen = buying.Draft("default", "unknown").of(QueryContext(gateway)).selection
        return purchase_orders.place(gateway, chosen, purchase_orders.Parties("", ""), "anna")

    seen = workspace.gateway()
    drafts.set_quantities(seen, {drafts.Product("default", "V"): 7}, "ben")
    with refused("has just changed the draft"):
        place(seen)
    seen = workspace.gateway()
    assert place(seen) == "OL-0001"
    with refused("Refresh first"):
        place(seen)


def test_marked_orders_of_an_earlier_release_stay_open_unless_they_had_lapsed(workspace):
    sell(workspace, {"V/S": 1})
    count(workspace, 0, {"V/S": 5})
    for path in workspace.home.root.glob("imports/*/record.json"):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 2}))
    workspace.log.read_again()
    line = {"is_sample": 0, "organization_id": "default", "variant_id": "V", "shop_id": "S"}
    marked = [
        line
        | {"order_no": number, "quantity": 30, "placed_at": f"{day(due - 14)} 10:00:00+00"}
        | {"expected_date": day(due), "counted_on": day(due - 14)}
        for number, due in [(1, -2), (2, 5)]
    ]
    workspace.home.state.insert("purchase_orders", marked)
    count(workspace, 6, {"V/S": 5})
    workspace.refresh()
    shown = ("po_id", "po_status", "received_on", "order_date")
    assert [pick(row, *shown) for row in workspace.report("purchase_lines")] == [
        ("OL-0001", "received", None, day(-16)),
        ("OL-0002", "placed", None, day(-9)),
    ]
    assert on_order(workspace) == {"V": {"overdue": 30}}


def test_an_older_list_or_count_does_not_keep_what_was_received_or_cancelled(workspace):
    placed(workspace, ["came", "came too", "void", "stays"])
    own = [("OL-0001", name, 300, day(15), "Open") for name in ("came", "void", "stays")]
    workspace.add(lines(LIST, [*own, ("78", "came too", 300, day(15), "Open")]), "incoming_stock")
    purchase(workspace, "receive", "OL-0001", "--total", "came=300", "--total", "came too=200")
    purchase(workspace, "cancel", "OL-0001", "--product", "void")
    count(workspace, 1, {"came/S": 300, "came too/S": 200, "void/S": 0, "stays/S": 0})
    workspace.refresh()
    assert on_order(workspace) == {"came too": {"listed": 100}, "stays": {"listed": 300}}


def test_an_overdue_order_is_a_finding_and_what_is_cancelled_after_a_delivery_is_short(workspace):
    placed(workspace, ["V", "W"])
    count(workspace, 15, {"V/S": 0, "W/S": 0}, {"V/S": 300, "W/S": 300})
    workspace.refresh()
    assert "OL-0001 from no supplier" in str(workspace.printed("findings"))
    purchase(workspace, "receive", "OL-0001", "--total", "V=60")
    purchase(workspace, "cancel", "OL-0001")
    assert on_order(workspace) == {"V": {"received": 60}}
    purchase(workspace, "receive", "OL-0001", "--total", "V=60", "--on", day(14))
    assert pick(workspace.total("suppliers"), "unit_fill_pct", "on_time_pct") == (10, 0)
