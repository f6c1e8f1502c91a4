from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.workspaces import lines, pick
from warehouse import periods


def days(text):
    return tuple(map(date.fromisoformat, text.split()))


@pytest.mark.parametrize(
    ("name", "today", "span", "before"),
    [
        ("last_week", "2026-03-01", "2026-02-16 2026-02-22", "2026-02-09 2026-02-15"),
        ("last_month", "2026-03-31", "2026-02-01 2026-02-28", "2026-01-01 2026-01-31"),
        ("last_month", "2026-01-01", "2025-12-01 2025-12-31", "2025-11-01 2025-11-30"),
        ("last_quarter", "2026-06-30", "2026-01-01 2026-03-31", "2025-10-01 2025-12-31"),
        ("this_month", "2026-03-30", "2026-03-01 2026-03-30", "2026-02-01 2026-02-28"),
        ("this_quarter", "2026-05-14", "2026-04-01 2026-05-14", "2026-01-01 2026-02-14"),
        ("this_year", "2024-02-29", "2024-01-01 2024-02-29", "2023-01-01 2023-02-28"),
        ("30", "2026-03-15", "2026-02-14 2026-03-15", "2026-01-15 2026-02-13"),
    ],
)
def test_a_named_period_and_the_one_before(name, today, span, before):
    assert periods.named(name, *days(today)) == days(span)
    assert periods.before(days(span), name, a_year_earlier=False) == days(before)


@given(
    st.lists(st.dates(date(1990, 1, 1), date(2100, 1, 1)), min_size=2, max_size=2), st.booleans()
)
def test_the_period_before_never_overlaps(ends, a_year_earlier):
    first, last = sorted(ends)
    earlier_first, earlier_last = periods.before((first, last), None, a_year_earlier)
    assert earlier_first <= earlier_last < first


def test_the_scorecard_sets_each_client_against_its_target_and_the_month_or_year_before(workspace):
    # By client and due date: the days late of each order.
    late = {
        ("A", "2026-11"): [0, 0, 0, 2],
        ("A", "2026-10"): [0, 1],
        ("A", "2025-11"): [0],
        ("B", "2026-11"): [9, 1],
    }
    rows = [
        (f"{client}{month}{n}", client, f"{month}-01", f"{month}-{1 + days:02}")
        for (client, month), each in late.items()
        for n, days in enumerate(each)
    ]
    workspace.add(lines("order_id,client_id,promised_date,ship_date", rows))
    workspace.add("client_id,client_name,otif_target_pct\nA,Alpha,70")
    workspace.refresh("2026-12-10")

    def scorecard(*options):
        found = workspace.printed(
            "report", "scorecard", "--period", "last_month", "--by", "client_id", *options
        )
        return [
            pick(row, "orders", "on_time_pct", "gap_pts", "change_pts", "mean_days_late")
            for row in found
        ]

    assert scorecard() == [("4", "75.00", "5.00", "25.00", "2"), ("2", "0.00", "-95.00", "", "5")]
    assert scorecard("--compare", "year")[0][3] == "-25.00"
    bands = workspace.report("otif", "days_late_band", first="2026-11-01")
    assert {row["days_late_band"]: row["orders"] for row in bands} == {
        "not late": 3,
        "1 day": 1,
        "2 to 3 days": 1,
        "8 days or more": 1,
    }
