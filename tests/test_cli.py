import subprocess
import sys

import duckdb
import pytest

from tests.workspaces import PASSWORD, pick
from workspace import sign_in

ORDERS = """
    Nr,client_id,promised_date,ship_date
    1,A,2026-03-02,2026-03-02
    2,B,2026-03-02,2026-03-09
    3,C,2026-03-09,
"""


def test_from_a_file_to_a_report_and_back(workspace):
    path = workspace.file(ORDERS)
    assert (
        "nothing was stored"
        in workspace.run("add", path, "--map", "order_id=Nr", "--dry-run").stdout
    )
    assert (
        "3 new, 0 updated, 0 skipped" in workspace.run("add", path, "--map", "order_id=Nr").stdout
    )
    assert "nothing changed" in workspace.run("add", path).stdout
    assert [pick(row, "import_id", "dataset", "rows") for row in workspace.printed("imports")] == [
        ("1", "orders", "3")
    ]
    workspace.run_apart("refresh", "--as-of", "2026-03-20 12:00")
    rows = workspace.printed(
        "report", "otif", "--by", "week", "--where", "client_id=A", "--where", "client_id=C"
    )
    assert [pick(row, "period", "on_time_pct") for row in rows] == [
        ("2026-03-02", "100.00"),
        ("2026-03-09", "0.00"),
    ]
    misspelled = workspace.run("report", "orders", "--where", "client_id=a")
    assert (misspelled.returncode, len(misspelled.stdout.splitlines())) == (0, 1)
    assert "There is no client_id a. Write it as A." in misspelled.stderr
    workspace.run("export", "orders_enriched", "-o", workspace.folder / "out.parquet")
    assert len(duckdb.read_parquet(str(workspace.folder / "out.parquet")).fetchall()) == 3
    assert workspace.printed("checks") == []
    assert workspace.run("remove", "1").returncode == 0
    assert workspace.printed("imports") == []


@pytest.mark.slow
def test_accounts(workspace):
    workspace.run_apart(
        "user",
        "add",
        "client",
        "--role",
        "viewer",
        "--client",
        "A",
        "--password-stdin",
        given=PASSWORD + "\n",
    )
    workspace.run("user", "access", "client", "--role", "viewer", "--client", "B")
    assert workspace.printed("user", "list") == [
        {"name": "client", "role": "viewer", "clients": "B", "email": ""}
    ]
    workspace.add(ORDERS, mapping={"order_id": ["Nr"]})
    workspace.refresh()
    assert [
        row["order_id"] for row in workspace.printed("report", "orders", "--user", "client")
    ] == ["2"]
    workspace.run("user", "passwd", "client", "--password-stdin", given="another password")
    assert sign_in.by_password(workspace.home, "client", "another password")
    workspace.run("user", "remove", "client")
    assert workspace.run_apart("report", "orders", "--user", "client").returncode == 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("add missing.csv", 1, "no file"),
        ("remove 7", 1, "no import 7"),
        ("report otf", 1, "Choose from: otif"),
        ("report otif --by colour", 1, "no dimension colour"),
        ("report otif -o out.pdf", 1, ".xlsx"),
        ("report backlog --from 2026-03-01 --to 2026-03-31", 1, "backlog takes no period"),
        ("findings --where shop_id=1", 1, "no filter shop_id"),
        ("export int_events", 1, "no model"),
        ("report otif --from yesterday", 2, "--from"),
        ("report otif --where carrier", 2, "FIELD=VALUE"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(sample_workspace, arguments, status, message):
    done = sample_workspace.run(*arguments.split())
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (
        status,
        True,
        False,
    )


def test_the_memory_limit_comes_from_the_environment(workspace, monkeypatch):
    monkeypatch.setenv("ORDERLENS_MEMORY_LIMIT", "1KB")
    assert "not enough memory" in workspace.run_apart("add", workspace.file(ORDERS)).stderr


@pytest.mark.slow
def test_the_same_seed_writes_the_same_sample(workspace):
    for folder in ("one", "two"):
        workspace.run_apart(
            "demo", "--orders", 200, "--seed", 7, "--out", workspace.folder / folder
        )
    files = sorted((workspace.folder / "one").iterdir())
    assert len(files) > 5
    assert all(
        path.read_bytes() == (workspace.folder / "two" / path.name).read_bytes() for path in files
    )
    assert [workspace.add(path).import_config.dataset for path in files] == [
        path.stem for path in files
    ]


@pytest.mark.slow
def test_commands_start_without_the_apps_libraries(workspace):
    path = workspace.file("order_id,ship_date\nA,2026-03-02")
    for arguments in (
        ["add", path],
        ["refresh"],
        ["report", "otif", "--from", "2026-01-01"],
        ["imports"],
        ["findings"],
    ):
        command = [sys.executable, "-X", "importtime", *workspace.command(*arguments)[1:]]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "duckdb" in imported
        assert not imported & {"streamlit", "pandas", "plotly"}
