"""Sales for days that are already stored."""

import pytest

from etl.questions import Unanswered
from tests.workspaces import lines, refused


def sales(*rows, header="variant_id,sale_date,quantity"):
    return lines(header, [(variant, f"2026-03-{day:02}", *rest) for variant, day, *rest in rows])


def numbered(*rows):
    return sales(*rows, header="variant_id,sale_date,quantity,sale_id")


def sold(workspace):
    workspace.add("variant_id,snapshot_date,current_stock_qty\nV,2026-03-31,1\nW,2026-03-31,1")
    workspace.refresh()
    return sum(row["quantity"] for row in workspace.report("weekly_sales"))


@pytest.mark.parametrize(("answer", "units"), [("add", 42), ("replace", 2)])
def test_a_much_smaller_day_is_asked_about(workspace, answer, units):
    workspace.add(sales(("V", 2, 40)))
    with refused(r"(?s)2 March 2026.* 2 units.* 40 .*smaller_day=add", Unanswered):
        workspace.add(sales(("V", 2, 2)))
    workspace.add(sales(("V", 2, 2)), answers={"smaller_day": answer})
    assert sold(workspace) == units


def test_add_is_remembered_and_counts_no_file_and_no_whole_export_twice(workspace):
    workspace.add(sales(("V", 2, 40), ("V", 3, 10), ("W", 3, 10)))
    workspace.add(sales(("V", 2, 2)), answers={"smaller_day": "add"})
    workspace.add(sales(("V", 2, 50)))
    assert workspace.add(sales(("V", 2, 2))).is_repeat
    assert sold(workspace) == 92 + 20
    with refused("holds at least all that is stored", Unanswered):
        workspace.add(sales(("V", 2, 92), ("V", 3, 11), ("W", 3, 10)))


def test_a_days_files_in_the_inbox_go_in_as_they_were_saved(workspace, drop):
    drop("morning.csv", sales(("V", 2, 40)), day=2)
    drop("evening.csv", sales(("V", 2, 2)), day=3)
    said = workspace.run("refresh").stdout
    assert "evening.csv: For 2 March" in said
    assert "--answer smaller_day=add" in said


def test_a_return_under_its_sales_number_does_not_replace_the_sale(workspace):
    workspace.add(numbered(("V", 2, 30, "r1")))
    workspace.add(numbered(("V", 9, -5, "r1")))
    workspace.add(numbered(("V", 9, -4, "r1")))
    assert sold(workspace) == 26


def test_other_positions_and_smaller_cuts_raise_no_question(workspace):
    workspace.add(sales(("V", 2, 40)))
    workspace.add(sales(("W", 2, 2)))
    workspace.add(sales(("V", 2, 20)))
    assert sold(workspace) == 22


def test_sales_with_a_number_merge_by_it(workspace):
    workspace.add(numbered(("V", 2, 40, "r1"), ("W", 2, 5, "r1"), ("V", 2, 7, "r2")))
    assert workspace.add(numbered(("V", 2, 2, "r3"), ("V", 3, 1, "r2"))).counts == {"sales": (1, 1)}
    assert sold(workspace) == 40 + 5 + 2 + 1


def test_a_day_with_numbers_and_the_same_day_without_are_not_added_up(workspace):
    workspace.add(sales(("V", 2, 9)))
    workspace.add(numbered(("V", 2, 4, "r1"), ("V", 2, 6, "r2")))
    assert sold(workspace) == 10
    workspace.add(sales(("V", 2, 11)))
    assert sold(workspace) == 11


def test_numbers_that_begin_again_in_each_file_are_refused(workspace):
    workspace.add(numbered(*[("V", 2, 1, n) for n in range(10)]))
    with refused("other sales with the same numbers"):
        workspace.add(numbered(*[("V", 3, 1, n) for n in range(10)]))
