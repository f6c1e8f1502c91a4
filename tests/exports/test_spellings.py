"""Ids that a spreadsheet saved as 7.0, and names in decomposed Unicode."""

from unittest.mock import patch

from etl.readers import cells
from etl.store.records import RowFilter

LINES = "order_id,line_id,variant_id,units_ordered\n"
COMPOSED, DECOMPOSED = "M\u00fcller", "Mu\u0308ller"


def stored_lines(workspace):
    return workspace.merged("order_lines", "order_id, line_id, variant_id, units_ordered")


def add_as_released(workspace, content, **options):
    """Stores a file's texts just as they are, with a record that is silent on odd spellings."""
    store = cells.store

    def store_unchanged(connection, *arguments):
        connection.execute("create macro nfc_normalize(text) as text")
        store(connection, *arguments)

    with (
        patch("etl.readers.cells.store", store_unchanged),
        patch("etl.intake.spellings.respelled", return_value={}),
        patch("etl.intake.spellings.odd_fields", return_value=None),
    ):
        workspace.add(content, **options)


def test_ids_that_all_end_in_point_zero_are_the_stored_ones(workspace):
    workspace.add(LINES + "7,1,30,5\n7,2,40,5")
    workspace.add(LINES + "7.0,1.0,30.0,6\n7.0,2.0,40.0,6\n8.0,10.0,,1")
    assert stored_lines(workspace) == [
        ("7", "1", "30", 6),
        ("7", "2", "40", 6),
        ("8", "10", None, 1),
    ]


def test_real_ids_with_a_point_stay_and_match_in_files_with_and_without_others(workspace):
    workspace.add(LINES + "A,1.0,X,1\nA,1.1,X,1")
    workspace.add(LINES + "A,1.0,X,2\nB,1.0,X,2")
    workspace.add(LINES + "B,1.0,X,3\nB,1.1,X,3")
    assert stored_lines(workspace) == [
        ("A", "1.0", "X", 2),
        ("A", "1.1", "X", 1),
        ("B", "1", "X", 3),
        ("B", "1.1", "X", 3),
    ]


def test_two_ids_of_one_file_stay_apart_whatever_is_stored(workspace):
    header = "variant_id,snapshot_date,current_stock_qty\n"
    workspace.add(header + "1.0,2026-03-01,5\n2.0,2026-03-01,3")
    rows = workspace.stored(header + "1.0,2026-03-02,5\n1.1,2026-03-02,3\n1,2026-03-02,2")
    assert sorted(row["variant_id"] for row in rows) == ["1", "1.0", "1.1"]


def test_a_name_is_one_client_however_its_accents_are_written(workspace):
    workspace.add(f"order_id,client_id\nA,{COMPOSED}")
    workspace.add(f"order_id,client_id\nA,{DECOMPOSED}\nB,{DECOMPOSED}")
    workspace.add("order_id,carrier\nC,DHL", constants={"client_id": DECOMPOSED})
    assert workspace.merged("orders", "client_id, count(*)") == [(COMPOSED, 3)]
    without = [RowFilter(column="client_id", values=[DECOMPOSED], keeps=False)]
    assert (
        workspace.tried(f"order_id,client_id\nD,{DECOMPOSED}\nE,Z", filters=without).record.rows
        == 1
    )


def test_what_an_earlier_release_stored_keeps_its_spelling_and_its_answers(workspace):
    header = "order_id,client_id,order_date,line_id,units_ordered\n"
    add_as_released(workspace, f"{header}7.0,{DECOMPOSED},03/04/2026,1.0,5", date_order="dmy")
    workspace.add(f"{header}7.0,{DECOMPOSED},03/04/2026,1.0,6\n8.0,{DECOMPOSED},03/04/2026,1.0,1")
    workspace.add(f"{header}7,{COMPOSED},03/04/2026,1,9")
    assert workspace.merged("orders", "order_id, client_id") == [
        ("7.0", DECOMPOSED),
        ("8", DECOMPOSED),
    ]
    assert stored_lines(workspace) == [("7.0", "1.0", None, 9), ("8", "1", None, 1)]


def test_a_history_with_such_ids_finds_its_orders_and_what_was_answered_for_their_client(workspace):
    workspace.add("order_id,client_id\n7,ACME\n8,ACME")
    workspace.add("order_id,event_ts,state\n7.0,03/04/2026,Picked", date_order="dmy")
    workspace.add("order_id,event_ts,state\n8.0,05/04/2026,Picked")
    assert workspace.merged("order_events", "order_id") == [("7",), ("8",)]
