from datetime import date
from decimal import Decimal

import pytest
from pytest import approx

from tests.workspaces import at, column, lines, pick
from workspace.errors import Refused


def test_outcomes_in_their_order_of_precedence(workspace):
    workspace.add("""
        order_id,order_status,promised_date,ship_date,delivered_date,cancelled_at,is_on_time
        same day,,2026-03-02,2026-03-02 15:00,,,
        early,,2026-03-02,2026-03-01,,,
        next day,,2026-03-02,2026-03-03 00:00:01,,,
        timed promise,,2026-03-02 14:00,2026-03-02 15:00,,,
        not shipped,,2026-03-02,,,,
        due today,,2026-03-10,,,,
        status says so,Shipped,2026-03-02,,,,
        closed,Invoiced/Closed,2026-03-02,,,,
        arrived,,2026-03-02,,2026-03-05,,
        no promise,,,2026-03-02,,,
        flagged,,,,,,no
        voided,VOID,2026-03-02,2026-03-09,,,
        dated off,,2026-03-02,,,2026-03-01,
    """)
    workspace.refresh("2026-03-10 18:00")
    orders = workspace.by_order()
    assert column(orders, "outcome") == {
        "same day": "on_time",
        "early": "on_time",
        "next day": "late",
        "timed promise": "late",
        "not shipped": "overdue",
        "due today": "pending",
        "status says so": "unknown",
        "closed": "unknown",
        "arrived": "unknown",
        "no promise": "unknown",
        "flagged": "late",
        "voided": "cancelled",
        "dated off": "cancelled",
    }
    late = [
        orders[name]["days_late"] for name in ("early", "next day", "timed promise", "not shipped")
    ]
    assert late == [0, 1, 0, 8]
    assert workspace.total("otif")["on_time_pct"] == approx(100 * 2 / 6)


def test_an_overdue_order_counts_against_the_rate(workspace):
    workspace.add("order_id,promised_date,ship_date\nA,2026-03-09,2026-03-09\nB,2026-03-02,")
    workspace.refresh()
    assert pick(workspace.total("otif"), "on_time_pct", "otif_pct", "in_full_pct") == (
        50,
        None,
        None,
    )


def test_without_a_ship_column_nothing_is_overdue(workspace):
    workspace.add(
        "order_id,order_date,promised_date\nA,2026-03-01,2026-03-02\nB,2026-03-03,2026-03-04"
    )
    workspace.refresh("2026-04-01")
    assert pick(workspace.total("otif"), "unknown", "overdue", "on_time_pct") == (2, 0, None)


def test_otif_is_per_order_and_not_a_product_of_rates(workspace):
    workspace.add("""
        order_id,promised_date,ship_date,units_ordered,units_picked
        A,2026-03-02,2026-03-04,10,10
        B,2026-03-02,2026-03-02,10,9
    """)
    workspace.refresh()
    assert pick(workspace.total("otif"), "on_time_pct", "in_full_pct", "otif_pct") == (50, 50, 0)


def test_too_much_on_one_line_does_not_fill_another(workspace):
    workspace.add("""
        order_id,promised_date,ship_date,variant_id,units_ordered,units_picked
        A,2026-03-02,2026-03-02,X,10,12
        A,2026-03-02,2026-03-02,Y,10,8
    """)
    workspace.refresh()
    assert pick(workspace.total("otif"), "in_full_pct", "unit_fill_pct", "line_fill_pct") == (
        0,
        90,
        50,
    )
    assert [pick(row, "variant_id", "units_short") for row in workspace.report("fill")] == [
        ("Y", 2),
        ("X", 0),
    ]


def test_late_orders_miss_otif_even_where_in_full_is_unknown(workspace):
    workspace.add("""
        order_id,company_id,promised_date,ship_date,is_in_full
        A,1,2026-03-02,2026-03-02,yes
        B,1,2026-03-02,2026-03-04,
        C,1,2026-03-02,2026-03-04,
    """)
    workspace.add("order_id,company_id,promised_date,ship_date\nD,2,2026-03-02,2026-03-04")
    workspace.refresh()
    assert [row["otif_pct"] for row in workspace.report("otif", "company_id")] == [
        approx(100 / 3),
        None,
    ]


def test_a_half_shipped_overdue_order_is_short(workspace):
    workspace.add("""
        order_id,line_id,promised_date,ship_date,units_ordered,units_picked
        A,1,2026-03-02,2026-03-02,10,10
        A,2,2026-03-03,,30,
    """)
    workspace.refresh("2026-03-10")
    assert pick(workspace.by_order()["A"], "outcome", "is_in_full", "ship_date", "due_date") == (
        "overdue",
        False,
        None,
        date(2026, 3, 3),
    )
    assert pick(workspace.total("otif"), "line_fill_pct", "unit_fill_pct") == (50, 25)


