import random
from datetime import timedelta

import pytest

from tests.workspaces import at, column, lines, pick, refused

HEADER = "order_id,site_id,order_date,promised_date,ship_date"


def risks(workspace):
    return column({row["order_id"]: row for row in workspace.report("at_risk")}, "late_risk")


def after_working(start, hours):
    """From Monday to Friday, 08:00 to 17:00."""
    while hours:
        hours -= start.weekday() < 5 and 8 <= start.hour < 17
        start += timedelta(hours=1)
    return start


def test_the_risk_is_the_share_of_those_that_waited_as_long_and_were_not_done_in_time(workspace):
    start = at("2026-03-02 08:00")
    hours = [6] * 20 + [10] * 10 + [50] * 10
    rows = [(n, "S", start, None, start + timedelta(hours=each)) for n, each in enumerate(hours)]
    workspace.set(working_days=["mon", "tue", "wed", "thu", "fri", "sat", "sun"])
    workspace.add(
        lines(HEADER, [*rows, ("new", "S", "2026-03-09 08:00", "2026-03-10 08:00", None)])
    )
    workspace.refresh("2026-03-09 09:00")
    assert risks(workspace) == {"new": pytest.approx(10 / 40, abs=0.01)}
    # After eight hours, the 20 quickest are no longer like it.
    workspace.refresh("2026-03-09 16:00")
    assert risks(workspace) == {"new": pytest.approx(10 / 20, abs=0.02)}


def test_an_order_that_is_stuck_at_its_stage_goes_by_those_that_were_stuck_too(workspace):
    def times(start, *hours):
        return [start + timedelta(hours=each) for each in hours]

    # Most are picked at once and take 60 hours. The others lie for 100 hours, and take 110.
    start, rows = at("2026-03-02 08:00"), []
    for n in range(200):
        picked, shipped = times(start, *((100, 110) if n < 40 else (1, 60)))
        rows.append((n, "S", start, None, shipped, picked))
    placed, due, picked = times(at("2026-03-09 08:00"), 0, 72, 1)
    rows += [("stuck", "S", placed, due, None, None), ("picked", "S", placed, due, None, picked)]
    workspace.set(working_days=["mon", "tue", "wed", "thu", "fri", "sat", "sun"])
    workspace.add(lines(HEADER + ",picked_at", rows))
    workspace.refresh("2026-03-10 14:00")
    found = risks(workspace)
    assert found["stuck"] > 0.9 and found["picked"] < 0.1


def test_a_weekend_counts_only_for_the_site_that_works_through_it(workspace):
    chance, rows = random.Random(1), []
    for n in range(1000):
        start, hours = at("2026-02-02") + timedelta(hours=n), chance.randrange(6, 12)
        rows.append((f"w{n}", "weekdays", start, None, after_working(start, hours)))
        rows.append((f"a{n}", "always", start, None, start + timedelta(hours=2 * hours)))
    friday = "2026-03-20 15:00"
    rows += [(site, site, friday, "2026-03-23 09:00", None) for site in ("weekdays", "always")]
    rows.append(("by Tuesday", "weekdays", friday, "2026-03-24", None))
    workspace.set(working_hours="8:00 - 17:00")
    workspace.add(lines(HEADER, rows))
    workspace.refresh("2026-03-20 16:00")
    found = risks(workspace)
    assert found["weekdays"] > 0.9 and found["always"] < 0.1 and found["by Tuesday"] < 0.1
    assert (
        "65.0 h left to ship, 2.0 h of it working time" in workspace.report("at_risk")[0]["reason"]
    )


@pytest.mark.parametrize("hours", ["9-5", "8:00-08:00", "08:00"])
def test_working_hours_that_make_no_sense_are_refused(workspace, hours):
    with refused("^Working hours: .* such as '08:00-17:00'"):
        workspace.set(working_hours=hours)


