import subprocess
import sys

import duckdb
import pytest

from tests.desk import PASSWORD, pick
from workspace import sign_in

ORDERS = """
    Nr,client_id,promised_date,ship_date
    1,A,2026-03-02,2026-03-02
    2,B,2026-03-02,2026-03-09
    3,C,2026-03-09,
"""


def test_from_a_file_to_a_report_and_back(desk):
    path = desk.file(ORDERS)
    assert "nothing was stored" in desk.run("add", path, "--map", "order_id=Nr", "--dry-run").stdout
    assert "3 new, 0 updated, 0 skipped" in desk.run("add", path, "--map", "order_id=Nr").stdout
    assert "nothing changed" in desk.run("add", path).stdout
    assert [pick(row, "import_id", "dataset", "rows") for row in desk.printed("imports")] == [
        ("1", "orders", "3")
    ]
    desk.run_apart("refresh", "--as-of", "2026-03-20 12:00")
    rows = desk.printed(
        "report", "otif", "--by", "week", "--where", "client_id=A", "--where", "client_id=C"
    )
    assert [pick(row, "period", "on_time_pct") for row in rows] == [
        ("2026-03-02", "100.00"),
        ("2026-03-09", "0.00"),
    ]
    desk.run("export", "orders_enriched", "-o", desk.folder / "out.parquet")
    assert len(duckdb.read_parquet(str(desk.folder / "out.parquet")).fetchall()) == 3
    assert desk.printed("checks") == []
    assert desk.run("remove", "1").returncode == 0
    assert desk.printed("imports") == []


def test_accounts(desk):
    desk.run_apart(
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
    desk.run("user", "access", "client", "--role", "viewer", "--client", "B")
    assert desk.printed("user", "list") == [{"name": "client", "role": "viewer", "clients": "B"}]
    desk.add(ORDERS, mapping={"order_id": ["Nr"]})
    desk.refresh()
    assert [row["order_id"] for row in desk.printed("report", "orders", "--user", "client")] == [
        "2"
    ]
    desk.run("user", "passwd", "client", "--password-stdin", given="another password")
    assert sign_in.by_password(desk.home, "client", "another password")
    desk.run("user", "remove", "client")
    assert desk.run_apart("report", "orders", "--user", "client").returncode == 1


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
def test_a_mistake_gets_a_message_and_no_traceback(sample_desk, arguments, status, message):
    done = sample_desk.run(*arguments.split())
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (
        status,
        True,
        False,
    )


def test_the_memory_limit_comes_from_the_environment(desk, monkeypatch):
    monkeypatch.setenv("ORDERLENS_MEMORY_LIMIT", "1KB")
    assert "not enough memory" in desk.run_apart("add", desk.file(ORDERS)).stderr


def test_the_same_seed_writes_the_same_sample(desk):
    for folder in ("one", "two"):
        desk.run_apart("demo", "--orders", 200, "--seed", 7, "--out", desk.folder / folder)
    files = sorted((desk.folder / "one").iterdir())
    assert len(files) > 5
    assert all(
        path.read_bytes() == (desk.folder / "two" / path.name).read_bytes() for path in files
    )
    assert [desk.add(path).import_config.dataset for path in files] == [path.stem for path in files]


def test_commands_start_without_the_apps_libraries(desk):
    path = desk.file("order_id,ship_date\nA,2026-03-02")
    for arguments in (
        ["add", path],
        ["refresh"],
        ["report", "otif", "--from", "2026-01-01"],
        ["imports"],
        ["findings"],
    ):
        command = [sys.executable, "-X", "importtime", *desk.command(*arguments)[1:]]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "duckdb" in imported
        assert not imported & {"streamlit", "pandas", "plotly"}
