"""No inbound order changes an outbound figure, whether it comes from a file or a database."""

from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.databases import on_sqlite
from tests.workspaces import lines, pick, rounded
from warehouse import reports, sql_files

pytestmark = pytest.mark.slow

OUTBOUND = """
    order_id,client_id,site_id,variant_id,units_ordered,units_picked,unit_price,order_status,order_date,promised_date,ship_date
    1,A,W,nut,5,5,2,Shipped,2026-03-01,2026-03-02,2026-03-02
    2,A,W,nut,5,4,2,Shipped,2026-03-01,2026-03-02,2026-03-04
    3,B,W,bolt,5,,2,Open,2026-03-01,2026-03-02,
    4,B,W,bolt,5,,2,Open,2026-03-03,2026-03-20,
    5,,W,bolt,5,,2,Open,2026-03-03,,"""
LATER_DAY = st.integers(0, 400).map(lambda days: date(2026, 3, 5) + timedelta(days))
FIELDS = {
    "client_id": st.sampled_from(["A", "B", "C", None]),
    "site_id": st.sampled_from(["W", "Dock"]),
    "supplier_id": st.sampled_from(["S", "T"]),
    "variant_id": st.sampled_from(["nut", "bolt", "new"]),
    "units_ordered": st.integers(1, 9),
    "units_received": st.integers(0, 9),
    "unit_cost": st.integers(1, 9),
    "order_status": st.sampled_from(["OPEN", "Cancelled", "shipped", "Odd"]),
    "order_date": LATER_DAY,
    "promised_delivery_date": LATER_DAY,
    "delivered_date": st.none() | LATER_DAY,
    "put_away_at": st.none() | LATER_DAY,
}


@st.composite
def inbound_files(draw):
    names = [name for name in FIELDS if draw(st.integers(0, 3))]
    numbers = draw(st.sets(st.integers(1, 7), min_size=3))
    rows = [[number, *(draw(FIELDS[name]) for name in names)] for number in sorted(numbers)]
    return lines(",".join(["order_id", *names]), rows)


def fill(workspace):
    workspace.set(sla=[{"ship_within_days": 1}])
    workspace.add(OUTBOUND)
    workspace.refresh()


def outbound_figures(workspace):
    names = [name for name, each in reports.REPORTS.items() if each.is_about_orders]
    figures = {name: workspace.report(name) for name in names if not reports.get(name).direction}
    figures |= {f"model {name}": workspace.model(name) for name in sql_files.exported_models()}
    return rounded(figures), workspace.gateway().now


@settings(max_examples=8)
@given(st.lists(inbound_files(), min_size=1, max_size=2))
def test_adding_any_inbound_orders_changes_no_outbound_figure(new_workspace, files):
    workspace = new_workspace(partition_orders=3)
    fill(workspace)
    before = outbound_figures(workspace)
    for file in files:
        workspace.add(file, "inbound", answers={"other_client": "separate", "behind": "undo"})
    workspace.refresh()
    assert workspace.total("otif", direction="inbound")["orders"] >= 3
    assert outbound_figures(workspace) == before


@on_sqlite
def test_an_order_that_a_source_of_inbound_deletes_stays_among_the_outbound(database, workspace):
    fill(workspace)
    database.run("""
        create table bought (order_id, order_date, promised_delivery_date, delivered_date);
        insert into bought values
            ('1', '2026-04-01', '2026-04-05', '2026-04-05'),
            ('2', '2026-04-08', '2026-04-09', null),
            ('3', '2026-04-08', '2026-04-09', null)""")
    database.source("select * from bought", "--as", "inbound")
    database.run("delete from bought where order_id = '2'")
    database.run("update bought set delivered_date = '2026-04-11' where order_id = '3'")
    workspace.refresh()
    assert workspace.run("source", "answer", "wms", "missing_orders=deleted").returncode == 0
    workspace.refresh()
    inbound = workspace.report("orders", direction="inbound")
    assert {pick(row, "order_id", "outcome") for row in inbound} == {
        ("1", "on_time"),
        ("3", "late"),
    }
    assert list(workspace.by_order()) == ["1", "2", "3", "4", "5"]
    assert workspace.gateway().now.date() == date(2026, 3, 4)


@on_sqlite
def test_a_receipt_that_its_source_corrects_or_deletes_counts_as_it_is_now(database, workspace):
    workspace.add(
        "order_id,variant_id,units_ordered,promised_delivery_date\n1,nut,10,2026-04-05", "inbound"
    )
    database.run("""
        create table arrived (order_id, variant_id, units_received, delivered_date);
        insert into arrived values ('1', 'nut', 4, '2026-04-01'), ('1', 'nut', 6, '2026-04-09')""")
    database.source("select * from arrived", "--as", "inbound")
    database.run("delete from arrived where units_received = 6")
    workspace.refresh()
    (line,) = workspace.report("order_lines", direction="inbound")
    assert pick(line, "units_picked", "line_outcome") == (4, "on_time")
