"""The orders that were marked as placed in the app: one Parquet file, which a refresh reads.

It has a row for each order and position. `counted_on` is the count that the order was planned from.
"""

import hashlib
from pathlib import Path

from etl.store.log import Log
from warehouse import sql
from workspace.errors import Refused

NO_ORDERS = """
    select null::bigint as order_no, null::varchar as organization_id, null::varchar as variant_id,
        null::varchar as shop_id, null::double as quantity, null::date as expected_date,
        null::date as counted_on, null::varchar as marked_by, null::timestamptz as marked_at
    where false"""


def path(log: Log) -> Path:
    """The sample has its own, so that what is tried on it is never taken for a real order."""
    is_sample = log == Log.sample(log.home)
    return log.home.root / f"{'sample_' if is_sample else ''}marked_orders.parquet"


def fingerprint(log: Log) -> str:
    file = path(log)
    return hashlib.sha256(file.read_bytes() if file.exists() else b"").hexdigest()


def rows(log: Log) -> str:
    file = path(log)
    if not file.exists():
        return NO_ORDERS
    if not sql.is_whole_parquet(file):
        raise Refused(
            f"{file.name} in the workspace is damaged. Restore it from a backup, or move it away "
            "to go on without the orders that were marked as placed."
        )
    return sql.read_parquet(file)
