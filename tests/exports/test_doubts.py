"""The questions `planned_or_actual` and `amount`, and what spares them."""

import sqlite3
from contextlib import closing

import pytest

from etl.add import add
from etl.questions import Unanswered
from tests.workspaces import column, refused

pytestmark = pytest.mark.slow

DELIVERIES = "Pedido,Data Pedido,Data Entrega,Valor Total\n{},2026-05-14,2026-06-20,100"
OWED = """
    Order ID,Order Date,Unit Price,Quantity,Total Discounts,Total Owed
    1,2026-03-01,20,2,-10,30
    2,2026-03-02,15,1,0,15"""


def field_of(added, name):
    return next(field for field, names in added.import_config.mapping.items() if name in names)


def revenue(added):
    return sum(added.dry_run_result.revenue.values())


def choices(workspace, export):
    with pytest.raises(Unanswered) as raised:
        workspace.tried(export)
    return raised.value.problem.question.choices


def test_lines_that_are_still_outstanding_are_open_and_their_date_is_the_promise(workspace):
    workspace.add("""
        Document No.,No.,Quantity,Shipment Date,Outstanding Quantity
        S1,A,10,2026-05-03,10
        S2,B,8,2026-06-14,8
        S3,B,8,2026-05-01,0""")
    workspace.refresh("2026-06-01")
    orders = workspace.by_order()
    assert column(orders, "outcome") == {"S1": "overdue", "S2": "pending", "S3": "unknown"}
    assert (str(orders["S2"]["due_date"]), orders["S2"]["ship_date"]) == ("2026-06-14", None)


def test_a_date_that_could_be_either_is_asked_once_and_the_answer_can_be_changed(workspace):
    with refused("--answer planned_or_actual=planned.*\n.*planned_or_actual=actual", Unanswered):
        workspace.add(DELIVERIES.format(901))
    first = workspace.add(DELIVERIES.format(901), answers={"planned_or_actual": "planned"})
    later = workspace.tried(DELIVERIES.format(902))
    changed = workspace.add(DELIVERIES.format(901), answers={"planned_or_actual": "actual"})
    assert [field_of(each, "Data Entrega") for each in (first, later, changed)] == [
        "promised_delivery_date",
        "promised_delivery_date",
        "delivered_date",
    ]
    assert changed.record.replaces == [first.import_id]


@pytest.mark.parametrize(
    ("export", "field"),
    [
        ("Order,Promised Date,Delivery Date\n1,2026-03-04,2026-03-05", "delivered_date"),
        ("Order,Act. Dlvry Dt,Delivery Date\n1,2026-03-04,2026-03-05", "promised_delivery_date"),
        ("Order,Status,Delivery Date\n1,Delivered,2026-03-05", "delivered_date"),
        ("Order,Status,Delivery Date\n1,Closed,2026-03-05\n2,Open,", "delivered_date"),
        ("Order,Order Date,Delivery Date\n1,2026-03-01,2026-03-05\n2,2026-03-04,", "delivered_date"),
        ("Order,Shipped On,Delivery Date\n1,2026-03-01,2026-03-05", "delivered_date"),
        ("Order,Qty,Open Qty,Delivery Date\n1,5,0,2026-03-05\n2,5,5,", "delivered_date"),
        ("Order,Order Date,Delivery Date\n1,2026-03-01,2126-03-05", "promised_delivery_date"),
    ],
)  # fmt: skip
def test_what_settles_a_date_spares_the_question(workspace, export, field):
    assert field_of(workspace.read(export), "Delivery Date") == field


@pytest.mark.parametrize(
    "export",
    [
        "Order,Status,Delivery Date\n1,Completed,2026-03-05",
        "Order,Order Date,Delivery Date\n1,2026-03-01,\n2,2026-03-04,2026-03-05",
        "Order,Shipped On,Delivery Date\n1,2026-03-01,2026-03-05\n2,,2026-03-06",
        "Order,Qty,Open Qty,Shipment Date\n1,5,0,2026-03-05",
    ],
)
def test_what_does_not_settle_a_date(workspace, export):
    assert list(choices(workspace, export)) == ["planned", "actual"]


