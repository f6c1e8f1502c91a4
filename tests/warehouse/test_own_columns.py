from unittest.mock import patch

import duckdb
import pytest

from etl.preview import preview_of
from etl.store import kept_columns
from etl.store.records import ImportConfig
from tests.workspaces import lines, pick, refused
from warehouse.catalogue import kept

pytestmark = pytest.mark.slow

ORDERS = """
    order_id,client_id,promised_date,ship_date,Route,Dock Door
    A,north,2026-03-02,2026-03-02,Hill,1
    B,north,2026-03-02,2026-03-03,Hill,2
    C,south,2026-03-02,2026-03-02,Coast,1
    D,south,2026-03-02,2026-03-02,,1
"""
LINES = """
    order_id,line_id,client_id,variant_id,units_ordered,units_picked,promised_date,ship_date,Lane,Zone
    A,1,north,cup,10,10,2026-03-02,2026-03-03,x,cold
    A,2,north,pot,10,6,2026-03-05,2026-03-04,x,dry
    B,1,south,cup,20,20,2026-03-02,2026-03-02,y,dry
    C,1,south,pot,10,10,2026-03-02,2026-03-02,y,dry
"""
PRODUCTS = """
    variant_id,organization_id,product_name,category_id,supplier_id,Margin band
    cup,default,Cup,Table,Kiln,high
    pot,default,Pot,Stove,Forge,low
    cup,north,Northern cup,Table,Glacier,low
    pot,another,Not theirs,Secret,Other,low
"""


def rates(workspace, by, **options):
    return {row[by]: row["on_time_pct"] for row in workspace.report("otif", by, **options)}


def order_ids(workspace, **where):
    return sorted(row["order_id"] for row in workspace.report("orders", **where))


def test_a_kept_column_splits_filters_and_is_exported_and_comes_with_the_next_file(workspace):
    done = workspace.run(
        "add", workspace.file(ORDERS), "--keep", "Route", "--keep", "Dock Door=door"
    )
    assert done.returncode == 0, done.stderr
    workspace.refresh()
    assert rates(workspace, "route") == {"Coast": 100, "Hill": 50, "unknown": 100}
    assert order_ids(workspace, route="Hill", door="1") == ["A"]
    assert pick(workspace.by_order()["B"], "route", "door") == ("Hill", "2")

    workspace.add(ORDERS.replace("Coast", "Hill").replace("A,north", "E,north"))
    workspace.refresh()
    assert order_ids(workspace, route="Hill") == ["A", "B", "C", "E"]


def test_the_command_keeps_nothing_unasked_and_the_browser_ticks_only_categories(workspace):
    rows = [
        (
            n,
            "2026-03-02",
            f"R{n % 3}",
            f"p{n % 4}@example.org",
            f"Person {n % 5}",
            f"{n % 3}.5",
            f"t{n}",
        )
        for n in range(30)
    ]
    path = workspace.file(
        lines("order_id,promised_date,Route,Reach,Contact name,Heft,Ticket", rows)
    )
    assert preview_of(workspace.log, path, ImportConfig()).import_config.kept_names == {
        "Route": "route"
    }
    done = workspace.run("add", path)
    assert "--keep" in done.stdout + done.stderr
    assert workspace.log.imports()[0].reading.kept_names == {}


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ('Ship, "mode"\'; drop table x --', "ship_mode_drop_table_x"),
        ("Größe", "größe"),
        ("Select", "select"),
        ("Orders", "own_orders"),
        ("2nd leg", "2nd_leg"),
    ],
)
def test_a_header_is_text(workspace, header, name):
    quoted = header.replace('"', '""')
    text = ORDERS.replace("Route", f'"{quoted}"').replace("Hill", "it's \\1")
    workspace.add(text, kept={header: ""})
    workspace.refresh()
    assert workspace.gateway().dimensions[name].label == header
    assert rates(workspace, name)["it's \\1"] == 50
    assert order_ids(workspace, **{name: "Coast"}) == ["C"]
    assert workspace.report("hotspots") == []


@pytest.fixture(scope="module")
def with_lines(new_workspace):
    workspace = new_workspace()
    workspace.add(LINES, kept={"Lane": "", "Zone": ""})
    workspace.add(PRODUCTS, kept={"Margin band": ""})
    workspace.set(shared_columns=["lane"])
    workspace.user("south", "viewer", "south")
    workspace.refresh()
    return workspace


