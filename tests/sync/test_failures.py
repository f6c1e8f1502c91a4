"""A source that fails says why, stores nothing, and can do no harm."""

import socket
import sys
from threading import Thread

import pytest

from etl.connectors import sessions
from etl.connectors.address import Address
from etl.store import saved_sources
from tests.databases import SECRET, on_postgresql, on_servers, on_sqlite, relay
from tests.pages.running import App
from tests.workspaces import refused

TABLE = """create table sent (order_id varchar(9), ship_date date);
    insert into sent values ('A', '2026-03-02')"""
MANY = """with recursive n (i) as (select 1 union all select i + 1 from n where i < 200)
    select concat(a.i, '-', b.i) as order_id, ship_date from n a, n b, sent"""


@on_servers
def test_a_wrong_password_and_a_server_that_is_down_save_nothing(database, workspace):
    database.run(TABLE)
    wrong = database.try_source("select * from sent", password="a guess")
    assert "refused this user or password" in wrong.stderr
    with socket.create_server(("127.0.0.1", 0)) as probe:
        closed = f"{database.kind}://u@127.0.0.1:{probe.getsockname()[1]}/d"
    assert "cannot be reached" in database.try_source("select 1", url=closed).stderr
    assert (workspace.printed("source", "list"), workspace.log.imports()) == ([], [])


@on_servers
@pytest.mark.parametrize(
    ("most_bytes", "hangs", "message"),
    [
        (0, True, "did not answer within 2 seconds"),
        (400_000, True, "had not finished after 2 seconds"),
        (400_000, False, "The connection was lost halfway"),
    ],
)
def test_a_line_that_hangs_or_breaks_stores_no_part(
    database, workspace, most_bytes, hangs, message
):
    database.run(TABLE)
    workspace.set(pull_limit_seconds=2 if hangs else 60)
    with relay(database, most_bytes, hangs) as url:
        assert message in database.try_source(MANY, url=url).stderr
    assert workspace.log.imports() == []


def test_a_renamed_column_stops_only_its_source_and_the_check_says_since_when(database, workspace):
    database.run(TABLE)
    database.source("select * from sent")
    database.source("select 'X' as client_id, 'Acme' as client_name", name="clients")
    database.run("""alter table sent rename column ship_date to left_on;
        insert into sent values ('B', '2026-03-03')""")
    first = database.sync_state_after_pull()
    (warning,) = workspace.refresh().check_results
    assert warning.check == "sources"
    assert f"wms has failed since {first.failing_since:%Y-%m-%d %H:%M}" in warning.message
    assert "There is no column 'ship_date'. The columns are: order_id, left_on." in warning.message
    assert list(workspace.by_order()) == ["A"]
    assert saved_sources.sync_states(workspace.home)["clients"].pulled_at > first.failing_since

    database.run("alter table sent rename column left_on to ship_date")
    assert database.pull() == (2, 1)


def test_a_query_cannot_change_the_database(database, workspace):
    database.run(TABLE)
    attempts = ["delete from sent", "select * from sent; commit; delete from sent; commit"]
    if database.kind == "postgresql":
        database.run("""create function wipe() returns int
            as 'delete from sent returning 1' language sql""")
        attempts += ["select wipe()", "with x as (delete from sent returning *) select * from x"]
    elif database.kind == "mariadb":
        with database.engine.connect() as connection:
            connection.exec_driver_sql(
                "create function wipe() returns int begin delete from sent; return 1; end"
            )
        attempts += ["select wipe()", "/*! delete from sent where 1 = */ (select 1)"]
    else:
        attempts += ["with x as (select 1) delete from sent returning *"]
    url = database.url + ("?client_flag=65536" if database.kind == "mariadb" else "")
    for query in attempts:
        assert "query" in database.try_source(query, url=url).stderr
    assert database.run("select count(*) from sent") == [(1,)]


@pytest.mark.parametrize(
    "query", ["select 1 delete from t", "select 1delete t", "select * into copy from t", "exec p"]
)
def test_without_a_read_only_mode_words_that_write_are_refused(query):
    with refused("read"):
        sessions.SQLServer().check(query)
    sessions.SQLServer().check("/* Orders */ select updated_at, is_deleted from created_orders")


