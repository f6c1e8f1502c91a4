"""A model without input is not built, and nobody can tell."""

from unittest.mock import patch

import pytest

from etl.build import empty_tables
from etl.store import removal
from warehouse import sql_files

ORDERS = """
    order_id,order_date,promised_date,ship_date
    A,2026-03-01,2026-03-03,2026-03-02
    B,2026-03-01,2026-03-03,2026-03-05
    C,2026-03-01,2026-03-09,"""
COUNT = "variant_id,snapshot_date,current_stock_qty\nV,2026-03-02,5"
SALES = "variant_id,sale_date,quantity\nV,2026-03-01,5"
LINES = "order_id,line_id,units_ordered,units_picked\nA,1,2,1"
# Each file with its dataset. A column named `aisle` is kept.
THIN = {
    "orders and products": [
        ("order_id,order_date,discount_code,aisle\nA,2026-03-01,X,7", "orders"),
        ("variant_id,product_name,aisle\nV,Vase,7", "products"),
    ],
    "counts": [("variant_id,snapshot_date,current_stock_qty,aisle\nV,2026-03-02,-5,7", None)],
    "all but counts and orders": [
        (SALES, "sales"),
        ("variant_id,quantity,expected_date\nV,5,2026-03-09", "incoming_stock"),
        ("variant_id,gross_margin_pct\nV,40", "sales_kpis"),
        ("order_id,code\nA,X", "order_discount_codes"),
        ("code,channel\nX,Email", "discount_rules"),
        (LINES, "order_lines"),
    ],
    "events": [("order_id,event_ts,state,aisle\nA,2026-03-02 08:00,Ready,7", "order_events")],
}


def columns_and_rows(workspace, names):
    gateway = workspace.gateway()
    tables = {name: gateway.query(f"from {name}") for name in names}
    return {name: (each.columns, each.types, each.fetchall()) for name, each in tables.items()}


@pytest.mark.slow
@pytest.mark.parametrize("files", THIN.values(), ids=THIN)
def test_what_is_skipped_would_have_been_empty_with_the_same_columns(workspace, files):
    for content, dataset in files:
        workspace.add(content, dataset, kept={"aisle": ""} if "aisle" in content else {})
    build = workspace.refresh()
    skipped = columns_and_rows(workspace, build.skipped)

    def only_its_direction(model):
        return [sql_files.INBOUND] if f"-- needs: {sql_files.INBOUND}" in model.text else []

    with patch.object(sql_files.Model, "needs", property(only_its_direction)):
        full = workspace.refresh()
    assert full.skipped.keys() < build.skipped.keys() and "stg_lines" not in full.skipped
    assert columns_and_rows(workspace, build.skipped) == skipped
    assert build.check_results == full.check_results


def test_a_first_refresh_of_three_orders_builds_at_most_70_files(workspace):
    workspace.add(ORDERS)
    workspace.refresh()
    assert len(list(workspace.home.folder("models").iterdir())) <= 70


def test_what_a_model_needs_is_a_dataset_or_a_stored_model():
    models = sql_files.models()
    known = {read for each in models.values() for read in each.reads if read.startswith("src_")}
    known |= {sql_files.INBOUND, sql_files.OWN_AMOUNTS, "purchase_orders"}
    known |= {name for name, model in models.items() if not model.is_view}
    for model in [*models.values(), *(check.model for check in sql_files.checks().values())]:
        assert {need.partition(".")[0] for need in model.needs} <= known, model.name
        assert not (model.is_view and model.needs), model.name


def test_a_subject_comes_and_goes_with_its_imports(workspace):
    workspace.add(ORDERS)
    workspace.user("client", "viewer", "C01")
    assert "stock_signals" in workspace.refresh().skipped
    assert workspace.model("stock_signals") == workspace.model("stock_signals", "client") == []

    workspace.add(COUNT)
    assert "stock_signals" in workspace.refresh().files
    assert [row["variant_id"] for row in workspace.model("stock_signals")] == ["V"]

    removal.remove(workspace.log, workspace.log.imports()[-1].import_id)
    assert "stock_signals" not in workspace.refresh().files
    assert workspace.model("stock_signals") == []
    assert not list(workspace.home.folder("models").glob("stock_signals-*"))


def test_another_process_takes_the_columns_from_the_last_build(workspace):
    workspace.add(ORDERS)
    first = workspace.refresh()
    empty_tables.known.cache_clear()
    with patch.object(empty_tables.Describer, "empty_table", side_effect=AssertionError):
        assert workspace.refresh().skipped == first.skipped


def test_a_new_custom_column_reaches_the_models_that_are_skipped(workspace):
    workspace.add(ORDERS)
    workspace.refresh()
    workspace.add("variant_id,product_name,aisle\nV,Vase,7", "products", kept={"aisle": ""})
    assert "mart_position_kept" in workspace.refresh().skipped
    assert "kept_aisle" in workspace.gateway().query("from mart_position_kept").columns
