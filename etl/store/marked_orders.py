"""Turns the orders that an earlier release marked as placed into purchase orders, once.

That release let a line lapse when a count reached its day, or a later list of incoming stock came.
Such a line is taken as received, without a date.
"""

from datetime import UTC, datetime

from etl.store.log import Log
from warehouse import sql
from warehouse.catalogue.fields import Kind
from warehouse.purchase_rows import PURCHASE_CHANGES, PURCHASE_ORDERS

FIRST_FORMAT_WITH_PURCHASE_ORDERS = 3
UNSETTLED = "is_sample = ? and placed_on is null"


def settle(log: Log, zone: str) -> None:
    state = log.workspace.state
    if not state.execute(f"select 1 from purchase_orders where {UNSETTLED} limit 1", log.is_sample):
        return
    with sql.connect(zone) as connection:
        lapsed = connection.sql(f"""
            with counts as (
                select organization_id, shop_id, max(local_day(snapshot_date)) as latest_count
                from ({_old_rows(log, "stock_snapshot", "shop_id, snapshot_date")}) group by all),
            lists as (
                select organization_id, max(added_at) as listed_at
                from ({_old_rows(log, "incoming_stock", "variant_id")}) group by all)
            select order_no, variant_id, 'assumed' as change_kind, sum(quantity) as total_qty,
                max(least(expected_date, latest_count)) as on_day,
                {sql.literal(str(datetime.now(UTC)))} as changed_at
            from ({PURCHASE_ORDERS.as_sql(log.workspace, log.is_sample)})
            left join counts using (organization_id, shop_id)
            left join lists using (organization_id)
            where placed_on is null and (
                (expected_date <= latest_count and counted_on <> latest_count)
                or listed_at > placed_at or latest_count is null)
            group by order_no, variant_id""").to_arrow_table()
    with state.transaction():
        PURCHASE_CHANGES.add(log.workspace, log.is_sample, lapsed.to_pylist())
        state.execute(
            f"""update purchase_orders
            set placed_on = iif(placed_at < expected_date, substr(placed_at, 1, 10), counted_on)
            where {UNSETTLED}""",
            log.is_sample,
        )


def _old_rows(log: Log, dataset: str, fields: str) -> str:
    """SQL for the rows that the earlier release had of a dataset."""
    no_rows = f"""select null::varchar as organization_id, null::varchar as shop_id,
        null::{Kind.DAY.sql_type} as snapshot_date,
        null::timestamptz as added_at where false"""
    selects = [
        f"""select organization_id, {fields},
        {sql.literal(record.added_at)}::timestamptz as added_at
        from ({log.rows(record, dataset)})"""
        for record in log.imports()
        if dataset in record.tables and record.version < FIRST_FORMAT_WITH_PURCHASE_ORDERS
    ]
    return " union all by name ".join([no_rows, *selects])
