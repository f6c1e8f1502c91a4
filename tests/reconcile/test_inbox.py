"""Files that come with nobody there."""

import os
import sys
import time

import duckdb
import pytest

from etl import add
from etl.inbox import ingest
from etl.inbox import state as inbox_state
from etl.progress import unseen
from etl.store import removal
from tests.pages.running import App
from tests.reconcile.test_older_files import MONDAY, TUESDAY
from tests.workspaces import column, stray_cell_workbook, workbook
from workspace import settings

pytestmark = pytest.mark.slow


def waiting(workspace):
    return {file.file: str(file.problem) for file in inbox_state.waiting(workspace.home)}


def test_files_go_in_by_their_watermark_and_then_by_name(workspace, drop):
    header = "order_id,order_date,carrier\n"
    drop("a.csv", header + "1,2026-03-03,reaches furthest", day=1)
    drop("c.csv", header + "1,2026-03-02,c\n2,2026-03-02,c", day=2)
    drop("b.csv", header + "1,2026-03-02,b\n2,2026-03-02,b", day=3)
    workspace.refresh()
    assert column(workspace.by_order(), "carrier") == {"1": "reaches furthest", "2": "c"}


def test_an_older_export_that_comes_later_undoes_nothing(workspace, drop):
    drop("tuesday.csv", TUESDAY)
    workspace.refresh()
    drop("monday.csv", MONDAY, day=9)
    workspace.refresh()
    assert workspace.total("otif")["on_time_pct"] == 100


def test_a_question_keeps_its_file_and_the_history_of_its_orders_waiting(workspace, drop):
    workspace.add("order_id,client_id\n1,ACME")
    orders = drop("orders.csv", "order_id,client_id\n1,BETA")
    history = drop("history.csv", "order_id,event_ts,state\n1,2026-03-02,Hold")
    drop("others.csv", "order_id,event_ts,state\n2,2026-03-02,Hold")
    workspace.refresh()
    assert "--answer other_client=" in workspace.printed("checks")[-1]["message"]
    assert waiting(workspace).keys() == {"orders.csv", "history.csv"}
    assert [row["order_id"] for row in workspace.model("order_events")] == ["2"]

    workspace.add(orders, answers={"other_client": "separate"})
    workspace.refresh()
    assert "ACME and BETA each have an order 1" in waiting(workspace)["history.csv"]
    workspace.add(history, answers={"whose_orders": "BETA"})
    workspace.refresh()
    assert waiting(workspace) == {}


def test_an_overwritten_file_that_was_answered_by_hand_stops_waiting(workspace, drop):
    drop("orders.csv", "order_id,client_id\n1,ACME")
    workspace.refresh()
    path = drop("orders.csv", "order_id,client_id\n1,BETA", day=2)
    workspace.refresh()
    workspace.add(path, answers={"other_client": "move"})
    workspace.add("order_id,carrier\n2,x")
    workspace.refresh()
    assert (waiting(workspace), len(workspace.log.imports())) == ({}, 3)


def test_everything_in_the_folder_is_read_or_named(workspace, drop):
    rows = [["order_id", "ship_date"], ["A", "shipped"]]
    drop("two sheets.xlsx", workbook(("March", rows), ("April", rows)))
    drop("bomb.xlsx", stray_cell_workbook("ALL1048576"))
    drop("orders.pdf", b"%PDF")
    drop("orders.zip", b"PK\x03\x04")
    drop("orders.csv.tmp", "order_id\nB")
    workspace.refresh()
    assert list(workspace.by_order()) == ["A"]
    said = " ".join(row["message"] for row in workspace.printed("checks"))
    named = ("not read: April", "'shipped' (1)", "stray cell", "orders.pdf", "orders.zip", ".tmp")
    assert [word in said for word in named] == [True] * 5 + [False]


