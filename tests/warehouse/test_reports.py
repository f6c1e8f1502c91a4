from datetime import date

import pytest

from etl import sample
from etl.store.records import Summed
from tests.workspaces import odd_stock
from warehouse import catalogue, selection
from warehouse.metrics import MEASURES
from warehouse.metrics.columns import Unit
from warehouse.reports import REPORTS

UNITS_BY_ENDING = {"pct": Unit.PERCENT, "pts": Unit.POINTS, "hrs": Unit.HOURS}


def fill(workspace):
    for file in [*sample.write(workspace.folder, today=date(2026, 3, 20)), *odd_stock("C01")]:
        is_orders = getattr(file, "stem", None) == "orders"
        workspace.add(file, summed={"Freight": Summed()} if is_orders else {})
    workspace.add("order_id,client_id,site_id,order_date\nno promise,C01,LEJ,2026-03-02")
    workspace.set(sla=[{"ship_within_days": 1}])
    workspace.set(terms=[{"fine_pct": 3}])
    workspace.run("purchase", "place", "--supplier", "Oakline")
    snoozed = workspace.report("today", site_id="LEJ")[0]["order_id"]
    workspace.run("note", snoozed, "--snooze-until", "2199-01-01")


@pytest.fixture(scope="module")
def full_workspace(made_once):
    """The sample, odd stock and a snooze, so that no report is empty."""
    return made_once("every_report", fill)


@pytest.mark.parametrize("name", [name for name in REPORTS if name != "hotspots"])
def test_every_report_has_rows_when_it_is_split_and_filtered(full_workspace, name):
    report = REPORTS[name]
    by, where = ["organization_id"], {}
    if name == "contract":
        by = ["measure"]
    elif name == "purchase_orders":
        by = ["supplier_id"]
    elif report.is_about_orders:
        by, where = ["channel"], {"site_id": "LEJ"}
    # A slowdown shows only over weeks, and these compare two periods of their own.
    if not (report.needs_period_before or name == "slowdowns"):
        by = ["week", *by]
    rows = full_workspace.report(name, *by, **where)
    assert rows
    assert list(rows[0])[: len(by)] == ["period" if each == "week" else each for each in by]
    assert all(row["period"].weekday() == 0 for row in rows if "week" in by)
    assert not {"segment", "outer_segment", "order_key"} & set(rows[0])


@pytest.mark.parametrize("name", REPORTS)
def test_every_column_and_dimension_of_a_report_is_in_the_catalogue(sample_workspace, name):
    columns = [*selection.run(sample_workspace.gateway(), name).columns, *REPORTS[name].groupings()]
    known = {*catalogue.COLUMNS, "freight", "freight__currency"}
    assert [column for column in columns if column not in known] == []


def test_a_names_ending_tells_its_unit_and_measures_name_only_measures():
    for name, column in catalogue.COLUMNS.items():
        assert UNITS_BY_ENDING.get(name.rpartition("_")[2], column.unit) is column.unit, name
    named = {each for measure in MEASURES.values() for each in (measure.rests_on, measure.target)}
    assert named - {None} <= MEASURES.keys()


@pytest.mark.parametrize("by", ["month", "carrier", "channel", "outcome"])
def test_groups_add_up_to_the_total_and_to_the_rows_behind_it(sample_workspace, by):
    groups, total = sample_workspace.report("otif", by), sample_workspace.total("otif")
    assert sum(row["orders"] for row in groups) == total["orders"] == 20_000
    assert sum(row["late"] for row in groups) == len(
        sample_workspace.report("orders", outcome="late")
    )
