"""Certificates are checked. The servers' is for 127.0.0.1 and db.example.com, not for localhost."""

import os
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import trustme
from sqlalchemy import make_url

from etl.connectors import database_client, tls
from etl.connectors.address import Address
from etl.store import saved_sources
from tests import post, sql_server
from tests.databases import SECRET, on_postgresql, on_servers
from tests.workspaces import refused

on_mariadb = pytest.mark.parametrize("database", ["mariadb"], indirect=True)
UNTRUSTED = "not from a trusted authority.* sslrootcert.* set sslmode to require"
OTHER_NAME = "is for another name.* server's name as the certificate has it"
ORDER = "select 'A' as order_id, '2026-03-02' as ship_date"


@pytest.fixture
def authority(database):
    return os.environ["ORDERLENS_TEST_AUTHORITY"]


@pytest.fixture
def stranger(tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "stranger.pem")
    return tmp_path / "stranger.pem"


def is_encrypted(database, options, host="127.0.0.1"):
    """Connects as a saved source does, and asks the server."""
    query = """select 1 from information_schema.session_status
        where variable_name = 'ssl_cipher' and variable_value <> ''"""
    if database.kind == "postgresql":
        query = "select 1 from pg_stat_ssl where pid = pg_backend_pid() and ssl"
    address = Address(f"{database.url.replace('127.0.0.1', host)}?{options}", SECRET)
    return (
        database_client.fetch(
            database.workspace.home, address, query, database.workspace.folder / "rows"
        ).rows
        == 1
    )


@pytest.mark.parametrize(
    ("url", "mode"),
    [
        ("postgresql://u@db.example.com/d", "verify-full"),
        ("mysql://u@10.0.0.5/d", "verify-full"),
        ("mssql://u@erp\\SQLEXPRESS/d", "verify-full"),
        ("mariadb://u@localhost.example.com/d", "verify-full"),
        ("mariadb://u@[2001:db8::1]/d?sslmode=", "verify-full"),
        ("mysql://u@localhost/d?host=db.example.com", "verify-full"),
        ("postgresql://u@localhost/d?hostaddr=10.0.0.5", "verify-full"),
        ("postgresql://u@/d?host=localhost:5432&host=db.example.com:5432", "verify-full"),
        ("postgresql://u@/d?service=wms", "verify-full"),
        ("postgresql://u@localhost/d?sslrootcert=a.pem", "verify-full"),
        ("postgresql://u@/d?host=/run/postgresql", None),
        ("postgresql://u@[::1]:5432/d", None),
        ("mysql://u@127.0.0.1/d", None),
        ("mysql://u@/d?unix_socket=/run/mysqld.sock", None),
        ("mssql://u@LOCALHOST\\SQLEXPRESS/d", None),
        ("postgresql://u@h/d?sslmode=require&sslrootcert=a.pem", "verify-ca"),
        ("mysql://u@h/d?ssl-mode=REQUIRED", "require"),
        ("mysql://u@h/d?ssl_disabled=true", "disable"),
        ("mysql://u@h/d?ssl_disabled=false", "verify-full"),
        ("mysql://u@h/d?ssl_verify_cert=true&ssl_verify_identity=false", "verify-ca"),
        ("mssql://u@h/d?encryption=off", "disable"),
        ("mssql://u@h/d?encryption=default", "verify-full"),
    ],
)
def test_any_server_but_this_machine_is_verified_unless_the_url_says_otherwise(url, mode):
    assert tls.in_force(make_url(url)).mode == mode


@on_postgresql
def test_by_default_another_machine_needs_an_authority_that_this_one_trusts(
    database, authority, monkeypatch
):
    # With this option, the name is only compared with the certificate, and is never looked up.
    on_loopback = "hostaddr=127.0.0.1"
    with refused(UNTRUSTED):
        is_encrypted(database, on_loopback, "db.example.com")
    monkeypatch.setenv("PGSSLROOTCERT", authority)
    assert is_encrypted(database, on_loopback, "db.example.com")


@on_servers
def test_only_the_named_authority_and_the_right_name_pass(database, authority, stranger):
    assert is_encrypted(database, f"sslrootcert={authority}")
    with refused(UNTRUSTED):
        is_encrypted(database, f"sslrootcert={stranger}")
    with refused(OTHER_NAME):
        is_encrypted(database, f"sslrootcert={authority}", "localhost")


