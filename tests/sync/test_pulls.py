"""What a pull stores, from real databases."""

import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import pytest

from etl import sample
from etl.store import kept_columns, saved_sources
from tests.databases import on_postgresql, on_servers, on_sqlite
from tests.workspaces import at, pick, rounded
from warehouse import reports

pytestmark = pytest.mark.slow

LINES = """
    create table items (
        order_id varchar(20), line_id int, client_id varchar(9), units_ordered int,
        promised_date date, ship_date date, changed_at timestamp null);
    insert into items values
        ('A', 1, 'X', 5, '2026-03-02', '2026-03-02', '2026-03-02 10:00:00'),
        ('A', 2, 'X', 7, '2026-03-02', '2026-03-02', '2026-03-02 10:00:00'),
        ('B', 1, 'Y', 1, '2026-03-25', null, '2026-03-10 10:00:00'),
        ('C', 1, 'X', 2, '2026-03-20', '2026-03-20', '2026-03-20 10:00:00')"""
SINCE = ("--since-column", "changed_at")


def stored_lines(workspace):
    return workspace.merged("order_lines", "order_id, units_ordered")


def test_decimals_ids_nulls_and_percent_signs_come_exactly(database, workspace):
    database.run("""
        create table sold (
            order_id decimal(18, 0), order_value decimal(16, 3), carrier varchar(20),
            ship_date date, is_on_time boolean);
        insert into sold values
            (123456789012345678, 1.234, 'Łódź: 5%', '2026-03-04', true),
            (7, 99999999.125, null, null, null)""")
    database.source("-- Orders\nselect * from sold where coalesce(carrier, 'a') not like 'z%';")
    columns = "order_id, order_value, carrier, ship_date.wall, is_on_time"
    assert workspace.merged("orders", columns) == [
        ("123456789012345678", Decimal("1.234"), "Łódź: 5%", at("2026-03-04"), True),
        ("7", Decimal("99999999.125"), None, None, None),
    ]


@on_servers
def test_a_time_with_a_zone_falls_on_the_workspaces_day_and_one_without_stays(database, workspace):
    workspace.set(time_zone="America/New_York")
    if database.kind == "postgresql":
        setup, zoned, plain = "set time zone 'Asia/Tokyo'", "timestamptz", "timestamp"
        database.run(f"alter database {database.engine.url.database} set datestyle = 'SQL, DMY'")
    else:
        setup, zoned, plain = "set time_zone = '+09:00'", "timestamp null", "datetime"
    database.run(f"""{setup};
        create table sent (
            order_id text, order_date {plain}, ship_date {zoned}, promised_date date);
        insert into sent values ('A', '2026-03-01 23:30', '2026-03-03 12:30', '2026-03-02')""")
    database.source("select * from sent")
    workspace.refresh()
    assert pick(workspace.by_order()["A"], "order_date", "outcome") == (
        at("2026-03-01 23:30"),
        "on_time",
    )
    assert workspace.merged("orders", "instant(ship_date)::timestamp") == [
        (at("2026-03-02 22:30"),)
    ]


@on_sqlite
def test_now_is_the_last_pull_that_went_well_and_moves_no_other_client(database, workspace):
    database.run(LINES)
    database.source("select * from items")
    workspace.add(
        "order_id,client_id,order_date,promised_date,ship_date\nF,Z,2026-03-01,2026-03-09,"
    )
    before = datetime.now(UTC).replace(tzinfo=None)
    now = workspace.refresh().now
    assert before <= now <= datetime.now(UTC).replace(tzinfo=None)
    # B was promised for after the last time in the database.
    assert [workspace.by_order()[order]["outcome"] for order in "BF"] == ["overdue", "pending"]
    database.run("drop table items")
    assert workspace.refresh().now == now


@on_postgresql
def test_infinity_is_no_date(database, workspace):
    database.source("select 'A' as order_id, 'infinity'::date as promised_date")
    assert workspace.merged("orders", "order_id, promised_date") == [("A", None)]


