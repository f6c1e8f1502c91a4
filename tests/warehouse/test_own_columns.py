import duckdb
import pytest

from etl.preview import preview_of
from etl.store import kept_columns
from etl.store.records import ImportConfig
from tests.desk import lines, pick, refused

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


def rates(desk, by, **options):
    return {row[by]: row["on_time_pct"] for row in desk.report("otif", by, **options)}


def order_ids(desk, **where):
    return sorted(row["order_id"] for row in desk.report("orders", **where))


def test_a_kept_column_splits_filters_and_is_exported_and_comes_with_the_next_file(desk):
    done = desk.run("add", desk.file(ORDERS), "--keep", "Route", "--keep", "Dock Door=door")
    assert done.returncode == 0, done.stderr
    desk.refresh()
    assert rates(desk, "route") == {"Coast": 100, "Hill": 50, "unknown": 100}
    assert order_ids(desk, route="Hill", door="1") == ["A"]
    assert pick(desk.by_order()["B"], "route", "door") == ("Hill", "2")

    desk.add(ORDERS.replace("Coast", "Hill").replace("A,north", "E,north"))
    desk.refresh()
    assert order_ids(desk, route="Hill") == ["A", "B", "C", "E"]


def test_the_command_keeps_nothing_unasked_and_the_browser_ticks_only_categories(desk):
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
    path = desk.file(lines("order_id,promised_date,Route,Reach,Contact name,Heft,Ticket", rows))
    assert preview_of(desk.log, path, ImportConfig()).import_config.kept_names == {"Route": "route"}
    done = desk.run("add", path)
    assert "--keep" in done.stdout + done.stderr
    assert desk.log.imports()[0].reading.kept_names == {}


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
def test_a_header_is_text(desk, header, name):
    quoted = header.replace('"', '""')
    text = ORDERS.replace("Route", f'"{quoted}"').replace("Hill", "it's \\1")
    desk.add(text, kept={header: ""})
    desk.refresh()
    assert desk.gateway().dimensions[name].label == header
    assert rates(desk, name)["it's \\1"] == 50
    assert order_ids(desk, **{name: "Coast"}) == ["C"]
    assert desk.report("hotspots") == []


@pytest.fixture(scope="module")
def with_lines(new_desk):
    desk = new_desk()
    desk.add(LINES, kept={"Lane": "", "Zone": ""})
    desk.add(PRODUCTS, kept={"Margin band": ""})
    desk.set(shared_columns=["lane"])
    desk.user("south", "viewer", "south")
    desk.refresh()
    return desk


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


def test_columns_of_clients_events_and_stock_are_dimensions_too(desk):
    desk.add(ORDERS)
    desk.add("client_id,client_name,Desk\nnorth,North,Blue\nsouth,South,Red", kept={"Desk": ""})
    events = (
        "order_id,event_ts,state,Shift\nA,2026-03-01 08:00,Hold,early\nA,2026-03-01 20:00,Go,night"
    )
    desk.add(events, kept={"Shift": ""})
    stock = "variant_id,snapshot_date,current_stock_qty,Aisle\nV,2026-03-02,4,7\nW,2026-03-02,5,8"
    desk.add(stock, kept={"Aisle": ""})
    desk.refresh()
    assert rates(desk, "desk") == {"Blue": 50, "Red": 100}
    assert [pick(row, "shift", "events") for row in desk.report("interventions", "shift")] == [
        ("early", 1),
        ("night", 1),
    ]
    assert [pick(row, "variant_id", "aisle") for row in desk.report("positions", aisle="8")] == [
        ("W", "8")
    ]


def test_a_deleted_column_is_in_no_file_and_does_not_come_back(desk):
    desk.add(ORDERS, kept={"Route": "", "Dock Door": ""})
    desk.set(shared_columns=["route"], column_labels={"route": "Way", "dock_door": "Gate"})
    desk.refresh()
    kept_columns.delete(desk.log, "route")
    desk.add(ORDERS.replace("A,north", "E,north"))
    desk.refresh()
    assert [(each.name, each.label) for each in desk.gateway().kept] == [("dock_door", "Gate")]
    assert rates(desk, "dock_door") == {"1": 100, "2": 0}
    stored = [
        duckdb.read_parquet(str(path)).fetchall() for path in desk.home.root.rglob("*.parquet")
    ]
    assert "Hill" not in str(stored)


