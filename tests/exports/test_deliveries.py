"""Lines that are sent in several deliveries, in one file or in several."""

from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.workspaces import at, column, lines, pick, refused

HEADER = "Order No,SKU,Promised Ship Date,Ship Date,Qty Ordered,Qty Shipped"


def export(*rows, is_numbered=False):
    """Each row is an order, a product, a day of March and the units sent of 10."""
    header = HEADER + (",Line No" if is_numbered else "")
    return lines(
        header,
        [
            (order, sku, "2026-03-10", day and f"2026-03-{day:02}", 10, sent, *[sku][:is_numbered])
            for order, sku, day, sent in rows
        ],
    )


def line_figures(workspace):
    return sorted(
        pick(row, "order_id", "variant_id", "units_ordered", "units_picked", "ship_date")
        for row in workspace.report("order_lines")
    )


@pytest.mark.parametrize("is_numbered", [False, True])
def test_the_deliveries_of_a_line_add_up_and_it_leaves_with_the_last_that_sent_anything(
    workspace, is_numbered
):
    rows = [
        *[("in time", "bolt", 5, 6), ("in time", "bolt", 8, 4)],
        *[("late", "bolt", 11, 4), ("late", "bolt", 5, 6)],
        *[("zero", "bolt", None, 0), ("zero", "bolt", 5, 10), ("zero", "bolt", 12, 0)],
        *[("short", "bolt", 5, 6), ("short", "bolt", 8, 3)],
    ]
    added = workspace.add(export(*rows, is_numbered=is_numbered))
    workspace.refresh()
    assert added.counts["order_lines"] == (4, 0)
    assert {
        key: pick(row, "outcome", "is_in_full") for key, row in workspace.by_order().items()
    } == {
        "in time": ("on_time", True),
        "late": ("late", True),
        "zero": ("on_time", True),
        "short": ("on_time", False),
    }
    assert workspace.total("fill")["unit_fill_pct"] == 97.5


def test_equal_rows_are_separate_lines_deliveries_or_repeats(workspace):
    workspace.add(export(*[("twice", "bolt", 5, 10)] * 2, *[("open", "bolt", None, 0)] * 2))
    workspace.add("""
        order_id,line_id,units_ordered,units_picked,line_value,Delivery
        parts,1,10,5,100,801
        parts,1,10,5,100,802
        parts,1,10,5,100,802
        valued by part,1,10,6,60,803
        valued by part,1,10,4,40,804""")
    workspace.add("order_id\nparts\nvalued by part", "orders")
    workspace.refresh()
    assert {
        key: pick(row, "total_lines", "units", "order_value")
        for key, row in workspace.by_order().items()
    } == {
        "twice": (2, 20, None),
        "open": (2, 0, None),
        "parts": (1, 10, 100),
        "valued by part": (1, 10, 100),
    }


@pytest.mark.parametrize("is_numbered", [False, True])
def test_a_further_delivery_is_asked_about_once(workspace, is_numbered):
    def add(*rows, **import_config):
        workspace.add(export(*rows, is_numbered=is_numbered), **import_config)

    add(("A", "bolt", 5, 6), ("A", "nut", 5, 10), ("B", "bolt", 5, 2), ("C", "bolt", 5, 6))
    with refused("(?s)6 sent on 2026-03-05.*4 sent on 2026-03-08.*further_delivery=add"):
        add(("A", "bolt", 8, 4))
    add(("A", "bolt", 8, 4), answers={"further_delivery": "add"})
    # The exports overlap, and C's 10 can only be a running total.
    add(("A", "bolt", 8, 4), ("B", "bolt", 9, 7), ("C", "bolt", 9, 10))
    workspace.refresh()
    assert line_figures(workspace) == [
        ("A", "bolt", 10, 10, at("2026-03-08")),
        ("A", "nut", 10, 10, at("2026-03-05")),
        ("B", "bolt", 10, 9, at("2026-03-09")),
        ("C", "bolt", 10, 10, at("2026-03-09")),
    ]


