"""Every measure keeps what its fact view declares. New measures are found by themselves."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from tests.workspaces import as_dicts
from warehouse import reports, selection, sql_files
from warehouse.metrics import FACTS, MEASURES, inbound
from warehouse.metrics.columns import MONEY
from warehouse.metrics.measures import Measure
from warehouse.metrics.results import RESULTS
from warehouse.metrics.service import ORDERS
from warehouse.reports.kinds import Summary
from warehouse.selection import Selection
from workspace.directions import Direction

each_fact = pytest.mark.parametrize("fact", FACTS, ids=lambda fact: fact.view)


def summary_of(fact, measures):
    return Summary("test", fact, None, columns=" ".join(each.name for each in measures))


def rows_of(gateway, report, *by):
    return as_dicts(gateway.query(*selection.as_sql(gateway, report, Selection(), by)))


def is_additive(measure):
    """A plain count or sum. An order may be in several groups, so not a count of distinct ones."""
    return re.match(r"(count|sum)\(", measure.sql) and not re.search("distinct|/", measure.sql)


def sums(rows, measures):
    found = Counter()
    for row in rows:
        for each in measures:
            found[each.name, row.get("currency")] += float(row[each.name] or 0)
    return found


@each_fact
def test_every_additive_measure_sums_to_its_total_under_every_dimension(sample_workspace, fact):
    gateway, additive = sample_workspace.gateway(), list(filter(is_additive, fact.measures))
    if fact in (inbound.SUPPLIERS, inbound.RECEIPTS):
        gateway = gateway.facing(Direction.INBOUND)
    # The total has all the measures, so that each one's SQL is run.
    total = sums(rows_of(gateway, summary_of(fact, fact.measures)), additive)
    assert any(total.values())
    report = summary_of(fact, additive)
    for dimension in report.groupings(gateway.dimensions):
        split = sums(rows_of(gateway, report, dimension), additive)
        assert split == pytest.approx(total), dimension


@each_fact
def test_a_measure_is_declared_once(fact):
    names = [each.name for each in [*fact.measures, *RESULTS]]
    assert len(names) == len(set(names))
    for measure in fact.measures:
        assert measure.sql
        assert replace(MEASURES[measure.name], sql=measure.sql) == measure


@each_fact
def test_no_join_lends_a_column_that_its_fact_view_has_itself(sample_workspace, fact):
    """A report would get both, and name the one or the other by chance."""
    own = sample_workspace.gateway().query(f"from {fact.view}").columns
    assert [name for name in own if fact.join_for(name)] == []


def test_a_new_amount_is_one_entry_and_is_split_by_currency(workspace):
    workspace.add("order_id,order_value,currency\n1,10,EUR\n2,30,EUR\n3,5,USD")
    workspace.refresh()
    largest = Measure("largest", MONEY, "Largest", "The largest order", sql="max(order_value)")
    fact = replace(ORDERS, measures=[*ORDERS.measures, largest])
    report = Summary("test", fact, None, "currency", columns="orders largest")
    assert rows_of(workspace.gateway(), report) == [
        {"currency": "EUR", "orders": 2, "largest": 30},
        {"currency": "USD", "orders": 1, "largest": 5},
    ]


@pytest.mark.parametrize(
    ("name", "by", "joined"),
    [
        ("placed", [], set()),
        ("otif", [], {"mart_client_terms", "mart_miss_reasons"}),
        ("otif", ["party"], {"mart_client_terms", "mart_miss_reasons"}),
        (
            "revenue",
            ["carrier"],
            {"mart_order_channels", "mart_order_dimensions", "mart_order_refunds"},
        ),
    ],
)
def test_a_report_joins_only_what_it_uses(sample_workspace, name, by, joined):
    text, _, _ = selection.as_sql(sample_workspace.gateway(), reports.get(name), Selection(), by)
    assert set(sql_files.tables_in(text)) == {"mart_service", *joined}
