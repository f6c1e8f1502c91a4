"""The figures of returns. How they are stored is in tests/reconcile/test_returns.py."""

import random
from datetime import date, timedelta

import pytest

from analysis.findings.returns import often_returned, stands_out
from analysis.query_context import QueryContext
from tests.pages.running import App
from tests.workspaces import as_dicts, at, lines, pick, rounded
from warehouse import reports, sql

pytestmark = pytest.mark.slow

ORDERS = """
    order_id,client_id,carrier,order_date,promised_date,ship_date,order_status,variant_id,units_ordered,units_picked,unit_price,refunded_amount,currency
    1,A,DHL,2026-01-05,2026-01-06,2026-01-06,Shipped,cap,10,10,2,,EUR
    1,A,DHL,2026-01-05,2026-01-06,2026-01-06,Shipped,hat,12,10,5,,EUR
    2,A,UPS,2026-01-07,2026-01-08,2026-01-08,Shipped,cap,20,20,2,30,EUR
    3,A,UPS,2026-03-20,2026-03-21,2026-03-21,Shipped,hat,10,10,5,7,EUR
    4,A,UPS,2026-01-09,2026-01-10,,Cancelled,cap,99,,2,,EUR
    5,A,UPS,2026-03-20,2026-03-30,,Open,cap,99,,2,,EUR
    6,B,DHL,2026-01-05,2026-01-06,2026-01-06,Shipped,cap,50,50,1,,USD
    6,B,DHL,2026-03-01,,,,cap,-5,-5,1,,USD"""
RETURNS = """
    order_id,client_id,return_id,variant_id,quantity,return_date,processed_at,return_reason,refunded_amount
    1,A,R1,cap,-2,2026-01-15 08:00,2026-01-15 12:00,Damaged,-4
    1,A,R1,hat,1,2026-01-15 08:00,2026-01-15 14:00,Too small,5
    2,A,R2,cap,3,2026-01-17 08:00,2026-01-18 08:00,damaged,6
    6,B,R3,cap,5,2026-03-03,,,
    6,A,R4,hat,7,2026-02-10,,Too small,35"""
FIGURES = ("returned_orders", "returned_units", "return_rate_pct")


@pytest.fixture(scope="module")
def shop(made_once):
    def fill(workspace):
        workspace.add(RETURNS, "returns")
        workspace.add(ORDERS, "orders")
        workspace.user("admin", "admin")
        workspace.user("b", "viewer", "B")
        workspace.refresh()

    return made_once("returns", fill)


def by(shop, dimension, **options):
    rows = shop.report("return_rates", dimension, **options)
    return {row.get(dimension, row.get("period")): pick(row, *FIGURES) for row in rows}


def test_the_rate_is_of_the_units_that_were_sent_and_money_splits_by_currency(shop):
    columns = ("currency", *FIGURES, "refunds", "median_processing_hrs")
    # A's order 6 is not stored, so its 7 units count, and are not in the rate.
    assert [pick(row, *columns) for row in shop.report("returns")] == [
        ("EUR", 3, 13, 12, 4 + 5 + 30 + 35, 6),
        ("USD", 1, 5, 10, 5, None),
    ]
    assert shop.checks()["returns_without_order"] == 1


def test_a_products_rate_is_of_its_own_units_and_a_reasons_of_all(shop):
    assert by(shop, "variant_id") == {"cap": (3, 10, 12.5), "hat": (2, 8, 5)}
    reasons = by(shop, "return_reason")
    assert reasons == {"damaged": (2, 5, 5), "Too small": (2, 8, 1), "unknown": (1, 5, 5)}
    assert pick(shop.total("return_rates"), *FIGURES) == (4, 18, 11)
    assert by(shop, "client_id", return_reason="damaged") == {"A": (2, 5, 10), "B": (0, 0, 0)}


def test_a_return_is_dated_by_its_order_or_else_by_itself_and_late_periods_are_marked(shop):
    assert by(shop, "month") == {
        date(2026, 1, 1): (3, 11, pytest.approx(100 * 11 / 90)),
        date(2026, 2, 1): (1, 7, None),
        date(2026, 3, 1): (0, 0, 0),
    }
    months = shop.report("returns", "month", client_id="A")
    assert [row["is_incomplete"] for row in months] == [False, True, True]


def test_an_orders_refunds_are_the_larger_of_its_own_and_its_returns(shop):
    refunds = {row["order_id"]: row["refunds"] for row in shop.report("channel_orders")}
    assert refunds == {"1": 9, "2": 30, "3": 7, "5": None, "6": 5}


def test_a_limited_user_sees_only_their_clients_returns(shop):
    listed = shop.report("return_list", user="b")
    assert {pick(row, "client_name", "order_id") for row in listed} == {("B", "6")}
    assert sum(row["quantity"] for row in listed) == 5


