"""A source that fails holds its clients' data back, and what goes to them says so."""

from datetime import UTC, datetime, timedelta

import pytest

from analysis import digest_content, words
from etl.store import saved_sources
from tests.databases import on_sqlite
from tests.documents import pdf_text
from tests.workspaces import column

pytestmark = pytest.mark.slow


def day(offset):
    return datetime.now(UTC).date() + timedelta(offset)


def two_sources(database, workspace):
    """Five orders shipped on time a while ago, and five are open that were due three days ago."""
    shipped = [f"('S{n}', 'ACME', '{day(-12)}', '{day(-9)}', '{day(-10)}')" for n in range(5)]
    waiting = [f"('W{n}', 'ACME', '{day(-9)}', '{day(-3)}', null)" for n in range(5)]
    database.run(f"""
        create table orders (order_id varchar(9), client_id varchar(9), order_date date,
            promised_date date, ship_date date);
        insert into orders values {", ".join(shipped + waiting)};
        create table items as select order_id, 1 as line_id, 2 as units_ordered from orders""")
    database.source("select * from orders")
    database.source("select * from items", "--as", "order_lines", name="lines")
    workspace.user("acme", "viewer", "ACME")


def last_pulled(workspace, days_ago):
    sync_state = saved_sources.sync_states(workspace.home)["wms"]
    sync_state.pulled_at -= timedelta(days_ago)
    saved_sources.set_sync_state(workspace.home, "wms", sync_state)
    return sync_state.pulled_at


def warnings(workspace, user):
    lines = digest_content.of(workspace.gateway(user), "morning", None).warnings
    return " ".join("".join(line.sentence) for line in lines)


def test_nothing_turns_overdue_while_the_source_of_orders_fails(database, workspace):
    two_sources(database, workspace)
    workspace.add(f"order_id,client_id,order_date\nB1,BETA,{day(0)}")
    workspace.user("beta", "viewer", "BETA")
    a_week_ago = last_pulled(workspace, 7)
    database.run(f"""update orders set ship_date = '{day(-4)}' where ship_date is null;
        alter table orders rename to away""")
    workspace.refresh()
    total = workspace.total("otif", user="acme")
    assert (total["on_time_pct"], total["overdue"], total["pending"]) == (100, 0, 5)
    assert f"The data ends on {words.day(day(-7))}" in warnings(workspace, "acme")
    assert warnings(workspace, "beta") == ""
    path = workspace.folder / "review.pdf"
    workspace.run("review", "--client", "ACME", "--from", day(-30), "--to", day(0), "-o", path)
    assert f"The data ends on {words.moment(a_week_ago)}" in pdf_text(path)

    database.run("alter table away rename to orders")
    workspace.refresh()
    assert (workspace.total("otif", user="acme")["on_time"], warnings(workspace, "acme")) == (
        10,
        "",
    )


@on_sqlite
def test_a_client_hears_of_a_source_that_has_only_just_failed(database, workspace):
    two_sources(database, workspace)
    database.run("drop table items")
    workspace.refresh()
    assert "because one of its sources has not been read since" in warnings(workspace, "acme")
    assert "lines" not in warnings(workspace, "acme")


@on_sqlite
def test_a_paused_source_is_not_pulled_and_holds_nothing_back(database, workspace):
    two_sources(database, workspace)
    last_pulled(workspace, 7)
    database.run("drop table orders")
    assert workspace.run("source", "pause", "wms").returncode == 0
    assert (workspace.refresh().now.date(), workspace.checks()) == (day(0), {})
    assert [row["is_paused"] for row in workspace.printed("source", "list")] == ["true", "false"]
    workspace.run("source", "resume", "wms")
    assert (workspace.refresh().now.date(), workspace.checks()) == (day(-7), {"sources": 1})


@on_sqlite
def test_a_source_that_recovers_is_newer_than_a_file_that_stood_in_for_it(database, workspace):
    two_sources(database, workspace)
    database.source("select * from orders", "--since-column", "order_date")
    last_pulled(workspace, 7)
    workspace.add(f"Order No,Order Date,Promised Ship Date\nS0,{day(-12)},{day(-11)}\nN,{day(-1)},")
    assert ("S0", day(-11)) in workspace.merged("orders", "order_id, local_day(promised_date)")
    workspace.refresh()
    assert column(workspace.by_order(), "outcome")["S0"] == "on_time"
    assert database.pull()[1] == 0
