"""Customers are stored only as hashes, made with a secret that must not get lost unnoticed."""

import hashlib
import hmac
import os
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import duckdb
import pytest

from etl import backup, sample
from etl.store.log import Log
from etl.store.records import RowFilter, Summed
from tests.workspaces import TestWorkspace, lines, refused, workbook

BUYER, OTHER = "buyer.one@example.com", "buyer.two@example.com"
HEADER = "order_id,order_date,Email"


def orders(*buyers, first=1):
    return lines(HEADER, [(n, "2026-03-02", each) for n, each in enumerate(buyers, first)])


def customers(workspace):
    return dict(workspace.merged("orders", "order_id, customer_key"))


def secret_of(workspace):
    return workspace.home.root / "customers.secret"


def hash_of(workspace, text):
    key = hashlib.sha256(secret_of(workspace).read_bytes()).digest()
    return hmac.new(key, text.encode(), "sha256").hexdigest()[:32]


def files_with(workspace, text):
    """The workspace's files that have a text in their bytes or in their decoded values."""
    found = []
    for path in filter(lambda path: path.is_file(), workspace.home.root.rglob("*")):
        content = path.read_bytes()
        if content.startswith(b"PAR1"):
            content += repr(duckdb.read_parquet(str(path)).fetchall()).encode()
        elif content.startswith(b"SQLite"):
            with closing(sqlite3.connect(path)) as state:
                content += "".join(state.iterdump()).encode()
        if text.encode() in content.lower():
            found.append(path.name)
    return found


def pull_from(workspace, *options):
    database = workspace.folder / "shop.db"
    with closing(sqlite3.connect(database)) as shop, shop:
        shop.execute("create table if not exists o (order_id, order_date, email)")
        shop.execute("delete from o")
        shop.execute("insert into o values ('P1', '2026-03-02', ?), ('P2', 'x1', ?)", [BUYER] * 2)
    query = workspace.file("select * from o", "query.sql")
    source = ("source", "add", "shop", "--url", f"sqlite:///{database}", "--query-file", query)
    return workspace.run(*source, "--as", "orders", "--skip-bad-rows", *options)


def test_each_way_of_writing_a_customer_gives_one_hash_and_nobody_gives_none(workspace):
    written = [BUYER, " Buyer.One@Example.COM ", "1001", "1001.0", "01001", "", "0", "Guest"]
    added = workspace.add(orders(*written, "1.23457E+12", "#REF!"))
    sheet = [["order_id", "customer_key"], ["11", 1001.0]]
    workspace.add(workbook(("Orders", sheet)), name="orders.xlsx")
    buyer, number, padded = (hash_of(workspace, each) for each in (BUYER, "1001", "01001"))
    expected = [buyer, buyer, number, number, padded, *[None] * 5, number]
    assert customers(workspace) == {str(n): each for n, each in enumerate(expected, 1)}
    assert "Email is read as empty in 2 rows" in added.warnings[0]


def test_an_order_whose_lines_name_two_customers_has_none(workspace):
    workspace.add(f"order_id,variant_id,customer_key\n1,A,{BUYER}\n1,B,{OTHER}\n2,A,\n2,B,{BUYER}")
    assert customers(workspace) == {"1": None, "2": hash_of(workspace, BUYER)}


@pytest.mark.slow
def test_a_logs_users_keep_their_addresses_unless_they_are_its_customers(workspace):
    rows = [(1, "2026-03-02 09:00", "Placed", BUYER), (1, "2026-03-02 10:00", "Packed", "wh@x.org")]
    header = "order_id,event_ts,state,user_id,customer_key"
    workspace.add(lines(header, [(*row, BUYER) for row in rows]), "order_events")
    users = dict(workspace.merged("order_events", "state, user_id"))
    assert users == {"Placed": hash_of(workspace, BUYER), "Packed": "wh@x.org"}
    assert customers(workspace) == {"1": hash_of(workspace, BUYER)}