def test_a_kept_column_helps_unless_it_is_filled_in_afterwards(workspace):
    chance, rows = random.Random(2), []
    for n in range(600):
        start, route = at("2026-02-15") + timedelta(hours=n), ["hill", "coast"][n % 2]
        is_stuck = chance.random() < 0.3
        hours = chance.randrange(10, 20) * (4 if route == "hill" else 1) + 90 * is_stuck
        claim = "yes" if is_stuck else "no"
        rows.append((n, "S", start, None, start + timedelta(hours=hours), route, claim))
    rows += [
        (f"{route}{n}", "S", "2026-03-22 08:00", "2026-03-23 14:00", None, route, "no")
        for route in ("hill", "coast")
        for n in range(20)
    ]
    workspace.add(lines(HEADER + ",route,claim", rows), kept={"route": "", "claim": ""})
    workspace.refresh("2026-03-22 09:00")
    found = risks(workspace)
    # On the coast, only the three in ten that get stuck take over 30 hours.
    assert found["hill0"] > 0.75 and 0.15 < found["coast0"] < 0.5


def test_orders_that_are_made_to_their_promise_are_not_called_late_for_taking_long(workspace):
    chance, rows, now = random.Random(3), [], at("2026-03-20")
    for n in range(900):
        start = now - timedelta(1 + n // 3)
        promise = start + timedelta(chance.choice([5, 20, 60]))
        done = promise + timedelta(5 if chance.random() < 0.1 else 0)
        rows.append((n, "S", start, promise, done if done < now else None))
    workspace.set(working_days=["mon", "tue", "wed", "thu", "fri", "sat", "sun"])
    workspace.add(lines(HEADER, rows))
    workspace.refresh(str(now))
    total = workspace.total("outlook")
    assert total["expected_late"] / total["pending"] < 0.3
    assert total["likely_late"] < 0.1 * total["pending"]


def test_an_order_at_a_slow_site_is_riskier_than_one_due_sooner_at_a_quick_one(workspace):
    rows = []
    for n in range(200):
        start, site = at("2026-03-01 08:00") + timedelta(hours=n), ["slow", "quick"][n % 2]
        rows.append(
            (
                n,
                site,
                start,
                "2026-03-25",
                start + timedelta(hours=(90 if site == "slow" else 5) + n % 10),
            )
        )
    rows += [
        ("at slow", "slow", "2026-03-20 08:00", "2026-03-21", None),
        ("at quick", "quick", "2026-03-20 08:00", "2026-03-20", None),
    ]
    workspace.add(lines("order_id,site_id,order_date,promised_date,ship_date", rows))
    workspace.refresh("2026-03-20 09:00")
    risky, safe = workspace.report("at_risk")
    assert (risky["order_id"], safe["order_id"]) == ("at slow", "at quick")
    assert risky["late_risk"] > 0.7 > 0.3 > safe["late_risk"]


def test_with_too_little_history_it_says_so_and_sorts_by_time_left(workspace):
    workspace.add(
        "order_id,order_date,promised_date,ship_date\nA,2026-03-01,2026-03-09,\nB,2026-03-01,2026-03-04,"
    )
    workspace.refresh()
    rows = workspace.report("at_risk")
    assert [pick(row, "order_id", "late_risk") for row in rows] == [("B", None), ("A", None)]
    assert "Too little history" in rows[0]["reason"]


def test_a_promise_shorter_than_any_order_took_is_likely_to_miss_also_from_a_rare_stage(workspace):
    days = [at("2026-02-01") + timedelta(n // 3) for n in range(120)]
    rows = [(n, "S", day, *[day + timedelta(1)] * 2, None) for n, day in enumerate(days)]
    rows += [
        (name, "S", "2026-03-16", "2026-03-16", None, picked)
        for name, picked in [("new", None), ("picked", "2026-03-16")]
    ]
    workspace.add(lines(HEADER + ",picked_at", rows))
    workspace.refresh()
    assert {name: risk > 0.9 for name, risk in risks(workspace).items()} == {
        "new": True,
        "picked": True,
    }
