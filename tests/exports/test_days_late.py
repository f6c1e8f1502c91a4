"""Columns that say how late an order was, read as its verdict."""

import pytest

from tests.workspaces import lines


def verdicts(workspace, column, cells, **options):
    content = lines(f"order_id,{column}", [(f"{cell}-{n}", cell) for n, cell in enumerate(cells)])
    return [row["is_on_time"] for row in workspace.stored(content, **options)]


def test_a_count_of_days_late_is_on_time_at_zero_or_less_in_every_file(workspace):
    column = "Ship Late Day count"
    assert verdicts(workspace, column, [0, 2, 0], mapping={"is_on_time": [column]}) == [
        True,
        False,
        True,
    ]
    assert verdicts(workspace, column, [1, 0]) == [False, True]
    cells = ["-1", "3-", "0.0", "0.5", "10 days", ""]
    assert verdicts(workspace, column, cells) == [True, True, True, False, False, None]


@pytest.mark.parametrize(
    ("column", "is_lateness"),
    [("No. of days late", True), ("Verzug", True), ("Not Late", False), ("Latest OK", False)],
)
def test_the_header_says_which_way_zero_and_one_are_read(workspace, column, is_lateness):
    read = verdicts(workspace, column, [0, 1], mapping={"is_on_time": [column]})
    assert read == [is_lateness, not is_lateness]


def test_days_late_are_suggested_beside_a_ship_date_and_do_not_judge_an_open_order(workspace):
    rows = workspace.stored("Order,Shipped,Days Late\nA,2026-03-02,0\nB,2026-03-02,4\nC,,0\nD,,3")
    assert [row["is_on_time"] for row in rows] == [True, False, None, False]
    backlog = workspace.read("Order No,Carrier,Days Late\nE,DHL,0")
    assert "is_on_time" not in backlog.import_config.mapping
    assert backlog.proposal.mapping == {"is_on_time": ["Days Late"]}
