"""Files that are damaged, too large or left behind."""

import gzip
import io
import shutil
import subprocess
import time
import zipfile
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import duckdb
import pytest

from etl import failures, sample
from etl.build import refresh_history
from etl.readers import limits
from etl.store import removal
from etl.store.log import Log
from tests import shared_models
from tests.workspaces import PASSWORD, column, lines, refused, stray_cell_workbook
from warehouse.catalogue.fields import FIELDS
from workspace import sign_in

pytestmark = pytest.mark.slow


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def change_a_byte(path):
    content = bytearray(path.read_bytes())
    content[20] ^= 1
    path.write_bytes(content)


def test_a_workbook_that_would_take_33_gb_is_refused(workspace):
    with refused("stray cell"):
        workspace.add(stray_cell_workbook("ALL1048576"))


def test_a_far_cell_is_refused_however_the_sheet_is_written(workspace):
    rewritten = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(stray_cell_workbook("XFD1048576"))) as original,
        zipfile.ZipFile(rewritten, "w") as copy,
    ):
        for name in original.namelist():
            copy.writestr(name, original.read(name).replace(b'<c r="XFD', b'<c s="0" r="XFD'))
    with refused("stray cell"):
        workspace.add(rewritten.getvalue())


def test_small_files_that_unpack_to_vast_tables_are_refused(workspace, monkeypatch):
    header = "order_id," + ",".join(f"c{n}" for n in range(999))
    with refused("limit is 1,000,000,000 cells"):
        workspace.add(gzip.compress(f"{header}\n".encode() + b"A\n" * 3_000_000))
    path = workspace.folder / "orders.parquet"
    duckdb.sql(f"copy (select repeat('x', 9000) as order_id from range(2000)) to '{path}'")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000_000)
    with refused("Unpacked, the file is larger"):
        workspace.add(path)


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("000002/record.json", Path.unlink),
        ("000002/record.json", cut_short),
        ("000002/orders.parquet", cut_short),
        ("000002/orders.parquet", change_a_byte),
        ("000002/orders.parquet", Path.unlink),
        ("000002", shutil.rmtree),
    ],
)
def test_a_damaged_import_stops_the_refresh_by_name_until_it_is_removed(copy_of, name, harm):
    def fill(workspace):
        workspace.add("order_id,carrier\nA,x")
        workspace.add("order_id,carrier\nA,y\nB,y")
        workspace.refresh()

    workspace = copy_of("two_imports", fill)
    harm(workspace.log.folder / name)
    with refused(r"Import 2 is damaged: imports.000002"):
        workspace.refresh()
    with refused("Import 2 is damaged"):
        workspace.add("order_id,carrier\nC,z")
    assert column(workspace.by_order(), "carrier") == {"A": "y", "B": "y"}

    removal.remove(workspace.log, 2)
    assert workspace.add("order_id,carrier\nC,z").import_id == 3
    workspace.refresh()
    assert column(workspace.by_order(), "carrier") == {"A": "x", "C": "z"}


def test_what_can_be_made_again_is_made_again(workspace, drop):
    workspace.add("order_id,carrier\nA,x")
    drop("orders.csv", "order_id,carrier\nA,y")
    workspace.user("user")
    sign_in.by_password(workspace.home, "user", PASSWORD)
    workspace.refresh()
    root = workspace.home.root
    for path in [*root.glob("models/*"), *root.glob("merged/*"), root / "attempts.secret"]:
        cut_short(path)
    for table in ("refreshes", "inbox_files"):
        workspace.home.state.execute(f"update {table} set value = substr(value, 1, 20)")
    assert "Run `orderlens refresh`" in workspace.run("report", "otif").stderr

    with shared_models.not_sharing():
        assert workspace.refresh().check_results == []
    assert (column(workspace.by_order(), "carrier"), len(workspace.log.imports())) == (
        {"A": "y"},
        2,
    )
    assert [run.result for run in refresh_history.runs(workspace.home)] == ["done"]
    assert sign_in.by_password(workspace.home, "user", PASSWORD).name == "user"


def test_a_damaged_sample_is_made_again(workspace, fill_with_sample, monkeypatch):
    fill_with_sample(workspace)
    monkeypatch.setattr(sample, "load", partial(sample.load, orders=50))
    cut_short(next(Log.sample(workspace.home).folder.glob("*/orders.parquet")))
    assert workspace.refresh().is_sample
    assert workspace.total("otif")["orders"] > 0


