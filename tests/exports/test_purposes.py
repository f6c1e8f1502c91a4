"""Files of purchases, receipts and returns are told from files of sales, and mapped."""

import pytest

from analysis import dry_run_facts
from etl.intake import mapping
from etl.intake.opening import open_for
from etl.problems import WarningKind
from etl.questions import Answers, Unanswered
from etl.store.records import ImportConfig
from tests.workspaces import lines, pick, refused
from workspace import settings
from workspace.errors import Refused

PLACED, DUE, DONE = "2026-03-13", "2026-03-20", "2026-03-19"
EITHER = f"Order No,Supplier,Order Date,Due Date,Delivered On\n1,Acme,{PLACED},{DUE},{DONE}"
RECEIPTS = f"PO Number,Supplier,Due Date,Received Date\nP1,Acme,{DUE},{DONE}"


def decided(workspace, export, name="export.csv", **asked):
    answers = Answers(ImportConfig(**asked))
    with open_for(workspace.log, workspace.file(export, name), answers) as cells:
        return mapping.decide(workspace.log, cells, answers.asked, settings.load(workspace.home))


def read_as(workspace, export, name="export.csv"):
    """The dataset and the field of each column, or the name of the question."""
    try:
        found = decided(workspace, export, name).import_config
    except Unanswered as unanswered:
        return unanswered.problem.question.name
    fields = {columns[0]: field for field, columns in found.mapping.items()}
    header = export.split("\n")[0].split(",")
    return f"{found.dataset}: {' '.join(fields.get(column, '-') for column in header)}"


# fmt: off
MAPPED = [
    (
        f"Client,ASN,SKU,Expected Qty,Received Qty,Arrived At,Putaway Date\nC,A1,V,5,4,{DONE},{DUE}",
        "inbound: client_id order_id variant_id units_ordered units_received delivered_date put_away_at",
    ),
    (
        f"po_id,Vendor,Buyer,promised_date,Receipt Date,Item,Qty,received_qty,Unit Price,Total Cost\nP1,Acme,Jo,{DUE},{DONE},V,2,2,3,6",
        "inbound: order_id supplier_id - promised_delivery_date delivered_date variant_id units_ordered units_received unit_cost order_value",
    ),
    (
        f"GRN No,Date,Supplier,SKU,Qty\nG1,{DONE},Acme,V,5",
        "inbound: order_id delivered_date supplier_id variant_id units_received",
    ),
    (
        f"PO,Supplier,Delivery Date,Date Received\nP1,Acme,{DUE},{DONE}",
        "inbound: order_id supplier_id promised_delivery_date delivered_date",
    ),
    (
        f"PO,Supplier,Promised Date,Expected Date,Received On\nP1,Acme,,{DUE},{DONE}\nP2,Acme,,{DUE},",
        "inbound: order_id supplier_id - promised_delivery_date delivered_date",
    ),
    (
        f"Bestellnummer,Lieferant,Liefertermin,Wareneingangsdatum\n1,Acme,{DUE},{DONE}",
        "inbound: order_id supplier_id promised_delivery_date delivered_date",
    ),
    (
        f"PO,Supplier,SKU,Qty,Promised Date\nP1,Acme,V,5,{DUE}",
        "incoming_stock: po_id - variant_id quantity expected_date",
    ),
    (
        f"PO,Supplier,SKU,ETA,Qty Ordered,Qty Received\nP1,Acme,V,{DUE},5,5\nP2,Acme,V,{DUE},5,0",
        "inbound: order_id supplier_id variant_id promised_delivery_date units_ordered units_received",
    ),
    (
        f"RMA,Order No,Customer,SKU,Order Qty,Return Qty,Return Date,Closed At,Reason,Refund\nR1,1,Jo,V,3,1,{DONE},{DUE},Size,9.50",
        "returns: return_id order_id - variant_id - quantity return_date processed_at return_reason refunded_amount",
    ),
    ("Returned,Order ID\nYes,A1\nYes,A2", "returns: - order_id"),
    (f"Order ID,Refund Date,Refund Amount\n1,{DONE},5", "returns: order_id return_date refunded_amount"),
]
TOLD = [
    ("PO,MABD,Cases Ordered,Cases Shipped\n1,2026-03-20,10,8", "orders"),
    (f"Order No,Customer PO,Vendor,Delivered On\n1,K7,Acme,{DONE}", "orders"),
    (f"Order No,PO Number,Order Date,Delivered On\n1,K7,{PLACED},{DONE}", "orders"),
    (f"Order No,Vendor,Order Date,Total\n1,Acme,{PLACED},9", "orders"),
    (f"PO,Received Date,Shipped On\n1,{PLACED},{DONE}", "orders"),
    (f"Order No,Order Date,Returned\n1,{PLACED},Yes\n2,{PLACED},No", "orders"),
    (f"Order No,Order Date,Return Date\n1,{PLACED},{DUE}\n2,{PLACED},", "orders"),
    (f"Order No,Order Date,Return Reason\n1,{PLACED},Size\n2,{PLACED},No return", "orders"),
    (f"Order No,Order Date,Refund Amount\n1,{PLACED},5", "orders"),
    (f"PO,Supplier,SKU,Qty,PO Date,ETA\n1,A,V,5,2025-01-13,2025-01-20\n2,A,V,5,{PLACED},{DUE}", "inbound"),
    (f"PO,Supplier,SKU,Qty,PO Date,ETA\n1,A,V,5,2026-03-01,{DONE}\n2,A,V,5,{PLACED},{DUE}", "incoming_stock"),
    (f"SKU,PO,Supplier,Received Date,On hand\nV,P1,Acme,{DONE},5", "stock_snapshot"),
    (f"PO Number,Order Date,Delivered On\n1,{PLACED},{DONE}", "direction"),
    (f"Order No,Date Received,Due Date\n1,{PLACED},{DUE}", "direction"),
    (f"PO,Vendor No,Shipped On\n1,V7,{DONE}\n2,V7,{DONE}", "direction"),
    (f"PO,Vendor No,Shipped On\n1,V7,{DONE}\n2,V8,{DONE}", "inbound"),
    (f"Customer,Order No,Put Away At\nC,1,{DONE}", "direction"),
]
# fmt: on


