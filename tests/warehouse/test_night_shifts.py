"""Working hours that run past midnight."""

import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from analysis.query_context import QueryContext
from tests.workspaces import at, column, lines, pick
from warehouse.selection import Selection

ZONE = ZoneInfo("Europe/Berlin")
DAY, HALF_HOUR = timedelta(days=1), timedelta(minutes=30)
# The turn of the year at which the calendar begins, and both changes of the clocks.
WEEKS = [datetime(2025, *day, tzinfo=UTC) for day in [(1, 1), (3, 26), (10, 22)]]
HOLIDAYS = [date(2025, 1, 2), date(2025, 3, 28), date(2025, 10, 27)]


def test_a_shift_and_its_sla_belong_to_the_day_on_which_the_shift_begins(workspace):
    workspace.set(
        working_hours="22:00-06:00",
        sla=[{"ship_within_days": 0, "cut_off": "02:00"}],
        terms=[{"early_days": 0}],
    )
    workspace.add("""
        order_id,order_date,ship_date
        next night,2026-03-03 23:30,2026-03-04 22:30
        before midnight,2026-03-03 22:00,2026-03-03 23:00
        small hours,2026-03-04 01:00,2026-03-04 05:00
        after the cut-off,2026-03-04 03:00,2026-03-05 05:00
        no times,2026-03-04,2026-03-05
        open,2026-03-07 01:00,""")
    workspace.refresh("2026-03-07 03:00")
    assert {
        key: pick(row, "due_date", "outcome", "days_late")
        for key, row in workspace.by_order().items()
    } == {
        "next night": (date(2026, 3, 3), "late", 1),
        "before midnight": (date(2026, 3, 3), "on_time", 0),
        "small hours": (date(2026, 3, 3), "on_time", 0),
        "after the cut-off": (date(2026, 3, 4), "on_time", 0),
        "no times": (date(2026, 3, 4), "on_time", 0),
        "open": (date(2026, 3, 6), "pending", None),
    }
    assert working_hours_to_ship(workspace)["next night"] == 7
    assert pick(workspace.total("today"), "need", "can_be_saved") == ("due_today", True)
    assert workspace.total("at_risk")["left_hrs"] == 3


def working_hours_to_ship(workspace):
    rows = QueryContext(workspace.gateway(), Selection(counts_working_hours=True)).rows(
        "order_summary"
    )
    return {row["order_id"]: row["ship_hrs"] for row in rows if "ship_hrs" in row}


class Replay:
    """The rules of a shift, by reading the clock on the wall every half hour."""

    def __init__(self, days, opens, closes):
        self.days, self.opens, self.closes = days, opens, closes

    def is_worked(self, day):
        return f"{day:%a}".lower() in self.days and day not in HOLIDAYS

    def shift_day(self, moment):
        local = moment.astimezone(ZONE)
        return local.date() - DAY if local.time() < self.closes else local.date()

    def hours(self, start, end):
        halves = [start + HALF_HOUR * number for number in range((end - start) // HALF_HOUR)]
        return sum(
            0.5
            for half in halves
            if self.is_worked(self.shift_day(half))
            and not self.closes <= half.astimezone(ZONE).time() < self.opens
        )

    def due_day(self, placed, within_days, cut_off):
        local = placed.astimezone(ZONE)
        day = local.date() if local.time() == time(0) else self.shift_day(placed)
        cut_off_day = day + DAY if cut_off <= self.closes else day
        if local.replace(tzinfo=None) >= datetime.combine(cut_off_day, cut_off):
            day += DAY
        coming = [day + DAY * number for number in range(30)]
        return list(filter(self.is_worked, coming))[within_days]

    def outcome(self, shipped, due_day):
        ends = datetime.combine(due_day + DAY, self.closes, ZONE)
        is_on_time = shipped <= ends if self.closes > time(0) else shipped < ends
        return "on_time" if is_on_time else "late"


@pytest.mark.parametrize(
    ("seed", "days", "opens", "closes"),
    [
        (1, ["mon", "tue", "wed", "thu", "fri", "sat"], time(22), time(6)),
        (2, ["sun", "tue", "fri"], time(9, 30), time(1, 30)),
        (3, ["wed", "thu", "sat"], time(16), time(0)),
    ],
)
def test_hours_and_slas_equal_a_plain_replay(workspace, seed, days, opens, closes):
    chance, replay = random.Random(seed), Replay(days, opens, closes)
    slas = {"A": (0, time(1)), "B": (1, time(23)), "C": (2, time(14)), "D": (0, time(6))}
    orders = {}
    for number in range(600):
        placed = chance.choice(WEEKS) + HALF_HOUR * chance.randrange(7 * 48)
        shipped = placed + HALF_HOUR * chance.randrange(1, 4 * 48)
        orders[str(number)] = (chance.choice("ABCD"), placed, shipped)
    workspace.set(
        time_zone=ZONE.key,
        working_days=days,
        working_hours=f"{opens:%H:%M}-{closes:%H:%M}",
        holidays=HOLIDAYS,
        sla=[
            {"client_id": client, "ship_within_days": within, "cut_off": f"{cut_off:%H:%M}"}
            for client, (within, cut_off) in slas.items()
        ],
    )
    rows = [(number, *order) for number, order in orders.items()]
    workspace.add(lines("order_id,client_id,order_date,ship_date", rows))
    workspace.refresh()

    assert working_hours_to_ship(workspace) == {
        number: replay.hours(placed, shipped) for number, (_, placed, shipped) in orders.items()
    }
    due = {
        number: replay.due_day(placed, *slas[client])
        for number, (client, placed, _) in orders.items()
    }
    found = workspace.by_order()
    assert column(found, "due_date") == due
    assert column(found, "outcome") == {
        number: replay.outcome(shipped, due[number]) for number, (*_, shipped) in orders.items()
    }


def test_the_late_risk_counts_the_small_hours_as_working_time(workspace):
    chance, rows = random.Random(4), []
    for number in range(1000):
        placed = shipped = at("2026-02-02 00:10") + timedelta(hours=number)
        hours = chance.randrange(3, 6)
        while hours:
            shipped += timedelta(hours=1)
            hours -= not 6 <= shipped.hour < 22
        rows.append((number, placed, None, shipped))
    rows.append(("by evening", "2026-03-20 07:00", "2026-03-20 23:00", None))
    rows.append(("by morning", "2026-03-20 07:00", "2026-03-21 05:30", None))
    every_day = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    workspace.set(working_hours="22:00-06:00", working_days=every_day)
    workspace.add(lines("order_id,order_date,promised_date,ship_date", rows))
    workspace.refresh("2026-03-20 08:00")
    found = {row["order_id"]: row for row in workspace.report("at_risk")}
    assert found["by evening"]["late_risk"] > 0.9 and found["by morning"]["late_risk"] < 0.1
    assert "21.5 h left to ship, 7.5 h of it working time" in found["by morning"]["reason"]