@on_servers
def test_each_check_can_be_turned_off(database, authority):
    assert is_encrypted(database, f"sslmode=verify-ca&sslrootcert={authority}", "localhost")
    assert is_encrypted(database, "sslmode=require", "localhost")
    assert not is_encrypted(database, "sslmode=disable")


@on_servers
def test_the_machines_authorities_are_found_in_a_folder_too(
    database, authority, stranger, tmp_path, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    monkeypatch.setenv("SSL_CERT_FILE", authority)
    assert is_encrypted(database, "sslmode=verify-full")
    monkeypatch.setenv("SSL_CERT_FILE", str(stranger))
    with refused(UNTRUSTED):
        is_encrypted(database, "sslmode=verify-full")
    shutil.copy(authority, tmp_path / "1234abcd.0")
    assert is_encrypted(database, "sslrootcert=system")


def test_a_server_without_encryption_is_sent_no_login(workspace):
    def decline():
        with listener.accept()[0] as connection:
            connection.recv(8, socket.MSG_WAITALL)
            connection.sendall(b"N")
            return connection.recv(1000)

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        sent_next = pool.submit(decline)
        url = f"postgresql://u@db.example.com:{listener.getsockname()[1]}/d?hostaddr=127.0.0.1"
        with refused("does not offer encryption.* set sslmode to disable"):
            database_client.tables(workspace.home, Address(url, SECRET))
    assert sent_next.result() == b""


@on_mariadb
def test_pymysqls_own_options_keep_the_authority(database, authority, stranger):
    assert is_encrypted(database, f"ssl_ca={authority}&ssl_verify_cert=true")
    with refused(UNTRUSTED):
        is_encrypted(database, f"ssl_ca={stranger}&ssl_verify_cert=true")


@on_postgresql
def test_another_choice_keeps_the_password_and_the_pulls(
    database, workspace, authority, monkeypatch
):
    database.source(ORDER, "--sslmode", "require")
    monkeypatch.chdir(Path(authority).parent)
    database.source(ORDER, "--sslrootcert", "authority.pem", password="")
    assert make_url(saved_sources.load(workspace.home)["wms"].url).query == {
        "sslrootcert": authority
    }
    assert database.pull() == (1, 0)


def test_a_choice_that_cannot_work_is_refused_before_connecting(workspace):
    def tried(url):
        database_client.tables(workspace.home, Address.of(url, None, workspace.home))

    with refused("sslmode must be one of verify-full, "):
        tried("mysql://u@127.0.0.1:1/d?sslmode=strong")
    with refused("There is no file"):
        tried("mysql://u@127.0.0.1:1/d?sslrootcert=absent.pem")
    with refused("holds no certificate"):
        tried(f"mysql://u@127.0.0.1:1/d?sslrootcert={workspace.file('a,b')}")
    with refused("Use its own options"):
        tried("mssql+pyodbc://u@127.0.0.1:1/d?sslmode=verify-full")


@pytest.mark.parametrize(
    ("host", "options", "offers_tls", "is_sent"),
    [
        ("127.0.0.1", "sslrootcert={authority}", True, True),
        ("127.0.0.1", "sslrootcert={stranger}", True, False),
        ("127.0.0.1", "sslmode=verify-full", True, False),
        ("localhost", "sslrootcert={authority}", True, False),
        ("localhost", "sslrootcert={authority}&sslmode=verify-ca", True, True),
        ("localhost", "sslmode=require", True, True),
        ("127.0.0.1", "sslrootcert={authority}", False, False),
        ("127.0.0.1", "sslmode=disable", False, True),
    ],
)
def test_sql_server_gets_the_password_only_after_its_certificate_has_passed(
    workspace, stranger, host, options, offers_tls, is_sent
):
    pytest.importorskip("pymssql")
    context, authority = post.certified(workspace.folder)
    options = options.format(authority=authority, stranger=stranger)
    said = f"user or password. Its driver says: {sql_server.REFUSAL}$" if is_sent else UNTRUSTED
    with sql_server.running(context if offers_tls else None) as server, refused(said):
        url = f"{server.url.replace('127.0.0.1', host)}?{options}"
        database_client.tables(workspace.home, Address(url, SECRET))
    assert any(server.logins) == is_sent
