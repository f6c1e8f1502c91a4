"""A source that fails holds its clients' data back, and what goes to them says so."""

from datetime import UTC, datetime, timedelta

from analysis import digest_content, words
from etl.store import saved_sources
from tests.databases import on_sqlite
from tests.desk import column
from tests.documents import pdf_text


def day(offset):
    return datetime.now(UTC).date() + timedelta(offset)


def two_sources(database, desk):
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
    desk.user("acme", "viewer", "ACME")


def last_pulled(desk, days_ago):
    sync_state = saved_sources.sync_states(desk.home)["wms"]
    sync_state.pulled_at -= timedelta(days_ago)
    saved_sources.set_sync_state(desk.home, "wms", sync_state)
    return sync_state.pulled_at


def warnings(desk, user):
    lines = digest_content.of(desk.gateway(user), "morning", None).warnings
    return " ".join("".join(line.sentence) for line in lines)


def test_nothing_turns_overdue_while_the_source_of_orders_fails(database, desk):
    two_sources(database, desk)
    desk.add(f"order_id,client_id,order_date\nB1,BETA,{day(0)}")
    desk.user("beta", "viewer", "BETA")
    a_week_ago = last_pulled(desk, 7)
    database.run(f"""update orders set ship_date = '{day(-4)}' where ship_date is null;
        alter table orders rename to away""")
    desk.refresh()
    total = desk.total("otif", user="acme")
    assert (total["on_time_pct"], total["overdue"], total["pending"]) == (100, 0, 5)
    assert f"The data ends on {words.day(day(-7))}" in warnings(desk, "acme")
    assert warnings(desk, "beta") == ""
    path = desk.folder / "review.pdf"
    desk.run("review", "--client", "ACME", "--from", day(-30), "--to", day(0), "-o", path)
    assert f"The data ends on {words.moment(a_week_ago)}" in pdf_text(path)

    database.run("alter table away rename to orders")
    desk.refresh()
    assert (desk.total("otif", user="acme")["on_time"], warnings(desk, "acme")) == (10, "")


@on_sqlite
def test_a_client_hears_of_a_source_that_has_only_just_failed(database, desk):
    two_sources(database, desk)
    database.run("drop table items")
    desk.refresh()
    assert "because one of its sources has not been read since" in warnings(desk, "acme")
    assert "lines" not in warnings(desk, "acme")


@on_sqlite
def test_a_paused_source_is_not_pulled_and_holds_nothing_back(database, desk):
    two_sources(database, desk)
    last_pulled(desk, 7)
    database.run("drop table orders")
    assert desk.run("source", "pause", "wms").returncode == 0
    assert (desk.refresh().now.date(), desk.checks()) == (day(0), {})
    assert [row["is_paused"] for row in desk.printed("source", "list")] == ["true", "false"]
    desk.run("source", "resume", "wms")
    assert (desk.refresh().now.date(), desk.checks()) == (day(-7), {"sources": 1})


@on_sqlite
def test_a_source_that_recovers_is_newer_than_a_file_that_stood_in_for_it(database, desk):
    two_sources(database, desk)
    database.source("select * from orders", "--since-column", "order_date")
    last_pulled(desk, 7)
    desk.add(f"Order No,Order Date,Promised Ship Date\nS0,{day(-12)},{day(-11)}\nN,{day(-1)},")
    assert ("S0", day(-11)) in desk.merged("orders", "order_id, local_day(promised_date)")
    desk.refresh()
    assert column(desk.by_order(), "outcome")["S0"] == "on_time"
    assert database.pull()[1] == 0
