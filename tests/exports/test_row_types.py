"""Rows that are returns, quotes or otherwise no sale."""

import shlex

import pytest

from etl.problems import Code
from etl.questions import Unanswered
from etl.store.records import RowFilter
from tests.workspaces import refused

SAP = """
    Sales Document,SD document categ.,Material,Order Quantity,Line Value,Currency
    1,C,bolt,5,50,EUR
    2,C,nut,2,20,USD
    3,K,bolt,1,10,EUR
    4,H,bolt,3,30,EUR"""
SAP_WORDS = {"row_type": {"C": "sale", "k": "ignore", "H": "return"}}
INVOICES = "Invoice Date,Item Name,Quantity,Invoice Status\n"


def asked(workspace, content, **options):
    with pytest.raises(Unanswered) as raised:
        workspace.tried(content, **options)
    assert raised.value.problem.question.name == "row_types"
    return raised.value.problem.question


def typed_as(header, *words):
    """A file of orders with one row for each word."""
    rows = [f"{number},2026-03-02,{word}" for number, word in enumerate(words, start=1)]
    return "\n".join([f"Order No,Order Date,{header}", *rows])


def test_codes_are_asked_about_with_their_rows_and_sums(workspace):
    assert asked(workspace, SAP).words == (
        Code("C", 2, "2 rows, 7 units, worth 50.00 EUR and 20.00 USD", None),
        Code("H", 1, "1 row, 3 units, worth 30.00 EUR", None),
        Code("K", 1, "1 row, 1 unit, worth 10.00 EUR", None),
    )


def test_the_command_prints_options_to_paste_and_says_what_each_type_took(workspace):
    path = workspace.file(SAP.replace(",K,", ",K 1,"))
    options = ["--word row_type:C=sale", "--word 'row_type:K 1=ignore'", "--word row_type:H=return"]
    question = workspace.run("add", path)
    assert question.returncode == 1
    assert all(each in question.stderr for each in [*options, "--answer row_types=all"])
    printed = workspace.run("add", path, *shlex.split(" ".join(options))).stdout
    assert "Sales: 2 rows (C). Returns: 1 row (H). Ignored: 1 row (K 1)." in printed
    assert workspace.merged("order_lines", "order_id") == [("1",), ("2",)]


@pytest.mark.parametrize(
    ("answer", "orders"), [({"words": SAP_WORDS}, 2), ({"answers": {"row_types": "all"}}, 4)]
)
def test_the_answer_is_remembered_and_a_new_code_is_asked_about(workspace, answer, orders):
    workspace.add(SAP, **answer)
    assert workspace.add(SAP).is_repeat
    assert workspace.tried(SAP.replace("bolt", "pin")).dry_run_result.orders == orders
    later = asked(workspace, SAP.replace(",K,", ",L,"))
    assert [code.word for code in later.words if code.meaning is None] == ["L"]


def test_a_single_code_is_a_sale_and_another_in_a_later_file_is_asked_about(workspace):
    workspace.add(typed_as("Document Type", "ZOR", "ZOR"))
    assert workspace.tried(typed_as("Document Type", "ZOR")).dry_run_result.orders == 1
    asked(workspace, typed_as("Document Type", "ZRE"))


@pytest.mark.parametrize(
    ("sale", "returned", "ignored"),
    [
        ("Invoice", "CreditMemo", "QUOTE"),
        ("Payment", "Refund", "Payout"),
        ("Rechnung", "Gutschrift", "Angebot"),
        ("Venta", "DEVOLUCION", "Cotización"),
        ("销售", "退货", "报价单"),
        ("판매", "반품", "견적"),
        ("Продажа", "Возврат", "Комиссия"),
        ("SATIŞ", "İADE", "Teklif"),
    ],
)
def test_the_usual_words_need_no_question(workspace, sale, returned, ignored):
    rows = workspace.read(typed_as("Type", sale, returned, ignored))
    meanings = {each.word: each.meaning for each in rows.row_types}
    assert meanings == {sale: "sale", returned: "return", ignored: "ignore"}
    assert rows.count == 1


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("Order Type", ["B2B", "Web", "Z1"]),
        ("Type", ["Item", "Resource", "Fee"]),
        ("Type", ["DEBIT", "TRANSFER", "PAYMENT"]),
        ("Transaction Type", ["Online", "In-store"]),
        ("Payment Type", ["Invoice", "Charge", "PayPal"]),
        ("Order Payment Type", ["Invoice", "Charge", "PayPal"]),
    ],
)
def test_other_kinds_of_type_leave_all_rows_in(workspace, header, words):
    rows = workspace.read(typed_as(header, *words))
    assert (rows.count, rows.warnings) == (len(words), [])


