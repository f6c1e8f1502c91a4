"""An invoice gives its amounts to the orders of other files, and changes nothing else."""

import random
from collections import Counter

import pytest

from analysis import column_meanings
from etl.preview import preview_of
from etl.store.records import ImportConfig, Summed
from tests.warehouse.test_own_amounts import FREIGHT, stored
from tests.workspaces import lines, pick

EXPORT = """Sales Order,Line,Customer,Order Date,Promised Date,Ship Date,Freight
SO1,1,X,2026-03-02,2026-03-05,2026-03-04,40
SO1,2,X,2026-03-02,2026-03-05,2026-03-04,5.5
SO2,1,X,2026-03-02,2026-03-05,2026-03-04,60"""
CHARGE = {"Net Charge": Summed(name="freight")}
NUMBERED = "Order Number,Invoice,Net Charge"
UPS = """Invoice Number,Invoice Date,Tracking Number,Reference 1,Ship Date,Charge Type,Net Charge
U1,2026-03-31,1Z001,SO1,2026-03-20,Ground,70
U1,2026-03-31,1Z001,SO1,2026-03-20,Fuel,14
U1,2026-03-31,1Z003,SO2,2026-03-21,Ground,31
U1,2026-03-31,1Z009,SO77,2026-03-21,Ground,19"""


@pytest.fixture
def exported(made_once):
    return made_once("invoiced_orders", lambda workspace: workspace.add(EXPORT, summed=FREIGHT))


@pytest.mark.parametrize(
    ("header", "row", "mapping", "fields"),
    [
        ("Order Number,Ship Date,Carrier", "SO1,2026-03-20,UPS", {}, set()),
        ("Order Number,Order Date,Total", "SO1,2026-03-20,9", {}, set()),
        ("Order No,Ship Date,Via", "SO1,2026-03-20,UPS", {"carrier": ["Via"]}, {"carrier"}),
        ("Order Number", "SO9", {}, set()),
        ("Order Number,Invoice No,Ship Date", "SO9,71,2026-03-20", {}, set()),
        # These are files of orders.
        ("Order Number,Ship Date", "SO9,2026-03-20", {}, None),
        ("order_id,ship_date", "SO1,2026-03-20", {}, None),
        ("Order Number,Status", "SO1,Shipped", {}, None),
        ("Order Number,SKU", "SO1,P", {}, None),
        ("Order Number,Day", "SO1,2026-03-02", {"order_date": ["Day"]}, None),
    ],
)
def test_an_invoice_is_told_from_a_file_of_orders(exported, header, row, mapping, fields):
    content = f"{header},Net Charge\n{row},5"
    read = exported.read(content, dataset="orders", summed=CHARGE, mapping=mapping).import_config
    others = read.mapping.keys() - {"order_id"}
    assert (others if read.is_invoice else None) == fields
    assert read.is_invoice or others


def test_the_form_finds_the_order_numbers_and_takes_only_the_amount(exported):
    path, asked = exported.file(UPS, "ups.csv"), ImportConfig(dataset="orders")
    shown = preview_of(exported.log, path, asked).import_config
    assert shown.mapping["order_id"] == ["Reference 1"]
    column_meanings.choose(asked, shown, "Net Charge", (column_meanings.SUMMED,))
    preview = preview_of(exported.log, path, asked)
    assert preview.problem is None and preview.import_config.mapping == {
        "order_id": ["Reference 1"]
    }
    assert not preview.import_config.kept_names
    assert "No order is stored for 1 number, such as SO77" in str(preview.added.warnings)


