import gzip
import io
import os
import shutil
import subprocess
import zipfile
from datetime import date, datetime, time
from decimal import Decimal

import duckdb
import openpyxl
import pytest
import xlsxwriter
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from etl import readers
from etl.readers import growing_table, limits
from etl.readers.cells import ERROR_MARK, UNCALCULATED_MARK
from tests.binary_workbook import NOT_AVAILABLE, REF, binary_workbook
from tests.workspaces import PUBLIC_DATA, at, needs_public_data, pick, refused, workbook

CSV = b"order_id,carrier\n007,DHL\n"


def read(path):
    """The file's `Cells`, and its rows, each after its line."""
    with readers.open_file(path) as cells:
        cells.number_lines()
        rows = cells.connection.sql(f"""
            select line, {", ".join(cells.columns)}
            from cells join lines on row_no = cells.rowid order by row_no""").fetchall()
        return cells, rows


def zipped(files, method=zipfile.ZIP_DEFLATED):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def rewritten(book, replacements):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in replacements.items():
        assert any(old in content for content in parts.values())
        parts = {name: content.replace(old, new) for name, content in parts.items()}
    return zipped(parts)


LOG = """<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1.0" xmlns="http://www.xes-standard.org/">
  <global scope="trace"><string key="region" value="default"/></global>
  <global scope="event"><string key="org:resource" value="default"/></global>
  <string key="concept:name" value="the log"/>
  <trace>
    <string key="concept:name" value="007"><string key="region" value="nested"/></string>
    <event><string key="concept:name" value="Picked"/></event>
    <event><string key="concept:name" value="Picked"/></event>
  </trace>
  <trace/>
  <trace>
    <event>
      <string key="concept:name" value="Checked &amp; packed"/>
      <list key="items"><values><string key="concept:name" value="nested"/></values></list>
      <string key="org:resource" value="Müller"/>
      <float key="weight" value="1.234"/>
    </event>
    <string key="region" value="North"/>
    <string key="concept:name" value="B"/>
  </trace>
</log>"""


@pytest.mark.parametrize(
    "content",
    [
        LOG.encode(),
        gzip.compress(LOG.replace(' xmlns="http://www.xes-standard.org/"', "").encode()),
        LOG.replace("UTF-8", "UTF-16").encode("utf-16"),
    ],
    ids=["plain", "gzipped, without the namespace", "utf-16"],
)
def test_a_log_has_a_row_for_each_event(workspace, content, monkeypatch):
    # So that some keys first show in a later batch.
    monkeypatch.setattr(growing_table, "BATCH_ROWS", 2)
    cells, rows = read(workspace.file(content))
    assert cells.header == [
        *("concept:name", "org:resource", "weight"),
        *("case:concept:name", "case:region", "event number"),
    ]
    assert rows == [
        (8, "Picked", None, None, "007", None, "1"),
        (9, "Picked", None, None, "007", None, "2"),
        (13, "Checked & packed", "Müller", "1.234", "B", "North", "1"),
    ]
    assert cells.numeric == {"weight", "event number"}


@needs_public_data
def test_a_public_log():
    with readers.open_file(PUBLIC_DATA / "bpi_2019" / "one_case_per_path.xes.gz") as cells:
        case, activity = map(cells.column, ["case:concept:name", "concept:name"])
        counts = f"select count(*), count(distinct {case}), count(distinct {activity}) from cells"
        assert cells.connection.sql(counts).fetchall() == [(338_247, 11_973, 42)]


def test_a_zip_gives_its_one_readable_file(workspace):
    beside = ["out/", "__MACOSX/out/._orders.csv", ".old/orders.csv", ".DS_Store", "terms.pdf"]
    files = dict.fromkeys(beside, "") | {"out/orders.csv": CSV}
    assert workspace.stored(zipped(files), name="orders.zip")[0]["order_id"] == "007"
    book = workbook(("A", [["order_id"], ["B"]]))
    assert read(workspace.file(zipped({"orders": book})))[1] == [(2, "B")]


def open_document(rows):
    names = "urn:oasis:names:tc:opendocument:xmlns"
    content = f"""
        <office:document-content xmlns:office="{names}:office:1.0" xmlns:table="{names}:table:1.0">
            <office:body><office:spreadsheet>
                <table:table table:name="A">{rows}</table:table>
            </office:spreadsheet></office:body>
        </office:document-content>"""
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": content})