def test_only_changed_orders_are_asked_for_and_stored_each_with_all_its_rows(database, workspace):
    database.run(LINES)
    database.source("select * from items -- all of them", *SINCE)
    assert database.pull() == (1, 0)
    database.run("""
        update items set units_ordered = 6, changed_at = '2026-03-21 09:00:00'
        where units_ordered = 5;
        insert into items values
            ('late', 1, 'X', 3, null, null, '2026-03-19 23:00:00'),
            ('unstamped', 1, 'X', 4, null, null, null),
            ('odd', 1, 'X', 8, null, null, '2037-01-01 00:00:00')""")
    assert database.pull() == (6, 5)
    database.run("""delete from items where units_ordered = 7;
        update items set ship_date = null, changed_at = '2026-03-22 09:00:00'
        where order_id = 'A'""")
    assert database.pull() == (4, 1)
    assert workspace.merged("order_lines", "order_id, units_ordered, day(ship_date.wall)") == [
        *[("A", 6, None), ("B", 1, None), ("C", 2, 20)],
        *[("late", 3, None), ("odd", 8, None), ("unstamped", 4, None)],
    ]
    assert [record.rows for record in workspace.log.imports()] == [4, 5, 1]


@on_sqlite
def test_a_change_without_a_stamp_comes_with_the_weekly_whole_pull(database, workspace):
    database.run(LINES)
    database.source("select * from items", *SINCE)
    database.run("update items set units_ordered = 9 where order_id = 'B'")
    assert database.pull() == (1, 0)
    sync_state = saved_sources.sync_states(workspace.home)["wms"]
    sync_state.whole_at -= timedelta(7)
    saved_sources.set_sync_state(workspace.home, "wms", sync_state)
    assert database.pull() == (4, 1)


@on_sqlite
def test_a_quiet_client_keeps_up_with_its_source(database, workspace):
    database.run(LINES)
    database.source("select * from items", *SINCE)
    database.run("insert into items values ('D', 1, 'X', 1, null, '2026-03-27', '2026-03-27')")
    workspace.refresh()
    assert workspace.by_order()["B"]["outcome"] == "overdue"


def test_a_positions_day_is_fetched_whole_across_the_zones(database, workspace):
    workspace.set(time_zone="Pacific/Auckland")
    zoned = "timestamptz" if database.kind == "postgresql" else "timestamp null"
    utc = {"sqlite": "Z", "postgresql": "+00", "mariadb": ""}[database.kind]
    sales = [
        f"('V', '2026-03-{day:02} {hour}:00:00{utc}', 1, '2026-03-{day:02}')"
        for day in range(1, 10)
        for hour in ("05", "20")
    ]
    database.run(f"""{"set time_zone = '+00:00';" if database.kind == "mariadb" else ""}
        create table till (variant_id text, sale_date {zoned}, quantity int, changed_at date);
        insert into till values {", ".join(sales)}""")
    database.source("select * from till", *SINCE)
    database.run("""update till set quantity = 5, changed_at = '2026-03-10'
        where changed_at = '2026-03-06'""")
    assert database.pull() == (12, 4)
    assert workspace.merged("sales", "sum(quantity), count(*)") == [(26, 18)]
    workspace.set(time_zone="UTC")
    database.pull()
    assert workspace.merged("sales", "sum(quantity), count(*)") == [(26, 18)]


@on_sqlite
def test_a_moving_window_loses_no_earlier_sale_or_event(database, workspace):
    database.run("""
        create table till (variant_id text, sale_date text, quantity int);
        insert into till values ('V', '2026-03-01 09:00', 1), ('V', '2026-03-01 15:00', 2);
        create table log (order_id text, event_ts text, state text);
        insert into log values ('A', '2026-03-01 09:00', 'Placed'), ('A', '2026-03-02', 'Picked'),
            ('A', '2026-03-03', 'Mistake')""")
    database.source("select * from till")
    database.source("select * from log", name="history")
    database.run("""delete from till where quantity = 1; delete from log where state <> 'Picked';
        insert into till values ('V', '2026-03-01 18:00', 4)""")
    database.pull()
    assert workspace.merged("sales", "sum(quantity)") == [(7,)]
    assert workspace.merged("order_events", "state") == [("Picked",), ("Placed",)]


