"""How exports say that stock cannot be sold, and what unit it is counted in."""

import pytest

from tests.workspaces import pick, refused

DATED = {"constants": {"snapshot_date": "2026-03-31"}}


def stored(workspace, export, *fields, **options):
    rows = workspace.stored(export.replace(" / ", "\n"), **DATED, **options)
    return [pick(row, *fields) for row in rows]


def mapping(workspace, export):
    rows = workspace.read(export.replace(" / ", "\n"), **DATED)
    return {name: " + ".join(columns) for name, columns in rows.import_config.mapping.items()}


def test_saps_kinds_of_stock_are_added_to_the_unrestricted(workspace):
    export = (
        "Material;Plant;Base Unit of Measure;Unrestricted;Value Unrestricted;Quality Inspection;"
        "Blocked;Returns / A;1000;PC;10;25;0;1.090,5;0 / B;1000;KG;4;8;2;;1"
    )
    assert stored(workspace, export, "current_stock_qty", "unavailable_qty", "uom") == [
        (1100.5, 1090.5, "unit"),
        (7, 3, "kg"),
    ]
    with refused("has no number of units in Blocked"):
        mapping(workspace, export.replace("2;;1", "2;some;1"))


@pytest.mark.parametrize(
    "export",
    [
        "Handle,SKU,Location,Unavailable (not editable),Committed (not editable),"
        "Available (not editable),On hand (current) / cup,CUP,Shop,10,85,5,100",
        "SKU,Location,Damaged,Unavailable,Committed,Available,On hand / CUP,Shop,4,10,85,5,100",
        "SKU,Location,Damaged Qty,Qty on Hold,Allocated,Available / CUP,Shop,4,6,85,5",
    ],
)
def test_the_stock_on_hand_includes_what_is_committed_and_unavailable_once(workspace, export):
    fields = ("current_stock_qty", "committed_qty", "unavailable_qty")
    assert stored(workspace, export, *fields) == [(100, 85, 10)]


def test_what_is_committed_is_not_taken_off_a_column_that_is_available_already(workspace):
    export = "SKU,Location,Committed,Available / CUP,Shop,85,5"
    assert stored(workspace, export, "current_stock_qty", "committed_qty") == [(90, 85)]


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        (
            "Product,Location,Lot/Serial Number,Expiration Date,Quantity,Reserved Quantity,"
            "Unit of Measure / A,WH/Stock,L1,2026-06-01,5,1,Units",
            {"expiry_date": "Expiration Date", "uom": "Unit of Measure"},
        ),
        (
            "Item,Location,Status,On Hand,Best Before / A,Main,Good,5,2026-06-01",
            {"stock_status": "Status", "expiry_date": "Best Before"},
        ),
        (
            "Item No.,Inventory,Unit of Measure Code,Qty. per Unit of Measure,Blocked"
            " / A,5,BOX,6,No",
            {
                "stock_status": "Blocked",
                "uom": "Unit of Measure Code",
                "units_per_uom": "Qty. per Unit of Measure",
            },
        ),
        ("SKU,On Hand,Status,Blocked / A,5,Active,0 / B,3,Seasonal,1", {}),
        ("SKU,On Hand,On Order,Exp Date / A,5,10,2026-03-01", {}),
        ("SKU,On Hand,UOM,Pack Size / A,5,Box,100", {"uom": "UOM"}),
    ],
)
def test_columns_are_found_by_their_names_and_values(workspace, export, expected):
    fields = ("stock_status", "unavailable_qty", "expiry_date", "uom", "units_per_uom")
    found = mapping(workspace, export)
    assert {name: found[name] for name in fields if name in found} == expected


def test_unknown_statuses_are_asked_about_once_and_so_is_a_later_one(workspace):
    export = "SKU,Status,On Hand / A,01,10 / A,QX,90 / A,02 - Damaged,1 / B,ZZ,0"
    with refused(r"(?s)QX \(1 row, 90 in stock\): --word stock_status:QX=available.*row_types=all"):
        stored(workspace, export)
    words = {"stock_status": {"QX": "unavailable"}}
    expected = [("available",), ("unavailable",), ("unavailable",), (None,)]
    answers = {"row_types": "all"}
    assert stored(workspace, export, "stock_status", words=words, answers=answers) == expected
    assert stored(workspace, export.replace("90", "80"), "stock_status") == expected
    with refused("nothing is known about QY"):
        stored(workspace, "SKU,Status,On Hand / A,QY,10")


