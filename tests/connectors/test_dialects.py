"""What is peculiar to one kind of database."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import URL, make_url
from sqlalchemy.exc import OperationalError

from etl.connectors import database_client, driver_errors, sessions
from etl.connectors.address import Address
from tests.databases import SECRET, on_postgresql
from tests.workspaces import refused


@pytest.mark.parametrize(
    "query",
    [
        "select [Drop Shipment], [a]]; delete] from [Sales Header]",
        'select "Last Update" from t',
        "select a -- last update\r\nfrom t -- don't delete",
        "select a from t where kind in ('Drop', N'It''s a call', '--')",
        "/* update /* nested */ delete */ select a from t",
        ";WITH x as (select 1 as a) select a from x",
        "-- Orders\n;with x as (select 1 as a) select a from x",
    ],
)
def test_sql_server_takes_words_in_names_strings_and_comments_but_none_after_them(query):
    sessions.SQLServer().check(query)
    with refused("may not use the word truncate"):
        sessions.SQLServer().check(f"{query}\ntruncate table t")


@pytest.mark.parametrize(
    "query",
    [
        "select [it's] delete t --'",
        "select '[' delete t --]",
        "select '\\' delete t --'",
        "select 1 /* ' */ delete t --'",
        "select 1 /* /* */ ' */ delete t --'",
        "select 1 -- x\rdelete t",
        "select 1 -- x\r'\ndelete t --'",
        "select 'never closed delete t",
        "select next/**/value for numbers",
        "[a procedure] select 1",
        "/* /* */ select */ a_procedure",
    ],
)
def test_sql_server_lets_no_statement_hide_among_quotes_and_comments(query):
    with refused("read"):
        sessions.SQLServer().check(query)


def test_a_semicolon_may_stand_before_the_query(database, workspace):
    database.run("create table sent (order_id text); insert into sent values ('A')")
    database.source(";with x as (select order_id from sent) select * from x", "--as", "orders")
    assert workspace.merged("orders", "order_id") == [("A",)]


@pytest.mark.parametrize("is_nested", [False, True])
def test_sql_servers_error_is_text(is_nested):
    text = "Invalid column name 'Größe'.DB-Lib error message 20018, severity 16:\nGeneral error\n"
    pair = (207, text.encode())
    error = Exception(pair) if is_nested else Exception(*pair)
    assert driver_errors.quoted(error, None) == "Its driver says: Invalid column name 'Größe'."


@on_postgresql
def test_materialized_views_and_foreign_tables_are_listed(database, workspace):
    database.run("""create table plain (a int); create view seen as select 1 as a;
        create schema bi; create materialized view bi.daily as select 1 as a;
        create foreign data wrapper nothing; create server other foreign data wrapper nothing;
        create foreign table linked (a int) server other""")
    listed = database_client.tables(workspace.home, Address(database.url, SECRET))
    assert sorted(listed) == ["bi.daily", "linked", "plain", "seen"]


@pytest.mark.parametrize("name", [r"\\server\share\wms.db", r"C:\50% #1\Köln?.db"])
def test_sqlite_gets_a_windows_path_letter_for_letter(tmp_path, monkeypatch, name):
    """Outside Windows, such a path is the name of one file."""
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect(name)) as made:
        made.execute("create table sent as select 'A' as order_id")
    url = make_url(URL.create("sqlite", database=name).render_as_string())
    with sessions.SQLite().engine(url).connect() as connection:
        assert connection.exec_driver_sql("select * from sent").all() == [("A",)]
        with pytest.raises(OperationalError, match="readonly"):
            connection.exec_driver_sql("delete from sent")
