"""An older export undoes nothing, and the same file again corrects its import."""

import pytest

from tests.workspaces import at, column, pick

pytestmark = pytest.mark.slow

HEADER = "order_id,order_date,promised_date,ship_date\n"
MONDAY = HEADER + "1,2026-03-01,2026-03-02,\n2,2026-03-02,2026-03-03,"
TUESDAY = HEADER + "1,2026-03-01,2026-03-02,2026-03-02\n2,2026-03-02,2026-03-03,2026-03-03"


def test_an_older_export_leaves_the_newer_dates_and_says_so(workspace):
    workspace.add(TUESDAY, name="tuesday.csv")
    monday = workspace.file(MONDAY + "\n0,2026-03-01,2026-03-02,2026-03-01", "monday.csv")
    said = workspace.run("add", monday).stdout
    assert "older export than tuesday.csv" in said
    assert "--answer behind=undo" in said
    (finding,) = workspace.refresh().check_results
    assert pick(workspace.total("otif"), "orders", "on_time_pct") == (3, 100)
    assert "monday.csv (import 2): It is an older export" in finding.message

    assert workspace.run("add", monday, "--answer", "behind=undo").returncode == 0
    assert workspace.refresh().check_results == []
    assert column(workspace.by_order(), "ship_date") == {
        "0": at("2026-03-01"),
        "1": None,
        "2": None,
    }


@pytest.mark.parametrize(
    ("header", "newer", "older", "status"),
    [
        ("order_id,order_status", "1,Cancelled", "1,Shipped", "Cancelled"),
        ("order_id,order_status", "1,Picked", "1,On hold", "Picked"),
        ("order_id,order_status", "1,New", "1,Processing", "Processing"),
        ("order_id,order_status", "1,Delivered", "1,Returned", "Returned"),
        ("order_id,line_id,order_status", "1,1,Packed", "1,1,Picked", "Packed"),
        ("order_id,variant_id,order_status", "1,V,Closed", "1,V,Open", "Closed"),
    ],
)
def test_only_a_lower_status_is_behind(workspace, header, newer, older, status):
    workspace.add(f"{header}\n{newer}", "orders")
    workspace.add(f"{header}\n{older}", "orders")
    workspace.refresh()
    assert workspace.by_order()["1"]["order_status"] == status


def test_a_more_current_file_of_the_same_layout_may_empty_a_date(workspace):
    workspace.add(TUESDAY)
    workspace.add(MONDAY + "\n3,2026-03-04,,")
    workspace.refresh()
    assert workspace.by_order()["1"]["ship_date"] is None


def test_an_older_export_is_newer_than_what_is_older_still(workspace):
    workspace.add(HEADER + "2,2026-03-02,,2026-03-05")
    workspace.add(HEADER + "1,2026-03-01,,")
    workspace.add(HEADER + "1,2026-03-01,,2026-03-03\n2,2026-03-02,,")
    workspace.refresh()
    assert column(workspace.by_order(), "ship_date") == {
        "1": at("2026-03-03"),
        "2": at("2026-03-05"),
    }


def test_an_outlier_date_does_not_make_an_older_export_newer(workspace):
    others = "".join(f"\nx{n},2026-03-01,," for n in range(100))
    workspace.add(TUESDAY + others)
    assert "older export" in workspace.add(MONDAY + "\n3,2026-11-02,,").warnings[0]


PLANNED = "Order No,Order Date,Delivery Date\n1,2026-03-01,2026-03-06\n2,2026-03-01,2026-03-06"


def test_the_same_file_with_another_mapping_replaces_its_import_in_its_place(workspace):
    mistaken = workspace.add(PLANNED, name="plan.csv", answers={"planned_or_actual": "actual"})
    assert "delivered_date" in mistaken.import_config.mapping
    workspace.add("order_id,promised_delivery_date\n2,2026-03-09")
    done = workspace.run(
        "add", workspace.folder / "plan.csv", "--map", "promised_delivery_date=Delivery Date"
    )
    assert "It replaces plan.csv (import 1)" in done.stdout
    workspace.refresh()
    assert [record.import_id for record in workspace.log.imports()] == [2, 3]
    assert not (workspace.log.folder / "000001/orders.parquet").exists()
    assert {
        name: pick(row, "delivered_date", "promised_delivery_date")
        for name, row in workspace.by_order().items()
    } == {"1": (None, at("2026-03-06")), "2": (None, at("2026-03-09"))}