def test_cases_become_units_with_their_other_quantities_and_their_cost(workspace):
    export = (
        "SKU,On Hand,UOM,Units per case,Allocated,Unit Cost / A,5,Case,12,1,2 / A,3,EA,12,1,2"
        " / B,2,CS,6,0,30 / B,1,cases,,0,30"
    )
    assert stored(workspace, export, "current_stock_qty", "committed_qty") == [
        (60, 12),
        (3, 1),
        (12, 0),
        (6, 0),
    ]
    assert workspace.merged("products", "variant_id, unit_cost, pack_size") == [
        ("A", 2, 12),
        ("B", 5, 6),
    ]


@pytest.mark.parametrize(
    "export",
    [
        "SKU,Shop,On Hand,UOM / A,North,5,Case / A,South,3,Each",
        "SKU,On Hand,UOM,Units per case / A,5,Pallet,12 / A,3,Case,12",
    ],
)
def test_rows_in_different_units_need_a_factor(workspace, export):
    with refused("(?s)1 bad row.*not the only unit.*--map units_per_uom"):
        mapping(workspace, export)


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        (
            "SKU,On Hand,Lot Status,Inventory Status / A,10,Released,Available"
            " / A,90,Quarantine,Available / A,7,Released,Damaged / A,1,,Allocated",
            ["available", "unavailable", "unavailable", "committed"],
        ),
        ("SKU,On Hand,Sellable / A,10,Yes / A,90,No", ["available", "unavailable"]),
        (
            "SKU,On Hand,QC Status,Stock Status,Blocked,Status / A,1,Passed,Good,No,Active"
            " / A,2,Failed,Good,No,Active / A,3,Passed,Good,Yes,Active",
            ["available", "unavailable", "unavailable"],
        ),
    ],
)
def test_any_column_of_statuses_can_block_a_row(workspace, export, expected):
    assert [status for (status,) in stored(workspace, export, "stock_status")] == expected


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        ("SKU,On Hand,Available / A,100,10", [10]),
        ("SKU,On Hand,On Order,Available / A,100,50,150 / B,100,50,60", [100, 10]),
        ("SKU,On Hand,On Order,Available / A,100,50,100 / B,100,50,60", [100, 60]),
        ("SKU,On Hand,Available / A,100,1 / B,100,0", [None, None]),
    ],
)
def test_available_beside_on_hand_is_kept_without_what_is_on_order(workspace, export, expected):
    rows = workspace.stored(export.replace(" / ", "\n"), **DATED)
    assert [row.get("reported_available") for row in rows] == expected


@pytest.mark.parametrize(
    ("export", "shop"),
    [
        ("MATNR,WERKS,LGORT,LABST,INSME,SPEME,MEINS / A,1000,0001,90,4,6,ST", "1000"),
        ("Material;Werk;Frei verwendbar;Gesperrt;Basis-ME / A;1000;90;10;ST", "1000"),
        (
            "sku,afn-warehouse-quantity,afn-fulfillable-quantity,afn-unsellable-quantity,"
            "afn-reserved-quantity,afn-total-quantity / A,100,5,10,85,130",
            "default",
        ),
    ],
)
def test_saps_and_amazons_own_names_are_known(workspace, export, shop):
    fields = ("shop_id", "current_stock_qty", "unavailable_qty")
    assert stored(workspace, export, *fields) == [(shop, 100, 10)]


@pytest.mark.parametrize(
    "export",
    [
        "SKU,Warehouse,Cases,Eaches,Units per case / A,W,5,3,12 / B,W,,4,",
        "SKU,Cases On Hand,Units per Case,Loose Units / A,5,12,3 / B,0,6,4",
        "SKU,Cases,Units,Case Pack / A,5,63,12 / B,0,4,6",
    ],
)
def test_cases_and_loose_units_in_two_columns_add_up(workspace, export):
    assert stored(workspace, export, "current_stock_qty") == [(63,), (4,)]


def test_cases_beside_loose_units_need_a_factor(workspace):
    with refused("(?s)is in cases, and nothing says how many.*--map units_per_uom"):
        mapping(workspace, "SKU,Cases On Hand,Loose Units / A,5,3")


def test_a_count_of_blocked_stock_warns_if_it_replaces_that_days_available_stock(workspace):
    header = "Date,SKU,Stock Status,On Hand\n"
    workspace.add(f"{header}2026-03-30,A,Available,10")
    same_day, next_day = (
        " ".join(workspace.tried(f"{header}{day},A,Blocked,90").warnings)
        for day in ("2026-03-30", "2026-03-31")
    )
    assert "that had 10 available" in same_day and "replaces" not in next_day