def test_a_fields_own_name_and_a_mapped_column_are_not_asked_about(workspace):
    own = workspace.tried("order_id,delivered_date,order_value,Total\n1,2026-03-05,10,12")
    given = {"delivered_date": ["Data Entrega"]}
    assert (field_of(own, "delivered_date"), revenue(own)) == ("delivered_date", 10)
    assert workspace.tried(DELIVERIES.format(1), mapping=given).answered == []
    assert revenue(workspace.tried(OWED, mapping={"order_value": ["Total Owed"]})) == 45


def test_a_column_that_is_new_to_a_layout_is_asked_about(workspace):
    workspace.add("Order,Order Date\n1,2026-03-01")
    export = "Order,Order Date,Delivery Date\n2,2026-03-01,2026-03-05"
    assert list(choices(workspace, export)) == ["planned", "actual"]


def test_each_amount_is_shown_with_its_total_and_the_answer_is_remembered(workspace):
    with refused(
        "amount=calculated: Unit Price times Quantity: 55.00 in all\n"
        '  --answer amount="Total Owed": Total Owed: 45.00 in all',
        Unanswered,
    ):
        workspace.add(OWED)
    workspace.add(OWED, answers={"amount": "total owed"})
    later = OWED.replace("2,2026-03-02", "3,2026-03-03")
    assert revenue(workspace.tried(later)) == 45
    assert revenue(workspace.tried(later, answers={"amount": "calculated"})) == 55


def test_totals_count_an_orders_own_amount_once_and_keep_currencies_apart(workspace):
    export = """
        Order;Date;SKU;Currency;Net Amount;Sum incl. VAT;VAT Amount;Total Weight
        1;2026-03-02;cup;EUR;1.000,00;1.785,00;190,00;3
        1;2026-03-02;pot;EUR;500,00;1.785,00;95,00;3
        2;2026-03-02;cup;USD;10,00;10,00;0,00;1
        Total;;;;1.510,00;;;"""
    assert choices(workspace, export) == {
        "Net Amount": "Net Amount: 1,500.00 EUR and 10.00 USD in all",
        "Sum incl. VAT": "Sum incl. VAT: 1,785.00 EUR and 10.00 USD in all",
    }
    chosen = workspace.tried(export, answers={"amount": "Sum incl. VAT"})
    assert chosen.dry_run_result.revenue == {"EUR": 1785, "USD": 10}


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        ("Order,SKU,Qty,Unit Price,Amount\n1,cup,2,5,10\n1,pot,2,5,10", 20),
        ("Order,SKU,Qty,Unit Price,Line Total\n1,cup,2,5,9", 9),
        ("Order,SKU,Qty,Unit Price,Line Total,Order Total\n1,cup,2,5,10,14", 14),
        ("Order,Date,Net Sales,Gross Sales\n1,2026-03-02,10,10", 10),
        ("Order,Date,Total,Sales Tax,Shipping Amount,Total Qty\n1,2026-03-02,10,2,3,4", 10),
    ],
)
def test_amounts_that_agree_or_are_plainly_something_else_raise_no_question(
    workspace, export, expected
):
    assert revenue(workspace.tried(export)) == expected


def test_an_answer_that_cannot_be_followed_is_refused(workspace):
    with refused("There is no column 'Sum'"):
        workspace.tried(OWED, answers={"amount": "Sum"})
    with refused("only with a unit price and units ordered"):
        workspace.tried("Order,Total\n1,5", answers={"amount": "calculated"})


AGREEING = OWED.replace("-10,30", "0,40")


@pytest.mark.parametrize("is_pinned", [False, True], ids=["by command", "as the form pins it"])
def test_amounts_that_agreed_in_the_first_file_are_asked_about_once_they_differ(
    workspace, is_pinned
):
    first, path = workspace.tried(AGREEING), workspace.file(AGREEING)
    asked = first.import_config.pinned(first.record.header) if is_pinned else None
    add(workspace.log, path, asked)
    later = OWED.replace("1,2026-03-01", "3,2026-03-08")
    assert list(choices(workspace, later)) == ["calculated", "Total Owed"]
    workspace.add(later, answers={"amount": "Total Owed"})
    assert revenue(workspace.tried(later.replace("3,2026", "4,2026"))) == 45