def test_an_order_type_with_returns_is_both_also_when_they_first_come_in_a_later_file(workspace):
    workspace.add(typed_as("Order Type", "Standard"))
    rows = workspace.stored(typed_as("Order Type", "Standard", "Rush", "Return"))
    assert [row["order_type"] for row in rows] == ["Standard", "Rush"]


def test_an_order_type_that_is_chosen_as_the_row_type_is_asked_about(workspace):
    asked(workspace, typed_as("Order Type", "ZOR", "ZRE"), mapping={"row_type": ["Order Type"]})


def test_a_row_type_that_was_unmapped_is_named_and_stays_unmapped(workspace):
    added = workspace.add(typed_as("Type", "Order", "Return"), mapping={"row_type": []})
    assert "Type is not read as the row type, so rows that say Return" in added.warnings[0]
    later = workspace.tried(typed_as("Type", "Order", "Return", "Return"))
    assert later.dry_run_result.orders == 3


@pytest.mark.parametrize(("value", "keeps", "orders"), [("Order", True, 1), ("Quote", False, 3)])
def test_a_remembered_filter_on_the_column_raises_no_question(workspace, value, keeps, orders):
    filters = [RowFilter(column="Document Type", values=[value], keeps=keeps)]
    first = typed_as("Document Type", "Order", "Quote")
    workspace.add(first, filters=filters, mapping={"row_type": []})
    later = workspace.tried(typed_as("Document Type", "Order", "Quote", "Z1", "Return"))
    assert later.dry_run_result.orders == orders


def test_the_other_rows_of_a_ledger_are_no_bad_rows_and_mislead_no_suggestion(workspace):
    added = workspace.tried("""
        Type,Order number,Order Total
        Order,11-1,50.00
        Other fee,11-1,-8.00
        Hold,11-1,pending
        Payout,,-42.00""")
    assert added.import_config.mapping["order_value"] == ["Order Total"]
    assert added.dry_run_result.revenue == {None: 50}
    words = added.dry_run_result.words["row_type"]
    assert {each.word: each.meaning for each in words}["Payout"] == "ignore"


def test_a_fee_gives_no_meaning_to_unknown_codes(workspace):
    types = ["Sales Order", "Renewal", "Service Fee", "", "Marketplace"]
    question = asked(workspace, typed_as("Type", *types))
    assert [code.word for code in question.words if not code.meaning] == ["Marketplace", "Renewal"]
    assert workspace.tried(typed_as("Order Type", *types)).dry_run_result.orders == 4
    asked(workspace, typed_as("Transaction Type", "Cash", "Transfer"))


def test_a_layout_that_took_every_code_never_stops_to_ask(workspace):
    workspace.add(INVOICES.replace("Invoice Status", "Status") + "2026-03-01,Tea,1,Parked")
    export = "Invoice Date,Item Name,Quantity,Status\n{0},Tea,5,{1}\n{0},Bun,2,Cancelled"
    workspace.add(export.format("2026-03-02", "Picked up"))
    workspace.add(export.format("2026-03-03", "Parked"))
    assert workspace.merged("sales", "variant_id, sum(quantity)") == [("Tea", 11)]


def test_a_negative_line_leaves_its_order_what_only_it_says_of_the_order(workspace):
    workspace.add("""
        Order ID,Order Date,Document Type,SKU,Qty,Order Total
        1,2026-03-01,Order,A,-1,40
        1,,,B,2,
        2,2026-03-01,Order,A,2,
        2,2026-03-09,Credit Note,A,1,15""")
    stored = workspace.merged("orders", "order_id, order_value, day(order_date.wall)")
    assert stored == [("1", 40, 1), ("2", None, 1)]


def test_a_stored_order_that_is_now_a_quote_is_named_and_a_later_refund_is_not(workspace):
    workspace.add(typed_as("Document Type", "Order", "Order", "Order"))
    later = typed_as("Document Type", "Order", "Quote") + "\n3,2026-03-09,Refund"
    assert "no sale: 1 stored order, such as 2." in workspace.add(later).warnings[-1]