@pytest.mark.parametrize(("export", "expected"), MAPPED)
def test_purchases_and_returns_are_mapped_unaided(workspace, export, expected):
    assert read_as(workspace, export) == expected


@pytest.mark.parametrize(("export", "expected"), TOLD)
def test_sales_stay_sales_and_only_what_could_be_either_is_asked(workspace, export, expected):
    assert read_as(workspace, export).partition(":")[0] == expected


def test_the_name_of_a_file_settles_what_its_header_leaves_open(workspace):
    assert read_as(workspace, EITHER, "purchases.csv").startswith("inbound")
    plain = f"Order No,SKU,Qty,Date\n1,V,2,{DONE}"
    assert read_as(workspace, plain, "Returns_March.csv").startswith("returns")
    assert read_as(workspace, plain, "orders with returns.csv").startswith("orders")
    mixed = "Order No,Status\n1,Delivered\n2,Returned"
    assert read_as(workspace, mixed, "returns.csv").startswith("orders")


def test_a_receipt_is_judged_on_the_day_received_and_not_on_the_day_entered(workspace):
    added = workspace.tried(
        """
        PO Number,Expected Delivery Date,Receipt Entered On,Received Date
        P1,2026-03-20,2026-03-23,2026-03-20
        P2,2026-03-20,2026-03-23,2026-03-21""",
        takes_close_matches=True,
    )
    assert (added.record.dataset, added.dry_run_result.on_time_pct) == ("inbound", 50)
    assert "Receipt Entered On" in added.unused_columns


def test_the_direction_is_asked_once_and_remembered(workspace):
    with pytest.raises(Unanswered, match="has Supplier, and names no customer"):
        workspace.add(EITHER)
    assert workspace.add(EITHER, answers={"direction": "inbound"}).record.dataset == "inbound"
    assert decided(workspace, EITHER.replace("\n1,", "\n2,")).dataset.name == "inbound"
    assert decided(workspace, EITHER, answers={"direction": "outbound"}).dataset.name == "orders"


def test_one_systems_sales_and_purchases_do_not_share_a_layout(workspace):
    header, row = "Order No,Order Date,Delivered On", f"1,{PLACED},{DONE}"
    workspace.add(f"{header}\n{row}")
    assert decided(workspace, f"{header},Vendor\n{row},Acme").dataset.name == "orders"
    assert decided(workspace, f"{header},GRN No\n{row},G1").dataset.name == "inbound"
    assert decided(workspace, f"{header},RMA\n{row},R1").dataset.name == "returns"
    workspace.add(f"{header}\n{row}", "inbound")
    assert decided(workspace, f"{header},Price\n{row},3").dataset.name == "inbound"
    assert decided(workspace, f"{header},Customer\n{row},Bo").dataset.name == "orders"


def test_purchases_that_are_added_as_orders_are_orders_and_the_import_says_so(workspace):
    (note,) = decided(workspace, RECEIPTS, dataset="orders").warnings
    assert note.kind is WarningKind.HOW_READ
    assert "looks like purchases or receipts. It is read as orders to customers" in str(note)