def test_other_columns_lose_only_the_customers_addresses_and_that_is_said(workspace):
    rows = [
        (1, BUYER, "bob@corp.com", "ask joe@corp.com first"),
        (2, OTHER, "bob@corp.com", f"gift from <{BUYER.upper()}>; not x{BUYER}"),
    ]
    export = lines("order_id,Email,Sales Rep,Note", rows)
    added = workspace.add(export, dataset="orders", kept={"Sales Rep": "", "Note": ""})
    assert workspace.merged("orders", "kept_sales_rep, kept_own_note") == [
        ("bob@corp.com", "ask joe@corp.com first"),
        ("bob@corp.com", f"gift from <{hash_of(workspace, BUYER)}>; not x{BUYER}"),
    ]
    assert added.warnings == [
        "In 1 row, Note has an address from Email, which is stored only as a hash."
    ]
    with refused("column order_date: an e-mail address cannot be read as a date"):
        workspace.read(f"{orders(BUYER)}\n2,{OTHER},", mapping={"order_date": ["order_date"]})


@pytest.mark.slow
def test_no_file_of_the_workspace_has_a_customers_address(workspace):
    header = "order_id,order_date,carrier,Email,Copy"
    rows = [
        ("1", "2026-03-02", "DHL", BUYER, BUYER),
        ("2", "32.13.2026", "DHL", BUYER.upper(), BUYER),
        ("3", "buyer.slipped@example.com", "", "", ""),
        ("4", "2026-03-02", "buyer.moved@example.com", "", ""),
        ("5", "2026-03-02", "DHL", "buyer.long@example.com", "", "one too many"),
        ("6", "2026-03-02", "DHL", "buyer.test@example.com", ""),
        (f"Total for {OTHER}", "", "", "", "2"),
    ]
    staff = RowFilter(column="Email", values=["Buyer.Test@example.com"], keeps=False)
    added = workspace.add(
        lines(header, rows), skip_bad_rows=True, filters=[staff], kept={"Copy": ""}
    )
    assert (added.skipped, list(customers(workspace))) == (3, ["1", "4"])

    inbox = workspace.folder / "inbox"
    inbox.mkdir()
    for name, row in {
        "taken.csv": ("7", "2026-03-03", "DHL", OTHER, ""),
        "bad.csv": ("8", OTHER, "DHL", OTHER, ""),
        "heading.csv": ("", "", "", OTHER, ""),
    }.items():
        later = [row, ("9", "2026-03-03", "DHL", "", ""), rows[5]]
        (inbox / name).write_text(lines(header, later) + "\n")
        os.utime(inbox / name, (1e9, 1e9))
    workspace.set(inbox_dir=str(inbox))
    assert pull_from(workspace, "--set", "client_id=C1").returncode == 0
    workspace.refresh()

    assert list(customers(workspace)) == ["1", "4", "7", "9", "P1"]
    assert workspace.checks()["inbox"] == 2
    assert "orders.parquet" in files_with(workspace, hash_of(workspace, BUYER))
    assert files_with(workspace, "@example.com") == []

    workspace.user("viewer", "viewer", "C1")
    query = "select count(*), count(customer_key) from stg_orders"
    seen = [workspace.gateway(user).query(query).fetchall() for user in (None, "viewer")]
    assert seen == [[(5, 3)], [(1, 0)]]


def test_what_would_store_a_customer_as_written_is_refused(workspace):
    key = {"customer_key": ["Email"]}
    for options, pattern in [
        ({"mapping": key, "kept": {"Email": ""}}, "cannot be a custom column too"),
        ({"mapping": key | {"consignee_id": ["Email"]}}, "cannot fill consignee_id too"),
        ({"mapping": key, "summed": {"Email": Summed()}}, "cannot be added up"),
        ({"constants": {"customer_key": BUYER}}, "cannot be set for all rows"),
        ({"filters": [RowFilter(column="Email", values=[OTHER], keeps=True)]}, r"you named\.$"),
    ]:
        with refused(pattern):
            workspace.read(orders(BUYER), **options)