def test_a_payment_beside_invoices_is_asked_about(workspace):
    question = asked(workspace, typed_as("Transaction Type", "Invoice", "Payment"))
    assert [code.meaning for code in question.words] == ["sale", None]


def test_lines_with_a_negative_quantity_are_stored_as_returns(workspace):
    export = """
        Order No,SKU,Qty Ordered,Qty Shipped,Unit Price
        1,bolt,10,10,2
        2,nut,5,5,3
        1,bolt,-4,-4,2
        3,nut,-5,0,3"""
    added = workspace.add(export, "orders")
    assert added.warnings == ["Stored as returns, and not as orders: 2 rows, 9 units, worth 23.00."]
    assert workspace.merged("orders", "order_id") == [("1",), ("2",)]
    assert workspace.merged("order_lines", "sum(units_ordered)") == [(15,)]


@pytest.mark.parametrize(
    "content", [typed_as("Type", "Return", "Return"), "Order No,SKU,Qty\n1,bolt,-1\n2,nut,-2"]
)
def test_a_file_of_nothing_but_returns_gives_no_orders(workspace, content):
    assert workspace.add(content).counts["returns"] == (2, 0)
    assert workspace.merged("orders", "order_id") == []


def test_a_row_that_has_slipped_stays_a_bad_row(workspace):
    with refused("more cells than the header"):
        workspace.tried(typed_as("Document Type", "Order", "Quote,x", "Z,y"))


def test_void_and_draft_invoices_sold_nothing(workspace):
    rows = "2026-03-02,Tea,2,Closed\n2026-03-02,Tea,7,Void\n2026-03-03,Tea,3,Draft"
    added = workspace.tried(INVOICES + rows)
    assert (added.record.dataset, added.dry_run_result.units) == ("sales", 2)
    question = asked(workspace, INVOICES + rows.replace("Draft", "Parked"))
    assert [code.word for code in question.words if code.meaning is None] == ["Parked"]


@pytest.mark.parametrize("mapping", [{}, {"sale_id": []}])
def test_a_sale_that_is_void_in_a_later_file_no_longer_counts(workspace, mapping):
    export = """
        Sale No,Sale Date,SKU,Quantity,Status
        1,2026-03-02,Tea,9,Paid
        2,2026-03-02,Bun,2,Paid
        3,2026-03-03,Jam,4,Draft"""
    workspace.add(export, mapping=mapping)
    workspace.add(export.replace("2,Paid", "2,Void"))
    assert workspace.merged("sales", "variant_id, sum(quantity)") == [("Bun", 0), ("Tea", 9)]


def test_a_return_comes_off_the_sales_whichever_sign_it_has(workspace):
    rows = workspace.stored("""
        Sale Date,SKU,Quantity,Type
        2026-03-02,Tea,9,Sale
        2026-03-03,Tea,2,Return
        2026-03-04,Tea,-3,Return
        2026-03-05,Tea,-1,Sale""")
    assert [row["quantity"] for row in rows] == [9, -2, -3, -1]


@pytest.mark.parametrize(("refunded", "sold"), [(2, 9), (-2, 7)])
def test_a_sale_whose_status_is_refunded_comes_to_nothing(workspace, refunded, sold):
    rows = f"2026-03-02,Tea,9,Paid\n2026-03-03,Tea,{refunded},Refunded"
    assert workspace.tried(INVOICES + rows).dry_run_result.units == sold


def test_a_meaning_must_be_a_row_type(workspace):
    with refused("It takes one of sale, return, ignore"):
        workspace.tried(SAP, words={"row_type": {"C": "shipped"}})


def test_short_codes_for_returns_and_quotes_are_asked_about_under_any_type(workspace):
    export = "Order No,Order Date,Order Type,Total\n1,2026-03-02,OR,100\n2,2026-03-03,RE,40"
    with refused("nothing is known about OR, RE"):
        workspace.tried(export)


def test_a_flag_says_which_sales_are_returns(workspace):
    export = "Date,SKU,Qty,Is Return\n2026-03-02,K1,5,N\n2026-03-03,K1,2,Y"
    assert workspace.tried(export).dry_run_result.units == 3