def test_the_page_answers_and_a_bar_leads_to_its_returns(shop):
    app = App(shop, "admin", "returns", tab="list", bar=["return_reason", "Too small"])
    assert app.cards["Return rate"] == "11.0%"
    assert sorted(row["quantity"] for row in app.table()) == [1, 7]


HEADER = "order_id,client_id,order_date,promised_date,ship_date"
ORDERS_WITH_A_RETURN_ORDER = f"""
    {HEADER}
    1,A,2026-03-01,2026-03-03,2026-03-02
    2,A,2026-03-01,2026-03-03,2026-03-02
    R1,A,2026-03-09,2026-03-09,2026-03-12"""
LINES_WITH_RETURNS = """
    order_id,variant_id,units_ordered,units_picked
    1,cap,10,10
    2,cap,10,10
    1,cap,-4,0
    R1,cap,-5,-5"""
IN_ONE_FILE = f"""
    {HEADER},variant_id,units_ordered,units_picked
    1,A,2026-03-01,2026-03-03,2026-03-02,cap,10,10
    2,A,2026-03-01,2026-03-03,2026-03-02,cap,10,10
    1,A,2026-03-08,2026-03-08,2026-03-10,cap,-4,-4
    R1,A,2026-03-09,2026-03-09,2026-03-12,cap,-5,-5"""


WITH_A_TYPE = f"""
    {HEADER},row_type
    1,A,2026-03-01,2026-03-03,2026-03-02,sale
    2,A,2026-03-01,2026-03-03,2026-03-02,sale
    R1,A,2026-03-09,2026-03-09,2026-03-12,return"""


@pytest.mark.parametrize(
    "files",
    [
        [IN_ONE_FILE],
        [ORDERS_WITH_A_RETURN_ORDER, LINES_WITH_RETURNS],
        [WITH_A_TYPE, LINES_WITH_RETURNS.replace("-5", "5")],
    ],
)
def test_a_negative_line_and_a_return_order_are_no_misses(workspace, files):
    for content in files:
        workspace.add(content)
    workspace.refresh()
    assert pick(workspace.total("otif"), "orders", "otif_pct") == (2, 100)
    assert pick(workspace.total("returns", client_id="A"), *FIGURES) == (2, 9, 45)
    assert workspace.checks() == {"returns_without_order": 1}


def test_a_refund_row_is_a_refund_and_takes_nothing_off_the_revenue(workspace):
    workspace.add("""
        Type,Order ID,Order Date,Order Total
        Sale,1,2026-03-01,50
        Sale,2,2026-03-01,50
        Sale,3,2026-03-02,50
        Refund,2,2026-03-05,-50""")
    workspace.refresh()
    assert pick(workspace.total("revenue"), "orders", "revenue", "refunds") == (3, 150, 50)
    assert pick(workspace.total("returns"), *FIGURES, "refunds") == (1, None, None, 50)


def test_a_refund_in_another_currency_is_not_added_to_its_orders(run_model):
    order = {"order_key": 1, "client_id": "A", "has_order": True, "order_currency": "EUR"}
    returns = [order | {"currency": each, "refunded_amount": 5} for each in ("EUR", "USD")]
    (row,) = run_model("mart_order_refunds", mart_returns=returns)
    assert row["refund_with_returns"] == 5


@pytest.mark.parametrize(("of_order", "taken_as"), [("USD", "USD"), ("EUR", "$")])
def test_a_bare_dollar_sign_is_the_dollar_of_its_order(run_model, of_order, taken_as):
    (row,) = run_model(
        "int_return_rows",
        stg_returns=[{"order_key": 1, "client_id": "A", "currency": "$"}],
        int_order_verdicts=[{"order_key": 1, "client_id": "A", "currency": of_order}],
    )
    assert row["currency"] == taken_as


def products_named(seed, faulty_rate):
    """Runs the report on 200 products of very different sales, in two clients of which one gets
    back ten times as much as the other."""
    with sql.connect() as connection:
        connection.execute(f"""create temp table selected as
            with sent as (
                select true as segment, n as order_key, false as is_still_open,
                    floor(pow(hash(n, {seed}) % 10000 / 1e4, 2) * 200)::int as variant_id,
                    variant_id < 20 as client_id, '' as product_name,
                    1 as units_sent, 1 as quantity,
                    if(variant_id = 30, {faulty_rate}, if(client_id, 0.2, 0.02)) as chance
                from range(20000) as orders (n))
            select *, true as is_sent, false as is_return from sent
            union all
            select *, false, true from sent
            where hash(hash(order_key + 20000 * {seed}) + 1) % 1000 < 1000 * chance""")
        rows = as_dicts(connection.sql(reports.get("often_returned").text))
    return [row["variant_id"] for row in rows if stands_out(row)]


def test_only_a_product_that_comes_back_beyond_chance_stands_out():
    assert [name for seed in range(1, 11) for name in products_named(seed, 0.02)] == []
    assert products_named(1, 0.15) == [30]


