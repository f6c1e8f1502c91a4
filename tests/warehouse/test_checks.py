"""Each check finds its fault, and nothing in data without it."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from tests.workspaces import ROOT, lines, refused
from warehouse import sql_files
from workspace.fingerprints import fingerprint_of

TODAY = date.today()
STOCK = "variant_id,snapshot_date,current_stock_qty"
COUNT = f"{STOCK}\nV,{TODAY},5"
HISTORY = "order_id,event_ts,state\nA,2026-03-02 10:00,Shipped"
# For each check: the files that are right, and one more that brings the fault.
WARNINGS = {
    "codes_without_order": (["order_id,carrier\nA,x"], "order_id,code\nA,X\nB,X"),
    "dates_differ_from_events": ([HISTORY], "order_id,ship_date\nA,2026-03-03"),
    "freshness": ([], f"{STOCK}\nV,{TODAY - timedelta(9)},5"),
    "future_dates": ([HISTORY], f"order_id,ship_date\nB,{TODAY + timedelta(9)}"),
    "negative_current_stock": ([COUNT], f"{STOCK}\nW,{TODAY},-1"),
    "negative_days_of_cover": ([COUNT], f"{STOCK},days_of_supply\nW,{TODAY},1,-3"),
    "negative_forecast_30d": (
        [COUNT],
        f"variant_id,forecast_date,quantity\nV,{TODAY + timedelta(1)},-2",
    ),
    "out_of_sequence": ([HISTORY], "order_id,order_date,ship_date\nB,2026-03-05,2026-03-04"),
    "row_count_drift": (
        [COUNT],
        f"{STOCK}\nV,{TODAY - timedelta(1)},5\nW,{TODAY - timedelta(1)},5",
    ),
    "sold_without_stock_row": ([COUNT], f"variant_id,sale_date,quantity\nW,{TODAY},1"),
}
# No file can bring these about, so each comes with a fault in the model that it guards.
ERRORS = {
    "decision_context_not_empty": "from ({model}) where false",
    "decision_context_pk_unique": "from ({model}) union all from ({model})",
    "decision_context_required_fields": (
        "select * replace (null::boolean as aged_stock_flag) from ({model})"
    ),
}
ALSO_FOUND = {"row_count_drift": ["missing_positions"]}


def built_from(copy_of, files):
    def fill(workspace):
        for text in files:
            workspace.add(text)
        workspace.refresh()

    return copy_of(fingerprint_of(files), fill)


@pytest.mark.parametrize("check", WARNINGS)
def test_a_warning_comes_with_its_fault(copy_of, check):
    right, faulty = WARNINGS[check]
    workspace = built_from(copy_of, right)
    assert workspace.gateway().check_results == []
    workspace.add(faulty)
    workspace.refresh()
    assert workspace.checks() == dict.fromkeys([check, *ALSO_FOUND.get(check, [])], 1)


@pytest.mark.parametrize("check", ERRORS)
def test_an_error_stops_the_refresh_and_leaves_the_last_build_live(copy_of, monkeypatch, check):
    workspace = built_from(copy_of, [COUNT])
    model = sql_files.models()["int_stock_context"]
    faulty = replace(model, text=ERRORS[check].format(model=model.text))
    monkeypatch.setitem(sql_files.models(), model.name, faulty)
    with refused(f"A check failed.*{check}"):
        workspace.refresh()
    assert [row["current_stock"] for row in workspace.model("decision_context")] == [5]


def test_every_check_is_named_by_a_test():
    tests = " ".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    assert [name for name in sql_files.checks() if f'"{name}"' not in tests] == []


def test_a_target_for_nobody_and_more_paid_back_than_charged_are_named(workspace):
    workspace.set(target=[{"client_id": "Acme", "measure": "otif_pct", "target_pct": 90}])
    workspace.add("order_id,client_id\n1,ACME\n2,ACME")
    workspace.add("order_id,charge_id,amount\n1,a,100\n2,b,20\n2,c,-30", "charges")
    workspace.refresh()
    found = workspace.checks()
    assert (found["unused_targets"], found["more_reversed_than_charged"]) == (1, 1)


@pytest.mark.parametrize(
    ("days_ago", "stock", "is_old"),
    [([8, 15, 22], {}, False), ([3, 4, 5], {}, True), ([3, 10], {"stock_fresh_days": 2}, True)],
)
def test_a_count_is_old_a_day_after_the_next_one_is_due(workspace, days_ago, stock, is_old):
    workspace.set(stock=stock)
    workspace.add(lines(STOCK, [("V", TODAY - timedelta(days), 5) for days in days_ago]))
    workspace.refresh()
    assert ("freshness" in workspace.checks()) == is_old