def test_a_new_column_is_mapped_unattended_only_by_a_fields_own_name(workspace, drop):
    workspace.add("Nr,Wer\nA,x", "orders", mapping={"order_id": ["Nr"], "carrier": ["Wer"]})
    drop("next.csv", "Nr,Wer,site_id,Delivery Date\nB,y,S1,2026-03-02")
    (finding,) = workspace.refresh().check_results
    assert workspace.by_order()["B"]["site_id"] == "S1"
    assert "not stored: Delivery Date" in finding.message


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf_8_is_taken_once(workspace, drop):
    drop(os.fsdecode(b"M\xfcller.csv"), "order_id,carrier\nA,x")
    duckdb.sql(f"copy (select 'B' as order_id, 'x' as carrier) to '{workspace.folder}/b.parquet'")
    drop(os.fsdecode(b"M\xf6ller.parquet"), (workspace.folder / "b.parquet").read_bytes())
    workspace.refresh()
    assert workspace.refresh().check_results == []
    assert [row["file"] for row in workspace.printed("imports")] == [
        "M\\xf6ller.parquet",
        "M\\xfcller.csv",
    ]


def test_a_file_that_keeps_ending_the_refresh_is_passed_over(workspace, drop, monkeypatch):
    drop("deadly.csv", "order_id,carrier\nA,x")
    with monkeypatch.context() as patch:
        patch.setattr(add, "add_cells", lambda *_given: sys.exit())
        for _ in range(2):
            with pytest.raises(SystemExit):
                workspace.refresh()
    drop("harmless.csv", "order_id,carrier\nB,x")
    workspace.refresh()
    assert (list(workspace.by_order()), list(waiting(workspace))) == (["B"], ["deadly.csv"])


def test_the_inbox_takes_files_without_times_oldest_first_and_once(workspace, drop):
    workspace.add("Nr,Wer\nA,by hand", "orders", mapping={"order_id": ["Nr"], "carrier": ["Wer"]})
    drop("z.csv", "Nr,Wer\nA,older\nB,older", 1)
    drop("bad.csv", "Nr,Wer\nA,x,y", 2)
    drop("new.csv", "Order,Courier\nA,unseen", 2)
    drop("a.csv", "Nr,Wer\nA,newer", 3)
    (finding,) = workspace.refresh().check_results
    assert column(workspace.by_order(), "carrier") == {"A": "newer", "B": "older"}
    assert (finding.check, finding.rows, "line 2" in waiting(workspace)["bad.csv"]) == (
        "inbox",
        2,
        True,
    )
    removal.remove(workspace.log, 2)
    workspace.add("Nr,Wer\nA,corrected")
    workspace.refresh()
    assert column(workspace.by_order(), "carrier") == {"A": "corrected"}


def test_an_undated_count_in_the_inbox_takes_the_day_it_was_saved(workspace, drop):
    workspace.add("SKU,On hand\nV,1", constants={"snapshot_date": "2026-03-01"})
    drop("stock.csv", "SKU,On hand\nV,2", 5)
    workspace.refresh()
    workspace.refresh()
    drop("stock.csv", "SKU,On hand\nV,2", 8)
    drop("stock friday.csv", "SKU,On hand\nV,2", 6)
    workspace.refresh()
    assert [row["snapshot_date"].day for row in workspace.model("decision_context")] == [1, 5, 6]


def test_a_file_that_is_still_being_written_is_left(workspace, inbox, monkeypatch):
    (inbox / "orders.csv").write_text("order_id,carrier\nA,x")
    monkeypatch.setattr(
        time,
        "sleep",
        lambda _seconds: (inbox / "orders.csv").write_text("order_id,carrier\nA,x" + "\nB,y"),
    )
    (finding,) = workspace.refresh().check_results
    assert "still being written" in waiting(workspace)["orders.csv"] and finding.rows == 1
    assert workspace.log.imports() == []


def test_an_overwritten_list_may_return_to_earlier_content_and_orders_may_not(workspace, drop):
    for day, name in enumerate(["x", "y", "x"], start=1):
        drop("orders.csv", f"order_id,site_id,carrier\nA,S,{name}", day)
        drop("sites.csv", f"site_id,site_name\nS,{name}", day)
        workspace.refresh()
    order = workspace.by_order()["A"]
    assert (order["carrier"], order["site_name"], len(workspace.log.imports())) == ("y", "x", 5)


@pytest.mark.parametrize("orders", ["1,BETA,2026-03-46", "1,BETA,03/04/2026"])
def test_a_history_waits_for_its_orders_whatever_they_wait_for(workspace, drop, orders):
    workspace.add("order_id,client_id,order_date\n1,ACME,2026-03-01")
    drop("orders.csv", f"order_id,client_id,order_date\n{orders}")
    drop("history.csv", "order_id,event_ts,state\n1,2026-03-02,Hold")
    workspace.refresh()
    assert workspace.model("order_events") == []
    assert "another client's in orders.csv" in waiting(workspace)["history.csv"]