def test_a_source_whose_amounts_come_to_differ_waits_for_its_answer(workspace):
    database = workspace.folder / "shop.sqlite"
    with closing(sqlite3.connect(database, isolation_level=None)) as shop:
        shop.execute('create table sold (order_id, "Unit Price", Quantity, "Total Owed")')
        shop.execute("insert into sold values (1, 20, 2, 40)")
        query = (
            "--query-file",
            workspace.file("select * from sold", "query.sql"),
            "--as",
            "orders",
        )
        added = workspace.run("source", "add", "shop", "--url", f"sqlite:///{database}", *query)
        assert added.returncode == 0, added.stderr
        shop.execute("insert into sold values (2, 20, 2, 30)")
    workspace.refresh()
    assert workspace.total("revenue")["revenue"] == 40
    assert workspace.run("source", "answer", "shop", "amount=Total Owed").returncode == 0
    workspace.refresh()
    assert workspace.total("revenue")["revenue"] == 70


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        ("Order No,Order Date,Item,Qty,Net Price\n1,2026-11-02,K1,20,5", 100),
        ("Order No,Order Date,Net Price\n1,2026-11-02,5", 5),
        ("Order No,Order Date,Item,Qty,Net Price,Price Unit\n1,2026-11-02,K1,200,5,100", 0),
    ],
)
def test_a_net_price_is_that_of_one_unit_where_there_are_units(workspace, export, expected):
    assert revenue(workspace.tried(export)) == expected


def test_an_amount_beside_a_product_is_the_lines_though_each_order_has_one_line(workspace):
    header = "Order No,Order Date,Item,Qty,Amount\n"
    workspace.add(header + "1,2026-11-02,K1,1,10")
    twice = header + "3,2026-11-03,K1,2,20\n3,2026-11-03,K2,1,20"
    assert revenue(workspace.tried(twice)) == 40
    # Two orders that each repeat their amount show that it is the order's after all.
    assert revenue(workspace.tried(twice + "\n4,2026-11-03,K1,1,7\n4,2026-11-03,K2,3,7")) == 27
    workspace.add(header + "5,2026-11-04,K1,1,10\n5,2026-11-04,K2,1,30")
    assert revenue(workspace.tried(twice + "\n4,2026-11-03,K1,1,7\n4,2026-11-03,K2,3,7")) == 54


def test_a_discount_that_is_not_taken_off_is_pointed_out(workspace):
    added = workspace.read("Order No,Qty,Unit Price,Discount %\n1,2,100,50")
    assert added.unsure == {"unit_price": "Discount % is not taken off the revenue."}


def test_a_ship_date_is_the_promise_beside_a_column_that_says_it_has_left(workspace):
    export = "Order No,Ship Date,{}\n1,2026-11-05,2026-11-08"
    assert workspace.tried(export.format("Date Dispatched")).dry_run_result.on_time_pct == 0
    assert workspace.tried(export.format("Act. ship")).proposal.mapping == {
        "ship_date": ["Act. ship"]
    }


def test_a_changed_answer_says_that_earlier_files_stay(workspace):
    workspace.add(DELIVERIES.format(901), answers={"planned_or_actual": "actual"})
    changed = workspace.tried(DELIVERIES.format(902), answers={"planned_or_actual": "planned"})
    assert "earlier files of this layout stay as they were read" in changed.warnings[0]


def test_money_is_not_read_as_units(workspace):
    with refused("amounts of money, such as '.100.00'"):
        workspace.tried("SKU,Sep 2026,Oct 2026,Nov 2026\nK1,$100.00,$1200.50,$900.00")


def test_a_column_of_dollars_is_proposed_as_the_value_and_is_no_units(workspace):
    added = workspace.tried("SO #,Order Date,Ordered\n1,2026-03-02,$97.50")
    assert added.dry_run_result.units is None
    assert added.proposal.mapping == {"order_value": ["Ordered"]}


def test_a_list_price_gives_way_to_the_files_other_price(workspace):
    added = workspace.tried("Order No,SKU,Qty,Wholesale Price,Retail Price\n1,K1,1,65,175")
    assert (revenue(added), added.proposal.mapping) == (0, {"unit_price": ["Wholesale Price"]})


def test_a_price_without_units_is_offered_and_an_amount_in_the_home_currency_is_not(workspace):
    export = """
        Order No,Order Date,Currency,Item price,Total,BCTotal
        1,2026-03-02,AUD,24,31,33
        2,2026-03-02,NZD,10,12,12"""
    assert list(choices(workspace, export)) == ["Total", "Item price"]