def test_a_column_that_never_changes_within_an_order_is_the_orders(with_lines):
    assert rates(with_lines, "lane") == {"x": 0, "y": 100}
    assert rates(with_lines, "zone") == {"dry": 100, "multiple": 0}
    assert order_ids(with_lines, zone="dry") == ["A", "B", "C"]


def test_lines_have_their_own_figures_by_product_and_by_kept_column(with_lines):
    figures = ("lines", "line_fill_pct", "unit_fill_pct", "line_on_time_pct", "line_otif_pct")
    found = {
        row["category_id"]: pick(row, *figures) for row in with_lines.report("lines", "category_id")
    }
    assert found == {"Table": (2, 100, 100, 50, 50), "Stove": (2, 50, 80, 100, 50)}
    assert [pick(row, "zone", "lines") for row in with_lines.report("lines", "zone")] == [
        ("cold", 1),
        ("dry", 3),
    ]


def test_a_line_takes_its_clients_product_or_else_the_default_one(with_lines):
    named = {
        row["product_name"]: row["lines"] for row in with_lines.report("lines", "product_name")
    }
    assert named == {"Northern cup": 1, "Cup": 1, "Pot": 2}


def test_a_filter_on_products_selects_whole_orders_and_cannot_split_them(with_lines):
    assert order_ids(with_lines, category_id="Stove") == ["A", "C"]
    assert with_lines.total("otif", margin_band="low")["orders"] == 2
    assert order_ids(with_lines, category_id="Table", zone="dry") == ["B"]
    with refused("report lines"):
        with_lines.report("otif", "category_id")


def test_a_limited_user_gets_shared_columns_and_of_products_only_name_and_category(with_lines):
    assert rates(with_lines, "lane", user="south") == {"y": 100}
    rows = with_lines.report("lines", "product_name", "supplier_id", user="south")
    assert [pick(row, "product_name", "supplier_id") for row in rows] == [
        ("Cup", "unknown"),
        ("Pot", "unknown"),
    ]
    assert order_ids(with_lines, user="south", supplier_id="Kiln") == []
    for name in ("zone", "margin_band"):
        with refused(f"no dimension {name}"):
            with_lines.report("orders", user="south", **{name: "dry"})


def test_columns_of_clients_events_and_stock_are_dimensions_too(workspace):
    workspace.add(ORDERS)
    workspace.add(
        "client_id,client_name,Desk\nnorth,North,Blue\nsouth,South,Red", kept={"Desk": ""}
    )
    events = (
        "order_id,event_ts,state,Shift\nA,2026-03-01 08:00,Hold,early\nA,2026-03-01 20:00,Go,night"
    )
    workspace.add(events, kept={"Shift": ""})
    stock = "variant_id,snapshot_date,current_stock_qty,Aisle\nV,2026-03-02,4,7\nW,2026-03-02,5,8"
    workspace.add(stock, kept={"Aisle": ""})
    workspace.refresh()
    assert rates(workspace, "desk") == {"Blue": 50, "Red": 100}
    assert [pick(row, "shift", "events") for row in workspace.report("interventions", "shift")] == [
        ("early", 1),
        ("night", 1),
    ]
    assert [
        pick(row, "variant_id", "aisle") for row in workspace.report("positions", aisle="8")
    ] == [("W", "8")]


def test_a_deleted_column_is_in_no_file_and_does_not_come_back(workspace):
    workspace.add(ORDERS, kept={"Route": "", "Dock Door": ""})
    workspace.set(shared_columns=["route"], column_labels={"route": "Way", "dock_door": "Gate"})
    workspace.refresh()
    kept_columns.delete(workspace.log, "route")
    workspace.add(ORDERS.replace("A,north", "E,north"))
    workspace.refresh()
    assert [(each.name, each.label) for each in workspace.gateway().kept] == [("dock_door", "Gate")]
    assert rates(workspace, "dock_door") == {"1": 100, "2": 0}
    stored = [
        duckdb.read_parquet(str(path)).fetchall() for path in workspace.home.root.rglob("*.parquet")
    ]
    assert "Hill" not in str(stored)


def test_a_workspace_keeps_at_most_fifty(workspace):
    names = [f"c{n}" for n in range(51)]
    with refused("up to 50"):
        workspace.add(
            lines(",".join(["order_id", *names]), [["A", *names]]),
            "orders",
            kept=dict.fromkeys(names, ""),
        )
    assert workspace.log.imports() == []


