"""A long log is read through caches, which must neither change an answer nor keep removed rows."""

from unittest.mock import patch

from etl.store import import_stats, rollups
from pages import data
from tests.databases import on_sqlite
from tests.pages.running import App
from tests.workspaces import at
from warehouse import sql

ORDERS = """create table orders (order_id, client_id, order_date, ship_date, order_value);
    insert into orders values ('first', 'ACME', '2026-03-01', '2026-03-02', 1),
        ('second', 'ACME', '2026-03-05', null, 2)"""


def cached_text(workspace):
    files = workspace.home.folder("merged").rglob("*.parquet")
    rows = [sql.connect().sql(f"select columns(*)::text {sql.read_parquet(f)}") for f in files]
    return str([each.fetchall() for each in rows])


@on_sqlite
def test_rolled_up_pulls_still_tell_what_has_changed_and_what_has_vanished(database, workspace):
    database.run(ORDERS)
    database.source("select * from orders")
    # The third pull finds the first two in one file, and later ones find some beside it.
    with patch.object(rollups, "FEW_FILES", 1):
        for value in (3, 2, 2):
            database.run(f"update orders set order_value = {value} where order_id = 'second'")
            database.pull()
        assert [record.rows for record in workspace.log.imports()] == [2, 1, 1]
        assert workspace.merged("orders", "order_id, order_value") == [("first", 1), ("second", 2)]
        database.run("delete from orders where order_id = 'second'")
        (question,) = database.sync_state_after_pull().questions
    assert question.facts == "The query no longer gives 1 order: second."
    assert "second" in cached_text(workspace)
    assert workspace.run("source", "remove", "wms", "--remove-pulls").returncode == 0
    assert "second" not in cached_text(workspace)


@on_sqlite
def test_the_data_page_lists_every_file_and_only_the_latest_pulls(database, workspace):
    workspace.add("client_id,client_name\nACME,Acme")
    database.run(ORDERS)
    database.source("select * from orders")
    database.run("update orders set order_value = 9")
    workspace.refresh()
    workspace.user("admin", "admin")
    with patch.object(data, "LISTED_PULLS", 1):
        app = App(workspace, "admin", "data")
        assert "The list leaves out 1 earlier sync." in app.text
        assert app.widget("selectbox", "Look into or remove").options == ["3: wms", "1: export.csv"]
        workspace.log.table(workspace.log.record(2), "orders").write_bytes(b"")
        assert workspace.run("refresh").returncode == 1
        assert "Import 2 is damaged" in app.run().text


def test_what_another_process_does_to_the_log_shows_at_once(workspace):
    workspace.add("order_id,carrier\nA,x")
    assert len(workspace.log.imports()) == 1
    assert workspace.run_apart("add", workspace.file("order_id,carrier\nB,y")).returncode == 0
    assert [record.import_id for record in workspace.log.imports()] == [1, 2]
    assert workspace.run_apart("remove", 1).returncode == 0
    assert [record.import_id for record in workspace.log.imports()] == [2]


def test_a_files_times_are_recorded_on_adding_and_again_for_another_zone(workspace):
    workspace.set(time_zone="UTC")
    workspace.add("order_id,order_date\nA,2026-03-01 10:00\nB,2026-03-02 12:00")
    with patch.object(import_stats, "query", side_effect=AssertionError):
        assert workspace.refresh().now == at("2026-03-02 12:00")
    workspace.set(time_zone="Asia/Tokyo")
    assert workspace.refresh().now == at("2026-03-02 12:00")