@pytest.mark.slow
def test_the_customer_cannot_be_a_sources_since_column(workspace):
    assert "cannot be the since column" in pull_from(workspace, "--since-column", "email").stderr


@pytest.mark.slow
def test_a_column_that_the_layout_kept_is_no_longer_kept_once_it_is_the_customer(workspace):
    assert workspace.add(orders(BUYER), kept={"Email": ""}).record.customer_secret is None
    added = workspace.add(orders("K-18", first=2), mapping={"customer_key": ["Email"]})
    assert (added.import_config.kept_names, files_with(workspace, "k-18")) == ({}, [])


@pytest.mark.slow
def test_neither_a_dry_run_nor_a_file_without_customers_makes_the_secret(workspace):
    workspace.tried(orders(BUYER))
    workspace.add("order_id,carrier\n1,DHL")
    assert not secret_of(workspace).exists()


def test_without_its_secret_only_what_maps_customers_stops_until_it_is_restored(workspace):
    workspace.add(orders(BUYER))
    assert workspace.add(orders(BUYER)).is_repeat
    saved = workspace.folder / "backup.zip"
    backup.write(workspace.home, saved)

    for content, fault in [("x" * 43, "is not the one"), ("x", "is missing or cut short")]:
        secret_of(workspace).write_text(content)
        with refused(f"customers.secret {fault}"):
            workspace.read(orders(BUYER, first=2))
    secret_of(workspace).unlink()
    with refused("(?s)customers.secret is missing.*--map customer_key="):
        workspace.add(orders(BUYER, first=2))
    with refused("holds the customers.secret"):
        backup.write(workspace.home, saved)
    workspace.add("order_id,carrier\n1,DHL")
    assert not secret_of(workspace).exists()

    restored = workspace.folder / "restored"
    with ZipFile(saved) as archive:
        archive.extractall(restored / "home")
    restored = TestWorkspace(restored)
    restored.add(orders(BUYER, first=2))
    assert customers(restored) == dict.fromkeys("12", hash_of(restored, BUYER))


@pytest.mark.slow
def test_once_customers_are_forgotten_files_go_in_again_with_a_new_secret(workspace):
    overlapping = orders(*range(1, 202))
    workspace.add(orders(*range(1, 201)), mapping={"customer_key": ["Email"]})
    assert workspace.add(overlapping).record.builds_on == 1
    secret_of(workspace).unlink()

    assert "out of 2 imports" in workspace.run("forget-customers").stdout
    assert list(customers(workspace).values()) == [None] * 201
    assert workspace.add(overlapping).record.replaces == [2]
    assert customers(workspace) == {str(n): hash_of(workspace, str(n)) for n in range(1, 202)}


@pytest.mark.slow
def test_a_filter_that_names_a_forgotten_customer_must_be_given_again(workspace):
    staff = [RowFilter(column="Email", values=[OTHER], keeps=False)]
    workspace.add(orders(BUYER, OTHER), filters=staff)
    workspace.run("forget-customers")
    with refused("Give that filter again"):
        workspace.read(orders(BUYER, OTHER))
    assert workspace.read(orders(BUYER, OTHER), filters=staff).count == 1


@pytest.mark.slow
def test_a_source_stops_without_the_secret_and_gives_its_customers_again_afterwards(workspace):
    pull_from(workspace)
    secret_of(workspace).unlink()
    build = workspace.refresh()
    assert "customers.secret is missing" in " ".join(each.message for each in build.check_results)
    workspace.run("forget-customers")
    workspace.refresh()
    assert customers(workspace) == {"P1": hash_of(workspace, BUYER)}


@pytest.mark.slow
def test_the_sample_has_customers_who_come_back_and_needs_no_secret(workspace):
    sample.load(workspace.home, orders=200)
    workspace.log = Log.sample(workspace.home)
    by_customer = workspace.merged("orders", "client_id, customer_key, count(*)")
    assert 100 < len(by_customer) < 190
    assert not secret_of(workspace).exists()
