"""How `int_order_verdicts` picks an order's outcome from what the models before it found."""

import pytest

from tests.workspaces import pick


def verdict(run_model, promises, stages=None, own=None):
    order = {"order_key": 1, "client_id": "A"}
    with_terms = order | {"terms_key": 1}
    (row,) = run_model(
        "int_order_verdicts",
        int_client_terms=[{"terms_key": 1, "on_time_basis": "ship"}],
        int_order_promises=[with_terms | promises],
        int_order_stages=[order | {"is_cancelled": False, "needs_shipping": True} | (stages or {})],
        stg_orders=[order | (own or {})],
        int_order_lines=[],
        int_outlier_orders=[],
    )
    return row


@pytest.mark.parametrize(
    ("by_dates", "stages", "flag", "outcome"),
    [
        ("late", {}, True, "late"),
        ("unknown", {}, True, "on_time"),
        ("unknown", {}, False, "late"),
        ("unknown", {}, None, "unknown"),
        ("late", {"needs_shipping": False}, False, "unknown"),
        ("late", {"is_cancelled": True}, False, "cancelled"),
    ],
)
def test_a_files_flag_decides_only_what_the_dates_cannot(
    run_model, by_dates, stages, flag, outcome
):
    promises = {"ship_promise": "2026-03-02", "ship_outcome": by_dates}
    assert verdict(run_model, promises, stages, {"is_on_time": flag})["outcome"] == outcome


def test_the_delivery_is_judged_only_where_no_ship_date_was_promised(run_model):
    delivery = {"delivery_promise": "2026-03-05", "delivery_outcome": "late"}
    shipping = {"ship_promise": "2026-03-02", "ship_outcome": "on_time"}
    alone, both = verdict(run_model, delivery), verdict(run_model, delivery | shipping)
    assert pick(alone, "promise_basis", "outcome") == ("delivery", "late")
    assert pick(both, "promise_basis", "outcome") == ("ship", "on_time")