def test_the_same_file_with_other_set_values_is_another_import(workspace):
    for state, time in [("Picked", "p"), ("Shipped", "s")]:
        text = "order_id,p,s\nA,2026-03-02,2026-03-03"
        workspace.add(
            text, "order_events", mapping={"event_ts": [time]}, constants={"state": state}
        )
    assert len(workspace.log.imports()) == 2


PLAIN = "order_id,event_ts,state\nA,2026-03-02 10:00,Picked\nA,2026-03-02 12:00,Packed"
WITH_USERS = """order_id,event_ts,state,user_id
A,2026-03-02 10:00,Picked,u1\nA,2026-03-02 12:00,Packed,u2\nA,2026-03-02 12:00,Packed,u3"""


@pytest.mark.parametrize("files", [(PLAIN, WITH_USERS), (WITH_USERS, PLAIN)])
def test_events_are_the_same_when_they_agree_in_the_fields_that_both_files_have(workspace, files):
    for text in files:
        workspace.add(text)
    workspace.refresh()
    events = [pick(row, "state", "user_id") for row in workspace.model("order_events")]
    assert events == [("Picked", "u1"), ("Packed", "u2"), ("Packed", "u3")]


def test_events_with_different_details_are_paired_and_not_multiplied(workspace):
    workspace.add("order_id,event_ts,state,message\nA,2026-03-02,Hold,one\nA,2026-03-02,Hold,two")
    workspace.add("order_id,event_ts,state,user_id\nA,2026-03-02,Hold,u1\nA,2026-03-02,Hold,u2")
    workspace.refresh()
    events = [pick(row, "message", "user_id") for row in workspace.model("order_events")]
    assert events == [("one", "u1"), ("two", "u2")]


def test_a_file_of_rules_says_which_stored_rules_will_go(workspace):
    workspace.add("code,channel\nA,Email\nB,Email")
    said = workspace.run("add", workspace.file("code,channel\nC,Radio"), "--dry-run").stdout
    assert "2 stored rules will go: A, B." in said


def test_an_export_is_older_also_if_the_newer_one_has_a_column_more(workspace):
    workspace.add(
        "order_id,order_date,promised_date,ship_date,carrier\n1,2026-03-01,,2026-03-02,DHL"
    )
    assert "older export" in workspace.add(HEADER + "1,2026-03-01,,").warnings[0]


def test_a_file_that_is_both_behind_and_ahead_only_fills_what_is_empty(workspace):
    workspace.add(HEADER + "1,2026-03-01,,2026-08-03\n2,2026-03-01,,")
    workspace.add(HEADER + "1,2026-03-01,,\n2,2026-03-01,,2026-03-03")
    assert workspace.merged("orders", "order_id, month(ship_date.wall)") == [("1", 8), ("2", 3)]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (f"{HEADER[:-1]},carrier\n1,2026-03-01,2026-03-02,2026-03-02,UPS", "is DHL in"),
        ("Order No,Order Date\n1,2026-04-15", "another order day here: 1"),
    ],
)
def test_a_doubtful_change_is_made_and_noted(workspace, text, note):
    workspace.add(TUESDAY.replace("\n", ",carrier\n", 1).replace("02\n", "02,DHL\n") + ",DHL")
    (noticed,) = workspace.add(text).warnings
    assert note in noticed


@pytest.mark.parametrize("turn", [1, -1])
def test_an_event_with_its_number_and_without_keeps_what_either_file_gave(workspace, turn):
    for name, value in [("user_id", "u"), ("event_id", "e1")][::turn]:
        workspace.add(f"order_id,event_ts,state,{name}\nA,2026-03-02,Picked,{value}")
    workspace.refresh()
    assert [pick(row, "event_id", "user_id") for row in workspace.model("order_events")] == [
        ("e1", "u")
    ]