def test_a_workspace_keeps_at_most_fifty(desk):
    names = [f"c{n}" for n in range(51)]
    with refused("up to 50"):
        desk.add(
            lines(",".join(["order_id", *names]), [["A", *names]]),
            "orders",
            kept=dict.fromkeys(names, ""),
        )
    assert desk.log.imports() == []


def test_deleting_the_column_that_told_events_apart_multiplies_none(desk):
    scans = [("A", "2026-03-01 08:00", "Scan", dock) for dock in "123"]
    for day in "234":
        rows = [*scans, (f"B{day}", f"2026-03-0{day} 09:00", "Go", 1)]
        desk.add(lines("order_id,event_ts,state,Dock", rows), kept={"Dock": ""})
    kept_columns.delete(desk.log, "dock")
    desk.refresh()
    assert desk.total("interventions")["events"] == 6


def test_a_filter_on_the_users_state_is_not_one_on_the_events_state(desk):
    desk.add(ORDERS.replace("Route", "State"), kept={"State": ""})
    desk.add("order_id,event_ts,state\nA,2026-03-01,Hold\nA,2026-03-02,Go\nC,2026-03-01,Hold")
    desk.refresh()
    assert desk.total("interventions", state="Hill")["events"] == 2
    assert desk.total("interventions", state="Hill", **{"report.state": "Hold"})["events"] == 1


def test_an_empty_cell_takes_no_value_from_another_line_or_an_earlier_count(desk):
    rows = [
        ("A", 1, None),
        ("A", 2, "crushed"),
        ("B", 1, "crushed"),
        ("B", 2, "wet"),
        ("B", 3, None),
    ]
    desk.add(
        lines("order_id,line_id,Damage,units_ordered", [(*row, 1) for row in rows]),
        "orders",
        kept={"Damage": ""},
    )
    counts = [("V", "2026-03-01", 4, "quarantine"), ("V", "2026-03-08", 4, None)]
    desk.add(lines("variant_id,snapshot_date,current_stock_qty,Block", counts), kept={"Block": ""})
    desk.refresh()
    assert {row["damage"]: row["lines"] for row in desk.report("lines", "damage")} == {
        "crushed": 2,
        "wet": 1,
        "unknown": 2,
    }
    assert [row["damage"] for row in desk.report("order_lines", order_id="B")] == [
        "crushed",
        "wet",
        "unknown",
    ]
    assert desk.total("positions")["block"] == "unknown"


def test_a_later_file_without_the_column_changes_no_value_and_forgets_nothing(desk):
    header = "order_id,variant_id,units_ordered"
    desk.add(f"{header},Route\nA,cup,1,Hill\nB,cup,1,Hill", "order_lines", kept={"Route": ""})
    desk.add("order_id,promised_date,Route\nA,2026-03-02,Coast\nB,2026-03-02,", kept={"Route": ""})
    desk.add(f"{header},Other\nA,cup,2,x\nB,cup,2,x", "order_lines")
    desk.refresh()
    assert {row["order_id"]: row["route"] for row in desk.report("orders")} == {
        "A": "Coast",
        "B": "Hill",
    }
    added = desk.add(f"{header},Route,Other\nC,cup,1,Hill,x", "order_lines")
    assert added.import_config.kept_names == {"Route": "route"}


def test_headers_of_people_are_not_ticked_and_those_of_things_are(desk):
    people = ["Ship To Name", "Patient Name", "Sales Manager", "CustomerEmail", "Approved by"]
    things = ["Key Account", "Private label", "Reservation type", "Project Name"]
    rows = [(n, "2026-03-02", *[f"Word {'abc'[n % 3]}"] * 9) for n in range(30)]
    path = desk.file(lines(",".join(["order_id", "promised_date", *people, *things]), rows))
    unmapped = {"client_id": [], "consignee_id": []}
    assert (
        list(preview_of(desk.log, path, ImportConfig(mapping=unmapped)).import_config.kept_names)
        == things
    )
