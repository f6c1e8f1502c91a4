"""Numbers that no operation has, such as a bar code in a column of units or days."""

from etl.log import Log
from warehouse import sql
from warehouse.fields import FIELDS

LARGEST_NUMBER = 10**12
LARGEST_UNITS = 10**9
LARGEST = {
    "lead_time_days": 10_000,
    "units_ordered": LARGEST_UNITS,
    "units_picked": LARGEST_UNITS,
    "quantity": LARGEST_UNITS,
    "current_stock_qty": LARGEST_UNITS,
    "on_order_qty": LARGEST_UNITS,
    "target_stock": LARGEST_UNITS,
}


def limit(field: str) -> int:
    """A field's values must stay below this."""
    return LARGEST.get(field, LARGEST_NUMBER)


def find(log: Log) -> str | None:
    """Names a stored number beyond its limit, which only an import of format 1 can hold."""
    with sql.workbench() as (connection, _):
        for record in log.imports():
            for table, fields in record.tables.items():
                for name in LARGEST.keys() & fields:
                    query = f"select max(abs({name})) {log.rows(record, table)}"
                    largest = sql.value(connection, query) or 0
                    if largest >= limit(name):
                        return (
                            f"In {record.title}, "
                            f"{FIELDS[name].label.lower()} is {largest:.0f}, which is too large "
                            "to calculate with. Remove that import, and add the file corrected."
                        )
    return None
