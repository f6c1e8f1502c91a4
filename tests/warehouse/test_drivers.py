import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.workspaces import lines, pick

PERIOD = {"first": "2026-03-11", "last": "2026-03-20"}


def add_orders(workspace, groups):
    """Each group is (site, whether in the current period, orders on time, orders late)."""
    rows = [
        (
            site,
            "2026-03-15" if is_current else "2026-03-05",
            "2026-03-01" if n < on_time else "2026-03-30",
        )
        for site, is_current, on_time, late in groups
        for n in range(on_time + late)
    ]
    workspace.add(
        lines("order_id,site_id,promised_date,ship_date", [(n, *row) for n, row in enumerate(rows)])
    )
    workspace.refresh()


def test_a_shift_in_the_mix_is_told_from_doing_worse(workspace):
    add_orders(
        workspace,
        [("good", False, 8, 0), ("bad", False, 1, 1), ("good", True, 3, 1), ("bad", True, 3, 3)],
    )
    rows = workspace.report("otif_drivers", "site_id", **PERIOD)
    assert [pick(row, "site_id", "rate_effect_pts", "mix_effect_pts") for row in rows] == [
        ("bad", 0, approx(-16)),
        ("good", approx(-10), approx(-4)),
    ]


GROUP = st.tuples(st.sampled_from("ABCDE"), st.booleans(), st.integers(0, 9), st.integers(0, 9))


@pytest.mark.slow
@settings(max_examples=8)
@given(st.lists(GROUP, min_size=3, max_size=8))
def test_drivers_add_up_to_the_change_as_segments_come_and_go(new_workspace, drawn):
    groups = [*drawn, ("vanished", False, 1, 2), ("new", True, 2, 1)]
    workspace = new_workspace()
    add_orders(workspace, groups)

    def rate(is_current):
        counts = [(on_time, late) for _, period, on_time, late in groups if period == is_current]
        return 100 * sum(on_time for on_time, _ in counts) / sum(map(sum, counts))

    rows = workspace.report("otif_drivers", "site_id", **PERIOD)
    assert sum(row["rate_effect_pts"] + row["mix_effect_pts"] for row in rows) == approx(
        rate(True) - rate(False)
    )
