import random
from collections import Counter

import pytest
from pytest import approx

from analysis import review
from analysis.query_context import QueryContext
from etl import annotations
from tests.pages.running import App
from tests.workspaces import column, lines, pick, refused, rounded
from warehouse import reports
from warehouse.selection import Selection

REASONS = [
    {"name": "Credit hold", "party": "client", "excused": True, "when_state": "credit*"},
    {"name": "Carrier", "party": "carrier", "when_left_on_time": True},
    {"name": "Credit hold", "party": "client", "excused": True, "when_state": "Blocked"},
    {"name": "No stock", "party": "supplier"},
    {"name": "Weather", "excused": True},
]
NET = ("excused", "net_on_time_pct", "net_otif_pct")


def test_a_reason_is_by_hand_else_the_files_else_the_first_rules(workspace):
    workspace.set(reason=REASONS, on_time_basis="delivery")
    header = (
        "order_id,promised_date,promised_delivery_date,ship_date,delivered_date,is_in_full,"
        "order_status,Delay Reason"
    )
    orders = {
        "by hand": (2, 9, "yes", "Delivered", "No stock"),
        "by file": (2, 9, "yes", "Delivered", "no STOCK"),
        "unlisted": (2, 9, "yes", "Delivered", "Strike"),
        "held": (2, 9, "yes", "Delivered", None),
        "blocked": (None, None, None, "Blocked", None),
        "on the road": (2, 9, "yes", "Delivered", None),
        "left late": (3, 9, "yes", "Delivered", None),
        "only short": (2, 4, "no", "Delivered", None),
        "fine": (2, 4, "yes", "Delivered", "Weather"),
    }
    rows = [
        (
            name,
            "2026-03-02",
            "2026-03-04",
            *(day and f"2026-03-0{day}" for day in row[:2]),
            *row[2:],
        )
        for name, row in orders.items()
    ]
    workspace.add(lines(header, rows))
    held = [(name, "2026-03-01", "Credit Hold") for name in ("held", "by file", "fine")]
    workspace.add(lines("order_id,event_ts,state", held))
    workspace.refresh()
    assert workspace.run("note", "by hand", "--reason", "weather").returncode == 0
    assert column(workspace.by_order(), "miss_reason") == {
        "by hand": "Weather",
        "by file": "No stock",
        "unlisted": "Strike",
        "held": "Credit hold",
        "blocked": "Credit hold",
        "on the road": "Carrier",
        **dict.fromkeys(["left late", "only short", "fine"]),
    }
    total = workspace.total("otif")
    assert pick(total, "on_time_pct", "otif_pct") == approx((100 * 2 / 9, 100 / 9))
    assert pick(total, *NET) == approx((3, 100 * 2 / 6, 100 / 6))
    assert workspace.total("otif", party="client")["orders"] == 2

    workspace.user("viewer")
    page = App(workspace, "viewer", "service-level", tab="reasons")
    assert "Net of excused: 16.7%" in page.text and page.cards["OTIF"] == "11.1%"
    assert "8 orders missed**: 2 the client's" in page.text and "2 without a reason" in page.text
    bridge = page.charts[-1]["data"][0]
    assert bridge["text"] == ["11.1%", "+3.7 (2)", "+1.9 (1)", "16.7%"]

    workspace.run("note", "by hand", "--reason", "")
    assert workspace.by_order()["by hand"]["miss_reason"] == "No stock"


def test_one_name_cannot_be_both_excused_and_not(workspace):
    with refused("'rain' differ in party or excused"):
        workspace.set(reason=[{"name": "Rain", "excused": True}, {"name": "rain"}])