def test_a_merged_file_that_is_in_use_fails_no_refresh(workspace, monkeypatch):
    unlink = Path.unlink

    def refuse_merged(path, missing_ok=False):
        if path.parent.name == "merged" and path.exists():
            raise PermissionError(13, "The file is being used by another process")
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", refuse_merged)
    for carrier in "xyz":
        workspace.add(f"order_id,carrier\nA,{carrier}")
    workspace.refresh()
    assert column(workspace.by_order(), "carrier") == {"A": "z"}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named_in_plain_words():
    with pytest.raises(duckdb.Error) as raised:
        duckdb.connect().execute("copy (from range(9)) to '/dev/full' (use_tmp_file false)")
    assert failures.in_words(raised.value).startswith("The disk is full")


PRODUCTS = "variant_id,lead_time_days\nV,885909950805"
SALES = "variant_id,sale_date,quantity\nV,2026-03-02,885909950805"


@pytest.mark.parametrize("text", [PRODUCTS, SALES])
def test_a_bar_code_in_a_column_of_units_or_days_is_a_bad_row(workspace, text):
    with refused(r"line 2, column \w+: '885909950805' is too large"):
        workspace.add(text)


def test_a_stored_number_that_is_too_large_is_named_with_its_file(workspace, monkeypatch):
    workspace.add("variant_id,snapshot_date,current_stock_qty\nV,2026-03-02,1")
    with monkeypatch.context() as without_limits:
        for name in ("lead_time_days", "quantity"):
            without_limits.setitem(FIELDS, name, replace(FIELDS[name], limit=10**12))
        workspace.add(PRODUCTS, name="products.csv")
        workspace.add(SALES)
    # Format 1 had no such limits.
    for record in workspace.log.imports():
        workspace.log.revise(record.model_copy(update={"version": 1}), workspace.folder)
    with refused(r"products.csv \(import 2\): Lead time.* 885909950805"):
        workspace.refresh()


def test_no_copy_of_a_killed_import_outlives_the_next_command(workspace, monkeypatch):
    (temporary := workspace.folder / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    path = workspace.file(lines("order_id,name", [(n, "A Person") for n in range(300_000)]))
    with subprocess.Popen(workspace.command("add", path, "--as", "orders")) as process:
        while not any(temporary.glob("*/body.csv")) and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert any(temporary.glob("*/body.csv"))
    assert workspace.run_apart("user", "list").returncode == 0
    assert list(temporary.iterdir()) == []


def test_a_removed_imports_rows_are_in_no_file_after_the_refresh(workspace):
    workspace.add("order_id,order_date,carrier\nA,2026-03-02,kept")
    workspace.add("order_id,order_date,carrier\nA,2026-03-02,secret\nsecret,2026-03-02,x")
    workspace.refresh()

    def holders():
        files = workspace.home.root.rglob("*.parquet")
        texts = {
            path: str(duckdb.sql(f"select r::varchar from '{path}' r").fetchall()) for path in files
        }
        return {path.parent.name for path, text in texts.items() if "secret" in text}

    assert holders() == {"000002", "merged", "models"}
    assert workspace.run("remove", 2).returncode == 0
    assert holders() == {"models"}
    workspace.refresh()
    assert holders() == set()


def test_a_file_that_is_cut_off_in_its_last_row_has_a_bad_row(workspace):
    whole = "order_id,client_id,promised_date,ship_date\nD5,DUNE,2026-03-02,\nD6,DUNE,2026-03-02,"
    workspace.add(whole.encode())
    cut = whole[: whole.index("D6,DU") + 5].encode()
    with refused(r"line 3 has fewer cells.*cut off"):
        workspace.add(cut)
    assert [row["order_id"] for row in workspace.stored(cut, skip_bad_rows=True)] == ["D5"]


@pytest.mark.parametrize("ending", ["B,y\nC,z", "B,y,\nC,z\n", "B,y,\nC,z,\n(3 rows affected)"])
def test_short_rows_and_footers_are_not_taken_for_a_cut(workspace, ending):
    assert (
        len(workspace.stored(f"order_id,carrier,ship_date\nA,x,2026-03-02\n{ending}".encode())) == 3
    )


@pytest.mark.parametrize(
    "header", ["variant_id,snapshot_date,current_stock_qty", "variant_id,sale_date,quantity"]
)
def test_a_count_or_a_sale_after_tomorrow_is_a_bad_row(workspace, header):
    today = date.today()
    text = lines(header, [("U", today, 1), ("V", today, 1), ("W", today + timedelta(365), 1)])
    with refused(r"1 bad row.*\n  line 4.* is after tomorrow"):
        workspace.add(text)