@on_postgresql
def test_a_source_cannot_read_the_workspace(database, workspace):
    accounts, link = workspace.home.state.path, workspace.folder / "link.db"
    workspace.user("anna", "admin")
    link.symlink_to(accounts)
    for url in (f"sqlite:///{accounts}", f"sqlite:///{link}", f"{database.url}?passfile={link}"):
        assert "in the workspace" in database.try_source("select 1", url=url).stderr
    assert "any file" in database.try_source("select 1", url="duckdb:///").stderr
    assert "cannot use" in database.try_source(f"select pg_read_file('{accounts}')").stderr


@on_sqlite
def test_a_missing_file_dialect_or_driver_is_named(database, workspace, monkeypatch):
    assert "There is no file" in database.try_source("select 1").stderr
    assert not (workspace.folder / "wms.db").exists()
    assert "No SQLAlchemy dialect" in database.try_source("select 1", url="nosuch://h/d").stderr
    monkeypatch.setitem(sys.modules, "psycopg", None)
    url = sessions.URL.create("postgresql")
    with refused(r'pip install "\.\[postgresql\]"'):
        sessions.for_url(url).engine(url)


@on_servers
def test_a_pull_that_hangs_keeps_no_file_from_being_added(database, workspace):
    database.run(TABLE)
    database.source("select * from sent")
    lock = "lock table sent" + (" write" if database.kind == "mariadb" else "")
    waiting = "select count(*) from pg_locks where not granted"
    if database.kind == "mariadb":
        waiting = "select count(*) from information_schema.processlist where state like '%lock'"
    with database.engine.connect().execution_options(isolation_level="READ COMMITTED") as holder:
        holder.exec_driver_sql(lock)
        refreshing = Thread(target=workspace.refresh)
        refreshing.start()
        while database.run(waiting) == [(0,)]:
            assert refreshing.is_alive()
        workspace.add("order_id,ship_date\nB,2026-03-03")
        assert refreshing.is_alive()
    refreshing.join()
    assert sorted(workspace.by_order()) == ["A", "B"]


@pytest.mark.parametrize(
    "url",
    ["postgres://u:p%40ss@h/d", "postgresql://u@h/d?password=p@ss", "postgresql://u@h/d?PWD=p@ss"],
)
def test_a_password_in_the_url_is_taken_out(workspace, url):
    assert Address.of(url, None, workspace.home) == Address("postgresql://u@h/d", "p@ss")


@on_postgresql
def test_the_password_is_only_where_it_is_kept(database, workspace):
    mark = SECRET[-9:]
    database.run(TABLE)
    workspace.user("admin", "admin")
    said = [
        database.try_source("select 1", url=url)
        for url in (
            database.url.replace("@", f":{SECRET}@"),
            f"mssql+pyodbc:///?odbc_connect=UID%3Du%3BPWD%3D{mark}",
            f"postgresql:/u:{mark}",
        )
    ]
    said.append(database.try_source(f"select '{SECRET}'::int"))
    (workspace.folder / "query.sql").unlink()
    said.append(database.source("select * from sent"))
    # The saved password goes to no other server.
    elsewhere = database.url.replace("127.0.0.1", "localhost")
    said.append(database.try_source("select * from sent", url=elsewhere, password=""))
    assert "no password supplied" in said[-1].stderr
    database.run(f"alter user {database.engine.url.database} password 'another'")
    said += [
        workspace.run_apart("refresh"),
        workspace.run("source", "list"),
        workspace.run("checks"),
    ]
    assert all("refused this user or password" in each.stdout for each in said[-3:])

    data = App(workspace, "admin", "data")
    shown = [data.everything, App(workspace, "admin", "settings").everything]
    data.widget("button", "Change").click()
    shown.append(data.run().everything)
    assert "Failing since" in shown[0] and "As saved" in shown[2]
    assert not [
        text for text in [*(each.stdout + each.stderr for each in said), *shown] if mark in text
    ]
    files = [path for path in workspace.folder.rglob("*") if path.is_file()]
    (kept,) = [path for path in files if mark.encode() in path.read_bytes()]
    assert (kept.name, kept.stat().st_mode & 0o777) == ("passwords.json", 0o600)
    workspace.run("source", "remove", "wms", "--keep-pulls")
    assert mark not in kept.read_text()


@on_sqlite
def test_a_column_that_is_not_used_may_come_and_go(database):
    database.run(f"{TABLE}; alter table sent add remark text")
    database.source("select * from sent")
    database.run("alter table sent rename column remark to carrier")
    assert database.pull() == (1, 0)