def test_a_layout_of_purchases_from_before_inbound_stays_orders_with_a_warning(workspace):
    workspace.add(RECEIPTS, "orders")
    (record,) = workspace.log.imports()
    with workspace.home.data_lock, workspace.home.scratch() as draft:
        workspace.log.revise(record.revised(version=2), draft)
    mapped = decided(workspace, RECEIPTS.replace("P1", "P2"))
    assert mapped.dataset.name == "orders"
    assert "add their files as inbound orders" in str(mapped.warnings[0])


def test_open_lines_are_inbound_where_receipts_will_close_them(workspace):
    workspace.add(f"PO,SKU,Qty Received,Received On\nP1,V,5,{DONE}")
    assert read_as(workspace, f"PO,Supplier,SKU,Qty,ETA\nP1,Acme,V,5,{DUE}").startswith("inbound")


def test_the_summary_of_purchases_has_suppliers_and_no_revenue(workspace):
    added = workspace.tried(f"""
        PO,Supplier,SKU,Qty Ordered,Qty Received,Unit Cost,Due Date,Received On
        P1,Acme,V,10,8,2,{DUE},{DONE}
        P2,Brit,V,5,5,2,{DUE},{DONE}""")
    facts = dry_run_facts.facts(added.dry_run_result)
    assert pick(facts, "Inbound orders", "Suppliers", "Value") == ("2", "2", "30.00")
    assert pick(facts, "Units ordered", "Units received") == ("15", "13")
    assert "Revenue" not in facts
    assert not added.worked_out


def test_returns_to_suppliers_are_no_customers_returns(workspace):
    with pytest.raises(Refused, match="returns to suppliers"):
        decided(workspace, f"Return No,PO Number,Supplier,Return Date\nR1,P1,Acme,{DONE}")


def test_no_revenue_is_asked_about_on_purchases(workspace):
    export = "PO,Supplier,SKU,Qty,Unit Cost,Amount,Net Amount\nP1,Acme,V,2,3,7,5"
    assert not workspace.read(export, dataset="inbound").import_config.rival_amounts


def test_received_is_delivered_only_on_inbound(workspace):
    words = ["Received", "Partially Received", "Pending Receipt", "Put away", "Ordered"]
    export = lines("Order No,Status", list(enumerate(words, start=1)))

    def meanings(dataset):
        found = workspace.tried(export, dataset=dataset).dry_run_result.words["order_status"]
        by_word = {each.word: each.meaning for each in found}
        return [by_word[word] for word in words]

    assert meanings("inbound") == ["delivered", "open", "open", "delivered", "open"]
    assert meanings("orders")[0] is None


def test_a_client_column_stays_although_two_clients_share_a_number(workspace):
    export = f"PO No,Client,SKU,Received Qty,Arrival Time\n1,A,V,5,{DONE}\n1,B,W,5,{DONE}"
    with refused("differs between the rows of one order"):
        workspace.read(export)


def test_purchase_lines_of_which_some_are_closed_are_inbound(workspace):
    header = "PO Number,Vendor Name,Item Number,Order Qty,PO Date,Due Date,Line Status"
    export = f"{header}\n1,Acme,V,5,{PLACED},{DONE},Closed\n2,Acme,V,5,{PLACED},{DUE},Open"
    assert read_as(workspace, export).startswith("inbound")


def test_receipts_for_incoming_stock_say_how_to_have_the_supplier_judged(workspace):
    purchases = f"PO,Supplier,SKU,Qty,Promised Date\nP1,Acme,V,5,{DUE}"
    workspace.add(purchases, name="open.csv")
    added = workspace.add(f"PO Number,SKU,Qty Received,Receipt Date\nP1,V,5,{DONE}")
    assert "Add open.csv again, and choose the dataset inbound" in " ".join(added.warnings)
    workspace.add(purchases, "inbound", name="open.csv")
    assert [each.dataset for each in workspace.log.imports()] == ["inbound", "inbound"]


@pytest.mark.parametrize(
    ("column", "codes"),
    [
        ("Transaction Type", ["Receive", "Return to Vendor", "Reversal"]),
        ("Movement Type", ["101", "122", "102"]),
    ],
)
def test_a_receipt_that_is_returned_or_reversed_takes_its_units_back(workspace, column, codes):
    rows = [f"P1,V,{code},{units},{DONE}" for code, units in zip(codes, [100, 30, 5], strict=True)]
    header = f"PO Number,SKU,{column},Qty Received,Receipt Date"
    workspace.add("\n".join([header, *rows]), "inbound")
    assert workspace.merged("receipts", "sum(units_picked)", "inbound") == [(65,)]