@on_sqlite
def test_a_count_and_a_list_are_whole_so_what_they_lack_is_gone(database, workspace):
    database.run("""
        create table bins (variant_id text, current_stock_qty int);
        insert into bins values ('V', 3), ('W', 4);
        create table due (po_id text, variant_id text, quantity int, expected_date date);
        insert into due values ('P', 'V', 9, '2026-03-09')""")
    database.source("select * from bins")
    database.source("select * from due", name="purchases")
    assert database.pull() == (2, 0)
    database.run("delete from bins where variant_id = 'W'; delete from due")
    assert database.pull() == (1, 1)
    today = datetime.now(UTC).date()
    assert workspace.merged("stock_snapshot", "variant_id, local_day(snapshot_date)") == [
        ("V", today)
    ]
    assert workspace.merged("incoming_stock", "count(*)") == [(0,)]
    database.pull()
    assert len(workspace.log.imports()) == 4


@on_sqlite
def test_an_order_that_leaves_a_list_of_open_ones_is_asked_about(database, workspace):
    database.run("""
        create table todo (order_id text, order_status text, order_date date, promised_date date);
        insert into todo values ('A', 'Open', '2026-03-01', '2026-03-02'),
            ('B', 'Open', '2026-03-05', '2026-03-30')""")
    database.source("select * from todo", "--since-column", "order_date")
    database.run("delete from todo where order_id = 'A'")
    (question,) = database.sync_state_after_pull().questions
    assert (question.name, list(question.choices)) == ("missing_orders", ["finished", "unchanged"])
    database.source("select * from todo", "--answer", "missing_orders=finished")
    workspace.refresh()
    assert (workspace.by_order()["A"]["outcome"], len(workspace.log.imports())) == ("late", 3)


@on_sqlite
def test_a_bad_row_stops_the_pull_or_is_reported_once_until_it_is_mended(database, workspace):
    database.run(LINES)
    database.source("select * from items")
    database.run("update items set ship_date = '2026-02-31' where order_id = 'B'")
    assert "'2026-02-31' cannot be read as a date" in str(database.sync_state_after_pull().failure)
    database.source("select * from items", "--skip-bad-rows")
    workspace.refresh()
    assert (workspace.checks(), len(workspace.log.imports())) == ({"skipped_rows": 1}, 2)
    database.run("update items set ship_date = null where order_id = 'B'")
    workspace.refresh()
    assert workspace.checks() == {}


@on_sqlite
def test_pulls_go_only_with_their_source_and_that_is_asked(database, workspace):
    database.run(LINES)
    database.source("select * from items")
    assert "removed only with it" in workspace.run("remove", 1).stderr
    other_query = "select * from items where client_id = 'Y'"
    assert "--keep-pulls or --remove-pulls" in database.try_source(other_query).stderr
    database.source(other_query, "--remove-pulls")
    assert stored_lines(workspace) == [("B", 1)]
    assert workspace.run("source", "remove", "wms").returncode == 1
    assert workspace.run("source", "remove", "wms", given="n\n").returncode == 0
    assert (workspace.printed("source", "list"), stored_lines(workspace)) == ([], [("B", 1)])
    workspace.run("source", "remove", "wms", "--remove-pulls")
    assert list(workspace.home.root.glob("imports/*/*.parquet")) == []


@on_sqlite
def test_a_deleted_column_does_not_come_back_with_the_next_pull(database, workspace):
    database.run("create table t (order_id text, dock text); insert into t values ('A', 'north')")
    database.source("select * from t", "--as", "orders", "--keep", "dock")
    kept_columns.delete(workspace.log, "dock")
    database.pull()
    assert [record.kept_columns for record in workspace.log.imports()] == [[], []]


