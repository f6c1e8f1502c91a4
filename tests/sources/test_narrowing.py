"""Asking a database only for changes."""

from datetime import UTC, date, datetime

from etl.sources.database import changed_rows, sessions
from etl.sources.database.messages import Changes, Fetched
from tests.databases import on_postgresql, on_servers

SENT = """create table sent (order_id varchar(9), ship_date date, changed_at date);
    insert into sent values ('A', '2026-03-02', '2026-03-02'), ('B', '2026-03-20', '2026-03-20')"""
SINCE = ("--since-column", "changed_at")


@on_postgresql
def test_postgresql_joins_the_changed_orders_and_runs_no_subquery_for_each_row(database):
    database.run(SENT)
    query = "select order_id, greatest(ship_date, changed_at) as stamp from sent"
    changes = Changes(
        since_column="stamp", since=date(2026, 3, 19), unit_column="order_id", is_by_day=False
    )
    with database.engine.connect() as connection:
        fetched = Fetched(started_at=datetime.now(UTC))
        narrowed = changed_rows.narrowed(connection, sessions.PostgreSQL(), query, changes, fetched)
    assert database.run(narrowed) == [("B", date(2026, 3, 20))]
    assert "SubPlan" not in str(database.run(f"explain {narrowed}"))


def test_a_row_without_an_order_number_comes_once_however_old_it_is(database):
    database.run(SENT)
    database.source("select * from sent", *SINCE, "--skip-bad-rows")
    database.run("insert into sent values (null, null, '2020-01-01'), (null, null, '2026-03-20')")
    assert database.pull()[0] == 3
    assert database.desk.log.imports()[-1].skipped_rows == 2


@on_servers
def test_values_come_alike_in_a_whole_pull_and_in_one_for_changes(database, desk):
    desk.set(time_zone="Asia/Tokyo")
    zoned = "timestamptz" if database.kind == "postgresql" else "timestamp null"
    database.run(f"""
        create table sent (order_id char(4), ship_date {zoned}, order_value float(10),
            is_on_time bit(1), extra json, changed_at date);
        insert into sent values ('A', '2026-03-02 20:00:00', 1.1, b'1', '[1]', '2026-03-02')""")
    database.source("select * from sent", *SINCE)
    assert database.pull() == (1, 0)
