"""Periods with several figures each, and what an import says about how it read a file."""

from datetime import date

import pytest

from analysis import column_meanings, dry_run_facts
from commands.added import print_added
from etl.build.import_warnings import ImportWarnings
from etl.preview import preview_of
from etl.store.records import ImportConfig
from tests.workspaces import pick
from warehouse import sql

DAY = {"snapshot_date": "2026-03-01"}
PERIODS = {
    "above": "SKU,Jan 2026,,Feb 2026,\n,Qty,Value,Qty,Value\nK1,10,100,20,200",
    "repeated": ",Jan 2026,Jan 2026,Feb 2026,Feb 2026\nSKU,Value,Qty,Value,Qty\nK1,100,10,200,20",
    "with a total": "SKU,2026-01,,2026-02,,Total,\n,Qty,Value,Qty,Value,Qty,Value\n"
    "K1,10,100,20,200,30,300",
    "below": ",Qty,,Value,\nSKU,Jan 2026,Feb 2026,Jan 2026,Feb 2026\nK1,10,20,100,200",
}


@pytest.mark.parametrize("way", PERIODS)
def test_the_units_of_each_period_are_read(workspace, way):
    rows = workspace.stored(PERIODS[way])
    assert [pick(row, "variant_id", "quantity") for row in rows] == [("K1", 10), ("K1", 20)]
    assert list(map(str, workspace.log.imports()[0].notes)) == [
        "Of each period's columns, Qty is read. Left out: Value."
    ]


def test_units_are_told_from_money_in_another_language(workspace):
    rows = "SKU,2026-01,,2026-02,\n,Umsatz,Menge,Umsatz,Menge\nK1,100,10,200,20"
    assert workspace.tried(rows).dry_run_result.units == 30


def test_a_further_month_has_the_same_layout(workspace, capsys):
    workspace.add(PERIODS["above"], mapping={"quantity": ["value"]})
    later = "SKU,Jan 2026,,Feb 2026,,Mar 2026,\n,Qty,Value,Qty,Value,Qty,Value\nK1,10,1,20,2,5,3"
    added = workspace.tried(later)
    assert (added.counts, added.unsure) == ({"sales": (1, 2)}, {})
    print_added(added, ImportConfig())
    assert "quantity = the figures under Jan 2026 to Mar 2026" in capsys.readouterr().out


def test_two_months_become_rows_and_their_total_is_one_row(workspace):
    added = workspace.tried("SKU,Jan 2026,Feb 2026\nK1,1,2\nK2,4,8\nTotal,5,10")
    result = added.dry_run_result
    assert (result.units, result.last_day) == (15, date(2026, 2, 1))
    assert added.warnings == ["Left out as a totals row: 1 row."]


def test_the_parts_of_a_total_are_shown_as_read(workspace, capsys):
    rows = "Date,SKU,Qty,On Hand\n2026-03-01,K1,3,10\n2026-03-01,K1,7,10\n2026-03-01,K2,4,4"
    preview = preview_of(workspace.log, workspace.file(rows, "bins.csv"), ImportConfig())
    assert preview.unused_figures == {}
    assert column_meanings.choices(preview, "Qty")[()] == "Read in place of On Hand"
    print_added(preview.added, ImportConfig())
    printed = capsys.readouterr().out
    assert ("Not stored" in printed, printed.count("adds up")) == (False, 1)
    assert "repeated_totals=add" in printed


def test_keeping_subtotals_outlasts_a_file_without_any(workspace):
    sums = "SKU,Stock\na,3\nb,1\nc,2\nd,4\ne,4"
    workspace.add(sums, constants=DAY, answers={"subtotals": "keep"})
    workspace.add("SKU,Stock\na,3\nb,9", constants={"snapshot_date": "2026-03-02"})
    assert len(workspace.stored(sums, constants={"snapshot_date": "2026-03-03"})) == 5


@pytest.mark.parametrize(
    ("columns", "cells", "reason"),
    [
        ("ship_date", "2026-03-03", "no promised date"),
        ("promised_ship_date", "2026-03-03", "no date of shipping"),
    ],
)
def test_on_time_says_why_it_is_not_known(workspace, columns, cells, reason):
    added = workspace.tried(f"order_id,order_date,{columns}\n1,2026-03-02,{cells}")
    assert dry_run_facts.facts(added.dry_run_result)["On time"] == f"Not known ({reason})"


def test_notes_on_how_a_file_was_read_are_no_warning_of_the_build(workspace):
    rows = "order_id,row_type,total_cents\n1,Invoice,500\n2,Credit Note,200"
    assert len(workspace.add(rows).warnings) == 3
    assert ImportWarnings(sql.connect(), workspace.log, "UTC").check_results() == []
