"""Exports that repeat each other share their rows, and nothing but the disk can tell."""

import random
from datetime import date, timedelta

import pytest

from etl.reconcile import overlaps
from etl.store import damage, kept_columns, removal
from tests.workspaces import TestWorkspace, lines, refused
from warehouse import sql

pytestmark = pytest.mark.slow

HEADER = "order_id,order_date,promised_date,ship_date,variant_id,units_ordered,route"
KEPT = {"kept": {"route": ""}}


def export(day, first_day=0):
    """Forty orders a day, with two lines each. They leave after two days, or some after four."""
    rows = []
    for n in range(40 * first_day, 40 * (day + 1)):
        placed, takes = date(2026, 3, 1) + timedelta(n // 40), 2 if n % 7 else 4
        left = placed + timedelta(takes) if n // 40 + takes <= day else None
        promised = placed + timedelta(3 if left else 2)
        rows += [(n, placed, promised, left, product, n % 5 + 1, n % 3) for product in "PQ"]
    return lines(HEADER, rows)


def rows_of(workspace):
    """Those of each import, in their order within each order."""
    return [
        sql.connect()
        .execute(f"select * exclude (row_no) from ({rows}) order by order_id, row_no")
        .fetchall()
        for record in workspace.log.imports()
        for _, rows in workspace.log.tables(record).values()
    ]


def rows_on_disk(workspace):
    files = sql.read_parquet(*workspace.log.folder.glob("*/order_lines*.parquet"))
    return sql.value(sql.connect(), f"select count(*) {files}")


@pytest.fixture
def daily(workspace):
    for day in range(10, 14):
        workspace.add(export(day), "orders", **KEPT)
    return workspace


def test_only_the_orders_that_changed_are_stored_again(daily):
    # The first export has 440 orders. Each later one has 40 new ones, and 39 to 41 that have left.
    assert 2 * (440 + 3 * 79) <= rows_on_disk(daily) <= 2 * (440 + 3 * 81)
    assert [len(rows) for rows in rows_of(daily)] == [440, 880, 480, 960, 520, 1040, 560, 1120]


def test_removing_any_gives_what_never_adding_it_would(new_workspace):
    chance = random.Random(0)
    files = [export(day, chance.choice([0, 1, 2])) for day in range(10, 16)]
    removed, shared, plain = chance.sample(range(len(files)), 3), new_workspace(), new_workspace()
    for text in files:
        shared.add(text, "orders", **KEPT)
    assert sum(record.builds_on is not None for record in shared.log.imports()) == 5
    for place in removed:
        removal.remove(shared.log, place + 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(overlaps, "FEWEST_ROWS", 10**9)
        for text in [text for place, text in enumerate(files) if place not in removed]:
            plain.add(text, "orders", **KEPT)
    assert rows_of(shared) == rows_of(plain)
    for workspace in (shared, plain):
        workspace.set(terms=[{"promise": "first"}])
        workspace.refresh()
    assert shared.by_order() == plain.by_order()


def drawn_exports(chance):
    """Gives four exports as rows. Each adds, drops and changes a few orders of the one before."""

    def drawn_lines():
        return [(product, chance.randint(1, 3)) for product in chance.sample("PQR", 2)]

    orders, exports = {f"N{n:02}": drawn_lines() for n in range(20)}, []
    for day in range(4):
        dropped, swapped, changed = chance.sample(sorted(orders), 3)
        del orders[dropped]
        orders[swapped] = orders[swapped][::-1]
        orders |= {changed: drawn_lines(), f"N{20 + day}": drawn_lines()}
        numbers = chance.sample(sorted(orders), len(orders))
        exports.append([(number, *line) for number in numbers for line in orders[number]])
    return exports


@pytest.mark.parametrize("seed", range(25))
def test_each_import_keeps_its_files_rows_whichever_others_are_removed(
    workspace, monkeypatch, seed
):
    chance, columns = random.Random(seed), "order_id,variant_id,units_ordered"
    exports = dict(enumerate(drawn_exports(chance), start=1))
    monkeypatch.setattr(overlaps, "FEWEST_ROWS", 1)
    for rows in exports.values():
        workspace.add(lines(columns, rows), "orders", answers={"further_delivery": "replace"})
    assert [record.builds_on for record in workspace.log.imports()] == [None, 1, 2, 3]

    def stored(record):
        rows = workspace.log.rows(record, "order_lines")
        query = f"select {columns} from ({rows}) order by order_id, row_no"
        return sql.connect().execute(query).fetchall()

    for removed in chance.sample(sorted(exports), 3):
        removal.remove(workspace.log, removed)
        del exports[removed]
        if chance.random() < 0.7:
            removal.delete_removed_rows(workspace.log)
        assert {record.import_id: stored(record) for record in workspace.log.imports()} == {
            number: sorted(rows, key=lambda row: row[0]) for number, rows in exports.items()
        }
    (left,) = exports.values()
    assert workspace.merged("order_lines", columns) == sorted(left)


def test_rows_that_swap_places_within_an_order_are_not_taken_as_the_same(workspace):
    def history(*first_two):
        rest = [(n, "2026-03-02", state) for n in range(1, 150) for state in ("Placed", "Picked")]
        return lines(
            "order_id,event_ts,state", [(0, "2026-03-02", each) for each in first_two] + rest
        )

    workspace.add(history("Hold", "Free"))
    workspace.add(history("Free", "Hold"))
    removal.remove(workspace.log, 1)
    workspace.refresh()
    assert [row["state"] for row in workspace.report("order_history", order_id="0")] == [
        "Free",
        "Hold",
    ]


def test_a_removal_that_was_stopped_loses_nothing_and_is_finished_later(daily, monkeypatch):
    expected = rows_of(daily)[2:]
    with monkeypatch.context() as patch:
        patch.setattr(removal, "delete_removed_rows", lambda _log: None)
        removal.remove(daily.log, 1)
    assert (rows_of(daily), damage.found(daily.log)) == (expected, [])
    daily.refresh()
    assert (rows_of(daily), list(daily.log.folder.glob("000001/*.parquet"))) == (expected, [])


def test_a_kept_column_is_deleted_from_shared_rows_too(daily):
    expected = [[row[:-1] for row in rows] for rows in rows_of(daily)[2:]]
    kept_columns.delete(daily.log, "route")
    removal.remove(daily.log, 1)
    assert rows_of(daily) == expected


def test_damage_names_the_imports_that_share_the_rows(daily):
    (daily.log.folder / "000002" / "orders.parquet").write_bytes(b"")
    with refused("Import 2 is damaged.* also removes imports 3.*4"):
        daily.refresh()
    assert "and with it imports 3" in daily.run("remove", 2).stdout
    daily.add(export(13), "orders", **KEPT)
    daily.refresh()
    assert len(daily.by_order()) == 560


@pytest.mark.parametrize("lost", ["orders.parquet", "record.json"])
def test_rows_stay_until_each_import_that_needs_them_has_them(daily, monkeypatch, lost):
    def full(*_):
        raise OSError(28, "No space left on device")

    expected, held = rows_of(daily)[2:], daily.log.folder / "000002" / lost
    away = held.rename(daily.folder / "away")
    removal.remove(daily.log, 1)
    away.rename(held)
    with monkeypatch.context() as patch:
        patch.setattr(sql, "write_parquet", full)
        removal.delete_removed_rows(daily.log)
    assert (rows_of(daily), damage.found(daily.log)) == (expected, [])


def test_a_replay_keeps_no_copy_of_each_export(tmp_path):
    workspace = TestWorkspace(tmp_path, partition_orders=300)
    for day in range(10, 14):
        workspace.add(export(day), "orders")
    removal.remove(workspace.log, 1)
    assert workspace.merged("orders", "count(*)") == [(560,)]
    assert list(workspace.home.folder("merged").glob("partition-orders-*")) == []