def test_the_invoices_of_the_manual_add_up_once_and_outlast_the_export(workspace):
    workspace.add(EXPORT, summed=FREIGHT)
    workspace.add(f"{NUMBERED}\nSO2,0071,31\nSO2,0071,31\nSO1,0071,47", summed=CHARGE)
    credit = workspace.add(f"{NUMBERED}\nSO2,72,-5\nSO1,72,")
    assert "had 62 and now has 62 + -5" in str(credit.warnings)
    # The first invoice, as a spreadsheet saves it.
    workspace.add(f"{NUMBERED}\nSO2,71,31.00\nSO2,71,31.00\nSO1,71,47.00")
    workspace.add(EXPORT + "\nSO3,1,X,2026-03-03,2026-03-06,2026-03-04,8")
    assert stored(workspace) == {"SO1": 47, "SO2": 57, "SO3": 8}


@pytest.mark.slow
def test_an_invoice_that_was_first_added_as_orders_can_be_corrected(workspace):
    invoice = "Order Number,Invoice No,Ship Date,Net Charge\nSO1,71,2026-03-20,47"
    workspace.add(EXPORT, summed=FREIGHT)
    workspace.add(invoice, name="invoice.csv")
    added = workspace.add(invoice, name="invoice.csv", summed=CHARGE)
    assert added.record.replaces and added.import_config.mapping == {"order_id": ["Order Number"]}


@pytest.mark.slow
def test_an_invoice_without_a_number_replaces_and_warns(workspace):
    workspace.add("Order Number,Order Date,Freight\nA,2026-03-02,4", summed=FREIGHT)
    workspace.add("Order No,Net Charge\nA,62", summed=CHARGE)
    assert "order A had 62 and now has -5" in str(
        workspace.add("Order No,Net Charge\nA,-5").warnings
    )
    workspace.add("Order Number,Order Date,Freight\nA,2026-03-02,4\nB,2026-03-03,1")
    assert stored(workspace) == {"A": -5, "B": 1}
    orders = workspace.read(
        "Order No,Order Date,Promised Date,Net Charge\nC,2026-03-02,2026-03-03,1"
    )
    assert not orders.import_config.is_invoice and "order_date" in orders.fields


@pytest.mark.slow
def test_an_unknown_number_is_no_order_and_its_amount_waits(workspace):
    workspace.add(EXPORT, summed=FREIGHT)
    workspace.add(
        "Order Number,Ship Date,Net Charge\nSO1,2026-03-20,47\nSO3,2026-03-20,19", summed=CHARGE
    )
    workspace.refresh()
    assert workspace.checks()["amounts_without_order"] == 1
    assert pick(workspace.total("otif"), "orders", "on_time_pct") == (2, 100)
    assert len(workspace.report("orders")) == 2 and workspace.total("amounts")["total"] == 107
    workspace.add(EXPORT + "\nSO3,1,X,2026-03-03,2026-03-06,2026-03-04,8")
    workspace.refresh()
    assert not workspace.checks().get("amounts_without_order")
    assert workspace.total("amounts")["total"] == 126


@pytest.mark.slow
def test_seeded_invoices_give_what_a_plain_replay_gives(workspace):
    chance, charged = random.Random(7), {}
    for turn in range(6):
        rows = [
            (chance.choice("ABCDE"), chance.randint(1, 3), chance.randint(-2, 4)) for _ in range(8)
        ]
        in_file = Counter()
        for order, number, charge in rows:
            in_file[order, number] += charge
        charged.update(in_file)
        workspace.add(lines(NUMBERED, rows), "orders", summed={} if turn else CHARGE)
    totals = Counter()
    for (order, _), charge in charged.items():
        totals[order] += charge
    assert stored(workspace) == dict(totals)


@pytest.mark.slow
def test_an_invoice_that_was_first_read_as_orders_is_corrected(workspace):
    workspace.add(EXPORT, summed=FREIGHT)
    invoice = "Order Number,Ship Date,Net Charge\nSO2,2026-03-20,31\nSO2,2026-03-20,31"
    workspace.add(invoice, "orders")
    assert workspace.add(invoice, summed=CHARGE, mapping={"ship_date": []}).import_config.is_invoice
    assert stored(workspace)["SO2"] == 62
