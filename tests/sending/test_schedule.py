import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from etl.build import refresh_history
from sending import last_runs, schedule
from sending.timetable import AtTimes, Every
from tests.databases import on_sqlite
from tests.pages.running import App
from tests.server import running
from tests.workspaces import refused

BERLIN = ZoneInfo("Europe/Berlin")


def due_times(workspace, timetable, start, hours):
    """Looks every ten minutes. Nothing is kept between two looks but what is stored."""
    moments = [
        datetime.fromisoformat(start) + timedelta(minutes=10 * step) for step in range(6 * hours)
    ]
    return [
        f"{now.astimezone(BERLIN):%d %H:%M %Z}"
        for now in moments
        if last_runs.take(workspace.home, last_runs.REFRESHES, {"refresh": timetable}, now)
    ]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2026-03-28T12:00Z", ["29 03:30 CEST", "29 06:30 CEST", "30 02:30 CEST", "30 06:30 CEST"]),
        ("2026-10-24T12:00Z", ["25 02:30 CEST", "25 06:30 CET", "26 02:30 CET", "26 06:30 CET"]),
    ],
)
def test_each_time_comes_once_when_the_clocks_change(workspace, start, expected):
    assert due_times(workspace, AtTimes(["6:30", "02:30"], "Europe/Berlin"), start, 48) == expected


def test_every_hour_is_every_real_hour(workspace):
    assert due_times(workspace, Every(60), "2026-10-24T23:10Z", 3) == [
        *("25 02:00 CEST", "25 02:00 CET", "25 03:00 CET")
    ]


def test_missed_times_are_made_up_once_and_a_new_timetable_has_missed_none(workspace):
    def is_due(times, now):
        return bool(
            last_runs.take(
                workspace.home,
                last_runs.REFRESHES,
                {"r": AtTimes(times, "UTC")},
                datetime.fromisoformat(now),
            )
        )

    assert not is_due(["06:30"], "2026-03-02T07:00Z")
    assert is_due(["06:30"], "2026-03-05T09:00Z")
    assert not is_due(["06:30"], "2026-03-05T09:01Z")
    # The machine's clock is put back.
    assert not is_due(["06:30"], "2026-03-05T06:00Z") and not is_due(["06:30"], "2026-03-05T06:31Z")
    assert not is_due(["09:10"], "2026-03-05T09:20Z")
    # And it was wrong by years.
    assert is_due(["09:10"], "2031-01-01T00:00Z") and not is_due(["09:10"], "2026-03-06T09:00Z")
    assert is_due(["09:10"], "2026-03-06T09:10Z")


def test_a_refresh_that_was_stopped_halfway_is_made_at_the_next_start(workspace):
    workspace.add("order_id,ship_date\nA,2026-03-02")
    workspace.set(refresh_every_minutes=60)
    now = datetime.now(UTC)
    for moment in (now - timedelta(hours=2), now):
        last_runs.take(workspace.home, last_runs.REFRESHES, {schedule.REFRESH: Every(60)}, moment)
    schedule.Schedule(workspace.home).look(now)
    while not (run := schedule.last_refresh(workspace.home)) or run.result == "running":
        time.sleep(0.1)
    assert (run.result, list(workspace.by_order())) == ("done", ["A"])


def test_a_schedule_that_makes_no_sense_is_refused(workspace):
    with refused("'25:00' is not a time of day"):
        workspace.set(refresh_at=["25:00"])
    with refused("either"):
        workspace.set(refresh_at=["06:00"], refresh_every_minutes=5)


@pytest.mark.slow
@on_sqlite
def test_a_server_makes_up_the_refresh_that_it_missed_and_not_again_after_a_restart(
    database, workspace
):
    def scheduled():
        return [run.result for run in refresh_history.runs(workspace.home) if run.by == "schedule"]

    def wait_until(is_so, server):
        while not is_so():
            assert server.poll() is None
            time.sleep(0.1)

    database.run("create table t (order_id, ship_date); insert into t values ('A', '2026-03-02')")
    database.source("select * from t")
    workspace.set(refresh_at=[f"{datetime.now(UTC) - timedelta(minutes=5):%H:%M}"])
    workspace.refresh()
    with running(workspace) as (server, _):
        wait_until(lambda: last_runs.REFRESHES.load(workspace.home), server)
    assert scheduled() == []

    # As if it had been stopped an hour ago.
    with last_runs.REFRESHES.editing(workspace.home) as stored:
        stored["refresh"].done_until = datetime.now(UTC) - timedelta(hours=1)
    database.run("insert into t values ('B', '2026-03-03')")
    with running(workspace) as (server, _):
        wait_until(lambda: scheduled() == ["done"], server)
    assert sorted(workspace.by_order()) == ["A", "B"]
    workspace.user("anna")
    assert "Last on schedule" in App(workspace, "anna", "overview").text

    with running(workspace) as (server, _):
        time.sleep(2.5)
        workspace.set(refresh_at=None)
        wait_until(lambda: last_runs.REFRESHES.load(workspace.home) == {}, server)
    assert scheduled() == ["done"]
