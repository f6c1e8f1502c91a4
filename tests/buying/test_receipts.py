"""What a placed line has received: by the counts, by hand, and by files."""

from datetime import UTC, date, datetime, timedelta

import pytest

from tests.workspaces import pick

DAY = date(2026, 3, 31)


def day(days):
    return DAY + timedelta(days)


def at(days, hour=20):
    return datetime(2026, 3, 31, hour, tzinfo=UTC) + timedelta(days)


# By product: the orders as (units, placed after the count of day, units ahead in files), its stock
# on days 0, 7, 14 and 21 with 10 sold on each of the last three, what users said as (order, kind,
# total, day), and then each order's units received and to come.
CASES = {
    "late": ([(100, 0, 0)], [40, 30, 20, 10], [], [(0, 100)]),
    "early": ([(100, 0, 0)], [40, 130, 120, 110], [], [(100, 0)]),
    "half": ([(100, 0, 0)], [40, 80, 70, 60], [], [(50, 50)]),
    "under half": ([(100, 0, 0)], [40, 79, 69, 59], [], [(0, 100)]),
    "in three parts": ([(100, 0, 0)], [40, 70, 100, 110], [], [(100, 0)]),
    "found and lost": ([(100, 0, 0)], [40, 60, 20, 40], [], [(0, 100)]),
    "rose before": ([(100, 7, 0)], [40, 130, 120, 110], [], [(0, 100)]),
    "counted before it was placed": ([(100, 0, 0)], [40, 130, 120, 110], [], [(0, 100)]),
    "oldest first": ([(100, 0, 0), (100, 7, 0)], [40, 30, 120, 110], [], [(100, 0), (0, 100)]),
    "a few over": ([(100, 0, 0), (100, 7, 0)], [40, 30, 125, 115], [], [(100, 0), (5, 95)]),
    "another's": ([(100, 0, 80)], [40, 110, 100, 90], [], [(0, 100)]),
    "another's, then": ([(100, 0, 80)], [40, 110, 100, 190], [], [(100, 0)]),
    "named by hand": (
        [(100, 0, 0), (100, 7, 0)],
        [40, 30, 120, 110],
        [(2, "received", 100, 12)],
        [(0, 100), (100, 0)],
    ),
    "said after the count": ([(100, 0, 0)], [40, 90, 80, 70], [(1, "received", 60, 8)], [(60, 40)]),
    "taken back": ([(100, 0, 0)], [40, 130, 120, 110], [(1, "received", 0, 9)], [(0, 100)]),
    "corrected": (
        [(100, 0, 0)],
        [40, 90, 80, 70],
        [(1, "received", 100, 6), (1, "received", 60, 5)],
        [(60, 40)],
    ),
    "cancelled": (
        [(100, 0, 0), (100, 7, 0)],
        [40, 30, 120, 110],
        [(1, "cancelled", 0, 8)],
        [(0, 0), (100, 0)],
    ),
    "after the last count": (
        [(100, 0, 0)],
        [40, 30, 20, 10],
        [(1, "received", 100, 22)],
        [(100, 0)],
    ),
}


@pytest.fixture(scope="module")
def lines_by_product(run_model):
    given = {name: [] for name in ("purchase_orders", "purchase_changes", "int_counts")}
    positions, sales = [], []
    for key, (name, (orders, stock, changes, _)) in enumerate(CASES.items()):
        own = {"organization_id": "O", "position_key": key}
        positions.append(own | {"variant_id": name, "shop_id": "S"})
        for week, units in enumerate(stock):
            count = {"snapshot_date": day(7 * week), "updated_at": at(7 * week)}
            given["int_counts"].append(own | count | {"current_stock": units})
            sales.append(own | {"sold_on": day(7 * week), "quantity": 10})
        for number, (units, after, ahead) in enumerate(orders, start=1):
            given["purchase_orders"].append(
                {"order_no": number, "organization_id": "O", "variant_id": name, "quantity": units}
                | {"counted_on": day(after), "expected_date": day(after + 14), "ahead_qty": ahead}
                | {"placed_on": day(after + 8 * (name == "counted before it was placed"))}
            )
        for place, (number, kind, total, on) in enumerate(changes):
            given["purchase_changes"].append(
                {"change_no": place, "order_no": number, "variant_id": name, "change_kind": kind}
                | {"total_qty": total, "on_day": day(on), "changed_at": at(on, 12)}
            )
    shop = {"organization_id": "O", "shop_id": "S"}
    found = run_model(
        "int_purchase_lines",
        int_positions=positions,
        int_sales_days=sales,
        int_shop_counts=[shop | {"snapshot_date": day(7 * week)} for week in range(4)],
        int_sales_spans=[],
        int_stock_now=[],
        **given,
    )
    return {name: [row for row in found if row["variant_id"] == name] for name in CASES}


@pytest.mark.parametrize("name", CASES)
def test_what_each_order_has_received(lines_by_product, name):
    found = [pick(row, "units_received", "units_to_come") for row in lines_by_product[name]]
    assert found == CASES[name][-1]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("late", ("placed", True, 0, None, 0)),
        ("early", ("received", False, 100, None, 0)),
        ("said after the count", ("placed", True, 0, day(8), 0)),
        ("after the last count", ("received", False, 0, day(22), 100)),
        ("cancelled", ("cancelled", False, 0, None, 0)),
    ],
)
def test_only_a_user_gives_a_receipt_its_day(lines_by_product, name, expected):
    shown = ("po_status", "is_overdue", "received_by_counts", "received_on", "uncounted_qty")
    assert pick(lines_by_product[name][0], *shown) == expected