def row_of(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def cell_of(text=None, times=1):
    value = f'office:value-type="string" office:string-value="{text}"' if text else ""
    return f'<table:table-cell table:number-columns-repeated="{times}" {value}/>'


def test_an_open_documents_repeats_are_rows_and_columns(workspace):
    formula = '<table:table-cell table:formula="of:=1+1"/>'
    rows = [
        row_of(cell_of(times=16_384), times=2),
        row_of(cell_of() + cell_of("order_id") + cell_of("carrier") + cell_of("site_id")),
        row_of(cell_of() + cell_of("x", times=3) + cell_of(times=16_380), times=2),
        row_of(cell_of(times=2) + formula),
        row_of(cell_of(times=16_384), times=1_048_570),
    ]
    assert read(workspace.file(open_document("".join(rows))))[1] == [
        (4, "x", "x", "x"),
        (5, "x", "x", "x"),
        (6, None, UNCALCULATED_MARK, None),
    ]


def test_a_binary_workbook(workspace):
    rows = [
        ["order_id", "carrier", "ship_date", "order_value"],
        ["007", "Müller", date(2026, 3, 4), 1234.5],
        [None, NOT_AVAILABLE, None, REF],
    ]
    cells, found = read(
        workspace.file(binary_workbook(rows, [(1, 2, 0, 0)], counts_from_1904=True))
    )
    assert found == [(2, "007", "Müller", "2026-03-04", "1234.5"), (3, "007", None, None, "#ERROR")]
    assert (cells.counts_days_from_1904, cells.numeric) == (True, {"order_value"})


def test_formulas_without_a_result_and_errors_are_marked(workspace):
    rows = [["order_id", "order_value"], ["A", "=1+1"], ["B", "=2+2"], ["C", '=""']]
    rows += [["D", "#REF!"], ["E", "#NUM!"], ["F", "#NULL!"], ["G", "#N/A"], ["=A2"]]
    results = {
        b"<f>2+2</f><v />": b"<f>2+2</f><v>4</v>",
        b'><f>""</f>': b' t="str"><f>""</f>',
        b"#NUM!": b"#SPILL!",
        b"#NULL!": b"#CALC!",
    }
    cells, found = read(workspace.file(rewritten(workbook(("A", rows)), results)))
    assert [row[2] for row in found[:7]] == [UNCALCULATED_MARK, "4", None, *[ERROR_MARK] * 3, None]
    assert (found[7], cells.counts_days_from_1904) == ((9, UNCALCULATED_MARK, None), False)


def test_zeros_that_stand_in_for_every_result_are_marked(workspace):
    with xlsxwriter.Workbook(path := workspace.folder / "orders.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["order_id", "order_value", "units_ordered"])
        sheet.write_row("A2", ["A", "=2*3", 0])
    assert read(path)[1] == [(2, "A", UNCALCULATED_MARK, "0")]


def test_binary_columns_of_a_parquet_file_are_text(workspace):
    path = workspace.folder / "orders.parquet"
    columns = r"encode('Müller') as carrier, [encode('é')] as codes, '\xFF'::blob as picture"
    duckdb.sql(f"copy (select {columns}) to '{path}'")
    assert read(path)[1] == [(1, "Müller", "é", r"\xFF")]


def test_a_parquet_file_that_lacks_its_middle_is_called_damaged(workspace):
    path = workspace.folder / "orders.parquet"
    duckdb.sql(f"copy (select md5(range::varchar) as order_id from range(5000)) to '{path}'")
    whole = path.read_bytes()
    with refused("^The Parquet file is damaged"):
        read(workspace.file(whole[:100] + whole[-2000:]))


def log_of(content):
    return f"<log><trace>{content}</trace></log>".encode()


WITH_PASSWORD = bytearray(zipped({"orders.csv": CSV}))
WITH_PASSWORD[WITH_PASSWORD.index(b"PK\x01\x02") + 8] |= 1
MANY_KEYS = "".join(f'<event><int key="{key}" value="1"/></event>' for key in range(1001))
BAD_FILES = {
    "cut short at line 11": LOG.partition("<trace/>")[0].encode(),
    "has a DOCTYPE": b'<!DOCTYPE log [<!ENTITY a "aa">]><log>&a;</log>',
    "no events": log_of(""),
    "not an XES log. Save": b"<orders><log/></orders>",
    "this is not an XES log": log_of("<a>" * 200),
    "limit is 1,000": log_of(MANY_KEYS),
    "Line 1 has a cell longer": gzip.compress(log_of('<string value="' + "x" * 6_000_000)),
    "several files: a.csv, b.xlsx": zipped({"a.csv": CSV, "b.xlsx": CSV}),
    "zip file is empty": zipped({}),
    "has a password": bytes(WITH_PASSWORD),
    "damaged or cut short": zipped({"a.csv": CSV})[:-30],
    "packed in a way": zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2),
    "packed more than once": zipped({"a.zip": zipped({"a.csv": CSV})}),
    "another kind of document": zipped({"_rels/.rels": "<a/>", "word/document.xml": "<a/>"}),
    "16,384 columns": open_document(row_of(cell_of("x", times=16_384))),
    "stray cell": open_document(row_of(cell_of("x", times=900), times=1_000_000)),
    "cannot be told apart[^:]*$": b"order_id" + b",x" * 30 + b"\nA" + (b"," + b"x" * 99_000) * 30,
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_in_plain_words(workspace, cause):
    with refused(cause):
        read(workspace.file(BAD_FILES[cause]))


def test_small_files_that_unpack_to_much_are_refused(workspace, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5000)
    long_trace = log_of(f'<string key="note" value="{"x" * 1000}"/>' + "<event/>" * 10)
    for content in (zipped({"a.csv": CSV * 1000}), long_trace):
        with refused("Unpacked, the file is larger"):
            read(workspace.file(content))


REPORT_AS_CSV = """
    Order No.,Carrier,Order Date,Ship Date,Ship Time,Line No,SKU,Qty Ordered,Unit Price
    007,Müller,2026-03-02 08:30:15,2026-03-04,14:05,1,0042,2,1234.5
    007,Müller,2026-03-02 08:30:15,2026-03-04,14:05,2,é,1,0.1
    1002,NA,2026-03-03,,,1,0042,3,1.125"""


def report():
    """The same rows as a person lays them out."""
    book = openpyxl.Workbook()
    sheet = book.active
    placed, shipped = datetime(2026, 3, 2, 8, 30, 15), [date(2026, 3, 4), time(14, 5)]
    sheet["A1"] = "Orders of March"
    sheet["A2"] = "Order"
    sheet.append(REPORT_AS_CSV.strip().splitlines()[0].split(","))
    sheet.append(["007", "Müller", placed, *shipped, 1, "0042", 2, 1234.5])
    sheet.append([None, None, None, None, None, 2, "é", 1, 0.1])
    sheet.append([1002, "NA", date(2026, 3, 3), '=""', "=NA()", 1, "0042", "=1+2", 1.125])
    for cells in ["A1:I1", "A2:C2", *(f"{column}4:{column}5" for column in "ABCDE")]:
        sheet.merge_cells(cells)
    return book


def report_from_1904():
    book = openpyxl.Workbook()
    book.epoch = CALENDAR_MAC_1904
    sheet = book.active
    sheet.append(["order_id", "ship_date", "promised_date", "order_value"])
    sheet.append(["A", date(2026, 3, 4), 44623, "=1/0"])
    sheet.append([])
    sheet.append([None, None, 44624])
    sheet.merge_cells("A2:A4")
    return book


@pytest.fixture(scope="module")
def saved_by_libreoffice(tmp_path_factory):
    if not shutil.which("soffice") and not os.environ.get("ORDERLENS_REQUIRE_LIBREOFFICE"):
        pytest.skip("LibreOffice's soffice is not on the PATH")
    folder = tmp_path_factory.mktemp("libreoffice")
    originals = [folder / "report.xlsx", folder / "1904.xlsx"]
    report().save(originals[0])
    report_from_1904().save(originals[1])
    own_profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"

    def saved_as(kind):
        options = ["--headless", "--convert-to", kind, "--outdir", folder / kind]
        subprocess.run(["soffice", own_profile, *options, *originals], check=True, timeout=120)
        return [folder / kind / f"{original.stem}.{kind}" for original in originals]

    return saved_as


def stored_tables(workspace, content):
    workspace.add(content, "orders", decimal="point")
    (record,) = workspace.log.imports()
    return [
        duckdb.read_parquet(str(workspace.log.table(record, name))).order("row_no")
        for name in ("orders", "order_lines")
    ]


@pytest.fixture(scope="module")
def stored_from_csv(new_workspace):
    orders, lines = stored_tables(new_workspace(), REPORT_AS_CSV)
    first = dict(zip(lines.columns, lines.fetchall()[0], strict=True))
    assert pick(first, "order_id", "unit_price") == ("007", Decimal("1234.5"))
    assert first["ship_date"]["wall"] == at("2026-03-04 14:05")
    return [orders.fetchall(), lines.fetchall()]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_what_libreoffice_saves(workspace, saved_by_libreoffice, stored_from_csv, kind):
    usual, from_1904 = saved_by_libreoffice(kind)
    assert [table.fetchall() for table in stored_tables(workspace, usual)] == stored_from_csv
    cells, rows = read(from_1904)
    assert cells.counts_days_from_1904
    assert rows == [
        (2, "A", "2026-03-04", "44623", ERROR_MARK),
        (3, None, None, None, None),
        (4, "A", None, "44624", None),
    ]