def test_a_running_total_raises_no_question_and_a_correction_replaces(workspace):
    workspace.add(export(("A", "bolt", 5, 6), ("B", "bolt", 5, 6)))
    workspace.add(export(("A", "bolt", 8, 10), ("B", "bolt", 5, 4)))
    workspace.add(
        export(("B", "bolt", 8, 3)), answers={"further_delivery": "replace", "behind": "undo"}
    )
    workspace.refresh()
    assert column(workspace.by_order(), "units") == {"A": 10, "B": 3}


@pytest.mark.slow
@settings(max_examples=3)
@given(st.lists(st.integers(1, 9), min_size=4, max_size=6), st.randoms())
def test_deliveries_add_up_however_the_files_split_and_repeat_them(new_workspace, units, chance):
    days = [date(2026, 3, 1) + timedelta(place) for place in range(len(units))]
    rows = [("A", 1, "bolt", day, 100, sent) for day, sent in zip(days, units, strict=True)]
    workspace, mixed = new_workspace(), chance.sample(rows, len(rows))
    for part in (mixed[:2], mixed[1:3], mixed[3:] + mixed[:1]):
        header = "order_id,line_id,variant_id,ship_date,units_ordered,units_picked"
        workspace.add(lines(header, part), "orders", answers={"further_delivery": "add"})
    workspace.refresh()
    assert line_figures(workspace) == [("A", "bolt", 100, sum(units), at(str(days[-1])))]


def test_events_that_differ_only_in_an_unmapped_column_are_not_called_equal(workspace):
    event = "A,2026-03-02 10:00,Picked"
    done = workspace.run(
        "add", workspace.file(f"order_id,event_ts,state,Bin\n{event},7\n{event},8")
    )
    assert "1 row equal to another in all that is stored, and different in Bin" in done.stdout
    assert 'To keep each of these events, add --keep "Bin".' in done.stdout
    assert workspace.add(workspace.folder / "export.csv", kept={"Bin": ""}).record.rows == 2


def test_a_further_delivery_finds_its_own_line_and_brings_its_value(workspace):
    header = "order_id,variant_id,promised_date,ship_date,units_ordered,units_picked,"
    header += "unit_price,line_value\n"
    workspace.add(
        f"{header}A,x,2026-03-10,2026-03-09,10,10,5,50\nA,x,2026-04-10,2026-04-05,10,5,5,25"
    )
    further = {"further_delivery": "add"}
    workspace.add(f"{header}A,x,2026-04-10,2026-04-08,10,4,5,20", answers=further)
    workspace.add(f"{header}A,x,2026-04-10,2026-04-08,10,1,5,5")
    workspace.refresh()
    assert pick(workspace.by_order()["A"], "is_otif", "units", "order_value") == (True, 20, 100)


def test_two_values_for_one_line_are_no_deliveries(workspace):
    with refused("repeated in rows that differ"):
        workspace.add("order_id,line_id,units_ordered,line_value\nA,1,10,100\nA,1,10,120")


def test_an_equal_delivery_is_asked_about_and_a_little_too_much_is_one_line(workspace):
    workspace.add(export(("A", "bolt", 4, 3)))
    with refused("further_delivery"):
        workspace.add(export(("A", "bolt", 11, 3)))
    assert (
        workspace.tried(export(("B", "salt", 4, 6), ("B", "salt", 5, 4.2))).dry_run_result.units
        == 10
    )


@pytest.mark.parametrize(
    ("ordered", "sent_by_row", "sent"),
    [
        (20, [10, 10], 20),
        (30, [10, 10], 20),
        (20, [5, 5, 5, 5], 20),
        (20, [10.4, 10.4], 20.8),
        (20, [8, 4, 8], 20),
        (20, [11, 11], 11),
        (10, [10, 10], 10),
        (10, [6, 4, 6, 4], 10),
        (None, [10, 10], 10),
    ],
)
def test_equal_rows_are_repeats_only_if_together_they_would_send_too_much(
    workspace, ordered, sent_by_row, sent
):
    rows = [("A", 1, "bolt", "2026-03-05", ordered, units) for units in sent_by_row]
    header = "order_id,line_id,variant_id,ship_date,units_ordered,units_picked"
    added = workspace.add(lines(header, rows), "orders")
    assert workspace.merged("order_lines", "units_ordered, units_picked, count(*)") == [
        (ordered, sent, 1)
    ]
    assert any("Counted once" in note for note in added.warnings) == (sent < sum(sent_by_row))
