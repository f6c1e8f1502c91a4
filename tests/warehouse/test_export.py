import csv

import duckdb
import openpyxl
import pytest

from warehouse import export, workbook

TEXTS = [
    "=1+1",
    "{=A1}",
    "+44 20",
    "@home",
    "-x",
    "http://a/b",
    "<b>x</b>",
    "00123",
    "Müller",
    'a "b",\nc',
]


@pytest.fixture
def table():
    query = """select unnest(?) as text, -42 as number, 100 / 3 as on_time_pct, true as flag,
        timestamp '2026-03-02 14:05:00.25' as at_time, null::double as missing"""
    return duckdb.connect().sql(query, params=[TEXTS])


def test_csv_keeps_text_from_becoming_a_formula(table, tmp_path):
    export.write(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbftext,number")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    assert [row[0] for row in rows] == ["'=1+1", "{=A1}", "'+44 20", "'@home", "'-x", *TEXTS[5:]]
    assert rows[0][1:] == ["-42", "33.33", "true", "2026-03-02 14:05:00", ""]


def test_excel_has_text_cells_and_number_cells(table, tmp_path):
    export.write(table, tmp_path / "out.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    assert [(row[0].value, row[0].data_type, row[0].hyperlink) for row in rows] == [
        (text, "s", None) for text in TEXTS
    ]
    assert rows[0][1].value == -42


def test_excel_goes_on_to_another_sheet(table, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 5)
    export.write(table, tmp_path / "out.xlsx")
    assert [sheet.max_row for sheet in openpyxl.load_workbook(tmp_path / "out.xlsx")] == [5, 5, 3]


def test_an_empty_table_is_its_header(table, tmp_path):
    export.write(table.limit(0), tmp_path / "out.csv", with_bom=False)
    assert (tmp_path / "out.csv").read_text() == "text,number,on_time_pct,flag,at_time,missing\n"


@pytest.mark.parametrize(("character", "kept"), [("x", 32_767), ("📦", 16_383)])
def test_a_text_too_long_for_excel_is_cut_and_its_row_stays_whole(tmp_path, character, kept):
    query = "select repeat(?, 40000) as message, 'anna' as user_id, 7 as event_no"
    export.write(duckdb.connect().sql(query, params=[character]), tmp_path / "out.xlsx")
    _, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert row == (character * kept, "anna", 7)