def test_an_order_is_cancelled_only_with_all_its_lines(workspace):
    header = "order_id,line_id,order_status,promised_date,ship_date,units_ordered,units_picked\n"
    workspace.add(header + "A,1,Shipped,2026-03-02,2026-03-02,5,5\nB,1,Cancelled,2026-03-02,,5,")
    workspace.add(header + "A,2,Cancelled,2026-03-01,,5,")
    workspace.refresh("2026-03-10")
    orders = workspace.by_order()
    assert pick(orders["A"], "outcome", "is_otif", "total_lines", "order_status") == (
        "on_time",
        True,
        1,
        "Shipped",
    )
    assert orders["B"]["outcome"] == "cancelled"


def test_totals_come_from_orders_and_not_from_other_rates(workspace):
    rows = [("ok", "A", "2026-03-02", "2026-03-02")]
    rows += [(n, "B", "2026-03-02", "2026-03-05") for n in range(99)]
    workspace.add(lines("order_id,site_id,promised_date,ship_date", rows))
    workspace.refresh()
    assert workspace.total("otif")["on_time_pct"] == 1
    assert [row["on_time_pct"] for row in workspace.report("otif", "site_id")] == [100, 0]


def test_a_period_holds_whole_days(workspace):
    workspace.add("order_id,promised_date,ship_date\nin,2026-10-31 23:59,\nout,2026-11-01 00:00,")
    workspace.refresh()
    assert [row["order_id"] for row in workspace.report("orders", last="2026-10-31")] == ["in"]
    assert workspace.report("otif", first="2020-01-01", last="2020-01-31") == []
    with pytest.raises(Refused, match="ends before"):
        workspace.report("otif", first="2026-02-01", last="2026-01-01")


def test_days_are_local_and_durations_are_elapsed(workspace):
    workspace.set(time_zone="Europe/Berlin")
    workspace.add("""
        order_id,order_date,promised_date,ship_date
        utc,2026-03-01T23:30:00Z,,
        short,2026-03-02 10:59,,2026-03-02 11:01
        summer,2026-03-28 12:00,,2026-03-29 12:00
        midnight,,2026-03-02T00:00:00-08:00,2026-03-02 23:00
    """)
    workspace.refresh()
    orders = workspace.by_order()
    assert orders["utc"]["order_date"] == at("2026-03-02 00:30")
    assert (orders["short"]["cycle_time_hrs"], orders["summer"]["cycle_time_hrs"]) == (1, 23)
    assert pick(orders["midnight"], "outcome", "due_date") == ("on_time", date(2026, 3, 2))
    assert [row["median_hrs"] for row in workspace.report("cycle_time", "day")] == [
        approx(2 / 60),
        23,
    ]

    workspace.set(time_zone="America/New_York")
    workspace.refresh()
    assert workspace.by_order()["utc"]["order_date"] == at("2026-03-01 18:30")


def test_a_promise_lasts_all_of_a_day_that_has_no_midnight(workspace):
    workspace.set(time_zone="America/Sao_Paulo")
    workspace.add("order_id,promised_date,ship_date\nA,2017-10-15,2017-10-15 18:00")
    workspace.refresh()
    assert workspace.by_order()["A"]["outcome"] == "on_time"


@pytest.mark.parametrize("line", ["", ",line_id", ",units_ordered"])
def test_a_moved_promise_is_met_and_counted(workspace, line):
    header, cell = f"order_id,promised_date,ship_date{line}\n", ",1" * bool(line)
    workspace.add(
        f"{header}moved,2026-03-02,{cell}\nkept,2026-03-09,{cell}\nsooner,2026-03-20,{cell}"
    )
    workspace.add(
        header
        + "\n".join(f"{name},2026-03-09,2026-03-08{cell}" for name in ("moved", "kept", "sooner"))
    )
    workspace.refresh()
    assert pick(workspace.total("otif"), "on_time", "promises_moved") == (3, 1)
    assert workspace.by_order()["moved"]["is_promise_moved"]


def test_the_basis_setting_chooses_between_two_promises(workspace):
    workspace.add("""
        order_id,promised_date,ship_date,promised_delivery_date,delivered_date
        A,2026-03-02,2026-03-03,2026-03-06,2026-03-05
    """)
    workspace.refresh()
    assert pick(workspace.by_order()["A"], "outcome", "promise_basis") == ("late", "ship")
    workspace.set(on_time_basis="delivery")
    workspace.refresh()
    assert pick(workspace.by_order()["A"], "outcome", "due_date") == ("on_time", date(2026, 3, 6))