@on_sqlite
def test_after_any_changes_the_stored_lines_are_the_tables(database, workspace):
    chance = random.Random(7)
    database.run(LINES)
    database.source("select * from items", *SINCE)
    for day in range(21, 30, 2):
        for order_id in chance.sample("ABCDEF", 3):
            rows = [
                f"('{order_id}', {line}, null, {chance.randrange(1, 9)}, null, '2026-03-01', "
                f"'2026-03-{day}')"
                for line in chance.sample(range(4), chance.randrange(1, 4))
            ]
            database.run(f"""delete from items where order_id = '{order_id}';
                insert into items values {", ".join(rows)}""")
        database.pull()
        assert workspace.merged(
            "order_lines", "order_id, line_id::int, units_ordered"
        ) == database.run("select order_id, line_id, units_ordered from items order by 1, 2")


@on_postgresql
def test_the_sample_pulled_gives_the_reports_of_its_files(database, workspace, new_workspace):
    from_files = new_workspace()
    for path in sample.write(workspace.folder, 400, today=date(2026, 3, 20)):
        from_files.add(path, path.stem)
        table = duckdb.read_csv(str(path), auto_type_candidates=["date", "timestamp", "bigint"])
        columns = ", ".join(map("{} {}".format, table.columns, table.types))
        database.run(f"create table {path.stem} ({columns})")
        with database.engine.connect() as connection:
            cursor = connection.connection.cursor()
            with cursor.copy(f"copy {path.stem} from stdin (format csv, header)") as copy:
                copy.write(path.read_bytes())
        database.source(f"select * from {path.stem}", "--as", path.stem, name=path.stem)

    def every_report(each):
        each.refresh("2026-03-20")
        period = {"first": "2026-01-01", "last": "2026-03-20"}
        seen = {name: each.report(name, **period) for name in reports.REPORTS}
        for row in seen["stock_history"]:
            del row["created_at"], row["updated_at"]
        return rounded(seen)

    pulled = every_report(workspace)
    assert pulled == every_report(from_files)
    assert pulled["otif"][0]["judged_orders"] > 50
    assert len(workspace.log.imports()) == len(from_files.log.imports())


TILL = "create table till (variant_id text, sale_id text, sale_date date, quantity int, stamp date)"


@on_sqlite
@pytest.mark.parametrize("options", [(), ("--since-column", "stamp"), ("--map", "sale_id=")])
def test_after_any_changes_the_stored_sales_are_the_tables(database, workspace, options):
    chance = random.Random(3)
    database.run(f"{TILL}; insert into till values ('V', '0', '2026-03-01', 1, null)")
    database.source("select * from till", *options)
    for _ in range(4):
        database.run(f"""delete from till where rowid % 4 = {chance.randrange(4)} and rowid > 1;
            update till set sale_date = '2026-03-0{chance.randrange(2, 9)}' where rowid % 3 = 0""")
        for _ in range(5):
            database.run(f"""insert into till values ('{chance.choice("VW")}',
                '{chance.randrange(4)}', '2026-03-0{chance.randrange(2, 9)}',
                {chance.randrange(1, 9)}, '2026-04-01')""")
        database.pull()
        stored = workspace.merged(
            "sales", "variant_id, local_day(sale_date)::varchar, sum(quantity)"
        )
        assert [row for row in stored if row[-1]] == database.run(
            "select variant_id, sale_date, sum(quantity) from till group by 1, 2 order by 1, 2"
        )
    assert database.pull()[1] == 0