def test_a_file_in_a_subfolder_is_named_unless_it_was_imported(workspace, inbox, drop):
    for name in ("archive/2026", ".hidden", "empty"):
        (inbox / name).mkdir(parents=True)
    taken = drop("orders.csv", "order_id,carrier\nA,x")
    workspace.refresh()
    taken.rename(inbox / "archive/orders.csv")
    new = drop("archive/2026/orders.csv", "order_id,carrier\nB,x")
    drop(".hidden/orders.csv", "order_id,carrier\nC,x")
    workspace.refresh()
    assert (list(workspace.by_order()), list(waiting(workspace))) == (
        ["A"],
        ["archive/2026/orders.csv"],
    )
    assert (
        "archive/2026/orders.csv: It is in a subfolder"
        in workspace.printed("checks")[-1]["message"]
    )
    workspace.user("manager", "manager")
    app = App(workspace, "manager", "data")
    app.widget("button", "Open").click()
    assert "1 new" in app.run().text
    workspace.add(new)
    workspace.refresh()
    assert (list(workspace.by_order()), waiting(workspace)) == (["A", "B"], {})


@pytest.mark.skipif(os.name != "posix", reason="links need a privilege on Windows")
def test_a_link_to_a_folder_is_named_and_not_followed(workspace, inbox, drop):
    drop("orders.csv", "order_id,carrier\nA,x")
    (inbox / "circle").symlink_to(inbox)
    os.utime(inbox, (1, 1))
    workspace.refresh()
    assert list(waiting(workspace)) == ["circle/"] and "is a link" in waiting(workspace)["circle/"]


def test_a_dismissed_file_is_neither_named_nor_taken_until_it_changes(workspace, drop):
    workspace.add("order_id,carrier\nA,x")
    workspace.user("manager", "manager")
    drop("odd.csv", "Nr,Wer\nB,y")
    workspace.refresh()
    app = App(workspace, "manager", "data")
    app.widget("button", "Dismiss").click()
    assert "inbox" not in app.run().text and workspace.printed("checks") == []
    app.widget("multiselect", "Files to bring back").select("odd.csv")
    app.run().widget("button", "Bring back").click()
    assert "Waiting in the inbox" in app.run().text
    app.widget("button", "Dismiss").click()
    app.run()

    workspace.add("Nr,Wer\nC,z", "orders", mapping={"order_id": ["Nr"], "carrier": ["Wer"]})
    drop("odd.csv", "Nr,Wer\nB,y", day=2)
    workspace.refresh()
    assert (list(workspace.by_order()), waiting(workspace)) == (["A", "C"], {})
    drop("odd.csv", "Nr,Wer\nD,y", day=3)
    workspace.refresh()
    assert list(workspace.by_order()) == ["A", "C", "D"]


def test_dismissing_orders_does_not_give_their_history_to_another_client(workspace, drop):
    workspace.add("order_id,client_id\n1,ACME")
    drop("orders.csv", "order_id,client_id\n1,BETA")
    workspace.refresh()
    inbox_state.dismiss(workspace.home, inbox_state.waiting(workspace.home))
    drop("history.csv", "order_id,event_ts,state\n1,2026-03-02,Hold")
    workspace.refresh()
    assert (workspace.model("order_events"), list(waiting(workspace))) == ([], ["history.csv"])


def test_purchases_follow_their_layout_and_a_file_that_could_be_either_waits(workspace, drop):
    header = "PO,Supplier,Received Date\n"
    workspace.add(header + "P1,Acme,2026-03-16")
    drop("receipts.csv", header + "P2,Acme,2026-03-17")
    drop("export.csv", "order_id,supplier_id,delivered_date\n1,Acme,2026-03-17")
    ingest.add_files(workspace.home, settings.load(workspace.home), unseen)
    assert [record.dataset for record in workspace.log.imports()] == ["inbound", "inbound"]
    (file,) = inbox_state.waiting(workspace.home)
    assert file.problem.question.name == "direction"
