"""The purchase orders that were marked as placed in the app, as a refresh reads them."""

import json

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
    return fingerprint_of(PURCHASE_ORDERS.version(log.workspace, log == Log.sample(log.workspace)))


def rows(log: Log) -> str:
    """Returns SQL that holds the rows themselves, as a task may run in another process."""
    lines = PURCHASE_ORDERS.as_json_lines(log.workspace, log == Log.sample(log.workspace))
    rows = sql.literal("[" + lines.replace("\n", ",") + "]")
    types = sql.literal(json.dumps([PURCHASE_ORDERS.columns]))
    return f"select unnest(from_json_strict({rows}, {types}), recursive := true)"
