import pytest

from warehouse.reports import REPORTS

DATED = [name for name, report in REPORTS.items() if not report.needs_period_before]


@pytest.mark.parametrize("name", DATED)
def test_every_report_can_be_split_by_week_and_a_dimension(sample_desk, name):
    dimension = "organization_id" if not REPORTS[name].is_about_orders else "channel"
    where = {} if dimension == "organization_id" else {"client_id": "C08", "site_id": "POZ"}
    for row in sample_desk.report(name, "week", dimension, **where)[:1]:
        assert next(iter(row)) == "period"
        assert row["period"].weekday() == 0
        assert dimension in row
        assert not {"segment", "whole", "order_key"} & set(row)


@pytest.mark.parametrize("by", ["month", "carrier", "channel", "outcome"])
def test_groups_add_up_to_the_total_and_to_the_rows_behind_it(sample_desk, by):
    groups, total = sample_desk.report("otif", by), sample_desk.total("otif")
    assert sum(row["orders"] for row in groups) == total["orders"] == 20_000
    assert sum(row["late"] for row in groups) == len(sample_desk.report("orders", outcome="late"))
