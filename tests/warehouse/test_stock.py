from collections import Counter
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.workspaces import column, lines, pick

DAY = date(2026, 3, 31)
STOCK = "variant_id,shop_id,snapshot_date,current_stock_qty"
SALES = "organization_id,variant_id,sale_date,quantity"


def ago(days):
    return DAY - timedelta(days)


def signals(workspace, key="variant_id"):
    return {row[key]: row for row in workspace.model("stock_signals")}


def test_sizes_multiply_neither_stock_nor_forecast(workspace):
    workspace.add(
        lines(
            STOCK + ",size_taxonomy_id,days_of_supply",
            [("V", "S", DAY, 10, size, n + 4) for n, size in enumerate("SML")],
        )
    )
    forecasts = [("V", "S", size, ago(-n), "daily", 1, 0.8) for size in "SML" for n in range(33)]
    header = (
        "variant_id,shop_id,size_taxonomy_id,forecast_date,granularity,quantity,forecast_confidence"
    )
    workspace.add(lines(header, [*forecasts, ("V", "S", "S", ago(-7), "weekly", 500, 0.1)]))
    kpis = [("V", "S", ago(1), "S", 40), ("V", "S", ago(1), "M", 50), ("V", "S", ago(-1), "S", 9)]
    workspace.add(lines("variant_id,shop_id,snapshot_date,size_taxonomy_id,gross_margin_pct", kpis))
    workspace.refresh()
    (row,) = workspace.model("decision_context")
    assert pick(
        row, "current_stock", "days_of_cover", "forecast_30d", "forecast_source", "gross_margin_pct"
    ) == (30, 4, 90, "file", 45)
    assert (row["forecast_confidence"], row["sell_through_30d"], row["aged_stock_flag"]) == (
        approx(0.8),
        None,
        False,
    )


def test_a_corrected_count_replaces_the_day_and_keeps_its_first_time(workspace):
    workspace.add(
        lines(
            STOCK + ",size_taxonomy_id",
            [("V", "S", DAY, 4, "M"), ("V", "S", DAY, 6, "M"), ("V", "S", ago(90), 1, "M")],
        )
    )
    workspace.refresh()
    (first,) = workspace.model("decision_context")
    workspace.add(lines(STOCK, [("V", "S", DAY, 7)]))
    workspace.refresh()
    (second,) = workspace.model("decision_context")
    assert (first["current_stock"], second["current_stock"]) == (10, 7)
    assert second["created_at"] == first["created_at"] < second["updated_at"]


def test_days_that_sales_do_not_cover_are_not_days_without_sales(workspace):
    spans = {"whole": range(120), "stale": range(7, 120), "one week": range(7)}
    sales = [(name, "V", ago(n), 2) for name, days in spans.items() for n in days]
    sales += [("weekly", "V", ago(7 * n), 14) for n in range(3)]
    sales += [("returns", "V", ago(n), units) for n in range(60) for units in (3, -1)]
    sales += [("new", "V", ago(n), 2) for n in range(10)] + [("new", "old", ago(200), 1)]
    workspace.add(lines(SALES, sales))
    names = {row[0] for row in sales}
    workspace.add(
        lines(
            "organization_id,variant_id,snapshot_date,current_stock_qty",
            [(name, "V", DAY, 60) for name in names],
        )
    )
    workspace.refresh()
    found = signals(workspace, "organization_id")
    assert column(found, "daily_demand") == dict.fromkeys(names, approx(2))
    assert {found[name]["days_of_cover"] for name in names - {"new"}} == {30}
    assert found["whole"]["forecast_confidence"] == 1
    context = {row["organization_id"]: row for row in workspace.model("decision_context")}
    assert context["whole"]["sell_through_90d"] == 0.75
    assert pick(context["stale"], "sell_through_7d", "sell_through_30d") == (approx(14 / 74), 0.5)


def test_the_forecast_uses_nothing_after_the_count(workspace):
    workspace.add(
        lines(SALES, [("default", "V", ago(n), 1 if n >= 0 else 500) for n in range(-20, 60)])
    )
    workspace.add(
        lines("variant_id,snapshot_date,current_stock_qty", [("V", ago(1), 9), ("V", DAY, 9)])
    )
    workspace.refresh()
    assert [row["forecast_30d"] for row in workspace.model("decision_context")] == [30, 30]


def test_statuses(workspace):
    rows = [
        ("never sold", 0, None, None, None),
        ("unknown pace", 5, None, None, None),
        ("out", 0, None, ago(3), None),
        ("long gone", 0, None, ago(90), None),
        ("aged", 5, 5, ago(90), None),
        ("at risk", 13, 13, ago(89), None),
        ("reorder", 14, 14, None, None),
        ("on its way", 5, 5, None, 16),
        ("ok", 120, 120, None, None),
        ("excess", 121, 121, None, None),
        ("negative", -2, None, None, None),
    ]
    header = "variant_id,current_stock_qty,days_of_supply,last_sale_date,on_order_qty"
    workspace.add(lines(header, rows), constants={"snapshot_date": str(DAY)})
    workspace.refresh()
    found = signals(workspace)
    assert column(found, "status") == {
        "never sold": "no_signal",
        "unknown pace": "no_signal",
        "out": "stocked_out",
        "long gone": "no_signal",
        "aged": "aged",
        "at risk": "at_risk",
        "reorder": "reorder",
        "on its way": "at_risk",
        "ok": "ok",
        "excess": "excess",
        "negative": "no_signal",
    }
    assert pick(found["at risk"], "target", "restock_qty", "stockout_date") == (44, 30, ago(-13))
    assert "Lead time 14 days, assumed" in found["at risk"]["reason"]
    assert workspace.checks() == {"freshness": 1, "negative_current_stock": 1}


