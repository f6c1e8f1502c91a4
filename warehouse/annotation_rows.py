"""The annotations of orders: reasons, notes, owners and snoozes.

They have a row for each change, which reports join as they run.
"""

from warehouse import sql
from warehouse.metrics.dimensions import UNKNOWN
from warehouse.state_rows import StateTable
from workspace.directions import Direction

ANNOTATIONS = StateTable(
    "annotations",
    {
        "change_no": "bigint",
        **dict.fromkeys(["direction", "company_id", "order_id", "client_id"], "varchar"),
        **dict.fromkeys(["noted_field", "noted_value", "noted_by"], "varchar"),
        "noted_at": "timestamptz",
    },
)


def tables(
    changes: str = ANNOTATIONS.no_rows,
    clients: tuple[str, ...] = (),
    direction: Direction = Direction.OUTBOUND,
) -> dict[str, str]:
    """What models read. A user who is limited to clients gets their reasons, and no more."""
    changes = f"select * exclude (direction) from ({changes}) where direction = '{direction}'"
    # An order may have had no client yet when it got its reason.
    theirs = f"client_id in ({sql.listed(map(sql.literal, [*clients, UNKNOWN]))})"
    return {
        "noted_changes": f"from ({changes}) limit 0" if clients else changes,
        "noted_reasons": f"""
            select change_no, company_id, order_id, client_id, noted_value
            from ({changes})
            where noted_field = 'reason' and {theirs if clients else "true"}""",
    }
