"""How returns are stored and merged."""

import pytest

from etl.intake import stored_returns
from etl.questions import Unanswered
from etl.store import damage, kept_columns, removal
from tests.databases import on_sqlite
from tests.workspaces import as_dicts, lines, pick
from warehouse import sql

NUMBERED = "order_id,return_id,variant_id,quantity,return_date\n"
UNNUMBERED = "order_id,variant_id,quantity,return_date\n"
LINES = "order_id,client_id,order_date,variant_id,units_ordered,unit_price\n"
UNITS = "order_id, variant_id, sum(abs(quantity))"


def test_a_return_with_a_number_is_replaced_whole(workspace):
    workspace.add(NUMBERED + "1,R1,cap,2,2026-03-05\n1,R1,hat,1,2026-03-05", "returns")
    workspace.add(NUMBERED + "1,R1,cap,3,2026-03-06\n1,R2,cap,1,2026-03-06", "returns")
    assert workspace.merged("returns", UNITS) == [("1", "cap", 4)]


def test_a_corrected_product_keeps_its_refund_and_an_older_export_only_adds(workspace):
    header = NUMBERED.replace("\n", ",refunded_amount\n")
    workspace.add(header + "1,R1,cap,3,2026-03-10,6\n2,R2,cap,1,2026-03-17,2", "returns")
    workspace.add(header + "1,R1,hat,3,2026-03-10,", "returns")
    workspace.add(header + "2,R2,cap,1,2026-03-17,\n4,R4,cap,1,2026-03-20,1", "returns")
    older = workspace.add(header + "3,R0,cap,1,2026-03-08,\n2,R2,pen,9,2026-03-17,9", "returns")
    assert "older export" in str(older.record.warnings)
    assert workspace.merged("returns", f"{UNITS}, sum(refunded_amount)") == [
        ("1", "hat", 3, 6),
        ("2", "cap", 1, 2),
        ("3", "cap", 1, None),
        ("4", "cap", 1, 1),
    ]


def test_equal_rows_add_up_within_a_file_and_an_overlapping_one_counts_nothing_twice(workspace):
    twice = "1,cap,1,2026-03-05\n1,cap,1,2026-03-05\n"
    workspace.add(UNNUMBERED + twice, "returns")
    later = workspace.add(UNNUMBERED + twice + "1,cap,-5,2026-03-09", "returns")
    assert later.counts == {"returns": (1, 2)}
    assert workspace.merged("returns", UNITS) == [("1", "cap", 7)]
    removal.remove(workspace.log, later.import_id)
    assert workspace.merged("returns", UNITS) == [("1", "cap", 2)]


@pytest.mark.parametrize("step", [1, -1])
def test_a_list_of_refunds_and_one_of_products_complete_each_other(workspace, step):
    products = NUMBERED + "1,R1,cap,2,2026-03-05\n1,R1,hat,1,2026-03-05"
    refunds = "order_id,return_id,refunded_amount,return_reason\n1,R1,30,Damaged"
    for content in [products, refunds][::step]:
        workspace.add(content, "returns")
    sums = "return_reason, count(*), sum(quantity), sum(refunded_amount)"
    assert workspace.merged("returns", sums) == [("Damaged", 2, 3, 30)]