def test_spare_stock_moves_before_more_is_ordered(workspace):
    rows = [
        ("V", "empty", DAY, 0, 10, None, ago(1)),
        ("V", "low", DAY, 2, 12, 2, ago(1)),
        ("V", "full", DAY, 20, 5, 400, ago(1)),
    ]
    workspace.add(lines(STOCK + ",target_stock,days_of_supply,last_sale_date", rows))
    workspace.refresh()
    assert [pick(row, "to_shop_id", "quantity") for row in workspace.model("stock_transfers")] == [
        ("empty", 10),
        ("low", 5),
    ]
    assert column(signals(workspace, "shop_id"), "restock_qty") == {"empty": 0, "low": 5, "full": 0}


def test_a_much_smaller_count_and_sales_without_stock_are_warned_of(workspace):
    workspace.add(
        lines(
            STOCK, [(n, "S", ago(1), 1) for n in range(10)] + [(n, "S", DAY, 1) for n in range(7)]
        )
    )
    workspace.add("variant_id,shop_id,sale_date,quantity\nX,S,2026-03-01,1")
    workspace.refresh()
    assert workspace.checks() == {
        "freshness": 1,
        "missing_positions": 3,
        "row_count_drift": 1,
        "sales_gaps": 1,
        "sold_without_stock_row": 1,
    }


POSITION = st.tuples(
    st.integers(-2, 300),
    st.sampled_from([None, 1, 5, 18, 200, 900]),
    st.sampled_from([1, 200]),
    st.sampled_from([None, 0, 7.5, 40]),
)


@pytest.mark.slow
@settings(max_examples=6)
@given(
    st.lists(POSITION, min_size=48, max_size=48),
    st.lists(st.integers(1, 130), min_size=8, max_size=8),
)
def test_transfers_create_no_units_and_markdowns_stay_above_cost(new_workspace, positions, costs):
    workspace = new_workspace()
    rows = [
        (n % 8, n // 8, DAY, stock, cover, ago(age), target)
        for n, (stock, cover, age, target) in enumerate(positions)
    ]
    workspace.add(lines(STOCK + ",days_of_supply,last_sale_date,target_stock", rows))
    workspace.add(
        lines("variant_id,unit_cost,unit_price", [(n, cost, 99.5) for n, cost in enumerate(costs)])
    )
    workspace.refresh()
    sent, received = Counter(), Counter()
    for move in workspace.model("stock_transfers"):
        assert move["quantity"] > 0
        sent[move["variant_id"], move["from_shop_id"]] += move["quantity"]
        received[move["variant_id"], move["to_shop_id"]] += move["quantity"]
    for row in workspace.model("stock_signals"):
        position = pick(row, "variant_id", "shop_id")
        assert (sent[position], received[position]) == pick(
            row, "transfer_out_qty", "transfer_in_qty"
        )
        assert not sent[position] or row["current_stock"] - sent[position] >= (row["target"] or 0)
        assert not received[position] or row["available"] + received[position] <= row["target"]
        if row["markdown_pct"]:
            assert row["markdown_pct"] <= 70
            assert 99.5 * (1 - row["markdown_pct"] / 100) >= costs[int(row["variant_id"])]
        assert all(0 <= row[f"{work}_score"] <= 1 for work in ("restock", "rebalance", "markdown"))


def test_odd_rows_give_sane_signals(workspace):
    rows = [("residue", 50, "5.55E-17", None), ("owed", 1, 99999999, -30)]
    rows += [("fractions", units, None, None) for units in (0.1, 0.2, -0.3)]
    workspace.add(
        lines("variant_id,current_stock_qty,days_of_supply,on_order_qty", rows),
        constants={"snapshot_date": str(DAY)},
    )
    workspace.refresh()
    found = signals(workspace)
    assert (
        found["residue"]["daily_demand"],
        found["owed"]["stockout_date"],
        found["fractions"]["current_stock"],
    ) == (None, DAY, 0)


def count(shop, stock, **more):
    position = {"organization_id": "O", "variant_id": "V", "shop_id": shop}
    units = {"current_stock_qty": stock, "unavailable_qty": 0, "expired_qty": 0}
    return position | {"snapshot_date": DAY} | units | more


@pytest.mark.parametrize(("stock", "marked_down"), [(150, 0), (200, 130)])
def test_an_excess_that_the_move_cures_is_not_marked_down(run_model, stock, marked_down):
    # At one a day, more than 120 is an excess. 40 are moved, and 30 are its own target.
    counts = [
        count("full", stock, days_of_supply=stock, target_stock=30),
        count("short", 1, days_of_supply=1, target_stock=41),
    ]
    rows = run_model("int_stock_actions", stg_stock_counts=counts)
    (full,) = [row for row in rows if row["shop_id"] == "full"]
    assert pick(full, "status", "transfer_out_qty", "markdown_qty") == ("excess", 40, marked_down)


def test_the_shop_that_runs_out_first_is_served_first_and_small_moves_are_left_out(run_model):
    product = {"organization_id": "O", "variant_id": "V", "serves_shops": False}
    short = product | {"is_short": True, "surplus": 0, "available": 0}
    positions = [
        product | {"shop_id": "full", "surplus": 12},
        short | {"shop_id": "later", "target": 10, "days_left": 5},
        short | {"shop_id": "sooner", "target": 10, "days_left": 1},
    ]
    moves = run_model("stock_transfers", {"stock": {"min_move_qty": 3}}, int_stock_status=positions)
    assert [pick(row, "to_shop_id", "quantity") for row in moves] == [("sooner", 10)]
    moves = run_model("stock_transfers", {"stock": {"min_move_qty": 2}}, int_stock_status=positions)
    assert [pick(row, "to_shop_id", "quantity") for row in moves] == [("later", 2), ("sooner", 10)]
