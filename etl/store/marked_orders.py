"""The purchase orders that were marked as placed in the app, as a refresh reads them."""

from etl.store.log import Log
from warehouse import sql
from warehouse.state_rows import StateTable
from workspace.fingerprints import fingerprint_of

PURCHASE_ORDERS = StateTable(
    "purchase_orders",
    {
        "order_no": "bigint",
        **dict.fromkeys(["organization_id", "variant_id", "shop_id"], "varchar"),
        "quantity": "double",
        **dict.fromkeys(["expected_date", "counted_on"], "date"),
        "marked_by": "varchar",
        "marked_at": "timestamptz",
    },
)


def fingerprint(log: Log) -> str:
    return fingerprint_of(PURCHASE_ORDERS.version(log.home, log == Log.sample(log.home)))


def rows(log: Log) -> str:
    """Returns SQL that reads them from a file, as a task may run in another process.

    The caller holds the data lock.
    """
    marked = PURCHASE_ORDERS.snapshot(log.home, log == Log.sample(log.home))
    if not marked.version:
        return PURCHASE_ORDERS.no_rows
    path = log.home.folder("merged") / f"purchase_orders-{fingerprint(log)}.parquet"
    if not sql.is_whole_parquet(path):
        with sql.connect() as connection:
            sql.publish_parquet(connection, marked.rows(connection), path, log.home)
    return sql.read_parquet(path)
