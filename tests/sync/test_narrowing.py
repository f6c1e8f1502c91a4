"""Asking a database only for changes."""

from datetime import UTC, date, datetime

import pytest

from etl.connectors import changed_rows, sessions
from etl.connectors.messages import Changes
from etl.readers.fetched import Fetched
from tests.databases import on_postgresql, on_servers, on_sqlite
from tests.pages.running import App

SENT = """create table sent (order_id varchar(9), ship_date date, changed_at date);
    insert into sent values ('A', '2026-03-02', '2026-03-02'), ('B', '2026-03-20', '2026-03-20')"""
SINCE = ("--since-column", "changed_at")


@on_postgresql
def test_postgresql_joins_the_changed_orders_and_runs_no_subquery_for_each_row(database):
    database.run(SENT)
    query = "select order_id, greatest(ship_date, changed_at) as stamp from sent"
    changes = Changes(
        since_column="stamp", cursor=date(2026, 3, 19), key_column="order_id", is_by_day=False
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
    assert database.workspace.log.imports()[-1].skipped_rows == 2


@on_servers
def test_values_come_alike_in_a_whole_pull_and_in_one_for_changes(database, workspace):
    workspace.set(time_zone="Asia/Tokyo")
    zoned = "timestamptz" if database.kind == "postgresql" else "timestamp null"
    database.run(f"""
        create table sent (order_id char(4), ship_date {zoned}, order_value float(10),
            is_on_time bit(1), extra json, changed_at date);
        insert into sent values ('A', '2026-03-02 20:00:00', 1.1, b'1', '[1]', '2026-03-02')""")
    database.source("select * from sent", *SINCE)
    assert database.pull() == (1, 0)


@on_servers
def test_a_query_that_cannot_be_narrowed_is_named_until_it_is_mended(database, workspace):
    database.run(SENT)
    workspace.user("anna", "admin")
    added = database.source("select * from sent; -- not a subquery", *SINCE)
    (warning,) = workspace.refresh().check_results
    assert warning.check == "source_fetched_whole"
    for said in (added.stdout, warning.message, App(workspace, "anna", "data").everything):
        assert "wms is fetched whole" in said and "syntax" in said and "into a view" in said

    mended = database.source("select * from sent", *SINCE, "--keep-pulls")
    assert "fetched whole" not in mended.stdout
    assert workspace.refresh().check_results == []


@on_sqlite
@pytest.mark.parametrize(
    ("query", "options", "reason"),
    [
        ("select * from sent", ["--fill-down", "order_id"], "Filling down"),
        ("select order_id, ship_date, null as changed_at from sent", [], "has no value"),
        ("select 'X' as client_id, 'Acme' as client_name, 1 as changed_at", [], "no order"),
        (
            "select 'V' as variant_id, '25.03.2026' as sale_date, 1 as quantity, 7 as changed_at",
            [],
            "sale_date does not hold dates",
        ),
    ],
)
def test_adding_a_source_says_why_its_since_column_is_of_no_use(database, query, options, reason):
    database.run(SENT)
    note = database.source(query, *SINCE, *options).stdout.splitlines()[-1]
    assert "is fetched whole" in note and reason in note