@on_sqlite
def test_two_sources_of_sales_never_overwrite_each_other_unasked(database, workspace):
    database.run(f"{TILL}; insert into till values ('V', 'shop', '2026-03-01', 4, null)")
    database.run("insert into till values ('V', 'web', '2026-03-02', 1, null)")
    query = "select variant_id, sale_date, quantity from till where sale_id = '{}'"
    database.source(query.format("shop"), name="shop")
    database.source(query.format("web"))
    database.run("insert into till values ('V', 'web', '2026-03-01', 5, null)")
    assert database.sync_state_after_pull().failure.question.name == "smaller_day"
    database.source(query.format("web"), "--answer", "smaller_day=add")
    database.pull()
    assert workspace.merged("sales", "sum(quantity)") == [(10,)]


@on_sqlite
def test_corrections_on_three_mondays_are_no_weekly_totals(database, workspace):
    days = ", ".join(f"('V', null, '2026-03-{day:02}', 1, null)" for day in range(1, 21))
    database.run(f"{TILL}; insert into till values {days}")
    database.source("select * from till")
    database.run("update till set quantity = 2 where strftime('%w', sale_date) = '1'")
    workspace.refresh()
    assert workspace.gateway().query("from stg_sale_periods").fetchall() == []


@on_sqlite
def test_a_line_that_another_system_knows_outlives_its_pick(database, workspace):
    database.run(
        f"{LINES}; create table picks as select order_id, line_id, 1 units_picked from items"
    )
    database.source("select * from items", name="erp")
    database.source("select * from picks", "--as", "order_lines")
    database.run("delete from picks where line_id = 2")
    database.pull()
    assert ("A", 7) in stored_lines(workspace)


@on_sqlite
def test_a_row_without_a_number_is_bad_and_a_query_that_cannot_be_narrowed_comes_whole(database):
    database.run(LINES)
    database.source("select * from items; -- all", *SINCE)
    assert database.pull() == (4, 0)
    database.run("insert into items (line_id, units_ordered) values (3, 99)")
    assert "is required" in str(database.sync_state_after_pull().failure)


@on_sqlite
def test_an_open_order_that_is_deleted_is_named_until_that_is_answered(database, workspace):
    database.run(LINES)
    database.source("select * from items")
    database.run("delete from items where order_id in ('A', 'B')")
    (warning,) = workspace.refresh().check_results
    assert "no longer gives 1 order: B." in warning.message
    database.source("select * from items", "--answer", "missing_orders=finished")
    workspace.refresh("2026-04-01")
    assert (workspace.checks(), workspace.by_order()["B"]["outcome"]) == ({}, "unknown")
    assert workspace.by_order()["A"]["outcome"] == "on_time"
    assert "no rows" in database.try_source("select * from items limit 0", "--remove-pulls").stderr


@on_sqlite
def test_each_warehouse_keeps_its_purchase_orders_and_no_two_count_one_position(
    database, workspace
):
    database.run("""
        create table due (po_id text, variant_id text, quantity int, expected_date date);
        insert into due values ('P', 'V', 9, '2026-03-09'), ('Q', 'V', 5, '2026-03-09')""")
    for po_id in "PQ":
        database.source(f"select * from due where po_id = '{po_id}'", name=po_id)
    database.run("update due set quantity = 7 where po_id = 'P'")
    database.sync_state_after_pull("P")
    assert workspace.merged("incoming_stock", "po_id, quantity") == [("P", 7), ("Q", 5)]
    count = "select '{}' as variant_id, 10 as current_stock_qty"
    database.source(count.format("V"), name="pick")
    database.source(count.format("W"), name="yard")
    assert "The source pick gives V" in database.try_source(count.format("V"), name="bulk").stderr


@on_sqlite
def test_a_source_that_could_be_sales_or_purchases_is_asked_once(database, workspace):
    database.run("""
        create table pos (po_number text, order_date date, delivered_date date);
        insert into pos values ('P1', '2026-03-02', '2026-03-16')""")
    assert "--answer direction=inbound" in database.try_source("select * from pos").stderr
    database.source("select * from pos", "--answer", "direction=inbound")
    database.run("insert into pos values ('P2', '2026-03-03', null)")
    assert database.pull() == (2, 1)
    assert [record.dataset for record in workspace.log.imports()] == ["inbound", "inbound"]
