from datetime import date

import pytest

from etl import readers
from etl.readers import headers, text_layout
from tests.workspaces import PUBLIC_DATA, needs_public_data, workbook


def header_line(text, has_header=None, expected=()):
    """The line of the header, or 0. A slash between spaces ends a line."""
    found = text_layout.find(text.replace(" / ", "\n"), expected, has_header)
    return found.last_line if found.is_in_file else 0


def opened(path, **options):
    with readers.open_file(path, **options) as cells:
        cells.number_lines()
        rows = cells.connection.sql(f"""
            select line, {", ".join(cells.columns)}
            from cells join lines on row_no = cells.rowid order by line""").fetchall()
        return cells.has_header, cells.header, rows


@pytest.mark.parametrize(
    "text",
    [
        "1\t1\t2022-04-29 00:00:00.000\t.00 / 2\t2\t2022-04-29 00:00:00.000\t3.00",
        "1001,Delivered,2026-03-02 / 1002,Open,2026-03-03",
        "A,Open,2026-03-02 / B,Delivered,2026-03-03 / C,Open,2026-03-03",
        "A,Open,2026-03-02 / B,Delivered,TBD / C,Open,2026-03-03 / D,Open,2026-03-04",
        "1001,Delivered,TBD / 1002,Open,2026-03-03 / 1003,Open,2026-03-04",
        "SO-1001,Delivered,DHL / SO-1002,Open,UPS",
        "A,2026-03-02,2026-03-03,2026-03-04 / B,2026-03-05,2026-03-06,2026-03-07",
        "A,2026-03-02,2026-03-03,2026-03-04 / B,,, / C,,,",
        "Orders of March / 1,bolt,5 / 2,nut,6 / 3,nut,7 / Printed by,Ann,page one",
        "A;Müller, Hans;12,50 / B;Meier, Eva;3,00",
        "1,red|blue,Mar 4 2026 / 2,red|green,Mar 5 2026",
        "1001 / 1002",
        "A,2026-03-02,5",
    ],
)
def test_a_first_row_like_the_others_is_no_header(text):
    assert header_line(text, expected=["A", "B"]) == 0


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Nr,Wer,Wann / 1,Ann,2026-03-02", 1),
        ("Nr,Wer,Stand / 1,Carrier,Delivered / 2,Post,Open", 1),
        ("Номер;Сумма / A;1,5 / B;2,5", 1),
        ("Foo,Bar / one,two / three,four", 1),
        ("Foo,Bar / one,Open / two,Delivered", 1),
        ("Made by,Ann / order_id,Wer / A,Bob", 2),
        ("Ref1,Ref2 / Ref3,Ref4", 1),
        ("order_id,carrier,2026 / A,DHL,5", 1),
        ("order_id / 1001 / 1002", 1),
        ("order_id,carrier", 1),
        ("Stand:,2026-04-01 / Nr,Wann / A,2026-03-02 / B,2026-03-03", 2),
        ("Printed,2026-04-01 / Nr,Wann,Wer / A,2026-03-02,Ann / B,2026-03-03,Bob", 2),
        ("Bericht, netto / März, 2026 / Nr;Wer;Wieviel / A;Müller, Hans;1,5", 3),
        ("Store,Product,2026-03-02,2026-03-09,2026-03-16 / 1,20,0,3,1", 1),
        ("SKU,Jan 2026,Feb 2026,Mar 2026 / bolt,1,2,3", 1),
        ("Sales / Teil,2026-W10,2026-W11,2026-W12 / bolt,1,,3 / nut,,,", 2),
        ("Teil,202601,202602,202603 / 17,1,2,3 / 18,4,5,6", 1),
        ("Teil;02.03.2026;09.03.2026;16.03.2026 / Delivered;1,5;2;3", 1),
        ("Teil,2024,2025,2026 / bolt,1,2,3", 1),
        (",2026-W10,2026-W11,2026-W12 / Teil,3/2/26,3/9/26,3/16/26 / bolt,yes,no,yes", 2),
        ("Nr,Eins,Zwei,Drei / Delivered,2026-03-02,2026-03-03,2026-03-04", 1),
        ("Nr,Eins,Zwei,Drei / A,20260302,20260303,20260304 / B,0,0,0", 1),
    ],
)
def test_the_header_is_found(text, line):
    assert (header_line(text), header_line(text, has_header=True)) == (line, line)


def test_the_user_can_say_whether_there_is_a_header(workspace):
    assert header_line("Size,36,38,40 / bolt,1,2,3", has_header=True) == 1
    assert opened(workspace.file("sep=;\norder_id;note\n\nA;--"), has_header=False) == (
        False,
        ["A", "B"],
        [(2, "order_id", "note"), (4, "A", None)],
    )
    assert headers.letters(703)[25:28] + headers.letters(703)[-2:] == ["Z", "AA", "AB", "ZZ", "AAA"]


def test_a_sheet_without_a_header_keeps_its_own_letters(workspace):
    rows = [[None, 1001, "Delivered", date(2026, 3, 2)], [None, 1002, "Open", date(2026, 3, 3)]]
    path = workspace.file(workbook(("Read me", [["For you"]]), ("Data", rows)))
    assert opened(path) == (
        False,
        ["A", "B", "C", "D"],
        [(1, None, "1001", "Delivered", "2026-03-02"), (2, None, "1002", "Open", "2026-03-03")],
    )


def test_date_cells_can_be_a_sheets_header(workspace):
    mondays = [date(2026, 3, day) for day in (2, 9, 16)]
    path = workspace.file(
        workbook(("Data", [["Weekly sales"], ["Teil", *mondays], ["bolt", 0, 3, 1]]))
    )
    assert opened(path)[1] == ["Teil", "2026-03-02", "2026-03-09", "2026-03-16"]
    has_header, header, rows = opened(path, has_header=False)
    assert (has_header, header, len(rows)) == (False, ["A", "B", "C", "D"], 3)


@needs_public_data
@pytest.mark.parametrize(
    ("name", "first", "columns", "rows"),
    [
        ("adventure_works/PurchaseOrderDetail.csv", "A", 11, 8845),
        ("vn2/sales.csv", "Store", 159, 599),
        ("vn2/in_stock.csv", "Store", 167, 599),
    ],
)
def test_public_files(name, first, columns, rows):
    _, header, found = opened(PUBLIC_DATA / name)
    assert (header[0], len(header), len(found)) == (first, columns, rows)
