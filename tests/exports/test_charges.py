"""How lists of chargebacks and deductions are recognised, read and merged."""

import pytest

from analysis import dry_run_facts
from tests import databases
from tests.workspaces import lines

HEADER = "charge_id,order_id,charge_date,amount,charge_reason"


def six(header, row):
    return "\n".join([header, *(row.format(n=n) for n in range(1, 8))])


@pytest.mark.parametrize(
    ("text", "name", "columns"),
    [
        (
            "Issue ID,Financial charge,Quantity,Vendor code,Issue type,Creation date,"
            "Purchase order #\nI1,$12.50,4,AB1,PO on-time accuracy,2026-03-20,7KQ2",
            "export.csv",
            ["Purchase order #", "Issue ID", "Creation date", "Financial charge", "Issue type"],
        ),
        (
            "Deduction #,Invoice #,PO Number,Invoice Amount,Deduction Amt,Reason Code,Check Date\n"
            "D1,901,4501,900.00,(27.00),22,2026-03-20",
            "export.csv",
            ["PO Number", "Deduction #", "Check Date", "Deduction Amt", "Reason Code"],
        ),
        (
            six("Chargeback ID,PO,MABD,Delivered Date,Fine", "C{n},45{n},2026-03-02,2026-03-04,9"),
            "export.csv",
            ["PO", "Chargeback ID", "Fine"],
        ),
        (
            "order_id,charge_date,amount,dc\n1,2026-03-20,5,x",
            "a.csv",
            ["order_id", "charge_date", "amount"],
        ),
        (
            "Deduction #,Vendor Order No,Deduction Amt\nD1,SO-1,(50.30)",
            "export.csv",
            ["Vendor Order No", "Deduction #", "Deduction Amt"],
        ),
        ("Order,Date,Amount\n1,2026-03-20,5", "fines march.csv", ["Order", "Date", "Amount"]),
        (
            "Bestellnummer;Vertragsstrafe\n1;12,50",
            "export.csv",
            ["Bestellnummer", "Vertragsstrafe"],
        ),
    ],
)
def test_a_list_of_charges_is_recognised(workspace, text, name, columns):
    read = workspace.read(text, name).import_config
    assert read.dataset == "charges"
    assert [names[0] for names in read.mapping.values()] == columns


@pytest.mark.parametrize(
    ("text", "name", "dataset"),
    [
        (
            six("Order No,Promised Date,Ship Date,Fine", "{n},2026-03-02,2026-03-04,9"),
            "export.csv",
            "orders",
        ),
        ("Order No,Order Date,Amount,Charge ID\n1,2026-03-02,9,ch_1", "export.csv", "orders"),
        ("Order No,Order Date,Total,Deductions\n1,2026-03-02,90,9", "export.csv", "orders"),
        ("Order No,Carrier,Charge Amount\n1,DHL,9", "freight charges.csv", "orders"),
        ("Order No,RMA,Refund,Deduction\n1,R1,20,2", "export.csv", "returns"),
    ],
)
def test_other_files_with_such_a_column_are_left_alone(workspace, text, name, dataset):
    assert workspace.read(text, name).import_config.dataset == dataset


def test_deductions_are_charges_and_their_layout_keeps_its_sign(workspace):
    first = [(1, "A", "2026-03-02", -60, "Late"), (2, "B", "2026-03-02", -40, "Late")]
    added = workspace.add(lines(HEADER, [*first, first[1], ("Total", 2, None, -100, None)]))
    assert "The negative amounts are read as charges." in str(added.record.notes)
    for day in (9, 16):
        workspace.add(lines(HEADER, [(1, "A", f"2026-03-{day:02}", 20, "Late")]))
    assert workspace.merged("charges", "order_id, sum(amount)") == [("A", 20), ("B", 40)]


def test_charges_merge_by_their_number_or_else_by_order_reason_and_day(workspace):
    first = [
        (1, "corrected", "2026-03-02", 10, "Late"),
        (2, "moved from", "2026-03-02", 10, "Late"),
        (3, "one customer", "2026-03-02", 10, "Late"),
        (None, "again", "2026-03-02", 10, "Late"),
        (None, "again", "2026-03-02", 10, "Late"),
        (None, "other reason", "2026-03-02", 10, "Late"),
        (None, "other day", "2026-03-02", 10, "Late"),
        (4, "other number", "2026-03-02", 10, "Late"),
    ]
    later = [
        (1, "corrected", "2026-03-05", 7, "Short"),
        (2, "moved to", "2026-03-02", 10, "Late"),
        (3, "another customer", "2026-03-03", 7, "Late"),
        (None, "again", "2026-03-02", 7, "LATE"),
        (None, "other reason", "2026-03-02", 7, "Short"),
        (None, "other day", "2026-03-03", 7, "Late"),
        (5, "other number", "2026-03-02", 7, "Late"),
    ]
    for rows in (first, later, first):
        workspace.add(lines(HEADER, rows))
    assert dict(workspace.merged("charges", "order_id, sum(amount)")) == {
        "corrected": 7,
        "moved to": 10,
        "one customer": 10,
        "another customer": 7,
        "again": 7,
        "other reason": 17,
        "other day": 17,
        "other number": 17,
    }


