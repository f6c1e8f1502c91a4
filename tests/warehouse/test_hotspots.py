import random

import pytest

from tests.workspaces import PUBLIC_DATA, lines, needs_public_data, pick
from warehouse import hotspots

DIMENSIONS = [f"d{number}" for number in range(10)]
SIZES = [2, 2, 3, 4, 5, 8, 12, 20, 50, 150]
SEGMENT = ("dimension", "value", "second_dimension", "second_value")


def add(workspace, names, rows):
    """Each row is whether the order is late, and then its values."""
    dated = [
        (number, "2026-03-02", "2026-03-03" if is_late else "2026-03-02", *values)
        for number, (is_late, *values) in enumerate(rows)
    ]
    kept = {name: "" for name in names if name != "client_id"}
    workspace.add(lines(",".join(["order_id,promised_date,ship_date", *names]), dated), kept=kept)
    workspace.refresh()


def group(orders, late, *values):
    return [(number < late, *values) for number in range(orders)]


def segments(workspace, **where):
    return [pick(row, *SEGMENT) for row in workspace.report("hotspots", **where)]


def test_a_hot_spot_has_its_figures_and_a_copy_or_an_outcome_is_left_out(workspace):
    rows = group(100, 40, "hill", "H") + group(900, 90, "coast", "C")
    add(
        workspace,
        ["route", "tour", "delay_reason"],
        [(*row, "snow" if row[0] else "none") for row in rows],
    )
    (found,) = workspace.report("hotspots")
    assert pick(found, *SEGMENT) == ("route", "hill", None, None)
    figures = pick(
        found, "orders", "missed", "missed_pct", "others_missed_pct", "excess_missed", "gain_pts"
    )
    assert figures == pytest.approx((100, 40, 40, 10, 30, 3))
    (finding,) = [row for row in workspace.printed("findings") if row["kind"] == "hot_spot"]
    assert finding["finding_id"] == "hot_spot:route=hill"
    assert "40 of 100 orders were not on time" in finding["text"]
    assert finding["link"].endswith("route=hill&tab=orders&list=not_on_time")


def test_a_pair_must_add_to_its_halves_and_a_bystander_is_not_blamed(workspace):
    rows = group(500, 200, "hill", "van", "a") + group(500, 200, "hill", "truck", "a")
    rows += group(1000, 50, "coast", "van", "a") + group(1000, 50, "coast", "truck", "b")
    add(workspace, ["route", "vehicle", "team"], rows)
    assert segments(workspace) == [("route", "hill", None, None)]


def test_a_pair_is_found_where_neither_half_stands_out_also_by_way_of_a_sample(
    workspace, monkeypatch
):
    rows = group(1000, 300, "hill", "van") + group(1000, 50, "hill", "truck")
    rows += group(1000, 50, "coast", "van") + group(1000, 300, "coast", "truck")
    add(workspace, ["route", "vehicle"], rows)
    found = workspace.report("hotspots")
    assert {pick(row, "value", "second_value", "missed") for row in found} == {
        ("hill", "van", 300),
        ("coast", "truck", 300),
    }
    monkeypatch.setattr(hotspots, "MOST_SAMPLED", 800)
    assert workspace.report("hotspots") == found


@pytest.mark.slow
def test_misses_that_are_pure_chance_make_next_to_no_hot_spot(workspace):
    rows = []
    for seed in range(20):
        chance = random.Random(seed)
        share, orders = chance.choice([0.02, 0.1, 0.4]), chance.choice([200, 1000, 4000])
        rows += [
            (
                chance.random() < share,
                f"c{seed}",
                *(f"v{int(size * chance.random() ** 2)}" for size in SIZES),
            )
            for _ in range(orders)
        ]
    add(workspace, ["client_id", *DIMENSIONS], rows)
    alarmed = [seed for seed in range(20) if segments(workspace, client_id=f"c{seed}")]
    assert len(alarmed) <= 1, alarmed


@needs_public_data
def test_on_scms_the_first_findings_are_the_regional_centres_and_their_trucks(workspace):
    kept = ["Fulfill Via", "Vendor", "Product Group", "Brand", "Dosage Form", "Project Code"]
    workspace.add(
        PUBLIC_DATA / "scms/SCMS_Delivery_History_Dataset.csv", kept=dict.fromkeys(kept, "")
    )
    workspace.refresh()
    found = workspace.printed("findings", "--from", "2006-01-01", "--to", "2015-12-31")
    assert [row["kind"] for row in found[:3]] == ["below_target", "hot_spot", "hot_spot"]
    assert "Fulfill Via: From RDC. 927 of 5,404 orders" in found[1]["text"]
    assert "From RDC with Shipping service: Truck. 444 of 1,910 orders" in found[2]["text"]


def test_one_order_whose_lines_differ_hides_no_hot_spot_and_a_shift_can_be_late(workspace):
    days = {True: "2026-03-03", False: "2026-03-02"}
    orders = enumerate(group(100, 80, "late") + group(300, 0, "early"))
    rows = [(n, 1, "2026-03-02", days[is_late], shift) for n, (is_late, shift) in orders]
    rows.append((0, 2, "2026-03-02", "2026-03-03", "early"))
    workspace.add(
        lines("order_id,line_id,promised_date,ship_date,shift", rows), "orders", kept={"shift": ""}
    )
    workspace.refresh()
    assert [pick(row, "value", "orders", "missed") for row in workspace.report("hotspots")] == [
        ("late", 99, 79)
    ]
    first = next(row for row in workspace.printed("findings") if row["kind"] == "hot_spot")
    assert first["link"].endswith("list=not_on_time&bar=shift&bar=late")


def test_a_half_whose_pair_has_all_its_extra_misses_is_left_out(workspace):
    rows = group(200, 120, "hill", "van") + group(200, 20, "hill", "truck")
    rows += group(1000, 100, "coast", "van") + group(1000, 100, "coast", "truck")
    add(workspace, ["route", "vehicle"], rows)
    assert segments(workspace) == [("route", "hill", "vehicle", "van")]


def test_a_category_is_set_against_orders_with_as_many_lines(workspace, monkeypatch):
    # Orders of two lines miss 30% whatever they hold. Of the others, those with paint miss 40%.
    baskets = group(1000, 300, "nail", "screw") + group(1000, 300, "hook", "screw")
    baskets += group(500, 200, "paint") + group(2000, 100, "brush")
    rows = [
        (n, item, "2026-03-02", "2026-03-03" if is_late else "2026-03-02")
        for n, (is_late, *items) in enumerate(baskets)
        for item in items
    ]
    workspace.add(lines("order_id,variant_id,promised_date,ship_date", rows), "orders")
    workspace.add(
        "variant_id,category_id\npaint,Paint\nnail,Iron\nscrew,Iron\nhook,Iron\nbrush,Tools",
        "products",
    )
    workspace.refresh()
    (found,) = workspace.report("hotspots")
    assert pick(found, "value", "orders", "missed") == ("Paint", 500, 200)
    assert pick(found, "others_missed_pct", "excess_missed") == pytest.approx((5, 175))
    monkeypatch.setattr(hotspots, "MOST_SAMPLED", 900)
    assert workspace.report("hotspots") == [found]


def test_fifty_columns_need_little_memory(workspace, limit_memory):
    chance, names = random.Random(1), [f"d{number}" for number in range(49)]
    rows = group(100, 60, "hill") + group(500, 50, "coast")
    add(workspace, ["route", *names], [(*row, *chance.choices("abcd", k=49)) for row in rows])
    limit_memory("200MB")
    assert segments(workspace) == [("route", "hill", None, None)]