@pytest.mark.parametrize(
    ("amounts", "refunded"),
    [([45, 45, 30, 30, 20, 20], 95), ([20] * 6, 120), ([45, 45, 30, 30, 20, 5], 175)],
)
def test_a_refund_that_is_repeated_on_each_product_counts_once(workspace, amounts, refunded):
    rows = [(n // 2, f"R{n // 2}", "ab"[n % 2], 1, amount) for n, amount in enumerate(amounts)]
    workspace.add(lines("order_id,return_id,variant_id,quantity,refunded_amount", rows), "returns")
    assert workspace.merged("returns", "sum(refunded_amount)") == [(refunded,)]


@pytest.mark.parametrize(
    ("columns", "rows", "returned"),
    [
        ("Quantity,Return Date", "1,1,\n2,1,2026-03-14\n3,1,", ["2"]),
        ("Return Qty,Return Date", "1,1,\n2,1,2026-03-14\n3,0,", ["1", "2"]),
        ("Quantity,Return Date", "1,1,\n2,1,2026-03-14\n3,1,2026-03-15", ["1", "2", "3"]),
        ("Quantity,Return Reason", "1,1,\n2,1,Size\n3,1,", ["1", "2", "3"]),
    ],
)
def test_orders_that_did_not_come_back_are_no_returns(workspace, columns, rows, returned):
    stored = workspace.stored(f"Order No,{columns}\n{rows}", "returns")
    assert [row["order_id"] for row in stored] == returned


def test_two_clients_with_the_same_numbers_keep_their_own_returns(workspace):
    workspace.add(LINES + "1,A,2026-03-01,cap,5,1")
    workspace.add(LINES + "1,B,2026-03-01,cap,5,1", answers={"other_client": "separate"})
    workspace.add("order_id,client_id,return_id,quantity\n1,A,R1,1\n1,B,R1,2", "returns")
    without_client = "order_id,return_id,quantity\n1,R1,3"
    with pytest.raises(Unanswered):
        workspace.add(without_client, "returns")
    workspace.add(without_client, "returns", answers={"whose_orders": "B"})
    assert workspace.merged("returns", "client_id, sum(quantity)") == [("A", 1), ("B", 3)]


def test_returns_among_orders_are_stored_once_and_a_cancelled_one_is_taken_back(workspace):
    header = LINES.replace("\n", ",order_status\n")
    first = "1,A,2026-03-01,cap,5,2,Shipped\n1,A,2026-03-04,cap,-1,2,Shipped\n"
    workspace.add(header + first + "R,A,2026-03-05,hat,-2,3,Open")
    workspace.add(header + first + "R,A,2026-03-05,hat,-2,3,Cancelled")
    workspace.add(header + "1,A,2026-03-09,cap,-2,2,Shipped")
    sums = workspace.merged("returns", f"{UNITS}, sum(abs(refunded_amount))")
    assert sums == [("1", "cap", 3, 6), ("R", "hat", 0, 0)]
    assert workspace.merged("order_lines", "order_id, units_ordered") == [("1", 5)]


@pytest.mark.parametrize(("kind", "units"), [("Credit Memo", 3), ("", -3)])
def test_a_return_among_orders_has_its_reason(workspace, kind, units):
    workspace.add(f"""
        Document Type,Order No,Order Date,Item,Quantity,Return Reason
        {kind and "Invoice"},1,2026-03-01,cap,10,
        {kind},CM1,2026-03-05,cap,{units},Damaged""")
    assert workspace.merged("returns", "order_id, return_reason") == [("CM1", "Damaged")]
    assert workspace.merged("orders", "order_id") == [("1",)]


def as_of_format_2(workspace, export, column, **options):
    """Stores an export as format 2 did, which kept its negative rows among the others."""
    workspace.add(export.replace(",-", ",777"), "orders", **options)
    record = workspace.log.imports()[-1]
    with workspace.home.scratch() as draft:
        revised = record.revised(version=2, revision=1)
        for name, (fields, rows) in workspace.log.tables(record).items():
            if column in fields:
                negative = f"if({column} > 999, -({column} % 10), {column})"
                rows = f"select * replace ({negative} as {column}) {rows}"
            sql.write_parquet(sql.connect(), rows, draft / revised.file_of(name))
        workspace.log.revise(revised, draft)


def test_the_negative_lines_that_format_2_stored_become_returns_once(workspace):
    export = LINES + "1,A,2026-03-01,cap,5,2\n1,A,2026-03-04,cap,-4,2\nR,A,2026-03-05,hat,-5,3"
    as_of_format_2(workspace, export, "units_ordered")
    stored_returns.set_apart(workspace.log)
    assert workspace.merged("orders", "order_id") == [("1",)]
    assert workspace.merged("order_lines", "units_ordered") == [(5,)]
    returned = [("1", "cap", 4), ("R", "hat", 5)]
    assert workspace.merged("returns", UNITS) == returned
    workspace.add(export + "\n2,A,2026-03-06,cap,1,2")
    assert workspace.merged("returns", UNITS) == returned
    assert workspace.log.imports()[0].revision == 2


def test_all_that_format_2_stored_of_a_return_is_kept_until_its_column_is_deleted(workspace):
    export = "order_id,carrier,variant_id,units_ordered,Why\n1,DPD,cap,5,\nR,UPS,hat,-5,Too small"
    as_of_format_2(workspace, export, "units_ordered", kept={"Why": ""})
    stored_returns.set_apart(workspace.log)

    def former_rows():
        (record,) = workspace.log.imports()
        return as_dicts(sql.connect().sql(workspace.log.rows(record, "former_rows")))

    assert [pick(row, "carrier", "kept_why") for row in former_rows()] == [("UPS", "Too small")]
    kept_columns.delete(workspace.log, "why")
    assert "Too small" not in str(former_rows()) and not damage.found(workspace.log)


@on_sqlite
def test_a_pull_of_orders_brings_changes_and_takes_back_their_returns(database, workspace):
    database.run("""create table sold (order_id, order_date, variant_id, units_ordered);
        insert into sold values ('1', '2026-03-01', 'cap', 5), ('1', '2026-03-04', 'cap', -1)""")
    database.source("select * from sold", "--as", "orders")
    database.run("insert into sold values ('R', '2026-03-05', 'hat', -2)")
    database.pull()
    assert workspace.merged("returns", UNITS) == [("1", "cap", 1), ("R", "hat", 2)]
    database.run("delete from sold where units_ordered = -1")
    database.pull()
    assert workspace.merged("returns", UNITS) == [("R", "hat", 2)]


@pytest.mark.slow
@on_sqlite
def test_a_source_of_returns_is_followed_and_asked_about_those_that_vanish(database, workspace):
    # The orders are of one day, so only the returns' dates show how far back the query reaches.
    orders = [(n, "2026-03-01", "2026-03-02") for n in (1, 2, 10)]
    workspace.add(lines("order_id,order_date,ship_date", orders))
    database.run("""create table back (order_id, return_id, quantity, return_date);
        insert into back values ('1', 'R1', 1, '2026-03-04'), ('1', 'R2', 2, '2026-03-05'),
            ('10', 'R3', 4, '2026-03-15'), ('2', 'too old', 16, '2026-03-03')""")
    database.source("select * from back", "--as", "returns")
    database.run("delete from back where return_id <> 'R1'; update back set quantity = 8")
    workspace.refresh()
    assert workspace.total("returns")["returned_units"] == 8 + 4 + 16
    assert workspace.run("source", "answer", "wms", "missing_orders=deleted").returncode == 0
    workspace.refresh()
    assert workspace.total("returns")["returned_units"] == 8 + 16
    assert workspace.total("placed")["orders"] == 3
