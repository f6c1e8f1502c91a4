import gzip
from datetime import date, datetime
from decimal import Decimal

import duckdb
import openpyxl
import pytest

from etl.readers import limits
from tests.workspaces import at, lines, pick, refused, workbook

ROWS = [
    ["Order No.", "Carrier", "Ship Date", "Order Value"],
    ["007", "Müller", "2026-03-04", "1234.5"],
    ["B", "NA", "", "-12"],
]
EXPECTED = [("007", "Müller", at("2026-03-04"), Decimal("1234.5")), ("B", "NA", None, -12)]


def text(separator=",", end="\n", rows=ROWS):
    return "".join(separator.join(row) + end for row in rows)


TYPED = [ROWS[0], ["007", "Müller", date(2026, 3, 4), 1234.5], ["B", "NA", None, -12]]
SAVED = {
    "plain": text().encode(),
    "windows": text(";", "\r\n").encode("cp1252"),
    "old mac": text(end="\r").encode(),
    "unicode text": text("\t", "\r\n").encode("utf-16"),
    "marked": text("|").encode("utf-8-sig"),
    "sep line": ("sep=;\n" + text(";")).encode(),
    "gzip": gzip.compress(text().encode()),
    "titles": ('"Orders,\nMarch"\nPrinted:,2026-04-01\n\n' + text()).encode(),
    "empty rows and columns": text(
        end=",,\n\n,,,,,,\n", rows=[["", *row] for row in ROWS]
    ).encode(),
    "padded": text(" , ", " \n").encode(),
    "quoted": text(rows=[[f'"{cell}"' for cell in row] for row in ROWS]).encode(),
    "forced text": text().replace("007", '="007"').encode(),
    "totals": (text() + "Total,,,1222.5\n").encode(),
    "bare totals": (text() + ",,,1222.5\n").encode(),
    "footer": (text() + "\n(2 rows affected)\n").encode(),
    "header again": text(rows=[*ROWS[:2], ROWS[0], ROWS[2]]).encode(),
    "open ended": (text(rows=ROWS[:1]) + text(end=",\n", rows=ROWS[1:])).encode(),
    "no last line end": text().rstrip().encode(),
    "german": "ORDER_NO;CARRIER;SHIP_DATE;ORDER_VALUE\n"
    "007;Müller;04.03.2026;1.234,50 €\nB;NA;NULL;(12,00)\n".encode(),
    "excel": workbook(("Read me", [["Exported for you"]]), ("Data", [[], ["Orders"], *TYPED])),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_is_saved(workspace, way):
    rows = workspace.stored(SAVED[way])
    found = [
        (r["order_id"], r["carrier"], r["ship_date"] and r["ship_date"]["wall"], r["order_value"])
        for r in rows
    ]
    assert found == EXPECTED


def test_numbers_that_a_file_holds_as_numbers_raise_no_question(workspace):
    assert workspace.stored(workbook(("A", [["order_id", "order_value"], [1001, 1.234]])))[0][
        "order_value"
    ] == Decimal("1.234")
    path = workspace.folder / "orders.parquet"
    duckdb.sql(f"copy (select 7.0::double as order_id, 2.345 as order_value) to '{path}'")
    assert pick(workspace.stored(path)[0], "order_id", "order_value") == ("7", Decimal("2.345"))


def test_a_date_and_a_time_column_make_one_field(workspace):
    rows = [
        ["Order", "Ship Date", "Ship Time"],
        ["A", datetime(2026, 3, 4), datetime(2026, 3, 4, 14, 5).time()],
    ]
    assert workspace.stored(workbook(("A", rows)))[0]["ship_date"]["wall"] == at("2026-03-04 14:05")


def test_ids_stay_as_written_from_file_to_export(workspace):
    ids = ["#1001", "00123", "1100108628127863", "1E5", "90.750"]
    workspace.add(lines("order_id,dest_region", [(each, "NA") for each in ids]))
    workspace.refresh()
    assert [
        pick(row, "order_id", "dest_region")
        for row in workspace.printed("export", "orders_enriched")
    ] == [(each, "NA") for each in ids]


def test_day_and_month_order_is_never_guessed(workspace):
    doubtful = "order_id,ship_date\nA,03/04/2026\nB,03/05/2026"
    with refused(r"(?s)3 April 2026.*4 March 2026.*--date-order"):
        workspace.add(doubtful)
    with refused("contradict"):
        workspace.add(doubtful + "\nC,03/13/2026\nD,13/03/2026")
    assert [
        row["ship_date"]["wall"].day for row in workspace.stored(doubtful + "\nC,03/13/2026")
    ] == [4, 5, 13]
    # Remembered for this header, until the values say otherwise.
    assert workspace.stored(doubtful)[0]["ship_date"]["wall"] == at("2026-03-04")
    assert workspace.stored(doubtful + "\nC,13/03/2026")[0]["ship_date"]["wall"] == at("2026-04-03")


def test_the_decimal_mark_is_never_guessed(workspace):
    with refused(r"(?s)1234 if.*1\.234 if.*--decimal"):
        workspace.add('order_id,order_value\nA,"1,234"')
    assert workspace.stored('order_id,order_value\nA,"1,234"', decimal="comma")[0][
        "order_value"
    ] == Decimal("1.234")


def test_words_and_placeholders_in_a_date_field_are_empty_and_listed(workspace):
    added = workspace.add(
        "order_id,ship_date\nA,TBD\nB,TBD\nC,9999-12-31\nD,0000-00-00\nE,2026-03-04"
    )
    assert added.warnings == ["Read as empty in ship_date: 'TBD' (2), '9999-12-31' (1)."]


def test_a_dash_for_no_cents_is_no_minus(workspace):
    rows = workspace.stored("order_id;order_value\nA;1.234,- €\nB;12,50-")
    assert [row["order_value"] for row in rows] == [1234, Decimal("-12.5")]


def test_a_tab_separated_report_need_not_quote(workspace):
    rows = workspace.stored('order_id\tcarrier\nA\t"Best" post\nB\tDHL')
    assert [row["carrier"] for row in rows] == ['"Best" post', "DHL"]


def test_an_encoding_that_was_named_is_remembered_for_files_that_are_not_unicode(workspace):
    export = "order_id,carrier\n{},Почта"
    workspace.add(export.format("A").encode("cp1251"), encoding="cp1251")
    assert workspace.stored(export.format("B").encode("cp1251"))[0]["carrier"] == "Почта"
    assert workspace.stored(export.format("C").encode("cp1251"))[0]["carrier"] == "Почта"
    assert workspace.stored(export.format("D"))[0]["carrier"] == "Почта"


def test_a_stray_cell_in_a_workbooks_far_corner_is_refused_and_not_laid_out(workspace):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "order_id", "x"
    book.save(workspace.folder / "stray.xlsx")
    with refused("16,384 columns"):
        workspace.add(workspace.folder / "stray.xlsx")


def test_a_client_called_total_is_not_a_totals_row(workspace):
    assert len(workspace.stored("client_id,order_id,order_value\nAcme,1,5\nTotal,2,6")) == 2


def test_a_spreadsheets_fractions_are_percentages(workspace):
    assert workspace.stored("client_id,otif_target_pct\nA,0.95\nB,0.9")[0]["otif_target_pct"] == 95
    assert workspace.stored("client_id,otif_target_pct\nA,95%\nB,90")[0]["otif_target_pct"] == 95


def test_a_late_accent_in_a_windows_file(workspace):
    body = "order_id,carrier\n" + "".join(f"{n},DHL\n" for n in range(500_000)) + "last,Müller\n"
    workspace.add(body.encode("cp1252"))
    stored = duckdb.read_parquet(str(workspace.log.table(workspace.log.imports()[0], "orders")))
    assert stored.filter("order_id = 'last'").select("carrier").fetchall() == [("Müller",)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("order_id,carrier\nA,x\nB,y,z", "line 3 has more cells"),
        ("order_id,carrier\nA,x\nB,y,1,2,3,4\nC,z", "line 3 has more cells"),
        (
            'order_id,carrier,ship_date\nA,"x\ny",\n\nB,z,2026-02-30',
            "line 5, column ship_date: '2026-02-30'",
        ),
        ("order_id,order_value\nA,1\nB,12x", "line 3, column order_value: '12x'"),
        (
            workbook(("A", [[], ["order_id", "order_value"], ["A", "#N/A"], ["B", "#DIV/0!"]])),
            "(?s)1 bad row.*line 4",
        ),
        ("order_id,is_otif\nA,maybe", "'maybe' cannot be read as yes or no"),
        ("order_id,carrier\n,DHL\nA,x", "line 2, column order_id: a value is required"),
        ("order_id,carrier\n1.10011E+15,DHL", "rounded"),
        ("order_id,order_value\nA,$5\nB,€5", "several currencies"),
        ('order_id,carrier\nA,"open\nB,x\nC,y', "Line 2 has a quote"),
        ('order_id,carrier\nA,x\nB,"open', "Line 3 has a quote"),
        ("order_id,carrier", "no rows"),
        (b"", "empty"),
        ("<html><table></table></html>", "web page"),
        (gzip.compress(text().encode())[:-12], "cut short"),
        (SAVED["excel"][:900], "workbook"),
        (b"PAR1 and no more", "Parquet"),
        ("order_id," + ",".join(f"c{n}" for n in range(1000)) + "\nA", "limit is 1,000"),
        ("order_id,carrier\nA," + "x" * 100_001, "Line 2 has a cell longer"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_with_its_cause_and_nothing_is_stored(workspace, content, message):
    with refused(message):
        workspace.add(content)
    assert workspace.log.history() == []


def test_unpacking_stops_at_the_limit(workspace, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    with refused("Unpacked, the file is larger"):
        workspace.add(gzip.compress(text().encode() * 100))


def test_skipping_leaves_out_whole_orders_and_lists_no_unmapped_cell(workspace):
    added = workspace.add(
        "order_id,street,units_ordered\nA,x,1\nA,x,oops\nB,x,2\nC,Main Street, Private House,3",
        "orders",
        skip_bad_rows=True,
    )
    assert (added.skipped, added.counts["orders"]) == (3, (1, 0))
    skipped = duckdb.read_parquet(
        str(workspace.log.table(workspace.log.imports()[0], "skipped"))
    ).fetchall()
    assert [row[0] for row in skipped] == [2, 3, 5]
    assert "Private" not in str(skipped)
    (finding,) = workspace.refresh().check_results
    assert (finding.check, finding.rows, "75.0%" in finding.message) == ("skipped_rows", 3, True)