def gross_figures(workspace):
    of_reasons = {*NET, "net_in_full_pct", "net_pct", "miss_reason", "party", "is_excused"}
    names = ["orders", "lines", "hotspots", "otif", "scorecard", "otif_drivers"]
    seen = {
        name: workspace.report(name, *([] if name in names[:3] else ["client_id"]))
        for name in names
    }
    assert set(names) < set(reports.REPORTS)
    return {
        name: [{key: row[key] for key in row.keys() - of_reasons} for row in rows]
        for name, rows in rounded(seen).items()
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_reasons_add_up_to_the_misses_and_move_only_the_net_figures(workspace, seed):
    chance = random.Random(seed)
    names = ["Weather", "No stock", "Credit hold"]
    orders = {
        str(number): {
            "client": chance.choice("ABC"),
            "day": chance.choice([5, 9, 10, 10, 10, 12, None]),
            "sent": chance.choice([5, 5, 5, 4]),
            "in_file": chance.choice([*names, "Strike", None, None, None]),
        }
        for number in range(240)
    }
    header = "order_id,client_id,promised_date,ship_date,units_ordered,units_picked"
    rows = [
        (number, client, "2026-03-10", day and f"2026-03-{day:02}", 5, day and sent)
        for number, order in orders.items()
        for client, day, sent, _ in [order.values()]
    ]
    workspace.set(terms=[{"early_days": 2}])
    workspace.add(lines(header, rows))
    workspace.refresh()
    gross = gross_figures(workspace)

    workspace.set(reason=REASONS)
    workspace.add(
        lines("order_id,miss_reason", [(n, order["in_file"]) for n, order in orders.items()])
    )
    workspace.refresh()
    by_hand = {}
    for reason in [*names, "", "Weather"]:
        numbers = chance.sample(sorted(orders), 30)
        named = [annotations.OrderName("default", n, orders[n]["client"]) for n in numbers]
        change = annotations.Change(reason, "a note", "somebody", "2099-01-01")
        annotations.record(workspace.gateway(), named, change, "somebody")
        by_hand |= dict.fromkeys(numbers, reason)
    assert gross_figures(workspace) == gross

    on_time = {n for n, order in orders.items() if order["day"] in (9, 10)}
    otif = {n for n in on_time if orders[n]["sent"] == 5}
    reason_of = {n: by_hand.get(n) or orders[n]["in_file"] for n in orders.keys() - otif}
    excused = {n for n, reason in reason_of.items() if reason in ("Weather", "Credit hold")}
    assert {row["miss_reason"]: row["orders"] for row in workspace.report("reasons")} == Counter(
        reason or "unknown" for reason in reason_of.values()
    )
    assert pick(workspace.total("otif"), "missed_orders", *NET) == approx(
        (
            len(reason_of),
            len(excused),
            100 * len(on_time) / (240 - len(excused - on_time)),
            100 * len(otif) / (240 - len(excused)),
        )
    )
    for row in workspace.report("otif", "client_id"):
        assert row["net_otif_pct"] >= row["otif_pct"]
        assert row["net_on_time_pct"] >= row["on_time_pct"]
        assert row["net_in_full_pct"] >= row["in_full_pct"]


def test_a_status_keeps_its_excuse_an_early_arrival_is_no_delay_and_case_does_not_count(workspace):
    workspace.set(reason=REASONS, terms=[{"on_time_basis": "delivery", "early_days": 0}])
    header = "order_id,line_id,order_status,promised_date,ship_date,promised_delivery_date"
    workspace.add(f"{header}\nheld,1,Blocked,2026-03-01,,2026-03-03")
    workspace.add(f"""
        {header},delivered_date,miss_reason
        held,1,Delivered,2026-03-01,2026-03-04,2026-03-03,2026-03-05,Unknown
        early,1,Delivered,2026-03-01,2026-03-01,2026-03-03,2026-03-02,
        one,1,Delivered,2026-03-01,2026-03-04,2026-03-03,2026-03-05,Strike
        one,2,Delivered,2026-03-01,2026-03-04,2026-03-03,2026-03-05,STRIKE
        two,1,Delivered,2026-03-01,2026-03-04,2026-03-03,2026-03-05,STRIKE""")
    workspace.refresh()
    assert column(workspace.by_order(), "miss_reason") == {
        "held": "Credit hold",
        "early": None,
        "one": "Strike",
        "two": "Strike",
    }


def test_a_status_keeps_its_excuse_however_later_exports_change_the_lines(workspace):
    workspace.set(reason=REASONS)
    header = "order_id,line_id,variant_id,units_ordered,order_status,promised_date,ship_date"
    # For each order: the number, product and status of its line in three exports.
    hold, released, shipped = "Credit Hold", "Released", "Shipped"
    orders = {
        "no number": [(None, "x", hold), (None, "x", released), (None, "x", shipped)],
        "no product": [(None, None, hold), (None, None, hold), (None, None, shipped)],
        "other product": [(None, "x", hold), (None, "y", released), (None, "z", shipped)],
        "gets a number": [(None, "x", hold), (1, "x", released), (1, "x", shipped)],
        "loses its number": [(1, "x", hold), (1, "x", released), (None, "x", shipped)],
        "status emptied": [(1, "x", hold), (1, "x", None), (1, "x", None)],
        "never held": [(None, "x", released), (None, "x", released), (None, "x", shipped)],
    }
    for export_no, left_on in enumerate([None, None, "2026-03-05"]):
        rows = [
            (name, line, product, 5, status, "2026-03-02", left_on)
            for name, exports in orders.items()
            for line, product, status in [exports[export_no]]
        ]
        workspace.add(lines(header, rows), "orders")
    workspace.refresh()
    expected = dict.fromkeys(orders, "Credit hold") | {"never held": None}
    assert column(workspace.by_order(), "miss_reason") == expected
    assert pick(workspace.total("otif"), "late", "excused") == (7, 6)


def test_an_excused_shortfall_gives_a_net_rate_for_in_full(workspace):
    workspace.set(reason=REASONS)
    # The day on which it left, the units sent of 5, and its reason.
    orders = [(2, 5, None)] * 88 + [(3, 5, "Weather")] * 5 + [(3, 5, None)] * 3
    orders += [(2, 4, "Weather")] + [(2, 4, "No stock")] * 3
    rows = [
        (number, "2026-03-02", f"2026-03-0{day}", 5, sent, reason)
        for number, (day, sent, reason) in enumerate(orders)
    ]
    workspace.add(
        lines("order_id,promised_date,ship_date,units_ordered,units_picked,miss_reason", rows)
    )
    workspace.refresh()
    total = workspace.total("otif")
    assert list(total)[-1] == "net_in_full_pct"
    assert pick(total, "in_full_pct", "net_in_full_pct") == approx((96, 100 * 96 / 99))
    found = review.of(QueryContext(workspace.gateway(), Selection()))
    assert {row["rate"]: row["net"] for row in found.rates.rows} == approx(
        {"OTIF": 100 * 88 / 94, "On time": 100 * 92 / 95, "In full": 100 * 96 / 99}
    )
    assert "Net of excused: 97.0%" in found.cards[-1].notes