def test_slas_count_working_days_from_the_cut_off(workspace):
    slas = [
        {"client_id": "FAST", "ship_within_days": 0, "cut_off": "14:00"},
        {"ship_within_days": 1},
    ]
    workspace.set(sla=slas, holidays=[date(2026, 3, 9)])
    workspace.add("""
        order_id,client_id,order_date,promised_date,ship_date
        before,FAST,2026-03-05 13:59,,2026-03-05 20:00
        at,FAST,2026-03-05 14:00,,
        friday late,FAST,2026-03-06 15:00,,
        friday,SLOW,2026-03-06 15:00,,
        saturday,SLOW,2026-03-07 09:00,,
        own,FAST,2026-03-05 09:00,2026-03-20,
    """)
    workspace.refresh()
    orders = workspace.by_order()
    assert {name: row["due_date"].day for name, row in orders.items()} == {
        "before": 5,
        "at": 6,
        "friday late": 10,
        "friday": 10,
        "saturday": 11,
        "own": 20,
    }
    assert pick(orders["before"], "outcome", "promise_basis") == ("on_time", "sla")


def test_orders_are_enriched_without_being_multiplied(workspace):
    workspace.add("""
        order_id,client_id,site_id,carrier,ship_date,promised_date,currency,is_on_time
        A,C1,S1,DHL,2026-03-02 10:00,2026-03-02,EUR,no
        B,C9,,DHL,2026-03-02 11:00,2026-03-02,usd,
    """)
    workspace.add("""
        order_id,units_ordered,units_picked,unit_price,is_accurate,pick_time_sec
        A,2,2,1.50,yes,10
        A,1,1,4.00,no,30
        A,1,1,4.00,,
        waits,1,1,1,,
    """)
    workspace.add("client_id,client_name,client_tier,otif_target_pct\nC1,Acme,Gold,99")
    workspace.refresh()
    orders = workspace.by_order("orders_enriched")
    assert pick(
        orders["A"], "order_value", "units", "total_lines", "line_accuracy_pct", "avg_pick_time_sec"
    ) == (Decimal("11.00"), 4, 3, 50, 20)
    assert pick(orders["B"], "client_name", "client_tier", "site_id") == (
        "C9",
        "unknown",
        "unknown",
    )
    assert workspace.total("otif")["otif_target_pct"] == 97
    assert [
        pick(row, "currency", "orders", "otif_orders")
        for row in workspace.model("mart_fulfillment_daily")
    ] == [("EUR", 1, 1), ("USD", 1, 0)]
    assert workspace.checks() == {"unknown_ids": 1, "lines_without_order": 1, "flags_disagree": 1}


def test_now_is_the_latest_time_that_is_not_in_the_future(workspace):
    workspace.add(
        "order_id,order_date,ship_date\nA,2020-03-01,2020-03-04 09:00\nB,2020-03-02,2150-01-01"
    )
    assert workspace.refresh().now == at("2020-03-04 09:00")
    assert workspace.refresh("2020-03-02").now == at("2020-03-02")
    assert workspace.refresh().now == at("2020-03-04 09:00")


def test_an_order_with_nothing_sent_counts_in_the_fill_rates(workspace):
    workspace.add(
        "order_id,promised_date,ship_date,is_in_full\nA,2026-03-02,2026-03-02,yes\nB,2026-03-01,,no"
    )
    workspace.add("order_id,units_ordered,units_picked\nA,10,10\nB,10,")
    workspace.refresh()
    assert pick(workspace.total("otif"), "line_fill_pct", "unit_fill_pct") == (50, 50)


def test_the_daily_mart_counts_shipped_orders_that_are_not_cancelled(workspace):
    workspace.add("""
        order_id,order_status,promised_date,ship_date,is_in_full
        good,,2026-03-02,2026-03-02 09:00,yes
        late,,2026-03-01,2026-03-02 10:00,yes
        short,,2026-03-02,2026-03-02 11:00,no
        off,Cancelled,2026-03-02,2026-03-02 12:00,yes
        open,,2026-03-02,,
    """)
    workspace.refresh()
    (day,) = workspace.model("mart_fulfillment_daily")
    assert pick(day, "ship_day", "orders", "on_time_orders", "in_full_orders", "otif_orders") == (
        date(2026, 3, 2),
        3,
        2,
        2,
        1,
    )
