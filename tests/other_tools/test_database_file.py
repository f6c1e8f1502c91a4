from decimal import Decimal

import duckdb
import openpyxl
import pytest

from tests.pages.running import App
from warehouse import sql_files


def written(workspace, *options):
    path = workspace.folder / "all.duckdb"
    done = workspace.run("export", "--all", "-o", path, *options)
    assert done.returncode == 0, done.stderr
    return duckdb.connect(path, read_only=True)


def test_the_file_has_each_public_model_with_its_meanings_and_both_directions(two_clients):
    with written(two_clients) as file:
        assert {name for (name,) in file.sql("show tables").fetchall()} == {
            *sql_files.exported_models()
        }
        assert file.sql(
            "select order_id, outcome, order_value, route from mart_order_outcomes order by 1"
        ).fetchall() == [
            ("a1", "on_time", Decimal("10.50"), "hill"),
            ("a2", "late", 20, "coast"),
            ("a3", "on_time", 5, "hill"),
            ("b1", "on_time", 1000, "hill"),
        ]
        assert file.sql("select order_id from inbound.orders_enriched").fetchall() == [("p1",)]
        comments = file.sql("select column_name, comment from duckdb_columns() where not internal")
        assert all(comment for _, comment in comments.fetchall())
        assert ("ship_date", "When it left") in comments.fetchall()
        about = "select comment from duckdb_tables() where schema_name = 'main'"
        assert all("Data as of 2026-03-04" in text for (text,) in file.sql(about).fetchall())

    with written(two_clients, "--user", "client") as file:
        assert file.sql("select distinct client_id from orders_enriched").fetchall() == [("A",)]
        assert "route" not in file.table("orders_enriched").columns
        assert file.sql("from inbound.orders_enriched").fetchall() == []


def test_an_export_that_is_refused_leaves_the_earlier_file(two_clients):
    path = two_clients.file(b"earlier", "all.duckdb")
    for options in (["--user", "nobody"], ["--direction", "inbound"], ["orders_enriched"]):
        assert two_clients.run("export", "--all", "-o", path, *options).returncode
    two_clients.file(b"", "all.duckdb.wal")
    assert "unsaved changes" in two_clients.run("export", "--all", "-o", path).stderr
    assert path.read_bytes() == b"earlier"
    assert "DuckDB file" in two_clients.run("export", "--all").stderr


def test_only_an_admin_is_offered_the_file(two_clients):
    two_clients.user("manager", "manager")
    assert "DuckDB file" in App(two_clients, "admin", "data").everything
    assert "DuckDB file" not in App(two_clients, "manager", "data").everything


def test_a_query_keeps_its_order_and_any_column_can_be_written(two_clients):
    query = """select carrier, round(sum(order_value), 1), 1 / 0 as endless, list(order_id order by
        order_id) as ids from Orders_Enriched group by 1 order by 1 desc;"""
    assert two_clients.run("sql", query).stdout.splitlines() == [
        'carrier,"round(sum(order_value), 1)",endless,ids',
        'DHL,1015.5,inf,"[a1, a3, b1]"',
        "'=UPS,20.0,inf,[a2]",
    ]
    two_clients.run("sql", query, "-o", path := two_clients.folder / "answer.xlsx")
    assert openpyxl.load_workbook(path).active["D2"].value == "[a1, a3, b1]"
    pivot = "pivot mart_order_outcomes on outcome group by client_id order by 1"
    assert two_clients.run("sql", pivot).stdout == "client_id,late,on_time\nA,1,2\nB,0,1\n"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("copy orders_enriched to '{home}/build.json'", "Give one query"),
        ("select 1; delete from orders_enriched", "Give one query"),
        ("from read_text('{home}/build.json')", "disabled"),
        ("from stg_orders", "does not exist"),
    ],
)
def test_a_query_changes_nothing_and_reads_only_the_public_models(two_clients, query, message):
    done = two_clients.run("sql", query.format(home=two_clients.home.root))
    assert (done.returncode, done.stdout) == (1, "") and message in done.stderr
    assert len(two_clients.model("orders_enriched")) == 4