def test_deleting_the_column_that_told_events_apart_multiplies_none(workspace):
    scans = [("A", "2026-03-01 08:00", "Scan", dock) for dock in "123"]
    for day in "234":
        rows = [*scans, (f"B{day}", f"2026-03-0{day} 09:00", "Go", 1)]
        workspace.add(lines("order_id,event_ts,state,Dock", rows), kept={"Dock": ""})
    kept_columns.delete(workspace.log, "dock")
    workspace.refresh()
    assert workspace.total("interventions")["events"] == 6


def test_a_filter_on_the_users_state_is_not_one_on_the_events_state(workspace):
    workspace.add(ORDERS.replace("Route", "State"), kept={"State": ""})
    workspace.add("order_id,event_ts,state\nA,2026-03-01,Hold\nA,2026-03-02,Go\nC,2026-03-01,Hold")
    workspace.refresh()
    assert workspace.total("interventions", state="Hill")["events"] == 2
    assert workspace.total("interventions", state="Hill", **{"report.state": "Hold"})["events"] == 1


def test_an_empty_cell_takes_no_value_from_another_line_or_an_earlier_count(workspace):
    rows = [
        ("A", 1, None),
        ("A", 2, "crushed"),
        ("B", 1, "crushed"),
        ("B", 2, "wet"),
        ("B", 3, None),
    ]
    workspace.add(
        lines("order_id,line_id,Damage,units_ordered", [(*row, 1) for row in rows]),
        "orders",
        kept={"Damage": ""},
    )
    counts = [("V", "2026-03-01", 4, "quarantine"), ("V", "2026-03-08", 4, None)]
    workspace.add(
        lines("variant_id,snapshot_date,current_stock_qty,Block", counts), kept={"Block": ""}
    )
    workspace.refresh()
    assert {row["damage"]: row["lines"] for row in workspace.report("lines", "damage")} == {
        "crushed": 2,
        "wet": 1,
        "unknown": 2,
    }
    assert [row["damage"] for row in workspace.report("order_lines", order_id="B")] == [
        "crushed",
        "wet",
        "unknown",
    ]
    assert workspace.total("positions")["block"] == "unknown"


def test_a_later_file_without_the_column_changes_no_value_and_forgets_nothing(workspace):
    header = "order_id,variant_id,units_ordered"
    workspace.add(f"{header},Route\nA,cup,1,Hill\nB,cup,1,Hill", "order_lines", kept={"Route": ""})
    workspace.add(
        "order_id,promised_date,Route\nA,2026-03-02,Coast\nB,2026-03-02,", kept={"Route": ""}
    )
    workspace.add(f"{header},Other\nA,cup,2,x\nB,cup,2,x", "order_lines")
    workspace.refresh()
    assert {row["order_id"]: row["route"] for row in workspace.report("orders")} == {
        "A": "Coast",
        "B": "Hill",
    }
    added = workspace.add(f"{header},Route,Other\nC,cup,1,Hill,x", "order_lines")
    assert added.import_config.kept_names == {"Route": "route"}


def test_headers_of_people_are_not_ticked_and_those_of_things_are(workspace):
    people = ["Ship To Name", "Patient Name", "Sales Manager", "CustomerEmail", "Approved by"]
    things = ["Key Account", "Private label", "Reservation type", "Project Name"]
    rows = [(n, "2026-03-02", *[f"Word {'abc'[n % 3]}"] * 9) for n in range(30)]
    path = workspace.file(lines(",".join(["order_id", "promised_date", *people, *things]), rows))
    unmapped = {"client_id": [], "consignee_id": []}
    assert (
        list(
            preview_of(workspace.log, path, ImportConfig(mapping=unmapped)).import_config.kept_names
        )
        == things
    )


def test_a_column_keeps_its_name_when_a_later_release_has_a_field_of_that_name(workspace):
    with patch.object(kept, "RESERVED", kept.RESERVED - {"return_reason"}):
        workspace.add("order_id,Return Reason\n1,Torn", "orders", kept={"Return Reason": ""})
    added = workspace.add("order_id,Return Reason\n2,Late")
    assert added.import_config.kept_names == {"Return Reason": "return_reason"}