def test_an_older_export_does_not_bring_a_reversed_charge_back(workspace):
    header = "charge_id,order_id,charge_date,amount,charge_status\n"
    workspace.add(f"{header}2,B,2026-03-09,66,Reversed\n3,C,2026-03-16,60,Open")
    added = workspace.add(f"{header}1,A,2026-03-02,60,Open\n2,B,2026-03-09,66,Open")
    assert "older export" in str(added.record.notes)
    statuses = workspace.merged("charges", "order_id, charge_status")
    assert statuses == [("A", "Open"), ("B", "Reversed"), ("C", "Open")]


@pytest.mark.parametrize(
    ("column", "waiving", "others"),
    [
        (
            "Status",
            ["Cancelled", "Credited", "Dispute won", "Reversed - Full", "Voided"],
            "Dispute withdrawn,Dispute cancelled,Cancellation denied,To be refunded,Avoidable,"
            "Dispute not accepted,Partially reversed,Unwaived,Approved",
        ),
        ("Dispute Status", ["Dispute Won", "Reversed"], "Cancelled,Withdrawn,Denied,Valid"),
    ],
)
def test_the_import_names_the_statuses_that_take_charges_out(workspace, column, waiving, others):
    statuses = [each.removeprefix(column[:-6]) for each in waiving] + others.split(",")
    rows = [(n, n, 10, status) for n, status in enumerate(statuses)]
    read = workspace.read(lines(f"Chargeback ID,Order,Chargeback Amount,{column}", rows))
    assert f"charged: {', '.join(waiving)}." in str(read.warnings)


def test_the_preview_pairs_reversals_and_says_how_many_orders_match(workspace):
    workspace.add("order_id,order_date\nA,2026-03-02")
    rows = [
        *[("A", 1, 60, "Reversed"), ("A", 2, 40, None), ("A", 3, -40, None)],
        *[("by number", 4, 60, "Reversed"), ("by number", 4, -20, None), ("by number", 5, 1, None)],
        *[("once", None, 7, "Reversed"), ("once", None, 9, None), *[("once", None, -7, None)] * 2],
        *[("its own", 6, 50, "Reversed"), ("its own", 7, 54, None), ("its own", 7, -50, None)],
    ]
    result = workspace.tried(lines("order_id,charge_id,amount,charge_status", rows)).dry_run_result
    assert result.charged == {None: 0 + 1 + 2 + 4}
    assert dry_run_facts.facts(result)["Orders"] == "1 of 4 match a stored order"


@pytest.mark.slow
def test_a_charge_goes_to_its_clients_order_and_moves_no_now(workspace):
    orders = "order_id,client_id,promised_date,ship_date\n1,{},2026-03-02,2026-03-04"
    workspace.add(orders.format("A"))
    workspace.add(lines(HEADER, [(1, 1, "2026-06-01", 10, "Late")]))
    workspace.add(orders.format("B"), answers={"other_client": "separate"})
    workspace.add(lines(HEADER, [(1, 1, "2026-06-01", 7, "Late")]), answers={"whose_orders": "B"})
    workspace.refresh()
    assert {row["client_id"]: row["charged"] for row in workspace.report("fines")} == {
        "A": 10,
        "B": 7,
    }
    assert str(workspace.gateway().now.date()) == "2026-03-04"


@pytest.mark.slow
def test_a_database_gives_each_orders_charges_whole(workspace):
    with databases.made("sqlite", workspace) as database:
        database.run("""create table fined (charge_id, order_id, charge_date, amount);
            insert into fined values (1, 'A', '2026-03-02', -10), (2, 'A', '2026-03-02', -5),
                (1, 'B', '2026-03-02', -10), (3, 'C', '2026-03-03', -9)""")
        database.source("select * from fined")
        workspace.refresh()
        database.run("delete from fined where charge_id in (2, 3)")
        workspace.refresh()
        assert workspace.run("source", "answer", "wms", "missing_orders=deleted").returncode == 0
        workspace.refresh()
    charged = {row["order_id"]: row["charged"] for row in workspace.report("fines")}
    assert charged == {"A": 10, "B": 10}