def test_the_samples_faulty_product_is_a_finding(sample_workspace):
    found = often_returned(QueryContext(sample_workspace.gateway()))
    assert [each.finding_id for each in found] == ["often_returned:SKU-008"]


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3, 4))])
def test_no_return_changes_a_service_figure_or_a_now(workspace, seed):
    chance, start = random.Random(seed), date(2026, 3, 1)

    def day(first, last):
        return start + timedelta(chance.randint(first, last))

    def some_returns():
        numbers = chance.sample(range(40), 12)
        return [(n, chance.choice("ABC"), day(30, 90), chance.choice("xy")) for n in numbers]

    def service():
        workspace.refresh()
        splits = [("otif", "client_id"), ("now", "client_id"), ("lines", "variant_id")]
        splits += [("orders",), ("today",), ("cycle_time",), ("order_numbers",)]
        return rounded({split: workspace.report(*split) for split in splits})

    def order(number):
        sent, shipped = chance.choice([(4, day(4, 9)), (5, day(4, 9)), (None, None)])
        return (number, "AB"[number % 2], day(0, 3), "x", 5, sent, day(4, 12), shipped)

    header = "order_id,client_id,order_date,variant_id,units_ordered,units_picked"
    header += ",promised_date,ship_date"
    orders = list(map(order, range(30)))
    workspace.add(lines(header, orders))
    before = service()
    assert workspace.report("returns") == []
    listed = [(*row, chance.randint(-3, 3)) for row in some_returns()]
    workspace.add(lines("order_id,client_id,return_date,variant_id,quantity", listed), "returns")
    negative = [(*row, -2, -2, day(30, 90), day(30, 90)) for row in some_returns()]
    workspace.add(lines(header, negative))
    workspace.add(lines(header, [*orders, *negative[:5]]))
    assert service() == before
    assert workspace.total("return_rates")["returned_units"] >= 24


def test_a_return_never_takes_another_clients_order_or_products(workspace):
    head = "order_id,client_id,order_date,ship_date,variant_id,units_ordered,units_picked"
    workspace.add("order_id,return_id,variant_id,quantity\n1,R1,hat,4\n1,R2,pen,1", "returns")
    workspace.add(f"{head}\n1,A,2026-03-02,2026-03-03,cap,10,10", "orders")
    workspace.add(
        f"{head}\n1,B,2026-03-05,2026-03-06,hat,20,20", answers={"other_client": "separate"}
    )
    workspace.refresh()
    listed = {row["return_id"]: row["client_name"] for row in workspace.report("return_list")}
    assert listed == {"R1": "B", "R2": "unknown"}
    # A has no returns, so its 10 units are not in the rate.
    assert workspace.total("return_rates")["return_rate_pct"] == 20


@pytest.mark.parametrize("return_orders", [1, pytest.param(9, marks=pytest.mark.slow)])
def test_a_return_order_is_told_from_a_sale_and_does_not_move_now(workspace, return_orders):
    # Order 1 is older than the lines, and 3 has a value. The others are return orders.
    sales = [(1, "2026-02-02", ""), (2, "2026-03-02", 20), (3, "2026-03-03", 500)]
    back = [(f"R{n}", "2026-03-25", "") for n in range(return_orders)]
    workspace.add(lines("order_id,order_date,order_value", sales + back), "orders")
    rows = [(number, "a", 10 if number == 2 else -1) for number, *_ in sales + back]
    workspace.add(lines("order_id,variant_id,units_ordered", rows), "order_lines")
    workspace.refresh()
    assert workspace.total("placed")["orders"] == 3
    assert workspace.total("now")["latest_now"] == at("2026-03-03")


def test_a_list_of_credit_notes_is_returns_and_those_called_off_do_not_count(workspace):
    workspace.add("""
        Credit Note No,Order No,Date,SKU,Qty,Status
        CN1,1,2026-03-04,cap,2,Received
        CN2,2,2026-03-04,cap,5,Cancelled
        CN3,3,2026-03-04,cap,8,Rejected""")
    workspace.refresh()
    assert [row["return_id"] for row in workspace.report("return_list")] == ["CN1"]


def test_a_check_names_an_order_of_which_more_came_back_than_was_sent(workspace):
    workspace.add("order_id,variant_id,units_ordered,units_picked\n1,a,2,2\n2,a,2,2", "orders")
    workspace.add("order_id,variant_id,quantity\n1,a,3\n2,a,2", "returns")
    workspace.refresh()
    assert workspace.checks()["more_returned_than_sent"] == 1


def test_a_credit_note_takes_no_lines_of_another_clients_order_with_its_number(workspace):
    workspace.add("order_id,client_id,variant_id,units_ordered\n7,B,theirs,40")
    workspace.add("order_id,client_id,row_type,order_value\n7,A,Credit Note,30\n8,A,Invoice,50")
    workspace.refresh()
    (credit,) = workspace.report("return_list")
    assert pick(credit, "client_name", "variant_id", "quantity") == ("A", None, None)
