"""Finds the import behind a refresh that failed on a number, such as a bar code among the units."""

from etl.store.log import Log
from warehouse import sql
from warehouse.catalogue.fields import FIELDS


def find(log: Log) -> str | None:
    """Names a stored number beyond its limit, which only an import of format 1 can hold."""
    with sql.workbench() as (connection, _):
        for record in log.imports():
            for table, fields in record.tables.items():
                for name in [name for name in fields if FIELDS[name].kind.is_number]:
                    query = f"select max(abs({name})) {log.rows(record, table)}"
                    largest = sql.value(connection, query) or 0
                    if largest >= FIELDS[name].limit:
                        return (
                            f"In {record.title}, "
                            f"{FIELDS[name].label.lower()} is {largest:.0f}, which is too large "
                            "to calculate with. Remove that import, and add the file corrected."
                        )
    return None
